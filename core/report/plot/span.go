package plot

import (
	"math"
	"slices"
)

// Span is the range of an axis. On a logarithmic one, Min and Max are exponents of ten.
type Span struct {
	Min, Max float64
	Log      bool
}

// Window is the part of the plane that a plot shows.
type Window struct{ X, Y Span }

// largest keeps differences of values, and their multiples, finite.
const largest = 1e300

// place converts a value to the span's own spacing.
func (s Span) place(value float64) float64 {
	switch {
	case s.Log && value <= 0:
		return -largest
	case s.Log:
		return math.Log10(value)
	case value > largest:
		return largest
	case value < -largest:
		return -largest
	}
	return value
}

// Fraction says where a value lies: 0 at Min and 1 at Max. Far values are drawn in to a finite distance.
func (s Span) Fraction(value float64) float64 {
	const far = 1e6
	fraction := (s.place(value) - s.Min) / (s.Max - s.Min)
	if fraction > far {
		return far
	} else if fraction < -far {
		return -far
	}
	return fraction
}

// Part returns the span between two fractions, or s itself if that is too narrow or wide to draw.
func (s Span) Part(from, to float64) Span {
	width := s.Max - s.Min
	part := Span{s.Min + from*width, s.Min + to*width, s.Log}
	reach, limit := max(math.Abs(part.Min), math.Abs(part.Max)), 4*largest
	if s.Log {
		limit = 400
	}
	if part.Max-part.Min > part.finest() && reach < limit {
		return part
	}
	return s
}

// finest is the least width at which a span here still has ticks that differ.
func (s Span) finest() float64 {
	reach := max(math.Abs(s.Min), math.Abs(s.Max))
	if s.Log {
		reach++
	}
	return max(reach*1e-13, 1/largest)
}

// Covers reports whether the span is at least as wide as another.
func (s Span) Covers(other Span) bool { return s.Max-s.Min >= 0.999*(other.Max-other.Min) }

// extent sums up the values along one axis.
type extent struct {
	min, max      float64
	leastPositive float64
	sample        []float64 // sorted; the extremes are in it
	beads         []float64 // sorted
}

const sampleSize = 2048

func (p *Plot) extent(vertical bool) extent {
	e := extent{min: math.Inf(1), max: math.Inf(-1), leastPositive: math.Inf(1)}
	// Rings are points in doubt, which must not squeeze the others.
	solid := slices.ContainsFunc(p.Layers, func(l Layer) bool { return l.Mark == Dots && len(l.Points) > 1 })
	for i := range p.Layers {
		layer := &p.Layers[i]
		if layer.Guide || vertical && (layer.Mark == Crosses || layer.Mark == Rings && solid) {
			continue
		}
		stride, skip := len(layer.Points)/sampleSize+1, 0
		for j := range layer.Points {
			value := layer.Points[j].X
			if vertical {
				value = layer.Points[j].Y
			}
			e.include(value)
			if layer.Mark == Beads {
				e.beads = append(e.beads, value)
			}
			if skip--; skip <= 0 {
				e.sample, skip = append(e.sample, value), stride
			}
		}
		if vertical {
			for _, value := range layer.Upper {
				e.include(value)
			}
			e.sample = append(e.sample, layer.Upper...)
		}
	}
	if len(e.sample) == 0 {
		return extent{min: 0, max: 1, leastPositive: 1, sample: []float64{0, 1}}
	}
	slices.Sort(e.sample)
	slices.Sort(e.beads)
	e.sample[0], e.sample[len(e.sample)-1] = e.min, e.max
	return e
}

func (e *extent) include(value float64) {
	if value < e.min {
		e.min = value
	}
	if value > e.max {
		e.max = value
	}
	if value > 0 && value < e.leastPositive {
		e.leastPositive = value
	}
}

// canLog reports whether a logarithmic axis can show the values. Zeros go to its edge.
func (e extent) canLog() bool { return e.min >= 0 && e.max > 0 }

// span chooses the range that an axis shows when nobody has zoomed.
func (a Axis) span(e extent) Span {
	if a.Names != nil {
		return Span{Min: -0.5, Max: float64(len(a.Names)) - 0.5}
	}
	s := e.trimmed(Span{}, a.Worst)
	kept, _ := slices.BinarySearch(e.sample, s.Max)
	spansDecades := s.Max > 100*e.leastPositive && e.sample[kept/2] < s.Max/4
	if e.canLog() && (a.Scaling == Log || a.Scaling == Auto && spansDecades) {
		return e.trimmed(Span{Log: true}, a.Worst).padded()
	}
	s = e.withoutTail(s, a.Worst)
	if a.FromZero && s.Min >= 0 {
		if s.Max == 0 {
			s.Max = 1
		}
		return Span{Min: -0.015 * s.Max, Max: 1.04 * s.Max}
	}
	return s.padded()
}

// trimmed returns the range of the values without the far outliers at the worst end.
func (e extent) trimmed(s Span, worst End) Span {
	places := make([]float64, len(e.sample))
	for i, value := range e.sample {
		if s.Log {
			value = max(value, e.leastPositive)
		}
		places[i] = s.place(value)
	}
	s.Min, s.Max = places[0], places[len(places)-1]
	switch worst {
	case High:
		s.Max = s.lastInlier(places)
	case Low:
		slices.Reverse(places)
		s.Min = s.lastInlier(places)
	}
	return s
}

// withoutTail trims a long, thin tail of poor values, which has no gap to give it
// away. The bulk of the values stays, and nearly all the beads.
func (e extent) withoutTail(s Span, worst End) Span {
	if worst == Neither || len(e.beads) == 0 || len(e.sample) < 2*len(e.beads)+30 {
		return s
	}
	best, sign := s.Min, 1.0
	if worst == Low {
		best, sign = s.Max, -1
	}
	reach := func(sorted []float64, share float64) float64 {
		index := int(math.Ceil(share * float64(len(sorted)-1)))
		if worst == Low {
			index = len(sorted) - 1 - index
		}
		return math.Abs(s.place(sorted[index]) - best)
	}
	if kept := max(3*reach(e.sample, 0.7), 1.5*reach(e.beads, 0.9)); kept > 0 && 2*kept < s.Max-s.Min {
		s.Min, s.Max = min(best, best+sign*kept), max(best, best+sign*kept)
	}
	return s
}

// lastInlier takes values from best to worst, and returns the last before a gap
// that would squeeze all before it into a sliver. A third of them at most lie beyond.
func (s Span) lastInlier(values []float64) float64 {
	const squeeze, farDecades = 7, 4
	for i := len(values) - len(values)/3; i < len(values); i++ {
		reach, gap := math.Abs(values[i-1]-values[0]), math.Abs(values[i]-values[i-1])
		if reach > 0 && (gap > squeeze*reach || s.Log && gap > max(farDecades, reach/2)) {
			return values[i-1]
		}
	}
	return values[len(values)-1]
}

func (s Span) padded() Span {
	reach := max(math.Abs(s.Min), math.Abs(s.Max))
	margin := (s.Max - s.Min) * 0.08
	switch {
	case margin > s.finest():
	case s.Log || reach < 1/largest:
		margin = 1
	default:
		margin = reach / 10
	}
	return Span{s.Min - margin, s.Max + margin, s.Log}
}
