package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The metric has many numbers and the data are few, so it moves slowly.
const (
	fullRate      = 0.025
	diagonalRate  = 0.04
	curvatureRate = 0.03
	flattest      = 0.15 // of the mean curvature
)

// stretch returns a small change of metric: along the likelihood's gradient, and
// towards one under which the model's curvature is the same every way.
func (m *Model) stretch(pairs [][]float64, coupled []bool) *mat.Dense {
	step := ascent(m.likelihoodSlope(pairs, coupled))
	values, vectors, ok := eigen(m.curvature(coupled))
	if !ok {
		return step
	}
	mean := floats.Norm(values, 1) / float64(len(values))
	var both mat.Dense
	both.Mul(compose(vectors, func(i int) float64 { return math.Pow(math.Abs(values[i])/mean+flattest, curvatureRate) }), step)
	return &both
}

// likelihoodSlope has no trace, as the metric's volume is fixed.
func (m *Model) likelihoodSlope(pairs [][]float64, coupled []bool) *mat.Dense {
	n := len(m.Centre)
	half, sum := mat.NewDense(n, n, nil), make([]float64, n)
	for i, row := range pairs {
		clear(sum)
		for j, weight := range row[:i+1] {
			floats.AddScaled(sum, weight, m.sites[j].z)
		}
		for k, z := range m.sites[i].z {
			floats.AddScaled(half.RawRowView(k), z/2, sum)
		}
	}
	var slope mat.Dense
	mean := 2 * half.Trace() / float64(n)
	slope.Apply(func(i, j int, value float64) float64 {
		switch {
		case i == j:
			return 2*value - mean
		case coupled[i] && coupled[j]:
			return value + half.At(j, i)
		}
		return 0
	}, half)
	return &slope
}

// ascent turns a slope into a map near the identity. A weak slope gives a shorter step.
func ascent(slope *mat.Dense) *mat.Dense {
	n, _ := slope.Dims()
	full := slope.Norm(2) + 2*float64(n)
	diagonal := mat.Norm(slope.DiagView(), 2) + 2*math.Sqrt(float64(n))
	slope.Apply(func(i, j int, value float64) float64 {
		if i == j {
			return 1 + value*(fullRate/full+diagonalRate/diagonal)
		}
		return value * fullRate / full
	}, slope)
	return slope
}

// curvature is proportional to the mean's Hessian in the metric, averaged near the centre.
func (m *Model) curvature(coupled []bool) *mat.SymDense {
	n, metric := len(m.Centre), m.Shape.Metric
	curvature := mat.NewSymDense(n, nil)
	x, ahead, behind := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		clear(x)
		x[i] = 0.3 * m.Scale
		step := metric.Step(x)
		m.Mean(floats.AddTo(x, m.Centre, step), ahead)
		m.Mean(floats.SubTo(x, m.Centre, step), behind)
		for j, change := range metric.Step(floats.SubTo(x, ahead, behind)) {
			if i == j {
				curvature.SetSym(i, j, change)
			} else if coupled[i] && coupled[j] {
				curvature.SetSym(i, j, curvature.At(i, j)+change/2)
			}
		}
	}
	return curvature
}
