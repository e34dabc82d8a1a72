package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

type scratch struct {
	at    site
	row   []float64
	terms []terms
	pull  pull
}

// covariances returns the kernel between a site and the first n, valid until the next call.
func (m *Model) covariances(at *site, n int) []float64 {
	s := &m.scratch
	s.row, s.terms = slices.Grow(s.row[:0], n)[:n], slices.Grow(s.terms[:0], n)[:n]
	if s.pull.z == nil {
		s.pull = pull{z: make([]float64, len(at.z)), squares: make([]float64, len(at.z))}
	}
	for i := range s.row {
		s.row[i] = m.between(at, &m.sites[i], &s.terms[i])
	}
	return s.row
}

// Mean is the expected target at x. It fills gradient unless that is nil.
func (m *Model) Mean(x, gradient []float64) float64 {
	s := &m.scratch
	m.locate(x, &s.at)
	mean := floats.Dot(m.covariances(&s.at, len(m.alpha)), m.alpha)
	if gradient != nil {
		for i, alpha := range m.alpha {
			m.addPull(&s.pull, alpha, &m.sites[i], &s.terms[i])
		}
		m.gradient(gradient, &s.pull, x, &s.at)
	}
	return mean
}

// Futility is minus the logarithm of the improvement to be expected from
// evaluating x, in the values' own units. It fills gradient unless that is nil.
func (m *Model) Futility(x, gradient []float64) float64 {
	s := &m.scratch
	m.locate(x, &s.at)
	row := m.covariances(&s.at, len(m.sites))
	mean := floats.Dot(row[:len(m.alpha)], m.alpha)
	m.factor.forward(row)
	var own terms
	variance := m.variance * m.Boldness * m.Boldness
	deviation := math.Sqrt(variance * max(m.between(&s.at, &s.at, &own)-floats.Dot(row, row), 1e-16))
	logGain, byMean, byDeviation := logImprovement((m.best - mean) / deviation)
	if gradient != nil {
		m.factor.backward(row)
		byVariance := byDeviation * variance / (deviation * deviation)
		for i := range row {
			weight := byVariance * row[i]
			if i < len(m.alpha) {
				weight += byMean / deviation * m.alpha[i]
			}
			m.addPull(&s.pull, weight, &m.sites[i], &s.terms[i])
		}
		m.addPull(&s.pull, -byVariance, &s.at, &own)
		m.risk(&s.at, &s.pull)
		m.gradient(gradient, &s.pull, x, &s.at)
	}
	return m.risk(&s.at, nil) - logGain - math.Log(deviation) - math.Log(m.unit)
}

// logImprovement returns log h, Φ/h and φ/h, where h = φ(u) + uΦ(u) is the
// expected improvement of a standard normal that is u below the best.
func logImprovement(u float64) (log, cumulative, density float64) {
	logDensity := -u*u/2 - math.Log(2*math.Pi)/2
	if u < -20 { // h underflows, but its series is accurate
		ratio := (1 - 3/(u*u)) / (u * u)
		return logDensity + math.Log(ratio), (ratio - 1) / (u * ratio), 1 / ratio
	}
	cumulative, density = math.Erfc(-u/math.Sqrt2)/2, math.Exp(logDensity)
	h := density + u*cumulative
	return math.Log(h), cumulative / h, density / h
}
