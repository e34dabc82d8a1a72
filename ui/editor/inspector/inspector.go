// Package inspector is the panel beside the canvas: the settings of what is
// selected, generated from its declaration, its output, and the run's variables.
package inspector

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/style"
)

// Width is the panel's.
const Width = 292

// The panel's tabs.
const (
	SettingsTab = iota
	OutputTab
	VariablesTab
)

// Host is what an Inspector asks of the editor around it.
type Host interface {
	// Amend makes a change that was typed here, so that the form need not be rebuilt.
	Amend(step edit.Step, change func(*edit.Draft) error) bool
	// Perform carries out the editor's action with a label.
	Perform(label string)
	Reveal(workflow.Path)
	// Focus gives the keyboard back to the canvas.
	Focus()
}

// Subject is what is being inspected.
type Subject struct {
	Project *project.Project
	Graph   *workflow.Graph // the whole workflow
	Level   workflow.Path
	IDs     []string
	Wire    *workflow.Edge
	Broken  []workflow.Edge
}

// Inspector is the panel.
type Inspector struct {
	widget.BaseWidget
	host    Host
	window  fyne.Window
	do      style.Dispatcher
	catalog workflow.Catalog

	subject  Subject
	problems []workflow.Problem
	status   core.Status

	tabs      *style.Segments
	pages     []fyne.CanvasObject
	scroll    *container.Scroll
	form      *form
	output    *output
	variables *variables
}

// New returns an inspector of nothing.
func New(host Host, window fyne.Window, do style.Dispatcher, catalog workflow.Catalog) *Inspector {
	in := &Inspector{host: host, window: window, do: do, catalog: catalog, form: &form{}}
	in.scroll = container.NewVScroll(style.Column(0))
	in.output, in.variables = newOutput(in), newVariables(in)
	in.pages = []fyne.CanvasObject{style.WithWheel(in.scroll), in.output.page, in.variables.page}
	in.tabs = style.NewSegments([]string{"Settings", "Output", "Variables"}, func(int) { in.showTab() })
	in.ExtendBaseWidget(in)
	in.showTab()
	return in
}

// CreateRenderer implements fyne.Widget.
func (in *Inspector) CreateRenderer() fyne.WidgetRenderer {
	top := style.Toolbar(style.Grow(), in.tabs, style.Grow())
	return widget.NewSimpleRenderer(style.Frame(top, nil, nil, nil, container.NewStack(in.pages...)))
}

// ShowTab brings one of the tabs to the front.
func (in *Inspector) ShowTab(tab int) { in.tabs.Select(tab) }

func (in *Inspector) showTab() {
	for i, page := range in.pages {
		style.SetVisible(page, i == in.tabs.Selected)
	}
	in.refreshLive()
}

func (in *Inspector) refreshLive() {
	switch {
	case in.subject.Project == nil:
	case in.tabs.Selected == OutputTab:
		in.output.refresh()
	case in.tabs.Selected == VariablesTab:
		in.variables.refresh()
	}
}

// Inspect builds the form for a subject, unless it is there already.
func (in *Inspector) Inspect(subject Subject) {
	before, node := in.path(), in.node()
	in.subject, in.variables.names = subject, nil
	if node == nil || before != in.path() || !sameSettings(node, in.node()) {
		in.rebuild(before != in.path())
	}
	in.refreshLive()
}

// Follow takes note of a change that the form already shows.
func (in *Inspector) Follow(subject Subject) { in.subject = subject }

func sameSettings(a, b *workflow.Node) bool {
	return b != nil && len(edit.Compare(&workflow.Graph{Nodes: []*workflow.Node{a}}, &workflow.Graph{Nodes: []*workflow.Node{b}})) == 0
}

func (in *Inspector) rebuild(toTop bool) {
	focused := in.window.Canvas().Focused()
	hadFocus := focused != nil && in.form.inputs[focused]
	in.form = &form{Inspector: in, inputs: map[fyne.Focusable]bool{}, notes: map[string]*fyne.Container{}}
	in.scroll.Content = style.Pad(style.Margin+2, style.Margin, in.form.build())
	in.form.showProblems()
	if toTop {
		in.scroll.Offset = fyne.Position{}
	}
	in.relayout()
	if hadFocus { // what is typed must not go to a field that is gone
		in.host.Focus()
	}
}

// relayout goes round twice, since wrapped text knows its height only once it has a width.
func (in *Inspector) relayout() {
	for range 2 {
		in.scroll.Content.Resize(fyne.NewSize(Width, in.scroll.Content.MinSize().Height))
	}
	in.scroll.Refresh()
}

// SetProblems shows the workflow's problems beside the fields at fault.
func (in *Inspector) SetProblems(problems []workflow.Problem) {
	in.problems = problems
	if in.form.Inspector != nil && in.form.showProblems() {
		in.relayout()
	}
}

// SetStatus shows how the run is going.
func (in *Inspector) SetStatus(status core.Status) {
	in.status = status
	in.refreshLive()
}

// FocusSettings gives the keyboard to the first setting, or else to the name.
func (in *Inspector) FocusSettings() {
	if in.form.first == nil {
		in.FocusName()
		return
	}
	in.ShowTab(SettingsTab)
	in.window.Canvas().Focus(in.form.first)
}

// FocusName selects the node's name, to type another.
func (in *Inspector) FocusName() {
	if name := in.form.name; name != nil {
		in.ShowTab(SettingsTab)
		in.window.Canvas().Focus(name)
		name.TypedShortcut(&fyne.ShortcutSelectAll{})
	}
}

// path names the one node selected, or is empty.
func (in *Inspector) path() workflow.Path {
	if len(in.subject.IDs) != 1 {
		return ""
	}
	return in.subject.Level.Child(in.subject.IDs[0])
}

func (in *Inspector) node() *workflow.Node { return in.subject.Graph.Find(in.path()) }

func (in *Inspector) title(node *workflow.Node) string {
	return layout.SpecOf(in.catalog, node).NodeTitle(node)
}

// available lists the variables that the selected node can count on, or else all.
func (in *Inspector) available() []string {
	graph := in.subject.Graph
	if in.node() != nil {
		graph = edit.Preceding(graph, in.path())
	}
	return core.Variables(in.subject.Project, graph)
}
