package charts

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/google/renameio/v2"

	"cultivar/core/report/document"
	"cultivar/core/report/figure"
	"cultivar/core/report/plot"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/style"
)

// Panel is a Chart under a toolbar that chooses its figure and axes, and exports it.
type Panel struct {
	Content fyne.CanvasObject
	Chart   *Chart

	window  fyne.Window
	do      style.Dispatcher
	source  figure.Source
	figures []*figure.Figure
	chosen  *figure.Figure
	along   figure.Measure
	pair    [2]string

	tabs                       *fyne.Container
	x, y, log, reset, exporter *style.Button
}

// NewPanel returns a panel that shows nothing yet.
func NewPanel(window fyne.Window, do style.Dispatcher) *Panel {
	p := &Panel{Chart: New(do), window: window, do: do, chosen: figure.Fitness, tabs: style.Row(0)}
	p.x = style.NewButton("Evaluations", style.IconDown, func() { p.x.ShowMenu(p.axisMenu(0)...) }).Quiet().WithTip("The horizontal axis")
	p.y = style.NewButton("y", style.IconDown, func() { p.y.ShowMenu(p.axisMenu(1)...) }).Quiet().WithTip("The vertical axis")
	p.log = style.NewButton("Log", "", p.ToggleLog).Quiet().WithTip("Logarithmic scale")
	p.reset = style.IconButton(style.IconUndo, "Reset the zoom (right-click)", func() { p.Chart.SetZoom(nil) })
	p.reset.Ink = style.Accent
	p.exporter = style.IconButton(style.IconImage, "Export this chart", func() {
		p.exporter.ShowMenu(p.exportItem("PNG", ".png"), p.exportItem("SVG", ".svg"))
	})
	p.Chart.OnDrawn = p.updateButtons
	bar := style.Row(style.Tight, style.Grow(container.NewHScroll(p.tabs)), p.reset, p.x, p.y, p.log, p.exporter)
	p.Content = style.Frame(style.Sized(0, 40, style.Pad(style.Gap, 0, bar)), nil, nil, nil, p.Chart)
	p.updateButtons()
	return p
}

// Set shows a run, of which these figures apply. The panel keeps its own choice of axes.
func (p *Panel) Set(source figure.Source, figures []*figure.Figure) {
	p.source = source
	if !slices.Equal(figures, p.figures) {
		// A kind's own chart comes first, and is shown as soon as there is one.
		arrived := len(figures) > 0 && !slices.Contains(p.figures, figures[0])
		if p.figures = figures; arrived && p.chosen == figure.Fitness {
			p.chosen = figures[0]
		} else if !slices.Contains(figures, p.chosen) {
			p.chosen = figure.Fitness
		}
		p.buildTabs()
	}
	p.show()
}

// Choose switches to another figure.
func (p *Panel) Choose(f *figure.Figure) {
	p.chosen = f
	p.buildTabs()
	p.show()
}

// SetMeasure chooses what the horizontal axis counts, in the figures that can show it.
func (p *Panel) SetMeasure(along figure.Measure) {
	p.along = along
	p.show()
}

// ToggleLog switches the vertical axis between linear and logarithmic.
func (p *Panel) ToggleLog() {
	if drawn := p.Chart.Drawing(); drawn != nil && drawn.Window.Y.Log {
		p.Chart.SetScaling(plot.Linear)
	} else {
		p.Chart.SetScaling(plot.Log)
	}
}

func (p *Panel) buildTabs() {
	var tabs []fyne.CanvasObject
	for _, f := range p.figures {
		tab := style.NewButton(f.Title, "", func() { p.Choose(f) }).Quiet().WithTip(f.Caption)
		if tab.Ink = style.Muted; f == p.chosen {
			tab.Ink, tab.Fill = style.Foreground, style.Selection
		}
		tabs = append(tabs, tab)
	}
	style.Replace(p.tabs, tabs...)
}

func (p *Panel) show() {
	p.source.Along, p.source.Pair = figure.Evaluations, [2]string{}
	if slices.Contains(p.measures(), p.along) {
		p.source.Along = p.along
	}
	for i, name := range p.pair {
		if name != "" && slices.Contains(p.parameters(), name) {
			p.source.Pair[i] = name
		}
	}
	p.Chart.Set(p.chosen, p.source)
}

func (p *Panel) measures() []figure.Measure {
	return slices.DeleteFunc(slices.Clone(p.chosen.Measures), func(m figure.Measure) bool {
		return p.source.Snapshot == nil || !m.Known(p.source.Run)
	})
}

// parameters lists the choices of axis, if the figure has them.
func (p *Panel) parameters() []string {
	if p.chosen != figure.Trajectories {
		return nil
	}
	return figure.ParameterNames(p.source.Snapshot)
}

func (p *Panel) axisMenu(axis int) (items []*fyne.MenuItem) {
	for _, measure := range p.measures() {
		items = append(items, &fyne.MenuItem{Label: measure.String(), Checked: measure == p.source.Along, Action: func() { p.SetMeasure(measure) }})
	}
	for _, name := range p.parameters() {
		items = append(items, fyne.NewMenuItem(name, func() {
			p.pair[axis] = name
			p.show()
		}))
	}
	return items
}

func (p *Panel) updateButtons() {
	drawn, names := p.Chart.Drawing(), p.parameters()
	paired := len(names) > 2
	if paired {
		p.x.Set(excerpt.Start(cmp.Or(p.source.Pair[0], names[0]), 12), style.IconDown)
		p.y.Set(excerpt.Start(cmp.Or(p.source.Pair[1], names[1]), 12), style.IconDown)
	} else {
		p.x.Set(p.source.Along.String(), style.IconDown)
	}
	style.SetVisible(p.x, paired || len(p.measures()) > 1)
	style.SetVisible(p.y, paired)
	style.SetVisible(p.reset, p.Chart.Zoom() != nil)
	style.SetVisible(p.log, drawn != nil && drawn.CanLog)
	style.SetVisible(p.exporter, drawn != nil)
	fill := style.ColorName("")
	if drawn != nil && drawn.Window.Y.Log {
		fill = style.Selection
	}
	if fill != p.log.Fill {
		p.log.Fill = fill
		p.log.Refresh()
	}
}

func (p *Panel) exportItem(label, extension string) *fyne.MenuItem {
	return fyne.NewMenuItem("Export as "+label+"…", func() {
		name := fmt.Sprintf("run%d-%s%s", p.source.Run.ID, p.chosen.Name, extension)
		style.PickSave(p.window, filepath.Join(p.source.Root, name), func(path string) {
			p.Export(path, extension == ".svg", func(err error) { style.ShowError(p.window, "Cannot export the chart", err) })
		})
	})
}

// Export saves the chart as it is shown, on a white background, and then calls done.
func (p *Panel) Export(path string, vector bool, done func(error)) {
	drawn, view := p.Chart.Drawing(), document.ChartView
	view.Zoom = p.Chart.Zoom()
	style.Try(p.do, func() error {
		var image bytes.Buffer
		write := drawn.Plot.WritePNG
		if vector {
			write = drawn.Plot.WriteSVG
		}
		if err := write(&image, view); err != nil {
			return err
		}
		return renameio.WriteFile(path, image.Bytes(), 0o644)
	}, done)
}
