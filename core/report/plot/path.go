package plot

import (
	"math"
	"slices"

	"github.com/wcharczuk/go-chart/v2/drawing"
)

func (p spot) pixel() (x, y int) { return int(p.x + 0.5), int(p.y + 0.5) }

func (s *sheet) spots(points []Point) []spot {
	spots := make([]spot, len(points))
	for i, p := range points {
		spots[i] = s.spotOf(p.X, p.Y)
		if !s.zoomed && p.Y <= 0 && s.Window.Y.Log {
			spots[i].y = float64(s.box.Max.Y) // a line that reaches zero runs along the edge
		}
	}
	return spots
}

// thinned keeps the highest, lowest and last spot in each narrow column of a line that runs rightwards.
func (s *sheet) thinned(line []spot) (kept []spot) {
	for len(line) > 0 {
		low, high, last := 0, 0, 0
		for last+1 < len(line) && math.Abs(line[last+1].x-line[0].x) < 2*s.scale {
			if last++; line[last].y < line[low].y {
				low = last
			} else if line[last].y > line[high].y {
				high = last
			}
		}
		for _, i := range slices.Compact([]int{min(low, high), max(low, high), last}) {
			kept = append(kept, line[i])
		}
		line = line[last+1:]
	}
	return kept
}

// stairs holds each spot's height until the next.
func stairs(line []spot) (steps []spot) {
	for i, p := range line {
		if i > 0 {
			steps = append(steps, spot{p.x, line[i-1].y})
		}
		steps = append(steps, p)
	}
	return steps
}

func (s *sheet) clamped(outline []spot) []spot {
	for i, p := range outline {
		outline[i] = spot{
			min(max(p.x, float64(s.box.Min.X)), float64(s.box.Max.X)),
			min(max(p.y, float64(s.box.Min.Y)), float64(s.box.Max.Y)),
		}
	}
	return outline
}

// clipped returns the part of a segment that lies within the axes.
func (s *sheet) clipped(a, b spot) (from, to spot, visible bool) {
	enter, leave := 0.0, 1.0
	within := func(start, change float64, low, high int) bool {
		if change == 0 {
			return start >= float64(low) && start <= float64(high)
		}
		first, second := (float64(low)-start)/change, (float64(high)-start)/change
		enter, leave = max(enter, min(first, second)), min(leave, max(first, second))
		return enter <= leave
	}
	dx, dy := b.x-a.x, b.y-a.y
	if !within(a.x, dx, s.box.Min.X, s.box.Max.X) || !within(a.y, dy, s.box.Min.Y, s.box.Max.Y) {
		return a, b, false
	}
	if leave < 1 {
		b = spot{a.x + leave*dx, a.y + leave*dy}
	}
	return spot{a.x + enter*dx, a.y + enter*dy}, b, true
}

// pen sets the colour and logical width of the strokes that follow.
func (s *sheet) pen(colour drawing.Color, width float64) {
	s.surface.ResetStyle()
	s.surface.SetStrokeColor(colour)
	s.surface.SetStrokeWidth(width * s.scale)
}

// stroke draws a line within the axes. It does so in short pieces, since the
// rasteriser takes time in the square of a zig-zag's length.
func (s *sheet) stroke(line []spot) {
	const longest = 24
	var piece []spot
	flush := func() {
		if len(piece) > 0 {
			s.trace(piece)
			s.surface.Stroke()
		}
		piece = piece[:0]
	}
	for i := 1; i < len(line); i++ {
		from, to, visible := s.clipped(line[i-1], line[i])
		if !visible {
			continue
		}
		if len(piece) == 0 || len(piece) > longest || piece[len(piece)-1] != from {
			flush()
			piece = append(piece, from)
		}
		piece = append(piece, to)
	}
	flush()
}

func (s *sheet) trace(line []spot) {
	s.surface.MoveTo(line[0].pixel())
	for _, p := range line[1:] {
		s.surface.LineTo(p.pixel())
	}
}

func (s *sheet) fill(outline []spot, colour drawing.Color) {
	if len(outline) == 0 {
		return
	}
	s.surface.ResetStyle()
	s.surface.SetFillColor(colour)
	s.trace(outline)
	s.surface.Close()
	s.surface.Fill()
}
