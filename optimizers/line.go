package optimizers

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// line is the profile of the loss along one axis, up to a constant.
type line struct {
	Samples []sample // by X
	Base    float64  // the height of the sweep's base
}

// sample's Height is NaN until it is answered, and if it failed.
type sample struct{ X, Height float64 }

func (l *line) find(x float64) (int, bool) {
	return slices.BinarySearchFunc(l.Samples, x, func(s sample, x float64) int { return cmp.Compare(s.X, x) })
}

// depth is how far the line's median lies above the base.
func (l *line) depth() float64 {
	var heights []float64
	for _, s := range l.Samples {
		if !math.IsNaN(s.Height) {
			heights = append(heights, math.Abs(s.Height-l.Base))
		}
	}
	slices.Sort(heights)
	return heights[len(heights)/2]
}

// next returns an untried coordinate, or false if none is worth trying.
func (l *line) next(axis Axis, rng *rand.Rand) (float64, bool) {
	fresh := func(x float64) bool {
		_, tried := l.find(x)
		return !tried
	}
	if axis.Unordered || axis.Levels == 1 {
		first := rng.IntN(axis.Levels)
		for i := range axis.Levels {
			if x := axis.Centre((first + i) % axis.Levels); fresh(x) {
				return x, true
			}
		}
		return 0, false
	}
	for _, x := range l.suggestions(rng.Float64()) {
		if x = axis.snap(x); fresh(x) {
			return x, true
		}
	}
	return 0, false
}

// suggestions lists coordinates, most promising first: the bottom of a bracketed
// dip that may beat the base, then the middles of the gaps in which the gentlest
// parabola would beat it (the Brent-STEP rule).
func (l *line) suggestions(chance float64) []float64 {
	type option struct{ x, rank float64 }
	var options []option
	depth := l.depth()
	goal := l.Base - worthwhile*depth
	above := func(s sample) float64 {
		if math.IsNaN(s.Height) {
			return math.Sqrt(depth)
		}
		return math.Sqrt(max(s.Height-goal, worthwhile*depth))
	}
	samples := l.Samples
	first, last := samples[0], samples[len(samples)-1]
	gap := func(from, to, rise float64) {
		options = append(options, option{from + (to-from)*(0.35+0.3*chance), (rise + 1e-300) / (to - from)})
	}
	gap(0, first.X, above(first)+math.Sqrt(depth)/2)
	gap(last.X, 1, above(last)+math.Sqrt(depth)/2)
	for i := 1; i < len(samples); i++ {
		gap(samples[i-1].X, samples[i].X, above(samples[i-1])+above(samples[i]))
		if i > 1 && len(samples) > beforeParabolas && len(samples)%4 != 0 {
			if x, height := vertex(samples[i-2], samples[i-1], samples[i]); height < goal {
				options = append(options, option{x, height - goal})
			}
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.rank, b.rank) })
	xs := make([]float64, len(options))
	for i, o := range options {
		xs[i] = o.x
	}
	return xs
}

// vertex is the bottom of the parabola through a dip. Its height is NaN if there is no dip.
func vertex(left, middle, right sample) (x, height float64) {
	if !(middle.Height < left.Height && middle.Height < right.Height) {
		return 0, math.NaN()
	}
	down, up := (middle.Height-left.Height)/(middle.X-left.X), (right.Height-middle.Height)/(right.X-middle.X)
	curvature := (up - down) / (right.X - left.X)
	slope := down + curvature*(middle.X-left.X)
	return middle.X - slope/(2*curvature), middle.Height - slope*slope/(4*curvature)
}
