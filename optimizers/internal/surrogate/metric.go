package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const maxStretch = 1e6 // between a metric's longest and shortest axes

// Metric is a linear map, of determinant 1, under which the objective is as round as can be.
type Metric struct {
	Map    []float64 // square, by rows
	Spread []float64 // the inverse of MapᵀMap
}

func identity(n int) []float64 {
	data := make([]float64, n*n)
	for i := range n {
		data[i*n+i] = 1
	}
	return data
}

// multiply sets out to matrix·v.
func multiply(out, matrix, v []float64) []float64 {
	for i := range out {
		out[i] = floats.Dot(matrix[i*len(v):][:len(v)], v)
	}
	return out
}

// Distance measures from a to b.
func (m Metric) Distance(a, b []float64) float64 {
	var room [64]float64
	gap := append(room[:0], a...)
	floats.Sub(gap, b)
	return m.length(gap)
}

func (m Metric) length(v []float64) float64 {
	sum := 0.0
	for i := range v {
		along := floats.Dot(m.Map[i*len(v):][:len(v)], v)
		sum += along * along
	}
	return math.Sqrt(sum)
}

// Step returns the move that the map turns into z.
func (m Metric) Step(z []float64) []float64 {
	return multiply(make([]float64, len(z)), m.Spread, multiply(make([]float64, len(z)), m.Map, z))
}

// stretched returns the metric followed by a further map. Its Map is symmetric.
func (m Metric) stretched(by *mat.Dense, relax float64) Metric {
	n, _ := by.Dims()
	var product mat.Dense
	var gram mat.SymDense
	product.Mul(by, mat.NewDense(n, n, m.Map))
	gram.SymOuterK(1, product.T())
	values, vectors, ok := eigen(&gram)
	if !ok {
		return m
	}
	floor, mean := floats.Max(values)/(maxStretch*maxStretch), 0.0
	for i, value := range values {
		values[i] = math.Log(max(value, floor)) * (1 - relax)
		mean += values[i] / float64(n)
	}
	return Metric{
		Map:    compose(vectors, func(i int) float64 { return math.Exp((values[i] - mean) / 2) }).RawMatrix().Data,
		Spread: compose(vectors, func(i int) float64 { return math.Exp(mean - values[i]) }).RawMatrix().Data,
	}
}

func eigen(matrix *mat.SymDense) (values []float64, vectors *mat.Dense, ok bool) {
	var decomposition mat.EigenSym
	if norm := mat.Norm(matrix, 1); !(norm > 0 && norm < math.MaxFloat64) || !decomposition.Factorize(matrix, true) {
		return nil, nil, false
	}
	vectors = &mat.Dense{}
	decomposition.VectorsTo(vectors)
	return decomposition.Values(nil), vectors, true
}

// compose returns the symmetric matrix with the given eigenvectors and eigenvalues.
func compose(vectors *mat.Dense, value func(i int) float64) *mat.Dense {
	n, _ := vectors.Dims()
	scaled, values := mat.DenseCopyOf(vectors), make([]float64, n)
	for i := range values {
		values[i] = value(i)
	}
	for i := range n {
		floats.Mul(scaled.RawRowView(i), values)
	}
	var product mat.Dense
	product.Mul(scaled, vectors.T())
	return &product
}
