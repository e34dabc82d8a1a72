// Package console shows what the engine, agents and evaluators print.
package console

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/sirupsen/logrus"

	"cultivar/core"
	"cultivar/ui/style"
)

var (
	sourceNames = []string{"All", "Engine", "Agent", "Evaluator", "Scripts"}
	sources     = [][]string{nil, {"engine"}, {"agent"}, {"evaluator"}, {"shell", "python"}}
)

// Console is a pane of output, and a bar that stands in for it while it is closed.
// Add and Write suit any goroutine; the rest belongs to the UI's.
type Console struct {
	// Pane goes in a drawer, and Bar below it. One of them is visible at a time.
	Pane, Bar *fyne.Container
	// OnToggled is called when the pane opens or closes.
	OnToggled func()

	log       log
	lines     []core.Line
	filter    filter
	selection string
	narrowed  bool // to the selected experiment

	view   *style.CodeView
	latest *style.Text
	hint   *style.Text
	narrow *style.Button
}

// New returns a closed console.
func New(do style.Dispatcher) *Console {
	c := &Console{view: style.NewCodeView(), latest: style.Caption("").Elided(), hint: style.Caption(""), OnToggled: func() {}}
	c.view.Follow = true
	c.log.publish = style.Latest(do, func(lines []core.Line) {
		c.lines = lines
		c.draw()
	})
	c.Pane = style.Frame(c.tools(), nil, nil, nil, container.NewStack(container.NewCenter(c.hint), c.view))
	c.Pane.Hide()
	label := style.Row(style.Gap, style.Picture(style.IconUp.In(style.Muted), 14), style.Heading("Console"), style.Grow(style.Pad(style.Gap, 0, c.latest)))
	c.Bar = style.Column(0, style.Rule(), style.On(style.Chrome, style.NewPressable(style.Pad(style.Margin, 6, label), c.Toggle)))
	c.Select("")
	return c
}

func (c *Console) tools() fyne.CanvasObject {
	search := style.NewEntry("", "Filter")
	search.OnChanged = func(text string) {
		c.filter.text = text
		c.draw()
	}
	source := style.NewSegments(sourceNames, func(i int) {
		c.filter.sources = sources[i]
		c.draw()
	})
	c.narrow = style.NewButton("", style.IconTarget, func() {
		c.narrowed = !c.narrowed
		c.Select(c.selection)
	}).WithTip("Show only the output of the experiment that is selected in Results or Files")
	label := style.Row(style.Gap, style.Picture(style.IconDown.In(style.Muted), 14), style.Heading("Console"))
	return style.Toolbar(style.NewPressable(style.Pad(style.Tight, 6, label), c.Toggle), style.Pad(style.Gap, 0, source), c.narrow,
		style.Grow(), style.Sized(200, 0, search),
		style.IconButton(style.IconTrash, "Clear the console; the run's log file keeps everything", c.log.clear))
}

// Add appends a line.
func (c *Console) Add(line core.Line) { c.log.add(line) }

// Write appends lines of the app's own.
func (c *Console) Write(text []byte) (int, error) {
	c.Add(core.Line{Time: time.Now(), Level: logrus.InfoLevel, Source: "engine", Text: string(text)})
	return len(text), nil
}

// Toggle opens or closes the pane.
func (c *Console) Toggle() {
	style.SetVisible(c.Bar, c.Pane.Visible())
	style.SetVisible(c.Pane, !c.Bar.Visible())
	c.OnToggled()
	c.draw()
}

// Select names the experiment that the console can be narrowed to, or none.
func (c *Console) Select(experiment string) {
	c.selection, c.filter.experiment = experiment, ""
	c.narrow.Label, c.narrow.Ink, c.narrow.Fill, c.narrow.Stroke = "Selected experiment", style.Muted, "", ""
	if experiment != "" {
		c.narrow.Label = "Only " + experiment
	}
	if c.narrowed && experiment != "" {
		c.filter.experiment = experiment
		c.narrow.Ink, c.narrow.Fill = style.Accent, style.Selection
	}
	c.narrow.SetEnabled(experiment != "")
	c.narrow.Refresh()
	c.draw()
}

func (c *Console) draw() {
	switch {
	case c.Pane.Visible():
		c.drawPane()
	case len(c.lines) > 0:
		last := &c.lines[len(c.lines)-1]
		c.latest.Set(strings.TrimSpace(last.Experiment+"  "+style.Printed(last.Text)), inkOf(last, style.Muted))
	default:
		c.latest.SetText("")
	}
}

func (c *Console) drawPane() {
	shown := c.filter.apply(c.lines)
	c.view.Update(shown)
	switch {
	case len(c.lines) == 0:
		c.hint.SetText("What the engine, agents and evaluators print appears here once you press Run.")
	case shown.Len() == 0:
		c.hint.SetText("No line matches the filter.")
	default:
		c.hint.SetText("")
	}
}
