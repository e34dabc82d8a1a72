package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Trend is a quadratic fitted by least squares. It sees through roughness and
// noise with more points than a Model can hold, and is exact on a quadratic.
type Trend struct {
	centre, scales []float64
	pairs          [][2]int // the coordinates of each second-order term
	coefficients   []float64
	// Error estimates the share of the variance that it would miss at new points.
	Error float64
}

// Coefficients is how many a trend has, with or without the products of different coordinates.
func Coefficients(dimensions int, full bool) int {
	if full {
		return (dimensions + 1) * (dimensions + 2) / 2
	}
	return 2*dimensions + 1
}

// FitTrend needs more points than coefficients. It returns nil if they show no trend.
func FitTrend(points [][]float64, values []float64, full bool) *Trend {
	t := newTrend(points, values, full)
	rows, columns := len(points), Coefficients(len(t.centre), full)
	design, targets := mat.NewDense(rows+columns, columns, nil), mat.NewVecDense(rows+columns, nil)
	excess, _, _ := warp(values, 0)
	typical := medianAboveZero(excess)
	for i, point := range points {
		weight := 1 / (1 + 1.5*excess[i]/typical) // noise tends to grow with the value
		floats.Scale(weight, t.terms(design.RawRowView(i), point))
		targets.SetVec(i, weight*excess[i])
	}
	for j := range columns { // so that terms which the points leave open come out as 0
		design.Set(rows+j, j, 1e-13)
	}
	var fitted, residuals mat.VecDense
	if fitted.SolveVec(design, targets) != nil {
		return nil
	}
	residuals.MulVec(design, &fitted)
	residuals.SubVec(&residuals, targets)
	freedom := 1 - float64(columns)/float64(rows)
	t.coefficients, t.Error = fitted.RawVector().Data, mat.Dot(&residuals, &residuals)/mat.Dot(targets, targets)/(freedom*freedom)
	if math.IsNaN(t.Error) {
		return nil
	}
	return t
}

func newTrend(points [][]float64, values []float64, full bool) *Trend {
	t := &Trend{centre: points[floats.MinIdx(values)]}
	for i, centre := range t.centre {
		scale := 1e-12
		for _, point := range points {
			scale = max(scale, math.Abs(point[i]-centre))
		}
		t.scales = append(t.scales, scale)
		for j := range i + 1 {
			if full || i == j {
				t.pairs = append(t.pairs, [2]int{i, j})
			}
		}
	}
	return t
}

func (t *Trend) terms(out, x []float64) []float64 {
	n := len(x)
	floats.Div(floats.SubTo(out[:n], x, t.centre), t.scales)
	for k, pair := range t.pairs {
		out[n+k] = out[pair[0]] * out[pair[1]]
	}
	out[len(out)-1] = 1
	return out
}

// Lowest returns the trend's minimum within bounds. It takes Newton steps from
// the best point, and holds each coordinate that meets a bound.
func (t *Trend) Lowest(low, high []float64) []float64 {
	x, held, curvature := make([]float64, len(low)), make([]bool, len(low)), t.curvature()
	for i := range x {
		x[i], held[i] = min(max(t.centre[i], low[i]), high[i]), low[i] == high[i]
	}
	for turn := 1; ; turn++ {
		step, share, blocked := t.newton(curvature, x, held), 1.0, -1
		for i := range x {
			if room := (min(max(x[i]+step[i], low[i]), high[i]) - x[i]) / step[i]; room < share-1e-9 && math.Abs(step[i]) > 1e-6 {
				share, blocked = room, i
			}
		}
		if turn > mostHeld {
			share, blocked = 1, -1
		}
		for i := range x {
			x[i] = min(max(x[i]+share*step[i], low[i]), high[i])
		}
		if blocked < 0 {
			return x
		}
		held[blocked] = true
	}
}

// mostHeld bounds the work. Further coordinates are merely cut off at their bounds.
const mostHeld = 10

func (t *Trend) curvature() *mat.SymDense {
	n := len(t.centre)
	curvature := mat.NewSymDense(n, nil)
	for k, pair := range t.pairs {
		coefficient := t.coefficients[n+k]
		if pair[0] == pair[1] {
			coefficient *= 2
		}
		curvature.SetSym(pair[0], pair[1], coefficient)
	}
	return curvature
}

// newton returns the step from x, always downhill, along the coordinates that are not held.
func (t *Trend) newton(curvature *mat.SymDense, x []float64, held []bool) []float64 {
	step, offset := make([]float64, len(x)), make([]float64, len(x))
	floats.Div(floats.SubTo(offset, x, t.centre), t.scales)
	var free []int
	var slope []float64
	for i := range x {
		if !held[i] {
			free, slope = append(free, i), append(slope, t.coefficients[i]+floats.Dot(mat.Row(nil, i, curvature), offset))
		}
	}
	if free == nil {
		return step
	}
	var within mat.SymDense
	within.SubsetSym(curvature, free)
	values, vectors, ok := eigen(&within)
	if !ok {
		return step
	}
	floor := 1e-12 * floats.Norm(values, math.Inf(1))
	inverse := compose(vectors, func(i int) float64 { return 1 / max(math.Abs(values[i]), floor) })
	for k, uphill := range multiply(make([]float64, len(free)), inverse.RawMatrix().Data, slope) {
		step[free[k]] = -uphill * t.scales[free[k]]
	}
	return step
}
