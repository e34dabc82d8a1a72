package editor

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
	"cultivar/ui/editor/inspector"
	"cultivar/ui/style"
)

// The preferences that say which parts are shown.
const (
	palettePanel   = "editor.palette"
	inspectorPanel = "editor.inspector"
	minimapShown   = "editor.minimap"
)

const maxCrumbs = 3

// chrome is everything around the canvas.
type chrome struct {
	content                   *fyne.Container
	panels                    map[string]fyne.CanvasObject
	chart                     fyne.CanvasObject
	side                      *fyne.Container // the inspector over the chart
	watching                  bool            // another process has a run going
	palette                   *palette
	crumbs, banner            *fyne.Container
	trail                     []string // the titles in crumbs
	undo, redo, save, trouble *style.Button
	ask                       *style.Button
	waiting                   bool // the banner says that an agent is at work
	lastWish                  string
}

func preferences() fyne.Preferences { return fyne.CurrentApp().Preferences() }
func shows(part string) bool        { return preferences().BoolWithFallback(part, true) }

func (e *Editor) buildChrome() {
	if e.options.Chart != nil {
		e.chart = style.Column(0, style.Rule(), style.Sized(0, 150, e.options.Chart))
		e.chart.Hide()
	}
	e.palette, e.side = newPalette(e), style.Frame(nil, e.chart, nil, nil, e.inspector)
	e.panels = map[string]fyne.CanvasObject{
		palettePanel:   style.Frame(nil, nil, nil, style.Rule(), e.palette.panel),
		inspectorPanel: style.Frame(nil, nil, style.Rule(), nil, style.On(style.Panel, style.Sized(inspector.Width, 0, e.side))),
	}
	for name, panel := range e.panels {
		style.SetVisible(panel, shows(name))
	}
	e.board.Minimap = shows(minimapShown)
	e.banner = container.NewStack()
	e.banner.Hide()
	middle := style.Frame(style.Column(0, e.toolbar(), e.banner), nil, nil, nil, e.board)
	e.content = style.Frame(nil, nil, e.panels[palettePanel], e.panels[inspectorPanel], middle)
}

// CreateRenderer implements fyne.Widget.
func (e *Editor) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(e.content) }

func (e *Editor) toolbar() fyne.CanvasObject {
	tool := func(glyph style.Glyph, label string) *style.Button {
		action := e.action(label)
		return style.IconButton(glyph, action.tip(), func() {
			e.Focus()
			action.perform()
		})
	}
	e.crumbs, e.undo, e.redo = style.Row(0), tool(style.IconUndo, undoAction), tool("redo", redoAction)
	e.ask = tool(style.IconAgent, askAction)
	e.ask.Label, e.ask.Ink = "Ask", style.Group(workflow.GroupAgent)
	e.save = style.NewButton("Save", "", e.saveOrSay).Primary().WithTip("The workflow has changes that are not saved")
	e.trouble = style.NewButton("", style.IconWarning, e.nextProblem).Quiet().WithTip(e.action(problemAction).tip())
	e.save.Hide()
	e.trouble.Hide()
	return style.Toolbar(tool("left-panel", paletteAction), style.Grow(style.Sized(40, 30, container.NewClip(e.crumbs))), e.trouble, e.save,
		e.undo, e.redo, tool("arrange", arrangeAction), tool("fit", fitAction), tool(style.IconSearch, findAction), e.ask, tool("right-panel", inspectorAction))
}

func (e *Editor) refreshChrome() {
	e.undo.SetEnabled(e.document.CanUndo())
	e.redo.SetEnabled(e.document.CanRedo())
	style.SetVisible(e.save, e.Dirty())
	style.SetVisible(e.trouble, len(e.problems) > 0)
	ink := style.Warning
	if slices.ContainsFunc(e.problems, func(problem workflow.Problem) bool { return !problem.Warning }) {
		ink = style.Failure
	}
	if count := fmt.Sprint(len(e.problems)); count != e.trouble.Label || ink != e.trouble.Ink {
		e.trouble.Label, e.trouble.Ink = count, ink
		e.trouble.Refresh()
	}
	e.refreshCrumbs()
}

func (e *Editor) refreshCrumbs() {
	levels, trail := []workflow.Path{""}, []string{"Workflow"}
	for _, id := range e.level.IDs() {
		level := levels[len(levels)-1].Child(id)
		node := e.shown().Find(level)
		levels = append(levels, level)
		trail = append(trail, style.Elide(layout.SpecOf(e.catalog, node).NodeTitle(node), 130, style.BodySize, fyne.TextStyle{}))
	}
	if slices.Equal(trail, e.trail) {
		return
	}
	e.trail = trail
	var crumbs []fyne.CanvasObject
	for i := range len(levels) - 1 {
		if i == 0 || i > len(levels)-maxCrumbs {
			crumbs = append(crumbs, style.NewPressable(style.Pad(6, 5, style.NewText(trail[i]).In(style.Muted)), func() { e.goOut(len(levels) - 1 - i) }))
		}
		crumbs = append(crumbs, style.Picture(style.IconForward.In(style.Faint), 13))
	}
	style.Replace(e.crumbs, append(crumbs, style.Pad(6, 5, style.NewText(trail[len(trail)-1]).Bold()))...)
}

// goOut leaves a number of levels, and selects the node that was open there.
func (e *Editor) goOut(levels int) {
	opened := e.level
	for range levels - 1 {
		opened = opened.Parent()
	}
	e.enter(opened.Parent())
	e.board.Select(e.shown().Find(opened).ID)
	e.Focus()
}

func (e *Editor) showPanel(name string, shown bool) {
	if e.panels[name].Visible() != shown {
		preferences().SetBool(name, shown)
		style.SetVisible(e.panels[name], shown)
		e.content.Refresh()
	}
}

func (e *Editor) showBanner(ink style.ColorName, text string, actions ...fyne.CanvasObject) {
	e.waiting = false
	style.Replace(e.banner, style.Column(0, style.On(style.Panel, style.Pad(style.Gap, style.Gap, style.Callout(ink, text, actions...))), style.Rule()))
	style.SetVisible(e.banner, true)
	e.content.Refresh()
}

func (e *Editor) hideBanner() {
	if e.waiting = false; e.banner.Visible() {
		e.banner.Hide()
		e.content.Refresh()
	}
}

func (e *Editor) dismissButton() fyne.CanvasObject {
	return style.IconButton(style.IconClose, "", e.hideBanner)
}

// Tour lists the parts of the view that a newcomer should be shown.
func (e *Editor) Tour() []style.TourStop {
	return []style.TourStop{
		{Target: e.board, Title: "The workflow", Text: "A run goes from Start along the wires. Drag from a node's dot to another node to connect them. " +
			"Double-click a stacked node to go inside it, or empty space to add a node."},
		{Target: e.panels[palettePanel], Title: "Nodes", Text: "Drag one onto the canvas, or onto a wire to put it in the middle."},
		{Target: e.panels[inspectorPanel], Title: "The inspector", Text: "The selected node's settings, what it last did, and the variables of the run."},
		{Target: e.ask, Title: "Ask for a change", Text: "Describe it in words. The project's agent proposes it on the canvas, and you apply or discard it."},
	}
}
