package layout

import (
	"cmp"
	"math"
	"slices"
)

func along(p, way Point, by float64) Point { return Point{X: p.X + way.X*by, Y: p.Y + way.Y*by} }
func minus(a, b Point) Point               { return Point{X: a.X - b.X, Y: a.Y - b.Y} }
func dot(a, b Point) float64               { return a.X*b.X + a.Y*b.Y }
func mix(a, b Point, t float64) Point      { return along(a, minus(b, a), t) }

func distance(a, b Point) float64 {
	between := minus(a, b)
	return math.Sqrt(dot(between, between))
}

// Curve returns a smooth line between two ports, whatever lies between them.
func Curve(from, to Port) []Point {
	const landing = 8 // straight, for the arrowhead
	start, end := from.At, along(to.At, to.Way, landing)
	if from.Way.Y == 0 {
		start = along(start, from.Way, from.LabelWidth())
	}
	between := minus(end, start)
	if between.Y == 0 && dot(between, from.Way) > 0 && dot(between, to.Way) < 0 {
		return []Point{from.At, to.At}
	}
	pull := func(p, way Point) Point { return along(p, way, max(math.Abs(dot(between, way))*0.55, Grid)) }
	c1, c2 := pull(start, from.Way), pull(end, to.Way)
	if back := -dot(between, from.Way); back > 0 && math.Abs(between.Y) < 2*Gap { // it would double back on itself
		sag := min(back, 2*Gap+Grid)
		c1.Y, c2.Y = c1.Y+sag, c2.Y+sag
	}
	steps := int(min(12+distance(start, end)/12, 48))
	points := append(make([]Point, 0, steps+3), from.At)
	for i := range steps + 1 {
		t := float64(i) / float64(steps)
		middle := mix(c1, c2, t)
		points = append(points, mix(mix(mix(start, c1, t), middle, t), mix(middle, mix(c2, end, t), t), t))
	}
	return append(points, to.At)
}

// rounded replaces each corner of a line by an arc.
func rounded(corners []Point) []Point {
	const radius, steps = 14, 6
	points := append(make([]Point, 0, len(corners)*(steps+1)), corners[0])
	for i := 1; i < len(corners)-1; i++ {
		before, corner, after := corners[i-1], corners[i], corners[i+1]
		in, out := max(distance(before, corner), 1), max(distance(corner, after), 1)
		r := min(radius, in/2, out/2)
		start, end := mix(corner, before, r/in), mix(corner, after, r/out)
		for step := range steps + 1 {
			t := float64(step) / steps
			points = append(points, mix(mix(start, corner, t), mix(corner, end, t), t))
		}
	}
	return append(points, corners[len(corners)-1])
}

// Distance is how far a point lies from the wire.
func (w *Wire) Distance(p Point) float64 {
	nearest := math.Inf(1)
	for i := 1; i < len(w.Points); i++ {
		a, b := w.Points[i-1], w.Points[i]
		segment := minus(b, a)
		t := dot(minus(p, a), segment) / max(dot(segment, segment), 1e-9)
		nearest = min(nearest, distance(p, mix(a, b, min(max(t, 0), 1))))
	}
	return nearest
}

// Crosses reports whether the wire cuts the straight line between two points.
func (w *Wire) Crosses(a, b Point) bool {
	leftOf := func(p, from, to Point) bool { return (to.X-from.X)*(p.Y-from.Y) > (to.Y-from.Y)*(p.X-from.X) }
	for i := 1; i < len(w.Points); i++ {
		c, d := w.Points[i-1], w.Points[i]
		if leftOf(c, a, b) != leftOf(d, a, b) && leftOf(a, c, d) != leftOf(b, c, d) {
			return true
		}
	}
	return false
}

// A stretch is a straight part of a detour.
type stretch struct {
	ends     []Point // two of the wire's corners
	upright  bool
	line     float64
	from, to float64
	pinned   bool // it touches a port
	target   Point
	outward  float64 // 1 or -1: the side away from where the wire came
}

// separate draws the detours, moving apart those that would lie on one another.
// Wires to the same node may merge.
func separate(wires []*Wire) {
	var stretches []stretch
	corners := make([][]Point, len(wires))
	for i, wire := range wires {
		corners[i] = slices.Clone(wire.corners)
		for j := 1; j < len(corners[i]); j++ {
			r := span(corners[i][j-1], corners[i][j])
			s := stretch{corners[i][j-1 : j+1], false, r.Top, r.Left, r.Right, j == 1 || j == len(corners[i])-1, wire.To.At, 1}
			if r.Width() == 0 {
				s.upright, s.line, s.from, s.to = true, r.Left, r.Top, r.Bottom
			}
			if came := minus(corners[i][j-1], corners[i][max(j-2, 0)]); came.X+came.Y < 0 {
				s.outward = -1
			}
			stretches = append(stretches, s)
		}
	}
	spread(stretches)
	for i, wire := range wires {
		if corners[i] != nil {
			wire.Points = rounded(corners[i])
		}
	}
}

// trackOffsets are tried in order. Short stretches choose first, so that loops nest.
var trackOffsets = [...]float64{0, 8, 16, -8, -16}

func spread(stretches []stretch) {
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(stretches, func(a, b stretch) int {
		if a.line != b.line {
			return cmp.Compare(a.line, b.line)
		}
		return cmp.Or(rank[a.upright]-rank[b.upright], rank[a.pinned]-rank[b.pinned], cmp.Compare(a.to-a.from, b.to-b.from))
	})
	tracks := map[float64][]*stretch{}
	for i := range stretches {
		s := &stretches[i]
		if i > 0 && (s.line != stretches[i-1].line || s.upright != stretches[i-1].upright) {
			clear(tracks)
		}
		clashes := func(o *stretch) bool { return o.target != s.target && o.from <= s.to && s.from <= o.to }
		track := slices.IndexFunc(trackOffsets[:], func(offset float64) bool {
			return s.pinned || !slices.ContainsFunc(tracks[offset*s.outward], clashes)
		})
		if track < 0 {
			continue
		}
		offset := trackOffsets[track] * s.outward
		tracks[offset] = append(tracks[offset], s)
		for end := range s.ends {
			if s.upright {
				s.ends[end].X += offset
			} else {
				s.ends[end].Y += offset
			}
		}
	}
}
