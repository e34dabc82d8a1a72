package charts

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"cultivar/core/report"
	"cultivar/core/report/plot"
	"cultivar/ui/camera"
)

// reach is how near the pointer must come to a point.
const reach = 14

type pointer struct {
	at       fyne.Position
	inside   bool
	pressed  fyne.Position
	pans     bool // the press asks to pan, not to draw a box
	dragging bool
}

func (c *Chart) underPointer() (plot.Hit, bool) {
	if c.shown.Drawing == nil || !c.pointer.inside || c.pointer.dragging {
		return plot.Hit{}, false
	}
	return c.shown.Nearest(float64(c.pointer.at.X), float64(c.pointer.at.Y), reach)
}

// mark rings the selected point and describes the one under the pointer.
func (c *Chart) mark() {
	var selected plot.Hit
	var visible bool
	if c.shown.Drawing != nil {
		selected, visible = c.shown.Locate(c.source.Selected)
	}
	ring(c.marks.selection, selected, visible)
	c.hover()
}

func (c *Chart) hover() {
	hit, found := c.underPointer()
	ring(c.marks.hover, hit, found)
	if found && !c.compact {
		c.marks.card.showAt(position(hit), c.Size(), c.describe(hit)...)
	} else {
		c.marks.card.Hide()
	}
}

func (c *Chart) describe(hit plot.Hit) []string {
	p := c.shown.Plot
	across := p.X.Label + ": " + p.X.Unit.Format(hit.Point.X)
	if index := int(hit.Point.X); p.X.Names != nil {
		across = p.X.Names[index]
	}
	if e := c.shown.snapshot.At(int(hit.Point.Seq)); e != nil {
		return []string{e.ID + "   " + report.Outcome(e), across, report.Gist(e)}
	}
	return []string{p.Y.Unit.Format(hit.Point.Y), across, hit.Layer.Name}
}

// MouseIn implements desktop.Hoverable.
func (c *Chart) MouseIn(event *desktop.MouseEvent) { c.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (c *Chart) MouseMoved(event *desktop.MouseEvent) {
	c.pointer.at, c.pointer.inside = event.Position, true
	c.hover()
}

// MouseOut implements desktop.Hoverable.
func (c *Chart) MouseOut() {
	c.pointer.inside = false
	c.hover()
}

// MouseDown implements desktop.Mouseable.
func (c *Chart) MouseDown(event *desktop.MouseEvent) {
	c.pointer.pans = event.Modifier&fyne.KeyModifierShift != 0 || event.Button == desktop.MouseButtonTertiary
}

// MouseUp implements desktop.Mouseable.
func (c *Chart) MouseUp(*desktop.MouseEvent) {}

// Tapped selects the nearest experiment. The small chart reports every tap, with 0 if it missed.
func (c *Chart) Tapped(event *fyne.PointEvent) {
	c.pointer.at, c.pointer.inside = event.Position, true
	if hit, _ := c.underPointer(); c.OnSelect != nil && (hit.Point.Seq > 0 || c.compact) {
		c.OnSelect(int(hit.Point.Seq))
	}
}

// TappedSecondary resets the zoom.
func (c *Chart) TappedSecondary(*fyne.PointEvent) { c.SetZoom(nil) }

func (c *Chart) zoomable() bool { return c.shown.Drawing != nil && !c.compact }

// window is the part of the plane that is shown, or is about to be.
func (c *Chart) window() plot.Window {
	if c.zoom != nil {
		return *c.zoom
	}
	return c.shown.Window
}

func (c *Chart) fractions(at fyne.Position) (across, up float64) {
	return c.shown.Fractions(float64(at.X), float64(at.Y))
}

// Scrolled zooms at the pointer.
func (c *Chart) Scrolled(event *fyne.ScrollEvent) {
	if !c.zoomable() || event.Scrolled.DY == 0 || event.Scrolled.DY < 0 && c.zoom == nil {
		return
	}
	factor := math.Exp(-float64(min(max(event.Scrolled.DY, -75), 75)) / 150)
	about := func(s plot.Span, at float64) plot.Span {
		at = min(max(at, 0), 1)
		return s.Part(at-at*factor, at+(1-at)*factor)
	}
	x, y := c.fractions(event.Position)
	window := plot.Window{X: about(c.window().X, x), Y: about(c.window().Y, y)}
	if whole := c.shown.Whole; window.X.Covers(whole.X) && window.Y.Covers(whole.Y) {
		c.SetZoom(nil)
	} else {
		c.SetZoom(&window)
	}
}

// Dragged draws a box to zoom in on, or pans with Shift.
func (c *Chart) Dragged(event *fyne.DragEvent) {
	if !c.zoomable() {
		return
	}
	from := event.Position.Subtract(event.Dragged)
	if !c.pointer.dragging {
		c.pointer.dragging, c.pointer.pressed = true, from
		c.hover()
	}
	c.pointer.at = event.Position
	if !c.pointer.pans {
		c.marks.showBox(camera.Span(c.pointer.pressed, c.clamped(event.Position)))
		return
	}
	x0, y0 := c.fractions(from)
	x1, y1 := c.fractions(event.Position)
	window := c.window()
	c.SetZoom(&plot.Window{X: window.X.Part(x0-x1, 1+x0-x1), Y: window.Y.Part(y0-y1, 1+y0-y1)})
}

func (c *Chart) clamped(at fyne.Position) fyne.Position {
	return fyne.NewPos(min(max(at.X, 0), c.Size().Width), min(max(at.Y, 0), c.Size().Height))
}

// DragEnd zooms in on the box. A flat box zooms in one direction only, and a tiny one is a click.
func (c *Chart) DragEnd() {
	const least = 8
	boxed := c.pointer.dragging && !c.pointer.pans && c.zoomable()
	c.pointer.dragging = false
	c.marks.box.Hide()
	if !boxed {
		return
	}
	box, window := camera.Span(c.pointer.pressed, c.clamped(c.pointer.at)), c.window()
	if box.Width() < least && box.Height() < least {
		c.Tapped(&fyne.PointEvent{Position: c.pointer.pressed})
		return
	}
	left, top := c.fractions(box.Min)
	right, bottom := c.fractions(box.Max)
	if box.Width() >= least {
		window.X = window.X.Part(left, right)
	}
	if box.Height() >= least {
		window.Y = window.Y.Part(bottom, top)
	}
	c.SetZoom(&window)
}
