package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Fence keeps a search to the points x where Normal·(x−Through) is at most Limit.
type Fence struct {
	Normal, Through []float64
	Limit           float64
}

const (
	fenceRidge  = 1e-8
	fenceMargin = 0.5 // in log odds, on the safe side
	fenceSteps  = 14
)

// Fence returns a plane that parts the successes from the failures near the
// centre, or nil if there is none. It lets a search slide along the edge of a failing region.
func (m *Model) Fence() *Fence {
	n := len(m.Centre)
	for _, within := range []float64{4, 1, 0.25} {
		bad, good := signedRows(m.failures, within, 1), signedRows(m.sites[:len(m.Points)], within, -1)
		if len(bad) < 2 || len(bad)+len(good) < n+2 {
			return nil
		}
		if plane := separate(append(bad, good...)); plane != nil {
			normal := multiply(make([]float64, n), m.Shape.Metric.Map, plane[:n])
			floats.Scale(1/m.Scale, normal)
			return &Fence{normal, m.Centre, max(0, -plane[n]-fenceMargin)}
		}
	}
	return nil
}

// signedRows lists the sites within a squared distance of the centre, each with a 1 appended, times sign.
func signedRows(sites []site, within, sign float64) (rows [][]float64) {
	for _, s := range sites {
		if s.norm <= within {
			row := append(append(make([]float64, 0, len(s.z)+1), s.z...), 1)
			floats.Scale(sign, row)
			rows = append(rows, row)
		}
	}
	return rows
}

// separate returns a vector whose product with every row is positive, or nil. It
// is a logistic regression by Newton's method, which thin margins do not slow.
func separate(rows [][]float64) []float64 {
	n := len(rows[0])
	plane := make([]float64, n)
	for range fenceSteps {
		curvature, slope := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
		for i := range n {
			curvature.SetSym(i, i, fenceRidge)
			slope.SetVec(i, -fenceRidge*plane[i])
		}
		for _, row := range rows {
			wrong := 1 / (1 + math.Exp(floats.Dot(row, plane)))
			curvature.SymRankOne(curvature, wrong*(1-wrong), mat.NewVecDense(n, row))
			floats.AddScaled(slope.RawVector().Data, wrong, row)
		}
		var factor mat.Cholesky
		var step mat.VecDense
		if !factor.Factorize(curvature) || factor.SolveVecTo(&step, slope) != nil {
			return nil
		}
		floats.Add(plane, step.RawVector().Data)
	}
	for _, row := range rows {
		if !(floats.Dot(row, plane) > 0) {
			return nil
		}
	}
	return plane
}
