package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// warps are Box-Cox transforms of a value's excess over the least, counted in
// medians. They tame outliers, and round off a cone or a quartic.
var warps = []struct{ power, shift float64 }{{1, 1}, {0.5, 0.1}, {0, 1}, {0, 0.1}, {2, 0.5}, {-1, 1}}

// warp returns targets that run from 0 with a root mean square of 1, the size of
// their unit near the least value, and the logarithm of the transform's Jacobian.
func warp(values []float64, which int) (targets []float64, unit, logSlope float64) {
	power, shift := warps[which].power, warps[which].shift
	least := floats.Min(values)
	targets = make([]float64, len(values))
	for i, value := range values {
		targets[i] = value/2 - least/2 // halves cannot overflow
	}
	typical := medianAboveZero(targets)
	for i, excess := range targets {
		log := math.Log1p(min(excess/typical, 1e12) / shift)
		logSlope += (power - 1) * log
		if targets[i] = log; power != 0 {
			targets[i] = math.Expm1(power*log) / power
		}
	}
	size := max(math.Sqrt(floats.Dot(targets, targets)/float64(len(targets))), 1e-30)
	floats.Scale(1/size, targets)
	return targets, 2 * typical * shift * size, logSlope - float64(len(values))*math.Log(shift*size)
}

func medianAboveZero(values []float64) float64 {
	above := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v <= 0 })
	if len(above) == 0 {
		return 1
	}
	slices.Sort(above)
	return above[len(above)/2]
}

// likeliestWarp compares the warps by the likelihood of the values themselves.
func (m *Model) likeliestWarp() (likeliest int) {
	most := math.Inf(-1)
	for i := range warps {
		targets, _, logSlope := warp(m.Values, i)
		m.factor.forward(targets)
		if likelihood := logSlope - float64(len(targets))/2*math.Log(floats.Dot(targets, targets)); likelihood > most {
			most, likeliest = likelihood, i
		}
	}
	return likeliest
}
