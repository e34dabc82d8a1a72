package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"cultivar/core/candidates/expression/formula"
)

// projection is a linear regression of the logarithm of target/formula, which needs no first guess.
type projection struct {
	*session
	formula         formula.Sum
	weights, ratios []float64
	agreement       float64 // positive if the formula mostly has the target's sign
	// columns has one for the formula's size, and then one for each of the factors whose power is free.
	columns [][]float64
	factors []*formula.Factor
	means   []float64 // of the factors' logarithms
}

// projection frees the powers of a formula that is a single term, as far as freedom goes.
func (s *session) projection(f formula.Sum, freedom Freedom) *projection {
	s.memory.Reset()
	p, values := &projection{session: s, formula: f, weights: s.vector(), ratios: s.vector()}, s.vector()
	f.Evaluate(values, s.Inputs, s.memory)
	s.Scales[s.scale].slopes(p.weights, s.Target[:s.rows])
	for i, y := range s.Target[:s.rows] {
		p.weights[i] *= math.Abs(y)
		if p.ratios[i] = p.weights[i] * math.Log(math.Abs(y/values[i])); !finite(p.ratios[i]) {
			p.weights[i], p.ratios[i] = 0, 0
		}
		p.agreement += math.Copysign(p.weights[i], y*values[i])
	}
	p.columns = [][]float64{floats.ScaleTo(values, 1, p.weights)}
	for i := 0; len(f) == 1 && i < len(f[0].Factors); i++ {
		switch factor := &f[0].Factors[i]; {
		case factor.Op == formula.Variable && freedom >= VariablePowers && s.Positive[factor.Var]:
			p.free(factor, floats.MulTo(s.vector(), p.weights, s.logs[factor.Var][:s.rows]), s.logMeans[factor.Var])
		case factor.Op != formula.Variable && freedom >= BracketPowers:
			column := s.vector()
			if mean := p.logSizes(column, *factor, s.Inputs); finite(mean) {
				p.free(factor, column, mean)
			}
		}
	}
	return p
}

func (p *projection) free(factor *formula.Factor, column []float64, mean float64) {
	p.columns, p.factors, p.means = append(p.columns, column), append(p.factors, factor), append(p.means, mean)
}

// logSizes sets out to the weighted, centred logarithms of the size of a factor's base, and returns their mean.
func (p *projection) logSizes(out []float64, f formula.Factor, inputs [][]float64) (mean float64) {
	f.Power = 1
	formula.Sum{formula.Product(1, f)}.Evaluate(out, inputs, p.memory)
	for i, value := range out {
		out[i] = math.Abs(value)
	}
	mean = centredLogs(out, out)
	floats.Mul(out, p.weights)
	return mean
}

// apply changes the formula's size and free powers.
func (p *projection) apply() {
	system, changes := newSystem(len(p.columns), p.memory), p.memory.Vector(len(p.columns))
	if system.load(p.columns, p.ratios, func(int) float64 { return 0 }); !system.solve(changes, 1e-12) {
		return
	}
	for i, factor := range p.factors {
		change := min(max(changes[i+1], -maxPower-factor.Power), maxPower-factor.Power)
		factor.Power += change
		changes[0] -= change * p.means[i]
	}
	for i := range p.formula {
		p.formula[i].Coef *= math.Copysign(math.Exp(changes[0]), p.agreement)
	}
}

// project brings f to the size of the target. A single term also gets the powers of its inputs.
func (s *session) project(f formula.Sum, freedom Freedom) {
	s.projection(f, min(freedom, VariablePowers)).apply()
}
