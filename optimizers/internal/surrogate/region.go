package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Region is where a model is trusted: a ball in its metric, cut by bounds.
type Region struct {
	Metric    Metric
	Centre    []float64
	Radius    float64
	Low, High []float64
	Fence     *Fence // may be nil
}

// Project moves x, in place, into the ball and then within the bounds, by the shortest way in the metric.
func (r *Region) Project(x []float64) {
	if distance := r.Metric.Distance(x, r.Centre); distance > r.Radius {
		for i, centre := range r.Centre {
			x[i] = centre + (x[i]-centre)*r.Radius/distance
		}
	}
	// Hildreth's method: each bound in turn pushes as hard as it must.
	n := len(x)
	var room [64]float64
	pushes := slices.Grow(room[:0], n)[:n]
	fencePush := 0.0
	for sweep, moved := 0, true; moved && sweep < 12; sweep++ {
		moved = r.Fence != nil && r.pushBehindFence(x, &fencePush)
		for i := range x {
			row := r.Metric.Spread[i*n:][:n]
			if change := min(max(x[i]-pushes[i]*row[i], r.Low[i]), r.High[i]) - x[i]; math.Abs(change) > 1e-6*r.Radius*math.Sqrt(row[i]) {
				pushes[i] += change / row[i]
				floats.AddScaled(x, change/row[i], row)
				moved = true
			}
		}
	}
	for i := range x {
		x[i] = min(max(x[i], r.Low[i]), r.High[i])
	}
}

func (r *Region) pushBehindFence(x []float64, push *float64) (moved bool) {
	direction := multiply(make([]float64, len(x)), r.Metric.Spread, r.Fence.Normal)
	stiffness := floats.Dot(r.Fence.Normal, direction)
	change := max((r.Fence.reach(x)-fenceAim)/stiffness, -*push)
	if !(math.Abs(change*stiffness) > 1e-3) {
		return false
	}
	*push += change
	floats.AddScaled(x, -change, direction)
	return true
}

// Minimize descends from start by the spectral projected gradient method,
// calling f at most the given number of times.
func (r *Region) Minimize(f func(x, gradient []float64) float64, start []float64, calls int) []float64 {
	n := len(start)
	x, best := slices.Clone(start), slices.Clone(start)
	gradient, next, nextGradient, move := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	least := f(x, gradient)
	recent := []float64{least}
	rate := 0.3 * r.Radius / r.Metric.length(multiply(move, r.Metric.Spread, gradient))
	for range calls {
		floats.AddScaledTo(next, x, -rate, multiply(move, r.Metric.Spread, gradient))
		if floats.HasNaN(next) || math.IsInf(rate, 0) {
			break
		}
		r.Project(next)
		length := r.Metric.length(floats.SubTo(move, next, x))
		if !(length > 1e-7*r.Metric.Distance(x, r.Centre)) {
			break
		}
		value := f(next, nextGradient)
		if !(value <= slices.Max(recent[max(0, len(recent)-5):])) {
			slope := floats.Dot(move, gradient)
			rate = min(rate, length/r.Metric.length(multiply(move, r.Metric.Spread, gradient))*4) * min(max(-slope/(2*(value-recent[len(recent)-1]-slope)), 0.01), 0.5)
			continue
		}
		if curvature := floats.Dot(move, nextGradient) - floats.Dot(move, gradient); curvature > 0 {
			rate = length * length / curvature
		} else {
			rate *= 4
		}
		x, next, gradient, nextGradient, recent = next, x, nextGradient, gradient, append(recent, value)
		if value < least {
			least = value
			copy(best, x)
		}
	}
	return best
}
