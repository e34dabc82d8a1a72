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
