// Package charts shows a run's figures in the window. They are built and drawn
// off the UI goroutine, which only shows the image and marks points on it.
package charts

import (
	"image"
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"cultivar/core/report/figure"
	"cultivar/core/report/glyph"
	"cultivar/core/report/plot"
	"cultivar/core/store"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/style"
)

// Chart shows one figure, with hover, selection and zoom.
type Chart struct {
	widget.BaseWidget
	// OnSelect is called when an experiment is clicked.
	OnSelect func(seq int)
	// OnDrawn is called after each new drawing.
	OnDrawn func()

	surface style.ColorName
	compact bool
	figure  *figure.Figure
	source  figure.Source
	zoom    *plot.Window
	// scaling is the user's choice for the vertical axis, or nil.
	scaling *plot.Scaling
	scale   float64

	painter  style.Refresher[frame]
	asked    request
	shown    frame
	revision int // counts changes to the source that its subject does not reflect

	picture *canvas.Raster
	message *style.Text
	marks   *overlay
	pointer pointer
}

// leastFullHeight is the least that has room for a legend and the titles of the axes.
const leastFullHeight = 130

// request is all that decides how a frame looks.
type request struct {
	content content
	size    fyne.Size
	scale   float64
	dark    bool
	zoom    *plot.Window
	scaling *plot.Scaling
}

// content is all that decides a plot's points.
type content struct {
	figure   *figure.Figure
	subject  any
	along    figure.Measure
	pair     [2]string
	revision int
}

// frame is a finished drawing.
type frame struct {
	*plot.Drawing // nil if there is nothing to draw
	content       content
	built         *plot.Plot
	snapshot      *store.Snapshot
}

// New returns a chart that shows nothing yet.
func New(do style.Dispatcher) *Chart {
	c := &Chart{surface: style.Background, figure: figure.Fitness, scale: 2, message: style.Caption("")}
	c.painter.Do = do
	c.picture = canvas.NewRaster(c.pixels)
	c.marks = newOverlay()
	c.ExtendBaseWidget(c)
	return c
}

// NewSmall returns a bare fitness chart for a corner of another view, on a surface such as style.Card.
func NewSmall(do style.Dispatcher, surface style.ColorName) *Chart {
	c := New(do)
	c.compact, c.surface = true, surface
	return c
}

// SetSnapshot shows a run as it now stands, or nothing if it is nil. The zoom is kept within a run.
func (c *Chart) SetSnapshot(s *store.Snapshot) {
	source := c.source
	source.Snapshot = s
	c.Set(c.figure, source)
}

// Set shows a figure of a source.
func (c *Chart) Set(f *figure.Figure, source figure.Source) {
	old := c.source
	otherRun := old.Snapshot == nil || source.Snapshot == nil || old.Root != source.Root || old.Run.ID != source.Run.ID
	if otherRun || f != c.figure {
		c.scaling = nil
	}
	if otherRun || f != c.figure || old.Along != source.Along || old.Pair != source.Pair {
		c.zoom = nil
	}
	if !slices.Equal(old.Overlay, source.Overlay) {
		c.revision++
	}
	c.figure, c.source = f, source
	c.redraw()
	if old.Selected != source.Selected {
		c.mark()
	}
}

// Drawing returns what is on screen, or nil.
func (c *Chart) Drawing() *plot.Drawing { return c.shown.Drawing }

// Settled reports whether the screen shows the latest changes.
func (c *Chart) Settled() bool { return c.painter.Idle() }

// Zoom returns the part that the user zoomed in on, or nil.
func (c *Chart) Zoom() *plot.Window { return c.zoom }

// SetZoom shows a part of the chart, or all of it if window is nil.
func (c *Chart) SetZoom(window *plot.Window) {
	c.zoom = window
	c.redraw()
}

// SetScaling overrules the figure's choice of a linear or logarithmic vertical axis.
func (c *Chart) SetScaling(scaling plot.Scaling) {
	c.scaling = &scaling
	c.SetZoom(nil)
}

// pixels gives Fyne the image, and learns from it the density of the screen.
func (c *Chart) pixels(width, _ int) image.Image {
	if size := c.Size(); size.Width > 0 {
		scale := math.Round(4*float64(width)/float64(size.Width)) / 4
		if scale < 1.5 {
			scale *= 2 // go-chart rounds to whole pixels, so a coarse screen gets a finer image
		}
		if scale != c.scale && scale > 0 {
			c.scale = scale
			c.redraw()
		}
	}
	if c.shown.Drawing == nil {
		return image.NewRGBA(image.Rect(0, 0, 1, 1))
	}
	return c.shown.Image
}

func (c *Chart) redraw() {
	want := request{size: c.Size(), scale: c.scale, dark: style.Dark(), zoom: c.zoom, scaling: c.scaling}
	if c.source.Snapshot != nil {
		want.content = content{c.figure, c.figure.Subject(c.source), c.source.Along, c.source.Pair, c.revision}
	}
	if want == c.asked || want.size.Width < 80 || want.size.Height < 50 {
		return
	}
	c.asked = want
	source, last, background := c.source, c.shown, style.Color(c.surface)
	c.painter.Run(func() (frame, error) {
		return want.draw(source, last, background, c.compact || want.size.Height < leastFullHeight)
	}, c.present)
}

func (r request) draw(source figure.Source, last frame, background color.NRGBA, compact bool) (f frame, err error) {
	f = frame{content: r.content, built: last.built, snapshot: source.Snapshot}
	if source.Snapshot == nil {
		return frame{}, nil
	}
	if r.content != last.content || f.built == nil {
		if f.built, err = r.content.figure.Build(source); err != nil {
			return frame{}, err
		}
	}
	if f.built.Empty() {
		return f, nil
	}
	p := *f.built
	if r.scaling != nil {
		p.Y.Scaling = *r.scaling
	}
	view := plot.View{
		Width: float64(r.size.Width), Height: float64(r.size.Height), Scale: r.scale,
		Theme: Theme(r.dark), Zoom: r.zoom, Compact: compact,
	}
	view.Theme.Background, view.Theme.Font = background, windowFont
	f.Drawing, err = p.Draw(view)
	return f, err
}

func (c *Chart) present(f frame, err error) {
	switch c.shown = f; {
	case err != nil:
		c.shown.Drawing = nil
		c.message.Set(excerpt.Start(err.Error(), 140), style.Failure)
	case f.Drawing == nil:
		c.message.Set("Scores appear here as they arrive.", style.Muted)
	default:
		c.message.Set("", style.Muted)
	}
	c.centreMessage()
	c.picture.Refresh()
	c.mark()
	if c.OnDrawn != nil {
		c.OnDrawn()
	}
}

func (c *Chart) centreMessage() {
	size, room := c.message.MinSize(), c.Size()
	c.message.Resize(size)
	c.message.Move(fyne.NewPos(max(0, room.Width-size.Width)/2, (room.Height-size.Height)/2))
}

// Theme returns the colours of charts on a light or a dark window.
func Theme(dark bool) plot.Theme {
	if dark {
		return plot.Dark
	}
	return plot.Light
}

var windowFont = glyph.New(theme.DefaultTextFont().Content())

// CreateRenderer implements fyne.Widget.
func (c *Chart) CreateRenderer() fyne.WidgetRenderer { return renderer{c} }

type renderer struct{ c *Chart }

func (r renderer) Layout(size fyne.Size) {
	r.c.picture.Resize(size)
	r.c.marks.layer.Resize(size)
	r.c.centreMessage()
	r.c.redraw()
}

func (r renderer) Refresh() {
	r.c.message.Refresh()
	r.c.marks.paint()
	r.c.redraw()
}

func (r renderer) MinSize() fyne.Size {
	if r.c.compact {
		return fyne.NewSize(160, 80)
	}
	return fyne.NewSize(280, 150)
}

func (r renderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{r.c.picture, r.c.message, r.c.marks.layer}
}

func (renderer) Destroy() {}
