package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Scale is a way to measure a miss: as the difference in Gain*asinh(value/Knee),
// which is relative above the knee and absolute below it, or in Gain*value if the
// knee is 0. The gains make errors on different scales compare as their likelihoods do.
type Scale struct {
	Name       string
	Knee, Gain float64
}

func scalesFor(target []float64) []Scale {
	var sizes []float64
	for _, y := range target {
		if y != 0 {
			sizes = append(sizes, math.Abs(y))
		}
	}
	slices.Sort(sizes)
	least, median := sizes[0], sizes[len(sizes)/2]
	if len(sizes) == len(target) {
		least /= 1000
	}
	floor := 1e-140 * sizes[len(sizes)-1] // squares of ratios to the knee must not overflow
	least, median = max(least, floor), max(median, floor)
	typical := softGeometricMean(target, least)
	return []Scale{
		{"relative", least, 1},
		{"mixed", median, softGeometricMean(target, median) / typical},
		{"absolute", 0, 1 / typical},
	}
}

func softGeometricMean(values []float64, knee float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(math.Hypot(v, knee))
	}
	return math.Exp(sum / float64(len(values)))
}

// levels sets out, which may be values, to the values on this scale.
func (s Scale) levels(out, values []float64) {
	if s.Knee == 0 {
		floats.ScaleTo(out, s.Gain, values)
		return
	}
	for i, v := range values {
		size := math.Abs(v / s.Knee)
		if size > 1e-3 && size < 1e150 { // as math.Asinh, in half the time
			out[i] = math.Copysign(s.Gain*math.Log(size+math.Sqrt(size*size+1)), v)
		} else {
			out[i] = s.Gain * math.Asinh(v/s.Knee)
		}
	}
}

func (s Scale) slopes(out, values []float64) {
	for i, v := range values {
		if out[i] = s.Gain; s.Knee != 0 {
			ratio := v / s.Knee
			out[i] /= s.Knee * math.Sqrt(ratio*ratio+1)
		}
	}
}

// Error is the root mean square miss. It is +Inf if a prediction is not finite.
func (s Scale) Error(predicted, measured []float64) float64 {
	a, b := make([]float64, len(predicted)), make([]float64, len(measured))
	s.levels(a, predicted)
	s.levels(b, measured)
	floats.Sub(a, b)
	return rootMeanSquare(a)
}

func rootMeanSquare(values []float64) float64 {
	if rms := math.Sqrt(floats.Dot(values, values) / float64(len(values))); !math.IsNaN(rms) {
		return rms
	}
	return math.Inf(1)
}
