package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// floors keep every part of the kernel alive, so that the data can bring it back.
var floors = [parts]float64{linear: 0.1, bowl: 0.01, quadratic: 0.005, separable: 3e-4, bumps: 3e-3, farBumps: 1e-4, noise: 1e-11, farNoise: 1e-9}

const (
	minLength, maxLength = 0.1, 8
	// lengthRate is low because a few points make any landscape look smooth.
	lengthRate = 0.1
	// idleEvidence lets a part that explains nothing grow slowly, until it is put to the test.
	idleEvidence = 0.02
)

// evidence is how the data bear on each part of the shape.
type evidence struct {
	// For each part, what the data need of it and what its weight would explain.
	needed, explained [parts]float64
	length            float64     // the slope of the likelihood against log length
	pairs             [][]float64 // Zᵀ·pairs·Z is its slope against the metric
}

// Learn returns a shape under which the data are likelier: one step of MacKay's
// update for the weights, and one of gradient ascent for the length and metric.
// Coordinates that are not coupled may be scaled, but not mixed with others,
// and the metric gives up the share relax of its stretch.
func (m *Model) Learn(coupled []bool, relax float64) Shape {
	m.Prepare(nil)
	m.Shape.Warp = m.likeliestWarp()
	m.solve()
	e, shape := m.weigh(), m.Shape
	for i, weight := range shape.Weights {
		ratio := (weight*e.needed[i] + idleEvidence) / (weight*max(e.explained[i], 0) + 0.9*idleEvidence)
		if i >= noise {
			ratio = e.needed[i] / e.explained[i]
		}
		if math.IsNaN(ratio) {
			return shape
		}
		shape.Weights[i] *= min(max(ratio, 0.1), 10)
	}
	largest := floats.Max(shape.Weights[:])
	for i := range shape.Weights {
		shape.Weights[i] = max(shape.Weights[i]/largest, floors[i])
	}
	shape.Length = min(max(shape.Length*math.Exp(lengthRate*math.Tanh(e.length/3)), minLength), maxLength)
	shape.Metric = shape.Metric.stretched(m.stretch(e.pairs, coupled), relax)
	return shape
}

func (m *Model) weigh() evidence {
	inverse, w := m.factor.inverse(), &m.Shape.Weights
	e := evidence{pairs: square(len(m.sites))}
	var t terms
	for i := range m.sites {
		for j := range i + 1 {
			m.between(&m.sites[i], &m.sites[j], &t)
			fit, count := m.alpha[i]*m.alpha[j]/m.variance, 2.0
			if i == j {
				count = 1
				e.needed[noise] += fit
				e.explained[noise] += inverse[i][i]
				e.needed[farNoise] += fit * t.of[bowl]
				e.explained[farNoise] += inverse[i][i] * t.of[bowl]
			}
			for part, term := range t.of {
				e.needed[part] += count * fit * term
				e.explained[part] += count * inverse[i][j] * term
			}
			excess := count * (fit - inverse[i][j])
			bump := excess * t.slope
			e.length -= bump * t.apart
			e.pairs[i][j] += excess*(w[linear]+2*w[quadratic]*t.of[linear]) - 2*bump
			e.pairs[i][i] += bump
			e.pairs[j][j] += bump
		}
	}
	return e
}

// Noisiness is the share of the targets' variance that the model puts down to noise.
func (m *Model) Noisiness() float64 {
	mean := floats.Norm(m.targets, 1) / float64(len(m.targets))
	return m.Shape.Weights[noise] * m.variance / max(1-mean*mean, 1e-9)
}
