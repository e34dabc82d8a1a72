package surrogate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Fence is a plane through the points x where Normal·(x−Through) is 1. Failures lie beyond it.
type Fence struct{ Normal, Through []float64 }

const (
	fenceAim    = 0.7 // how far towards the plane a climb may go
	fenceRows   = 10  // at most, for each coordinate
	mostRows    = 100 // in all; it bounds the cost of a proposal
	newtonSteps = 25
)

// Fence returns a plane that parts the successes from the failures near the
// centre, or nil if there is none. It lets a search slide along the edge of a failing region.
func (m *Model) Fence() *Fence {
	if len(m.failures) < 2 {
		return nil
	}
	n := len(m.Centre)
	rows := append(signedRows(m.failures, 1), signedRows(m.sites[:len(m.Points)], -1)...)
	slices.SortStableFunc(rows, func(a, b []float64) int { return cmp.Compare(floats.Dot(a, a), floats.Dot(b, b)) })
	// The more the edge curves, the fewer of the nearest points one plane can part.
	for rows = rows[:min(len(rows), fenceRows*n, mostRows)]; len(rows) > n+1 && failuresAmong(rows) >= 2; rows = rows[:len(rows)*6/10] {
		if plane := separate(rows); plane != nil {
			centralize(plane, rows)
			normal := multiply(make([]float64, n), m.Shape.Metric.Map, plane[:n])
			floats.Scale(-1/(m.Scale*plane[n]), normal)
			return &Fence{normal, m.Centre}
		}
	}
	return nil
}

// Excludes reports whether x is expected to fail. A nil fence excludes nothing.
func (f *Fence) Excludes(x []float64) bool { return f != nil && f.reach(x) > 1 }

func (f *Fence) reach(x []float64) (sum float64) {
	for i, normal := range f.Normal {
		sum += normal * (x[i] - f.Through[i])
	}
	return sum
}

// signedRows lists the sites, each with a 1 appended, times sign.
func signedRows(sites []site, sign float64) (rows [][]float64) {
	for _, s := range sites {
		row := append(append(make([]float64, 0, len(s.z)+1), s.z...), 1)
		floats.Scale(sign, row)
		rows = append(rows, row)
	}
	return rows
}

func failuresAmong(rows [][]float64) (count int) {
	for _, row := range rows {
		if row[len(row)-1] > 0 {
			count++
		}
	}
	return count
}

// separate returns a vector whose product with every row is positive, or nil. It
// is a logistic regression by Newton's method, which thin margins do not slow.
func separate(rows [][]float64) []float64 {
	plane := make([]float64, len(rows[0]))
	for range newtonSteps {
		step, gain := newtonStep(rows, plane, 1e-14, func(margin float64) (force, stiffness float64) {
			wrong := 1 / (1 + math.Exp(margin))
			return wrong, wrong * (1 - wrong)
		})
		if !(gain > 1e-3) {
			break
		}
		floats.Add(plane, step)
		if !slices.ContainsFunc(rows, func(row []float64) bool { return !(floats.Dot(row, plane) > 0) }) {
			return plane
		}
	}
	return nil
}

// centralize moves a plane to the analytic centre of all that separate the rows.
// A trial on that plane rules out about half of them, whether it fails or not.
func centralize(plane []float64, rows [][]float64) {
	floats.Scale(1/floats.Norm(plane, 2), plane)
	for range newtonSteps {
		step, gain := newtonStep(rows, plane, float64(len(rows)), func(margin float64) (force, stiffness float64) {
			return 1 / margin, 1 / (margin * margin)
		})
		if !(gain > 0.1) {
			return
		}
		share := 1.0
		for _, row := range rows {
			if change := floats.Dot(row, step); change < 0 {
				share = min(share, -0.7*floats.Dot(row, plane)/change) // short of the row's margin
			}
		}
		floats.AddScaled(plane, share, step)
	}
}

// newtonStep minimises a ridge plus a penalty on each row's margin. It also returns twice the gain expected.
func newtonStep(rows [][]float64, plane []float64, ridge float64, penalty func(margin float64) (force, stiffness float64)) (step []float64, gain float64) {
	curvature, step := square(len(plane)), floats.ScaleTo(make([]float64, len(plane)), -ridge, plane)
	for _, row := range rows {
		force, stiffness := penalty(floats.Dot(row, plane))
		floats.AddScaled(step, force, row)
		for i, x := range row {
			floats.AddScaled(curvature[i][:i+1], stiffness*x, row[:i+1])
		}
	}
	var factor cholesky
	for i, row := range curvature {
		row[i] += ridge
		factor.extend(row, ridge)
	}
	factor.forward(step)
	gain = floats.Dot(step, step)
	factor.backward(step)
	return step, gain
}
