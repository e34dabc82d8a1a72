package plot

import (
	"image"
	"math"
)

// Drawing is a painted plot, and what lies where in it. Positions are in logical pixels.
type Drawing struct {
	Plot  *Plot
	Image *image.RGBA
	// Window is the part that is shown, and Whole what would be without a zoom.
	Window, Whole Window
	// CanLog is true if the vertical axis could be logarithmic.
	CanLog bool

	scale  float64
	zoomed bool
	box    image.Rectangle // within the axes, in device pixels
}

// spot is a place in device pixels.
type spot struct{ x, y float64 }

func (d *Drawing) spotAt(x, y float64) spot {
	return spot{float64(d.box.Min.X) + x*float64(d.box.Dx()), float64(d.box.Max.Y) - y*float64(d.box.Dy())}
}

func (d *Drawing) spotOf(x, y float64) spot {
	return d.spotAt(d.Window.X.Fraction(x), d.Window.Y.Fraction(y))
}

// place says where a point's mark is drawn, if at all. Unless zoomed, a point
// beyond the vertical axis is pinned to the edge, and beyond says to which.
func (d *Drawing) place(layer *Layer, p *Point) (at spot, beyond End, visible bool) {
	x, y := d.Window.X.Fraction(p.X), d.Window.Y.Fraction(p.Y)
	switch {
	case layer.Mark == Crosses && d.Plot.Y.Worst == High:
		y = 1
	case layer.Mark == Crosses:
		y = 0.025 // clear of the axis
	case y < 0:
		y, beyond = 0, Low
	case y > 1:
		y, beyond = 1, High
	}
	return d.spotAt(x, y), beyond, x >= 0 && x <= 1 && (beyond == Neither || !d.zoomed && !layer.Guide)
}

// Fractions converts a position to fractions of the Window's spans.
func (d *Drawing) Fractions(x, y float64) (across, up float64) {
	return (x*d.scale - float64(d.box.Min.X)) / float64(max(d.box.Dx(), 1)),
		(float64(d.box.Max.Y) - y*d.scale) / float64(max(d.box.Dy(), 1))
}

// Hit is a point, and where it is drawn.
type Hit struct {
	Point Point
	Layer *Layer
	X, Y  float64
}

// each visits the visible points that are wanted, the topmost last.
func (d *Drawing) each(wanted func(*Layer, *Point) bool, visit func(Hit)) {
	for i := range d.Plot.Layers {
		layer := &d.Plot.Layers[i]
		for j := range layer.Points {
			if p := &layer.Points[j]; wanted(layer, p) {
				if at, _, visible := d.place(layer, p); visible {
					visit(Hit{*p, layer, at.x / d.scale, at.y / d.scale})
				}
			}
		}
	}
}

// Nearest returns the point closest to a position, if one is within reach.
func (d *Drawing) Nearest(x, y, reach float64) (nearest Hit, found bool) {
	left, _ := d.Fractions(x-reach, y)
	right, _ := d.Fractions(x+reach, y)
	inColumn := func(layer *Layer, p *Point) bool {
		across := d.Window.X.Fraction(p.X)
		return across >= left && across <= right && layer.Mark != Band && (!layer.Guide || p.Seq > 0)
	}
	d.each(inColumn, func(hit Hit) {
		distance := math.Hypot(hit.X-x, hit.Y-y)
		if hit.Layer.Mark == Beads {
			distance -= 3 // they are larger, and should be easy to pick from a crowd
		}
		if distance < reach || distance == reach && hit.Point.Seq > 0 {
			nearest, found, reach = hit, true, distance
		}
	})
	return nearest, found
}

// Locate returns where an experiment is drawn.
func (d *Drawing) Locate(seq int) (place Hit, found bool) {
	if seq > 0 {
		d.each(func(_ *Layer, p *Point) bool { return int(p.Seq) == seq }, func(hit Hit) { place, found = hit, true })
	}
	return place, found
}
