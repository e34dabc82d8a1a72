package layout

import "math"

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
