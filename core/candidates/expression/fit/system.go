package fit

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"cultivar/core/candidates/expression/formula"
)

// system is the normal equations of a linear least squares problem, scaled so
// that parameters of any size weigh the same.
type system struct {
	size           int
	gram, cholesky []float64 // upper triangles
	pull           []float64
	units          []float64 // of each parameter
}

func newSystem(size int, memory *formula.Scratch) system {
	return system{size, memory.Filled(size*size, 0), memory.Vector(size * size), memory.Vector(size), memory.Vector(size)}
}

func (s system) load(columns [][]float64, target []float64, leastCurvature func(param int) float64) {
	for i, column := range columns {
		if s.units[i] = 1 / math.Sqrt(floats.Dot(column, column)+leastCurvature(i)); !finite(s.units[i]) {
			s.units[i] = 0
		}
		s.pull[i] = floats.Dot(column, target) * s.units[i]
		for j := range i + 1 {
			s.gram[j*s.size+i] = floats.Dot(column, columns[j]) * s.units[i] * s.units[j]
		}
	}
}

func (s system) factorize(damping float64) (blas64.Triangular, bool) {
	copy(s.cholesky, s.gram)
	for i := range s.size {
		s.cholesky[i*s.size+i] += damping
	}
	return lapack64.Potrf(blas64.Symmetric{N: s.size, Stride: s.size, Data: s.cholesky, Uplo: blas.Upper})
}

func (s system) solve(out []float64, damping float64) bool {
	root, ok := s.factorize(damping)
	if ok {
		copy(out, s.pull)
		solution := blas64.Vector{N: s.size, Inc: 1, Data: out}
		blas64.Trsv(blas.Trans, root, solution)
		blas64.Trsv(blas.NoTrans, root, solution)
		floats.Mul(out, s.units)
	}
	return ok
}

// covariance returns the rows of the inverse, in the parameters' own units, or nil.
func (s system) covariance() [][]float64 {
	root, ok := s.factorize(1e-13)
	if ok {
		_, ok = lapack64.Potri(root)
	}
	if !ok {
		return nil
	}
	rows := make([][]float64, s.size)
	for i := range rows {
		rows[i] = s.gram[i*s.size:][:s.size]
		for j := range rows[i] {
			rows[i][j] = s.cholesky[min(i, j)*s.size+max(i, j)] * s.units[i] * s.units[j]
		}
	}
	return rows
}
