package plot

import (
	"image"
	"image/png"
	"io"
	"math"

	"github.com/wcharczuk/go-chart/v2"
	"github.com/wcharczuk/go-chart/v2/drawing"
)

// fontSize is the height of all text, in logical pixels.
const fontSize = 12

// Draw paints the plot.
func (p *Plot) Draw(view View) (*Drawing, error) {
	s := p.newSheet(view)
	surface, err := newRaster(s.px(view.Width), s.px(view.Height), view.Theme)
	if err != nil {
		return nil, err
	}
	s.Image = surface.pixels
	return s.Drawing, s.render(surface, surface)
}

// WritePNG writes the plot as a PNG image.
func (p *Plot) WritePNG(w io.Writer, view View) error {
	drawn, err := p.Draw(view)
	if err != nil {
		return err
	}
	return png.Encode(w, drawn.Image)
}

// WriteSVG writes the plot as an SVG image.
func (p *Plot) WriteSVG(w io.Writer, view View) error {
	view.Scale = 2 // go-chart rounds positions and widths to whole units
	s := p.newSheet(view)
	width, height := s.px(view.Width), s.px(view.Height)
	renderer, err := chart.SVG(width, height)
	if err != nil {
		return err
	}
	if background := view.Theme.Background; background.A > 0 {
		chart.Draw.Box(renderer, chart.Box{Right: width, Bottom: height}, chart.Style{FillColor: faded(background, 1)})
	}
	return s.render(&vector{inked{Renderer: renderer, font: view.Theme.Font}}, w)
}

// sheet is one plot being drawn. It is go-chart's only series, and draws all the layers.
type sheet struct {
	*Drawing
	view    View
	surface surface
	// pinned counts the outliers drawn at the edge.
	pinned int
}

func (p *Plot) newSheet(view View) *sheet {
	x, y := p.extent(false), p.extent(true)
	drawn := &Drawing{
		Plot: p, Whole: Window{p.X.span(x), p.Y.span(y)}, CanLog: y.canLog() && !p.Y.Bare && p.X.Names == nil && p.Y.Names == nil,
		scale: view.Scale, zoomed: view.Zoom != nil,
	}
	if p.Y.Bare { // labels stand in for its ticks, beyond each end, and need their room in a low chart too
		more := max(0, 2*fontSize/max(view.Height-100, 60)-0.08)
		drawn.Whole.Y = drawn.Whole.Y.Part(-more, 1+more)
	}
	if drawn.Window = drawn.Whole; view.Zoom != nil {
		drawn.Window = *view.Zoom
	}
	return &sheet{Drawing: drawn, view: view}
}

func (s *sheet) px(logical float64) int { return int(math.Round(logical * s.scale)) }

func (s *sheet) render(on surface, w io.Writer) error {
	s.surface = on
	theme, p := s.view.Theme, s.Plot
	padding := chart.Box{Top: s.px(34), Left: s.px(12), Right: s.px(16), Bottom: s.px(26), IsSet: true}
	if s.view.Compact {
		padding.Top, padding.Bottom, padding.Left = s.px(10), s.px(6), s.px(8)
	} else if p.X.Label == "" {
		padding.Bottom = s.px(10)
	}
	x := s.ticks(p.X, s.Window.X, s.view.Width/120, s.nameRoom())
	y := s.ticks(p.Y, s.Window.Y, (s.view.Height-60)/48, s.view.Width/4)
	unseen := chart.Style{FillColor: drawing.ColorTransparent, StrokeColor: drawing.ColorTransparent}
	labels := unseen
	labels.FontSize, labels.FontColor = fontSize, faded(theme.Muted, 1)
	grid := chart.Style{StrokeColor: faded(theme.Muted, 0.2), StrokeWidth: s.scale}
	c := chart.Chart{
		Width: s.px(s.view.Width), Height: s.px(s.view.Height), DPI: 72 * s.scale,
		Background: chart.Style{Padding: padding}.InheritFrom(unseen), Canvas: unseen,
		XAxis:          chart.XAxis{Style: labels, Range: x, GridMajorStyle: chart.Hidden(), GridMinorStyle: chart.Hidden()},
		YAxis:          chart.YAxis{Style: chart.Hidden(), Range: newRange(nil)},
		YAxisSecondary: chart.YAxis{Style: labels, Range: y, GridLines: y.gridLines(), GridMajorStyle: grid, GridMinorStyle: chart.Hidden()},
		Series:         []chart.Series{s},
	}
	c.YAxisSecondary.Zero.Style.Hidden = true
	c.XAxis.Style.Hidden, c.YAxisSecondary.Style.Hidden = len(x.ticks) == 0, len(y.ticks) == 0
	return c.Render(func(int, int) (chart.Renderer, error) { return on, nil }, w)
}

// ticks returns an axis's ticks, with its names cut to a logical width.
func (s *sheet) ticks(axis Axis, span Span, count, room float64) *fixedRange {
	ticks := axis.ticks(span, count)
	if axis.Names != nil {
		for i := range ticks {
			ticks[i].Label = s.elided(ticks[i].Label, room)
		}
	}
	return newRange(ticks)
}

// nameRoom is the logical width of one name's column, less a gap.
func (s *sheet) nameRoom() float64 {
	return (s.view.Width-40)/max(s.Window.X.Max-s.Window.X.Min, 1) - 6
}

func (*sheet) GetName() string           { return "" }
func (*sheet) GetStyle() chart.Style     { return chart.Style{} }
func (*sheet) Validate() error           { return nil }
func (*sheet) GetYAxis() chart.YAxisType { return chart.YAxisSecondary } // the one on the left

func (s *sheet) Render(_ chart.Renderer, box chart.Box, _, _ chart.Range, defaults chart.Style) {
	s.box = image.Rect(box.Left, box.Top, box.Right, box.Bottom)
	s.surface.SetFont(defaults.Font)
	if !s.Plot.Y.Bare {
		s.pen(faded(s.view.Theme.Muted, 0.5), 1)
		s.stroke([]spot{s.spotAt(0, 0), s.spotAt(1, 0)})
	}
	for i := range s.Plot.Layers {
		s.layer(&s.Plot.Layers[i])
	}
	for _, label := range s.Plot.Labels {
		s.label(label)
	}
	if !s.view.Compact {
		s.captions()
	}
}
