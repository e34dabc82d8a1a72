package ui

import (
	"context"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/ui/charts"
	"cultivar/ui/console"
	"cultivar/ui/editor"
	"cultivar/ui/files"
	"cultivar/ui/live"
	"cultivar/ui/results"
	"cultivar/ui/settings"
	"cultivar/ui/style"
)

// workspace is an open project: its views, and the session that feeds them. It belongs to the UI goroutine.
type workspace struct {
	shell   *shell
	window  fyne.Window
	do      style.Dispatcher
	content *fyne.Container
	cancel  context.CancelFunc

	session *live.Session
	project *project.Project
	state   live.State
	phase   phase
	// onSettled is called once the run is no longer going.
	onSettled func()
	// held is true while the run is paused because the user asked.
	held bool
	// discarded is true if the user chose not to save the workflow.
	discarded bool
	selected  int // an experiment's Seq in the run shown, or 0
	// revealed is true if Files has caught up with the selection.
	revealed bool
	finder   style.Loader[*store.Experiment]

	header   *header
	rail     *rail
	banners  *banners
	console  *console.Console
	stage    *fyne.Container
	current  view
	editor   *editor.Editor
	chart    *charts.Chart
	results  *results.View
	files    *files.View
	settings *settings.Page // made when first shown

	filesTimer *time.Timer
}

func newWorkspace(s *shell, p *project.Project) *workspace {
	ctx, cancel := context.WithCancel(context.Background())
	w := &workspace{shell: s, window: s.window, cancel: cancel, project: p, state: live.State{Project: p}, stage: container.NewStack(), revealed: true}
	w.do = func(update func()) { // nothing reaches the views once they are closed
		s.do(func() {
			if ctx.Err() == nil {
				update()
			}
		})
	}
	w.finder.Do = w.do
	w.console, w.header, w.rail, w.banners = console.New(w.do), newHeader(w), newRail(w.showView), newBanners(w)
	w.session = live.Open(p, style.Latest(w.do, w.setState), w.console.Add)
	w.makeViews()
	drawer := style.Drawer(style.BottomEdge, 220, w.console.Pane, w.stage)
	main := style.Frame(w.banners.column, w.console.Bar, nil, nil, drawer)
	w.content = style.Frame(w.header.content, nil, w.rail.content, nil, main)
	w.console.OnToggled = func() {
		style.Rearrange(main)
		style.Rearrange(drawer)
	}
	w.header.setPhase(w.phase)
	w.header.setState(&w.state)
	w.adopt(p)
	if store.Exists(p.Root) {
		w.showView(resultsView)
	} else {
		w.showView(workflowView)
	}
	return w
}

func (w *workspace) makeViews() {
	w.chart = charts.NewSmall(w.do, style.Card)
	w.chart.OnSelect = w.showExperiment
	w.editor = editor.New(editor.Options{
		Window: w.window, Do: w.do, Permit: w.permit, Send: w.send, Chart: w.chart, Console: w.console, OnSaved: w.adopt,
		OnDirty: func(dirty bool) { w.rail.setUnsaved(workflowView, dirty) },
	})
	w.results = results.New(results.Options{
		Window: w.window, Do: w.do, Send: w.session.Send, OpenTerminal: w.openTerminal, ShowRun: w.session.Show,
		Start: w.run, Branch: w.branch, Permit: w.permit, ShowFiles: w.showFiles, OnSelect: w.selectedInResults,
	})
	w.files = files.New(files.Options{
		Window: w.window, Do: w.do, Project: func() *project.Project { return w.project }, OpenTerminal: w.openTerminal,
		Permit: w.permit, Toast: w.shell.toasts.show, OnSelect: w.selectedInFiles,
		OnDirty: func() { w.rail.setUnsaved(filesView, w.files.Dirty()) },
	})
}

func (w *workspace) settingsPage() *settings.Page {
	if w.settings == nil {
		w.settings = settings.New(settings.Options{
			Window: w.window, Do: w.do, File: w.project.File, OnSaved: w.settingsSaved, Permit: w.permit, SetUpPython: func() { w.setUpPython(nil) },
			OnDirty: func() { w.rail.setUnsaved(settingsView, w.settings != nil && w.settings.Dirty()) },
		})
	}
	return w.settings
}

// pollFiles keeps the Files view up to date for as long as it is in sight.
func (w *workspace) pollFiles() {
	if w.filesTimer != nil {
		w.filesTimer.Stop()
	}
	if w.current == filesView {
		w.files.Poll()
		w.filesTimer = time.AfterFunc(time.Second, func() { w.do(w.pollFiles) })
	}
}

func (w *workspace) close() {
	w.cancel()
	w.session.Close()
	if w.discarded {
		w.editor.Discard()
	}
	w.editor.Close()
	w.files.Close()
}

// adopt hands a new state of the config to the views.
func (w *workspace) adopt(p *project.Project) {
	if p.Root != w.project.Root { // root_dir has changed
		w.do(func() { w.shell.openPath(p.File) })
		return
	}
	w.project = p
	_ = w.editor.SetProject(p) // the editor says why a workflow cannot be read
	w.results.SetProject(p)
	if w.settings != nil {
		w.settings.Adopt(p)
	}
	w.session.Refresh()
}

func (w *workspace) setState(state live.State) {
	before := w.state
	if w.state = state; before.Latest.State == store.Paused && state.Latest.State != store.Paused {
		w.held = false
	}
	if state.Project != before.Project {
		w.adopt(state.Project)
	}
	if before.Shown != nil && (state.Shown == nil || state.Shown.Run.ID != before.Shown.Run.ID) {
		w.selectedInResults(nil)
	}
	w.setPhase(phase{
		state: state.Latest.State, foreign: state.Foreign, starting: w.phase.starting,
		asking: len(state.Questions()) > 0, working: state.Status.Run.State == store.Paused && state.Going(),
	})
	w.header.setState(&state)
	w.banners.update()
	w.shell.tray.setStatus(w.header.state.Text + ": " + w.header.line.Text)
	w.results.SetReadOnly(state.Foreign)
	w.editor.SetStatus(state.Status)
	w.editor.SetWatching(state.Foreign)
	if state.Shown != before.Shown {
		w.feed()
	}
	w.announce(&before)
	if w.onSettled != nil && !state.Going() {
		w.onSettled()
	}
}

func (w *workspace) setPhase(now phase) {
	if now != w.phase {
		w.phase = now
		w.header.setPhase(now)
		w.shell.buildMenu()
	}
}

// feed gives the run to the view that is in sight.
func (w *workspace) feed() {
	switch w.current {
	case resultsView:
		w.results.SetSnapshot(w.state.Shown)
	case workflowView:
		w.chart.SetSnapshot(w.state.Shown)
	}
}

func (w *workspace) showView(v view) {
	if v == w.current && len(w.stage.Objects) > 0 {
		return
	}
	style.HideTooltip()
	w.current = v
	w.rail.setCurrent(v)
	var page fyne.CanvasObject
	switch v {
	case workflowView:
		page = w.editor
		w.editor.Reread()
	case resultsView:
		page = w.results.Content
	case filesView:
		page = w.files.Content
		w.pollFiles()
		w.revealSelection()
	default:
		page = w.settingsPage().Content
	}
	style.Replace(w.stage, page)
	w.feed()
	w.focus()
}

func (w *workspace) focus() {
	if w.window.Canvas().Unfocus(); w.current == workflowView && w.shell.workspace == w {
		w.editor.Focus()
	}
}

// shortcut takes what no text field wanted.
func (w *workspace) shortcut(shortcut fyne.Shortcut) {
	switch {
	case w.current == workflowView:
		w.editor.TypedShortcut(shortcut)
	case w.current == resultsView && shortcut.ShortcutName() == keys(fyne.KeyF, 0).ShortcutName():
		w.results.Find()
	}
}

func (w *workspace) tour() []style.TourStop {
	switch w.current {
	case resultsView:
		return w.results.Tour()
	case filesView:
		return w.files.Tour()
	case settingsView:
		return w.settings.Tour()
	}
	return append(w.editor.Tour(),
		style.TourStop{Target: w.header.controls, Title: "Run it", Text: "Run saves your changes and starts the search. " +
			"Pause lets work in flight finish and Stop ends it at once. Either way, Run goes on from the same place."},
		style.TourStop{Target: w.header.progress, Title: "Progress", Text: "How much of the budget is used, the time left, and what has been spent."},
		style.TourStop{Target: w.rail.content, Title: "The views", Text: "Results has the charts, the lineage and every experiment. " +
			"Files has their folders. Settings holds the candidate, evaluator, agent and budget."},
		style.TourStop{Target: w.console.Bar, Title: "Console", Text: "Open it to read what agents and evaluators print, for all experiments or the selected one."})
}

// unsaved names what has changes that are not saved, or is empty.
func (w *workspace) unsaved() string {
	var names []string
	if w.editor.Dirty() {
		names = append(names, "the workflow")
	}
	if w.settings != nil && w.settings.Dirty() {
		names = append(names, "the settings")
	}
	if w.files.Dirty() {
		names = append(names, "the open file")
	}
	return strings.Join(names, " and ")
}

// saveThen saves everything, and calls next unless that failed or was called off.
func (w *workspace) saveThen(next func()) {
	switch {
	case w.files.Dirty():
		w.files.SaveThen(func() { w.saveThen(next) })
	case w.settings != nil && w.settings.Dirty():
		w.settings.SaveThen(func() { w.saveThen(next) })
	default:
		w.editor.Reread()
		w.editor.SaveThen(next)
	}
}
