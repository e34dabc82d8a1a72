package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The parts of the kernel. Their weights are learned, so the model becomes a
// quadratic on a smooth objective and a regression on a rough or noisy one.
const (
	linear    = iota
	bowl      // round in the metric
	quadratic // any quadratic
	separable // a square term for each of the box's own axes
	bumps     // Matérn 5/2
	farBumps  // the same, growing with the distance from the centre like a Taylor remainder
	noise
	farNoise
	parts
)

// Shape is what the model has learned about the objective, apart from the data.
type Shape struct {
	Metric  Metric
	Weights [parts]float64
	Length  float64 // of the bumps, as a share of the data's spread
	Warp    int
}

// NewShape returns the shape to start from.
func NewShape(dimensions int) Shape {
	return Shape{
		Metric:  Metric{identity(dimensions), identity(dimensions)},
		Weights: [parts]float64{linear: 1, bowl: 1, quadratic: 0.3, separable: 0.3, bumps: 0.3, farBumps: 0.1, noise: 2e-5, farNoise: 2e-5},
		Length:  0.7,
	}
}

// site is a point in the model's own coordinates.
type site struct {
	z       []float64 // through the metric, with the data about 1 from the centre
	squares []float64 // of the offsets along the box's axes, each over the data's own
	norm    float64   // z·z
}

func (m *Model) locate(x []float64, s *site) {
	if s.z == nil {
		s.z, s.squares = make([]float64, len(x)), make([]float64, len(x))
	}
	offset := floats.SubTo(s.squares, x, m.Centre)
	floats.Scale(1/m.Scale, multiply(s.z, m.Shape.Metric.Map, offset))
	floats.Mul(offset, m.AxisScales)
	floats.Mul(offset, offset)
	s.norm = floats.Dot(s.z, s.z)
}

// terms are the unweighted parts of the kernel between two sites.
type terms struct {
	of    [noise]float64
	slope float64 // of the bumps, against the squared distance
	apart float64 // the squared distance
}

func (m *Model) between(a, b *site, t *terms) float64 {
	dot := floats.Dot(a.z, b.z)
	t.apart = max(0, a.norm+b.norm-2*dot)
	rate := 5 / (m.Shape.Length * m.Shape.Length)
	r := math.Sqrt(rate * t.apart)
	decay := math.Exp(-r)
	w := &m.Shape.Weights
	bump, far := (1+r+r*r/3)*decay, a.norm*b.norm
	t.slope = -rate / 6 * (1 + r) * decay * (w[bumps] + w[farBumps]*far)
	t.of = [noise]float64{dot, far, dot * dot, floats.Dot(a.squares, b.squares), bump, far * bump}
	return 1 + w[linear]*t.of[linear] + w[bowl]*t.of[bowl] + w[quadratic]*t.of[quadratic] + w[separable]*t.of[separable] + w[bumps]*bump + w[farBumps]*t.of[farBumps]
}

// pull accumulates the gradient of a weighted sum of kernel values against one site.
type pull struct {
	z, squares []float64
	own        float64 // times the site's own z
}

func (m *Model) addPull(p *pull, weight float64, other *site, t *terms) {
	w := &m.Shape.Weights
	p.own += weight * 2 * ((w[bowl]+w[farBumps]*t.of[bumps])*other.norm + t.slope)
	floats.AddScaled(p.z, weight*(w[linear]+2*w[quadratic]*t.of[linear]-2*t.slope), other.z)
	floats.AddScaled(p.squares, weight*w[separable], other.squares)
}

// gradient carries a pull back to the box's coordinates, and clears it.
func (m *Model) gradient(out []float64, p *pull, x []float64, at *site) {
	floats.AddScaled(p.z, p.own, at.z)
	multiply(out, m.Shape.Metric.Map, p.z)
	for i, scale := range m.AxisScales {
		out[i] = out[i]/m.Scale + p.squares[i]*2*(x[i]-m.Centre[i])*scale*scale
	}
	clear(p.z)
	clear(p.squares)
	p.own = 0
}
