package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// maxPower bounds a fitted power. Beyond it a power only imitates exp.
const maxPower = 12

// misses sets out to the target less the formula at theta, on the session's scale,
// and returns their root mean square.
func (m *model) misses(out, theta []float64) float64 {
	for i, p := range m.params {
		if p.factor != nil && math.Abs(theta[i]) > max(maxPower, math.Abs(p.factor.Power)) {
			return math.Inf(1)
		}
	}
	return m.compare(out, m.sum(m.root, theta), m.scale)
}

// jacobian fills a column for each parameter. The last evaluation must have been at m.theta.
func (m *model) jacobian(columns [][]float64, spare []float64) {
	m.Scales[m.scale].slopes(spare, m.root.value)
	m.differentiate(m.root, spare, columns)
}

// minimize runs Levenberg-Marquardt for at most so many trial steps.
func (m *model) minimize(steps int) {
	misses, spare := m.vector(), m.vector()
	err := m.misses(misses, m.theta)
	if len(m.theta) == 0 || !finite(err) {
		return
	}
	columns, system := m.vectors(len(m.theta)), newSystem(len(m.theta), m.memory)
	trial, step := slices.Clone(m.theta), m.memory.Vector(len(m.theta))
	damping, moved, slow := 1e-4, true, 0
	for ; steps > 0 && slow < 2 && damping < 1e6 && err > ErrorFloor/1000 && m.ctx.Err() == nil; steps-- {
		if moved {
			m.jacobian(columns, spare)
			system.load(columns, misses, m.leastCurvature)
		}
		after := math.Inf(1)
		if system.solve(step, damping) {
			after = m.misses(spare, floats.AddTo(trial, m.theta, step))
		}
		if moved = after < err; !moved {
			if damping *= 8; err < ErrorFloor || after < err*(1+1e-9) {
				return
			}
			continue
		}
		if after > err*(1-m.patience) && damping < 1e-2 {
			slow++
		} else {
			slow = 0
		}
		copy(m.theta, trial)
		misses, spare, err, damping = spare, misses, after, max(damping/6, 1e-15)
	}
}

// leastCurvature keeps the powers of a negligible term from taking giant steps.
func (m *model) leastCurvature(param int) float64 {
	if m.params[param].factor == nil {
		return 0
	}
	return 1e-3 * float64(m.rows) * m.weights[m.scale]
}
