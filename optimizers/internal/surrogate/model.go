// Package surrogate is a local Gaussian-process model of an objective. It learns
// its own metric, so it is indifferent to rotation and scaling.
package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const jitter = 1e-12 // of each point's own variance

// Model predicts an objective near its data. Its exported fields are its whole
// state: the rest is rebuilt from them to the bit.
type Model struct {
	Shape      Shape
	Centre     []float64
	Scale      float64
	AxisScales []float64
	Points     [][]float64
	Values     []float64
	Boldness   float64 // multiplies the uncertainty in Futility

	sites    []site // of the points, then of those expected
	failures []site
	factor   cholesky
	targets  []float64 // the values, warped and standardised
	alpha    []float64
	variance float64 // the kernel's overall scale
	unit     float64 // what a step of 1 in the targets is in values, near the best
	best     float64 // the least expected target
	bestAt   int
	scratch  scratch
}

// New returns a model of the data around the first point, for use within about
// radius of it. It keeps the slices.
func New(shape Shape, points [][]float64, values []float64, radius float64) *Model {
	centre := points[0]
	m := &Model{Shape: shape, Centre: centre, Points: points, Values: values, Boldness: 1, AxisScales: make([]float64, len(centre))}
	for _, point := range points {
		distance := shape.Metric.Distance(point, centre)
		m.Scale += distance * distance / float64(len(points))
		for i, x := range point {
			m.AxisScales[i] += (x - centre[i]) * (x - centre[i]) / float64(len(points))
		}
	}
	m.Scale = max(math.Sqrt(m.Scale), radius/10)
	for i, variance := range m.AxisScales {
		if variance > 1e-40 {
			m.AxisScales[i] = 1 / math.Sqrt(variance*math.Sqrt(float64(len(centre))))
		}
	}
	return m
}

// Observe adds a point without learning anything new about the shape.
func (m *Model) Observe(point []float64, value float64) {
	m.forget()
	m.Points, m.Values = append(m.Points, point), append(m.Values, value)
	m.alpha = nil
}

// Prepare readies the model to predict, given the points whose values are still
// to come. It believes its own predictions there, so it looks elsewhere next.
func (m *Model) Prepare(expected [][]float64) {
	m.forget()
	for _, point := range m.Points[len(m.sites):] {
		m.include(point)
	}
	if m.alpha == nil {
		m.solve()
	}
	m.best = m.smoothed(m.bestAt)
	for _, point := range expected {
		m.best = min(m.best, m.Mean(point, nil))
		m.include(point)
	}
}

// forget drops the expected points.
func (m *Model) forget() {
	n := min(len(m.sites), len(m.Points))
	m.sites = m.sites[:n]
	m.factor.truncate(n)
}

func (m *Model) include(point []float64) {
	var s site
	m.locate(point, &s)
	m.sites = append(m.sites, s)
	row := m.covariances(&s, len(m.sites))
	floor := m.noiseAt(&s) + jitter*row[len(row)-1]
	row[len(row)-1] += floor
	m.factor.extend(row, floor)
}

func (m *Model) noiseAt(s *site) float64 {
	return m.Shape.Weights[noise] + m.Shape.Weights[farNoise]*s.norm*s.norm
}

func (m *Model) solve() {
	m.targets, m.unit, _ = warp(m.Values, m.Shape.Warp)
	m.alpha = slices.Clone(m.targets)
	m.factor.forward(m.alpha)
	m.variance = max(floats.Dot(m.alpha, m.alpha)/float64(len(m.alpha)), 1e-30)
	m.factor.backward(m.alpha)
	m.bestAt = 0
	for i := range m.alpha {
		if m.smoothed(i) <= m.smoothed(m.bestAt) {
			m.bestAt = i
		}
	}
}

// smoothed is the target at a point of the data, less its likely noise.
func (m *Model) smoothed(i int) float64 { return m.targets[i] - m.noiseAt(&m.sites[i])*m.alpha[i] }

// Best returns the point of the data that is probably best. The model must be prepared.
func (m *Model) Best() []float64 { return m.Points[m.bestAt] }
