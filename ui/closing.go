package ui

import (
	"fyne.io/fyne/v2"

	"cultivar/ui/prefs"
	"cultivar/ui/style"
)

// leave calls next once unsaved work and a run that is going have been seen to.
func (s *shell) leave(next func()) {
	s.offerToSave(func() { s.settleRun("Pause and leave", next) })
}

// quit is what closing the window does.
func (s *shell) quit() {
	if s.asking {
		return
	}
	prefs.SetWindowSize(s.window.Canvas().Size())
	s.offerToSave(func() {
		var background []style.Choice
		if s.workspace != nil && s.workspace.state.Going() && trayAvailable() {
			background = append(background, style.Choice{Label: "Keep running in the tray", Do: s.hideInTray})
		}
		s.settleRun("Pause and quit", fyne.CurrentApp().Quit, background...)
	})
}

// hold keeps a second request to quit from stacking another dialog on this one.
func (s *shell) hold(dialog *style.Dialog) {
	s.asking = true
	dialog.OnClosed = func() { s.asking = false }
}

func (s *shell) offerToSave(next func()) {
	switch w := s.workspace; {
	case s.settings != nil && s.settings.Dirty():
		s.hold(style.AskToSave(s.window, "the settings", s.settings.SaveThen, next))
	case w != nil && w.unsaved() != "":
		s.hold(style.AskToSave(s.window, w.unsaved(), w.saveThen, func() {
			w.discarded = w.editor.Dirty()
			next()
		}))
	default:
		next()
	}
}

// settleRun offers to pause a run that is going, so that what is in flight is not paid for in vain.
func (s *shell) settleRun(pauseLabel string, next func(), others ...style.Choice) {
	w := s.workspace
	if w == nil || !w.state.Going() {
		next()
		return
	}
	pause := style.Choice{Label: pauseLabel, Do: func() {
		w.pause()
		waiting := style.Ask(s.window, "Pausing", "Work in flight is finishing, so that its results are kept.",
			style.Choice{Label: "Go on running", Do: w.resume}, style.Choice{Label: "Stop now", Do: next})
		s.asking, waiting.OnClosed = true, func() { s.asking, w.onSettled = false, nil }
		w.onSettled = func() {
			waiting.Hide()
			next()
		}
	}}
	text := "Pausing lets the work in flight finish, so nothing is lost. Resume it whenever you like, here or with cultivar run."
	s.hold(style.ShowDialog(s.window, "A run is going", style.DialogWidth+40, style.NewParagraph(text, style.Foreground),
		append(append([]style.Choice{style.Cancel}, others...), pause)...))
}
