package ui

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"cultivar/core/project"
	"cultivar/docs"
	"cultivar/ui/idle"
	"cultivar/ui/manual"
	"cultivar/ui/prefs"
	"cultivar/ui/settings"
	"cultivar/ui/style"
	"cultivar/ui/welcome"
	"cultivar/ui/wizard"
)

var smallestWindow = fyne.NewSize(1000, 600)

// shell is the window, and whatever page it shows. It belongs to the UI goroutine.
type shell struct {
	window fyne.Window
	do     style.Dispatcher
	page   *fyne.Container
	toasts *toasts
	// At most one of workspace, settings and wizard is set. settings stands alone for
	// the user's preferences, and for a config too broken to open.
	workspace *workspace
	settings  *settings.Page
	wizard    *wizard.Wizard
	tour      func() []style.TourStop
	manual    fyne.Window
	tray      tray
	// inFront is true while the app has the user's attention.
	inFront bool
	// asking is true while a dialog about leaving is open.
	asking  bool
	faulted bool
}

func newShell(window fyne.Window, do style.Dispatcher) *shell {
	s := &shell{window: window, do: do, page: container.NewStack(), toasts: newToasts(do)}
	content, release := style.WithTooltips(window.Canvas(), container.NewStack(s.page, s.toasts.layer, idle.Sensor()))
	window.SetPadded(false)
	window.SetContent(style.Sized(smallestWindow.Width, smallestWindow.Height, content))
	window.Resize(prefs.WindowSize().Max(smallestWindow))
	window.SetMaster()
	window.SetOnClosed(release)
	window.SetCloseIntercept(s.quit)
	window.SetOnDropped(func(_ fyne.Position, dropped []fyne.URI) {
		if len(dropped) > 0 && !s.modal() {
			s.openPath(dropped[0].Path())
		}
	})
	window.Canvas().SetOnTypedKey(func(event *fyne.KeyEvent) {
		if event.Name == fyne.KeyF1 {
			s.showManual()
		}
		style.AnswerDialog(window.Canvas(), event.Name)
	})
	lifecycle := fyne.CurrentApp().Lifecycle()
	lifecycle.SetOnEnteredForeground(func() {
		if s.inFront = true; s.workspace != nil && !s.modal() {
			s.workspace.editor.Reread()
		}
		style.MatchScreen(window.Canvas())
	})
	lifecycle.SetOnExitedForeground(func() { s.inFront = false })
	return s
}

// modal reports whether a dialog or a menu is open.
func (s *shell) modal() bool { return s.window.Canvas().Overlays().Top() != nil }

func (s *shell) show(title string, page fyne.CanvasObject, tour func() []style.TourStop) {
	s.tour = tour
	s.window.Canvas().Unfocus()
	s.window.SetTitle(title)
	s.toasts.hide()
	style.Replace(s.page, page)
	s.buildMenu()
}

func (s *shell) closeProject() {
	if s.workspace != nil {
		s.workspace.close()
	}
	if s.wizard != nil {
		s.wizard.Close()
	}
	s.workspace, s.settings, s.wizard = nil, nil, nil
}

func (s *shell) showWelcome() {
	s.closeProject()
	page := welcome.New(welcome.Options{
		Window: s.window, Do: s.do, Open: s.openPath, Browse: s.browse, Create: func() { s.showWizard("") },
		Settings: s.showSettings, Manual: s.showManual, Tour: s.showTour,
	})
	s.show(appName, page.Content, page.Tour)
}

// showWizard begins a new project, from a file or folder if one is given.
func (s *shell) showWizard(source string) {
	s.leave(func() {
		back := s.showWelcome
		if w := s.workspace; w != nil {
			back = func() { s.openProject(w.project.File) }
		}
		s.closeProject()
		page := wizard.New(wizard.Options{Window: s.window, Do: s.do, Source: source, OnDone: s.openProject, OnCancel: back})
		s.wizard = page
		s.show("New project - "+appName, page.Content, page.Tour)
	})
}

// openProject opens a config, for mending if it has errors.
func (s *shell) openProject(file string) {
	s.closeProject()
	p, err := project.Load(file)
	if err != nil {
		s.showAlone(file, filepath.Base(filepath.Dir(file)), "Its config has a problem. Mend it and save, and the project opens.")
		return
	}
	prefs.AddRecent(p.File)
	s.workspace = newWorkspace(s, p)
	s.show(p.Title()+" - "+appName, s.workspace.content, s.workspace.tour)
	s.workspace.focus()
}

func (s *shell) showSettings() {
	switch {
	case s.workspace != nil:
		s.workspace.showView(settingsView)
	case s.settings == nil:
		s.showAlone("", "Settings", "")
	}
}

func (s *shell) showAlone(file, title, note string) {
	notYet := func() { s.toasts.show("That works once the project is open: mend its config and save first") }
	s.settings = settings.New(settings.Options{
		Window: s.window, Do: s.do, File: file, OnDirty: func() {}, SetUpPython: notYet, Permit: func(func()) { notYet() },
		OnSaved: func(p *project.Project) { s.openProject(p.File) },
	})
	back := style.NewButton("Welcome", style.IconBack, func() { s.leave(s.showWelcome) }).Quiet()
	bar := style.Header(back, style.NewText(title).Sized(14).Bold(), style.Grow(style.NewText(note).In(style.Warning).Elided()), s.helpButton())
	s.show(title+" - "+appName, style.Frame(bar, nil, nil, nil, s.settings.Content), s.settings.Tour)
}

func (s *shell) helpButton() *style.Button {
	return style.IconButton(style.IconHelp, "A short tour of this view", s.showTour)
}

func (s *shell) showTour() { style.ShowTour(s.window.Canvas(), s.tour()) }

func (s *shell) showManual() {
	if s.manual == nil {
		s.manual = fyne.CurrentApp().NewWindow("Manual - " + appName)
		s.manual.SetPadded(false)
		s.manual.SetContent(container.NewStack(manual.New(docs.Pages, s.do).Content, idle.Sensor()))
		s.manual.Resize(fyne.NewSize(1080, 740))
		s.manual.SetOnClosed(func() { s.manual = nil })
	}
	s.manual.Show()
	s.manual.RequestFocus()
}

// reportFault shows the first fault in a view. One that recurs at every update would bury the window in dialogs.
func (s *shell) reportFault(err error) {
	if fault, ok := errors.AsType[*style.Panic](err); ok && !s.faulted {
		s.faulted = true
		fmt.Fprintf(os.Stderr, "%v\n%s\n", fault, fault.Stack)
		style.ShowError(s.window, "A view failed; the run is not affected", err)
	}
}
