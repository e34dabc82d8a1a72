package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	caution   = 3 // how much the odds of failure weigh against the expected improvement
	sharpness = 4 // the power of the squared distance by which a point's say falls off, as nearness spells out
)

// Shun gives the model the points that failed, in place of any given before.
func (m *Model) Shun(failures [][]float64) {
	m.failures = make([]site, len(failures))
	for i, point := range failures {
		m.locate(point, &m.failures[i])
	}
}

// risk grows as a site comes nearer to failures than to successes. It adds its gradient to the pull, if given one.
func (m *Model) risk(at *site, p *pull) float64 {
	if len(m.failures) == 0 {
		return 0
	}
	successes := m.sites[:len(m.Points)]
	bad, good := nearness(at, m.failures, nil, 0), nearness(at, successes, nil, 0)
	if p != nil {
		nearness(at, m.failures, p, caution/(bad+good))
		nearness(at, successes, p, caution/(bad+good)-caution/good)
	}
	return caution * math.Log1p(bad/good)
}

// nearness sums an inverse power of the distances, and adds its gradient, times weight, to the pull.
func nearness(at *site, others []site, p *pull, weight float64) (sum float64) {
	for i := range others {
		apart := max(at.norm+others[i].norm-2*floats.Dot(at.z, others[i].z), 1e-14)
		near := 1 / ((apart * apart) * (apart * apart)) // math.Pow is far slower
		if sum += near; p != nil {
			slope := -2 * sharpness * weight * near / apart
			p.own += slope
			floats.AddScaled(p.z, -slope, others[i].z)
		}
	}
	return sum
}
