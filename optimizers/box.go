package optimizers

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Point is a candidate in a Box: one number from 0 to 1 for each axis, on a
// level if the axis has levels. It is never altered once made.
type Point []float64

// Box is a space of parameters, each scaled to run from 0 to 1.
type Box []Axis

// Axis is one parameter. The zero value is continuous.
type Axis struct {
	// Levels is the number of values that it can take, or 0 for any.
	Levels int
	// Unordered levels are categories: none is nearer to one than to another.
	Unordered bool
	// LogFrom, if positive, spaces the levels as the logarithms of LogFrom, LogFrom+1, ...
	LogFrom float64
}

// Level returns the level, from 0, that a coordinate falls on.
func (a Axis) Level(x float64) int {
	level := x * float64(a.Levels)
	if a.LogFrom > 0 {
		low, span := a.logRange()
		level = low*math.Exp(x*span) - a.LogFrom + 0.5
	}
	return clip(int(level), 0, a.Levels-1)
}

// Centre returns the coordinate that stands for a level.
func (a Axis) Centre(level int) float64 {
	if a.LogFrom > 0 {
		low, span := a.logRange()
		return math.Log((a.LogFrom+float64(level))/low) / span
	}
	return (float64(level) + 0.5) / float64(a.Levels)
}

// logRange reaches half a step past the ends, so that they get a fair share.
func (a Axis) logRange() (low, span float64) {
	low = max(a.LogFrom-0.5, a.LogFrom/2)
	return low, math.Log((a.LogFrom + float64(a.Levels) - 0.5) / low)
}

func (a Axis) snap(x float64) float64 {
	if x = clip(x, 0, 1); a.Levels == 0 {
		return x
	}
	return a.Centre(a.Level(x))
}

// beside returns a level other than that of x: any if they are unordered, else the next up or down.
func (a Axis) beside(rng *rand.Rand, x float64) float64 {
	level := a.Level(x)
	switch {
	case a.Levels == 1:
	case a.Unordered:
		level = (level + 1 + rng.IntN(a.Levels-1)) % a.Levels
	case level == 0 || (level < a.Levels-1 && rng.IntN(2) == 0):
		level++
	default:
		level--
	}
	return a.Centre(level)
}

// Size is the number of different points, or +Inf.
func (b Box) Size() float64 {
	size := 1.0
	for _, axis := range b {
		if axis.Levels == 0 {
			return math.Inf(1)
		}
		size *= float64(axis.Levels)
	}
	return size
}

// Dimensions is the number of axes.
func (b Box) Dimensions() int { return len(b) }

// At returns the point nearest to a position.
func (b Box) At(position []float64) Point { return b.snap(slices.Clone(position)) }

// Position returns the point's coordinates.
func (b Box) Position(p Point) []float64 { return p }

// Random draws evenly from the whole box.
func (b Box) Random(rng *rand.Rand) Point { return b.snap(uniform(rng, len(b))) }

func (b Box) snap(position []float64) Point {
	for i, axis := range b {
		position[i] = axis.snap(position[i])
	}
	return position
}

// Hash is equal for equal points.
func (b Box) Hash(p Point) uint64 {
	var hash uint64
	for _, x := range p {
		hash = scramble(hash ^ math.Float64bits(x))
	}
	return hash
}

// Distance is the mean gap along the axes, where different categories are 1 apart.
func (b Box) Distance(p, q Point) float64 {
	sum := 0.0
	for i, axis := range b {
		if axis.Unordered && p[i] != q[i] {
			sum++
		} else {
			sum += math.Abs(p[i] - q[i])
		}
	}
	return sum / float64(len(b))
}

// Cross takes each coordinate from either parent, and now and then from the line through both.
func (b Box) Cross(rng *rand.Rand, parent, donor Point) Point {
	child := make(Point, len(b))
	for i, axis := range b {
		from, other := parent[i], donor[i]
		if rng.Uint32()&1 == 0 {
			from, other = other, from
		}
		if child[i] = from; !axis.Unordered && rng.Float64() < blendShare {
			child[i] = axis.snap(from + blendWidth*rng.NormFloat64()*(other-from))
		}
	}
	return child
}

const (
	blendShare = 0.3 // of a child's coordinates
	blendWidth = 0.5 // of the gap between its parents
	// A mutation's size is drawn evenly on a log scale, so no step size needs tuning.
	widestStep  = 0.4
	stepOctaves = 5.5
)

// Mutate changes one coordinate, and sometimes more.
func (b Box) Mutate(rng *rand.Rand, parent Point) Point {
	child := slices.Clone(parent)
	for again := true; again; again = rng.IntN(4) == 0 {
		i := rng.IntN(len(b))
		child[i] = b[i].nudge(rng, child[i], widestStep*math.Exp2(-stepOctaves*rng.Float64()))
	}
	return child
}

// nudge takes a normal step of the given width, and at least one level.
func (a Axis) nudge(rng *rand.Rand, x, width float64) float64 {
	moved := a.snap(x + width*rng.NormFloat64())
	if a.Unordered || (a.Levels > 0 && moved == x) {
		return a.beside(rng, x)
	}
	return moved
}

func uniform(rng *rand.Rand, dimensions int) []float64 {
	position := make([]float64, dimensions)
	for i := range position {
		position[i] = rng.Float64()
	}
	return position
}

func normal(rng *rand.Rand, dimensions int) []float64 {
	z := make([]float64, dimensions)
	for i := range z {
		z[i] = rng.NormFloat64()
	}
	return z
}

func meanGap(p, q []float64) float64 {
	sum := 0.0
	for i := range p {
		sum += math.Abs(p[i] - q[i])
	}
	return sum / float64(len(p))
}

func clip[N int | float64](x, low, high N) N {
	switch {
	case x < low:
		return low
	case x > high:
		return high
	}
	return x
}
