package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"cultivar/core/candidates/expression/formula"
)

// session is the fitting of one candidate, on the problem's first rows and one scale.
type session struct {
	*Problem
	ctx      context.Context
	memory   *formula.Scratch
	rows     int
	scale    int
	thrift   float64
	patience float64 // the least share of the error that a step must remove to count as progress
}

func (s *session) vector() []float64 { return s.memory.Vector(s.rows) }

func (s *session) vectors(count int) [][]float64 {
	vectors := make([][]float64, count)
	for i := range vectors {
		vectors[i] = s.vector()
	}
	return vectors
}

// evidence is the number of different rows in use.
func (s *session) evidence() int { return min(s.rows, s.distinct) }

// compare sets misses to the target less the predictions, and returns their root mean square.
func (p *Problem) compare(misses, predicted []float64, scale int) float64 {
	p.Scales[scale].levels(misses, predicted)
	return rootMeanSquare(floats.SubTo(misses, p.levels[scale][:len(misses)], misses))
}

func (s *session) errorOf(f formula.Sum) float64 {
	s.memory.Reset()
	values := s.vector()
	f.Evaluate(values, s.Inputs, s.memory)
	return s.compare(values, values, s.scale)
}

// refit changes f's numbers in place.
func (s *session) refit(f formula.Sum, freedom Freedom, steps int) {
	s.memory.Reset()
	m := s.compile(f, freedom)
	m.minimize(steps)
	m.store()
}

// verdict is a simplified formula and how it does on the session's rows.
type verdict struct {
	formula    formula.Sum
	err, merit float64
}

func (s *session) judge(f formula.Sum) verdict {
	f = s.Simplify(f)
	v := verdict{formula: f, err: s.errorOf(f)}
	if v.merit = s.merit(f, v.err, s.evidence(), s.thrift); !s.admits(f) {
		v.merit = -1e6 * float64(f.Complexity())
	}
	if !finite(v.err) {
		v.merit = math.Inf(-1)
	}
	return v
}

// project brings f to the size of the target by linear regression on logarithms,
// which needs no first guess. A single term also gets the powers of its inputs.
func (s *session) project(f formula.Sum, freedom Freedom) {
	s.memory.Reset()
	values, weights, ratios := s.vector(), s.vector(), s.vector()
	f.Evaluate(values, s.Inputs, s.memory)
	s.Scales[s.scale].slopes(weights, s.Target[:s.rows])
	agreement := 0.0
	for i, y := range s.Target[:s.rows] {
		weights[i] *= math.Abs(y)
		if ratios[i] = weights[i] * math.Log(math.Abs(y/values[i])); !finite(ratios[i]) {
			weights[i], ratios[i] = 0, 0
		}
		agreement += math.Copysign(weights[i], y*values[i])
	}
	columns, powers := [][]float64{weights}, []*formula.Factor{nil}
	for i := 0; len(f) == 1 && freedom >= VariablePowers && i < len(f[0].Factors); i++ {
		if factor := &f[0].Factors[i]; factor.Op == formula.Variable && s.Positive[factor.Var] {
			columns, powers = append(columns, floats.MulTo(s.vector(), weights, s.logs[factor.Var][:s.rows])), append(powers, factor)
		}
	}
	system, changes := newSystem(len(columns), s.memory), s.memory.Vector(len(columns))
	if system.load(columns, ratios, func(int) float64 { return 0 }); !system.solve(changes, 1e-12) {
		return
	}
	for i, factor := range powers {
		if factor != nil {
			change := min(max(changes[i], -maxPower-factor.Power), maxPower-factor.Power)
			factor.Power += change
			changes[0] -= change * s.logMeans[factor.Var]
		}
	}
	for i := range f {
		f[i].Coef *= math.Copysign(math.Exp(changes[0]), agreement)
	}
}
