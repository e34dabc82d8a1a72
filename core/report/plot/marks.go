package plot

import (
	"math"

	"github.com/wcharczuk/go-chart/v2/drawing"
)

func (s *sheet) layer(layer *Layer) {
	colour := s.view.Theme.Colour(layer.Ink)
	switch layer.Mark {
	case Dots, Beads, Rings, Crosses:
		s.scatter(layer)
	case Line:
		s.pen(faded(colour, 1), 2)
		s.stroke(s.thinned(s.spots(layer.Points)))
	case Dashes:
		s.pen(faded(colour, 0.85), 1.25)
		s.surface.SetStrokeDashArray([]float64{5 * s.scale, 4 * s.scale})
		s.stroke(s.thinned(s.spots(layer.Points)))
	case Steps:
		s.pen(faded(colour, 1), 2)
		s.stroke(stairs(s.thinned(s.spots(layer.Points))))
	case Band:
		s.band(layer)
	case Bars:
		s.bars(layer)
	case Strands:
		s.strands(layer)
	}
}

func (s *sheet) colourOf(layer *Layer, p *Point, opacity float64) drawing.Color {
	if layer.Ink == Ramp {
		return faded(s.view.Theme.Shade(p.Shade), opacity)
	}
	return faded(s.view.Theme.Colour(layer.Ink), opacity)
}

// dotStyle makes marks smaller and fainter the more of them there are.
func dotStyle(layer *Layer) (radius, opacity float64) {
	switch count := len(layer.Points); {
	case layer.Mark == Beads && count <= 80:
		return 4, 1
	case layer.Mark == Beads:
		return 2.5, 1
	case layer.Mark != Dots:
		return 3, 0.8
	case count <= 300:
		return 3, 0.5
	case count <= 5000:
		return 2, 0.4
	default:
		return 1.5, 0.3
	}
}

// scatter draws one mark in each small cell of the plot that has points, so its
// cost is bounded by the plot's size. Later points win.
func (s *sheet) scatter(layer *Layer) {
	radius, opacity := dotStyle(layer)
	radius *= s.scale
	if layer.Ink == Ramp {
		opacity = min(1, opacity+0.4)
	}
	cell := radius * s.surface.grain()
	switch layer.Mark {
	case Beads:
		cell = radius / 2
	case Rings, Crosses:
		cell = radius * 2.5
	}
	columns, perCell := int(float64(s.box.Dx())/cell)+2, 1/cell
	taken := make([]bool, columns*(int(float64(s.box.Dy())/cell)+2))
	for i := len(layer.Points) - 1; i >= 0; i-- {
		p := &layer.Points[i]
		at, beyond, visible := s.place(layer, p)
		if !visible {
			continue
		}
		if beyond == s.Plot.Y.Worst && beyond != Neither && layer.Mark != Beads {
			s.pinned++
		}
		index := int((at.y-float64(s.box.Min.Y))*perCell)*columns + int((at.x-float64(s.box.Min.X))*perCell)
		if taken[index] {
			continue
		}
		taken[index] = true
		if beyond != Neither {
			s.arrow(at, beyond, s.colourOf(layer, p, 0.8))
		} else {
			s.mark(layer.Mark, at, radius, s.colourOf(layer, p, opacity))
		}
	}
}

func (s *sheet) mark(mark Mark, at spot, radius float64, colour drawing.Color) {
	x, y := at.pixel()
	switch mark {
	case Crosses:
		s.pen(colour, 1.25)
		s.trace([]spot{{at.x - radius, at.y - radius}, {at.x + radius, at.y + radius}})
		s.trace([]spot{{at.x - radius, at.y + radius}, {at.x + radius, at.y - radius}})
		s.surface.Stroke()
	case Rings:
		s.pen(colour, 1.25)
		s.surface.Circle(radius, x, y)
		s.surface.Stroke()
	default:
		s.surface.dot(x, y, radius, colour)
	}
}

// arrow marks a point that lies beyond an edge.
func (s *sheet) arrow(at spot, beyond End, colour drawing.Color) {
	size := 3.5 * s.scale
	tip := size
	if beyond == High {
		tip = -size
	}
	s.fill([]spot{{at.x - size, at.y - tip}, {at.x + size, at.y - tip}, {at.x, at.y + tip}}, colour)
}

func (s *sheet) band(layer *Layer) {
	lower, upper := s.spots(layer.Points), s.spots(layer.Points)
	for i, value := range layer.Upper {
		upper[i] = s.spotOf(layer.Points[i].X, value)
	}
	outline, back := stairs(s.thinned(lower)), stairs(s.thinned(upper))
	for i := range back {
		outline = append(outline, back[len(back)-1-i])
	}
	s.fill(s.clamped(outline), faded(s.view.Theme.Colour(layer.Ink), 0.16))
}

func (s *sheet) bars(layer *Layer) {
	half := math.Min((s.spotOf(1, 0).x-s.spotOf(0, 0).x)*0.3, 44*s.scale)
	for i, p := range layer.Points {
		top, foot := s.spotOf(p.X, p.Y), s.spotOf(p.X, 0).y
		corners := []spot{{top.x - half, foot}, {top.x - half, top.y}, {top.x + half, top.y}, {top.x + half, foot}}
		s.fill(s.clamped(corners), s.colourOf(layer, &layer.Points[i], 0.85))
	}
}

func (s *sheet) strands(layer *Layer) {
	width, opacity := 1.0, 0.55
	switch layer.Ink {
	case Strong:
		width, opacity = 2, 1
	case Muted:
		opacity = 0.3
	}
	for points := layer.Points; len(points) > 0; {
		length := 1
		for length < len(points) && points[length].Strand == points[0].Strand {
			length++
		}
		s.pen(s.colourOf(layer, &points[length-1], opacity), width)
		s.stroke(s.spots(points[:length]))
		points = points[length:]
	}
}
