package surrogate

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
)

func sq(x float64) float64 { return x * x }

func sample(n int, f func(x []float64) float64) (points [][]float64, values []float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range n {
		x := []float64{rng.Float64(), rng.Float64(), rng.Float64()}
		points, values = append(points, x), append(values, f(x))
	}
	return points, values
}

func learned(n, rounds int, f func(x []float64) float64) *Model {
	points, values := sample(n, f)
	shape := NewShape(3)
	for range rounds {
		shape = New(shape, points, values, 1).Learn([]bool{true, true, true}, 0)
	}
	return New(shape, points, values, 1)
}

func TestGradientsMatchDifferences(t *testing.T) {
	m := learned(12, 3, func(x []float64) float64 { return math.Sin(5*x[0]) + x[1]*x[2] })
	m.Prepare([][]float64{{0.4, 0.4, 0.9}})
	m.Shun([][]float64{{0.1, 0.9, 0.5}, {0.8, 0.2, 0.2}})
	at, _ := sample(30, floats.Max)
	for name, f := range map[string]func(x, gradient []float64) float64{"mean": m.Mean, "futility": m.Futility} {
		for _, x := range at[12:] {
			got := make([]float64, 3)
			f(x, got)
			want := fd.Gradient(nil, func(x []float64) float64 { return f(x, nil) }, x, &fd.Settings{Formula: fd.Central})
			if floats.Distance(got, want, 2) > 1e-3*floats.Norm(want, 2) {
				t.Errorf("%s at %v: got %v, want %v", name, x, got, want)
			}
		}
	}
}

func TestMetricFindsASlantedValley(t *testing.T) {
	metric := learned(40, 40, func(x []float64) float64 { return math.Cosh(3*(x[0]-x[1])) + 0.01*x[2]*x[2] }).Shape.Metric
	if across, along := metric.length([]float64{1, -1, 0}), metric.length([]float64{1, 1, 0}); across < 3*along {
		t.Errorf("a step across measures %v and one along %v", across, along)
	}
}

func TestNoiseIsToldFromShape(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, size := range []float64{0, 1} {
		m := learned(60, 20, func(x []float64) float64 { return floats.Dot(x, x) + size*rng.NormFloat64() })
		if m.Prepare(nil); (m.Noisiness() > 0.1) != (size > 0) {
			t.Errorf("noise of %v gives a noisiness of %v", size, m.Noisiness())
		}
	}
}

func TestTrendIsExactOnAQuadratic(t *testing.T) {
	points, values := sample(14, func(x []float64) float64 {
		return 1e4*sq(x[0]-x[1]) + sq(x[1]-x[2]+0.75) + sq(x[2]-2)
	})
	trend := FitTrend(points, values, true)
	if got := trend.Lowest([]float64{0, 0, 0}, []float64{1, 1, 1}); trend.Error > 1e-12 || !floats.EqualApprox(got, []float64{0.25, 0.25, 1}, 1e-7) {
		t.Errorf("got %v with an error of %v", got, trend.Error)
	}
}
