package formula

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Scratch lends vectors until Reset. The zero value is ready for use.
type Scratch struct {
	block []float64
	used  int
}

// Vector returns n numbers of any value.
func (s *Scratch) Vector(n int) []float64 {
	if s.used+n > len(s.block) {
		s.block, s.used = make([]float64, 2*(len(s.block)+n)), 0
	}
	s.used += n
	return s.block[s.used-n : s.used : s.used]
}

// Filled returns n copies of a value.
func (s *Scratch) Filled(n int, value float64) []float64 {
	vector := s.Vector(n)
	for i := range vector {
		vector[i] = value
	}
	return vector
}

// Reset takes back every vector.
func (s *Scratch) Reset() { s.used = 0 }

// blockRows keeps an evaluation's vectors in the processor's cache.
const blockRows = 512

// Evaluate sets out to the formula's value for the first len(out) rows of the
// columns. Where Python would raise an error, the value is not finite.
func (s Sum) Evaluate(out []float64, columns [][]float64, scratch *Scratch) {
	for from := 0; from < len(out); from += blockRows {
		block, used := scratch.block, scratch.used
		evaluation{columns, from, scratch}.sum(out[from:min(from+blockRows, len(out))], s)
		if len(block) == len(scratch.block) {
			scratch.used = used
		}
	}
}

type evaluation struct {
	columns [][]float64
	from    int
	*Scratch
}

// sum multiplies and divides in the order of the written formula, so that it
// overflows where Python would.
func (e evaluation) sum(out []float64, s Sum) {
	clear(out)
	for _, t := range s {
		above, below := e.Filled(len(out), t.Coef), []float64(nil)
		for _, f := range t.Factors {
			if f.Power >= 0 {
				floats.Mul(above, e.factor(f, len(out)))
				continue
			}
			if below == nil {
				below = e.Filled(len(out), 1)
			}
			floats.Mul(below, e.factor(f, len(out)))
		}
		if below != nil {
			floats.Div(above, below)
		}
		floats.Add(out, above)
	}
}

func (e evaluation) factor(f Factor, n int) []float64 {
	var base []float64
	if f.Op == Variable {
		if base = e.columns[f.Var][e.from : e.from+n]; math.Abs(f.Power) == 1 {
			return base
		}
	} else {
		base = e.Vector(n)
		e.sum(base, f.Arg)
		poison(base)
		f.Op.Values(base, base)
	}
	value := e.Vector(n)
	Raise(value, base, math.Abs(f.Power))
	poison(value)
	return value
}

// poison turns infinities into NaN, which no later step can make finite again.
func poison(values []float64) {
	for i, v := range values {
		values[i] = v + (v - v)
	}
}

// Raise sets out, which must not be base, to each base to a power.
func Raise(out, base []float64, power float64) {
	size := math.Abs(power)
	if !IsWhole(2*size) || size > 8 {
		for i, b := range base {
			if b > 0 {
				out[i] = math.Exp(power * math.Log(b))
			} else {
				out[i] = math.Pow(b, power)
			}
		}
		return
	}
	for i, b := range base {
		value := 1.0
		if !IsWhole(size) {
			value = math.Sqrt(b)
		}
		for range int(size) {
			value *= b
		}
		if power < 0 {
			value = 1 / value
		}
		out[i] = value
	}
}
