// Package results is the Results view: a run's charts above its tree or table,
// beside the selected experiment. All of them share one selection.
package results

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/report/figure"
	"cultivar/core/store"
	"cultivar/ui/charts"
	"cultivar/ui/style"
)

// Options is what the view needs from the window. All is called on the UI goroutine, except Send.
type Options struct {
	Window fyne.Window
	Do     style.Dispatcher
	// Send gives the engine a command, and may block.
	Send func(core.Command) error
	// Start runs the project, and Branch begins a new run of a changed copy of it.
	Start  func()
	Branch func(*project.Project)
	// Permit goes on once the user trusts the project to run its commands.
	Permit func(next func())
	// ShowRun asks for snapshots of another run.
	ShowRun      func(run int)
	OpenTerminal func(dir string, command ...string)
	ShowFiles    func(dir string)
	// OnSelect is told when the selection changes, unless Select changed it. It gets nil for none.
	OnSelect func(*store.Experiment)
}

// View shows one run. Its methods belong to the UI goroutine, and return at once:
// reading, sorting, laying out and drawing are done in the background.
type View struct {
	Content fyne.CanvasObject

	options  Options
	project  *project.Project
	data     figure.Data
	snapshot *store.Snapshot
	overlay  []*store.Snapshot
	wanted   map[int]bool // runs being read for the overlay
	readOnly bool
	selected int
	// following keeps the best selected, until the user picks another.
	following bool

	figures  []*figure.Figure
	surveyor style.Refresher[[]*figure.Figure]

	empty, filled fyne.CanvasObject
	header        *header
	charts        *charts.Panel
	browser       *browser
	detail        *detail
}

// New returns a view of no run.
func New(options Options) *View {
	v := &View{options: options, following: true, wanted: map[int]bool{}, figures: []*figure.Figure{figure.Fitness}}
	v.surveyor = style.Refresher[[]*figure.Figure]{Do: options.Do, Rest: slowRefresh}
	v.header, v.browser, v.detail = newHeader(v), newBrowser(v), newDetail(v)
	v.charts = charts.NewPanel(options.Window, options.Do)
	v.charts.Chart.OnSelect = v.pick
	v.empty = style.Empty(style.IconChart, "No results yet",
		"Run the project. Each candidate that is scored appears here, in the charts, the family tree and the table.",
		style.NewButton("Run", style.IconPlay, options.Start).Primary())
	main := style.Frame(v.header.content, nil, nil, nil, style.Drawer(style.BottomEdge, 340, v.browser.content, v.charts.Content))
	v.filled = style.Drawer(style.RightEdge, 388, v.detail.content, main)
	v.filled.Hide()
	v.Content = container.NewStack(v.empty, v.filled)
	return v
}

// SetProject names the project that snapshots belong to.
func (v *View) SetProject(p *project.Project) { v.project, v.data = p, figure.DataOf(p) }

// SetReadOnly withholds the actions that write, while another process controls the project.
func (v *View) SetReadOnly(readOnly bool) {
	v.readOnly = readOnly
	v.detail.updateActions()
}

// SetSnapshot shows a run as it now stands, or nil if the project has none.
// Zoom and selection are kept while the run is the same.
func (v *View) SetSnapshot(s *store.Snapshot) {
	old := v.snapshot
	style.SetVisible(v.empty, s == nil)
	style.SetVisible(v.filled, s != nil)
	if s == nil || s == old {
		return
	}
	before := v.Selected()
	if v.snapshot = s; old == nil || old.Root != s.Root || old.Run.ID != s.Run.ID {
		v.following, v.overlay, v.figures, before = true, nil, []*figure.Figure{figure.Fitness}, nil
	}
	if v.following {
		v.selected = v.leader()
	}
	v.surveyor.Run(func() ([]*figure.Figure, error) { return figure.For(s), nil }, func(figures []*figure.Figure, err error) {
		if err == nil && s.Run.ID == v.snapshot.Run.ID {
			v.figures = figures
			v.showCharts()
		}
	})
	v.header.show(s)
	v.browser.show(s)
	v.showSelection()
	if before == nil || before.Seq != v.selected {
		v.options.OnSelect(v.Selected())
	}
}

// leader is the best experiment or, until there is one, the newest.
func (v *View) leader() int {
	if best := v.snapshot.Run.Best; best != 0 {
		return best
	}
	return v.snapshot.Len()
}

// Selected returns the selected experiment, or nil.
func (v *View) Selected() *store.Experiment {
	if v.snapshot == nil {
		return nil
	}
	return v.snapshot.At(v.selected)
}

// Select selects an experiment of the run, and brings it into view.
func (v *View) Select(seq int) {
	if v.snapshot == nil || v.snapshot.At(seq) == nil {
		return
	}
	v.selected, v.following = seq, false
	v.showSelection()
	v.browser.reveal()
}

// pick is the user's choice of an experiment.
func (v *View) pick(seq int) {
	v.Select(seq)
	v.options.OnSelect(v.Selected())
}

// followBest selects the best, and every one that takes its place.
func (v *View) followBest() {
	v.pick(v.leader())
	v.following = true
	v.browser.showSelection()
}

func (v *View) showSelection() {
	v.showCharts()
	v.browser.showSelection()
	v.detail.show()
}

func (v *View) showCharts() {
	v.charts.Set(figure.Source{Snapshot: v.snapshot, Data: v.data, Overlay: v.overlay, Selected: v.selected}, v.figures)
}

// Find puts the keyboard in the search field.
func (v *View) Find() { v.options.Window.Canvas().Focus(v.browser.search) }

// Tour explains the view's parts.
func (v *View) Tour() []style.TourStop {
	if !v.filled.Visible() {
		return []style.TourStop{{Target: v.empty, Title: "Results", Text: "Run the project, and its charts, family tree and experiments appear here."}}
	}
	return []style.TourStop{
		{Target: v.header.content, Title: "The run", Text: "Its best score against the baseline, and what it has cost. The button lists earlier runs, to reopen or to overlay on the chart."},
		{Target: v.charts.Content, Title: "Charts", Text: "Each dot is an experiment, and the line is the best so far. Click one to select it. Drag a box or scroll to zoom; right-click to see everything again."},
		{Target: v.browser.content, Title: "Tree and table", Text: "Who came from whom, coloured by fitness, with the path to the best in gold. Search for words, or filter as in fitness<1."},
		{Target: v.detail.content, Title: "The experiment", Text: "Its scores, what it changed, and what the agent and the evaluator said. From here you can branch, evaluate again or leave a hint."},
	}
}

// read opens the record for the length of one job.
func read[T any](root string, job func(*store.Reader) (T, error)) (value T, err error) {
	reader, err := store.OpenReader(root)
	if err != nil {
		return value, err
	}
	defer reader.Close()
	return job(reader)
}
