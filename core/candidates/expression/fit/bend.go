package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cultivar/core/candidates/expression/formula"
)

// Bend asks for a new factor: a power of a curve of a quantity. The fit tries the
// curve at many scales, so that breeding need not guess a frequency, a sign or a power.
type Bend struct {
	// Op is the curve's function. Exp stands for exp(x) ± 1, and Bracket for 1 + x.
	Op       formula.Op
	Quantity formula.Term
}

// curve is a factor but for its quantity: offset + op(scale*quantity).
type curve struct {
	op            formula.Op
	offset, scale float64
}

func (c curve) of(quantity formula.Term) formula.Factor {
	quantity.Coef *= c.scale
	call := formula.Apply(c.op, formula.Sum{quantity}, 1)
	switch {
	case c.op == formula.Bracket || c.op == formula.Log && c.offset != 0:
		call.Arg = formula.Sum{{Coef: c.offset}, quantity}
	case c.offset != 0:
		return formula.Apply(formula.Bracket, formula.Sum{{Coef: c.offset}, formula.Product(1, call)}, 1)
	}
	return call
}

// curves lists the ways to try a function on a quantity of some typical and largest size.
func curves(op formula.Op, typical, largest float64) (all []curve) {
	add := func(offset, unit float64, scales ...float64) {
		for _, scale := range scales {
			all = append(all, curve{op, offset, scale / unit})
		}
	}
	switch op {
	case formula.Sin, formula.Cos:
		for phase := 0.6; phase < 20; phase += min(0.2*phase, 0.5) {
			add(0, largest, phase)
		}
		if typical > 0.02 && typical < 50 { // data in natural units
			add(0, 1, 0.5, 1, 2, math.Pi, 2*math.Pi)
		}
	case formula.Exp:
		for _, offset := range [...]float64{1, -1} {
			add(offset, typical, 0.2, 0.5, 1, 2, 4, -0.2, -0.5, -1, -2, -4)
		}
	case formula.Bracket, formula.Log:
		add(1, typical, 0.1, 0.3, 1, 3, 10)
		add(1, largest, -0.2, -0.5, -0.8, -0.95)
		if op == formula.Log {
			add(0, 1, 1)
			add(0, largest, 0.3, 3, 30)
		}
	case formula.Asin:
		add(0, largest, 0.6, 0.8, 0.95)
	default:
		add(0, typical, 0.3, 0.6, 1, 2, 4)
	}
	return all
}

// bend gives f, which is one term, the curve that best explains what its powers cannot.
func (s *session) bend(f formula.Sum, b Bend) {
	p := s.projection(f, BracketPowers)
	quantity, sizes := s.vector(), s.vector()
	formula.Sum{b.Quantity}.Evaluate(quantity, s.Inputs, s.memory)
	for i, value := range quantity {
		sizes[i] = math.Abs(value)
	}
	slices.Sort(sizes)
	search := pursuit{misses: p.ratios, column: s.vector()}
	search.exclude(p.columns)
	best, most := curve{}, 0.0
	try := func(c curve) {
		p.logSizes(search.column, c.of(formula.Product(1, formula.Input(0, 1))), [][]float64{quantity})
		if gain := search.gain(); gain > most {
			best, most = c, gain
		}
	}
	for _, c := range curves(b.Op, sizes[s.rows/2], sizes[s.rows-1]) {
		try(c)
	}
	if most == 0 {
		return
	}
	for step := 1.25; step > 1.01; step = math.Sqrt(step) { // powers come out plain only near the true scale
		around := best
		try(curve{around.op, around.offset, around.scale * step})
		try(curve{around.op, around.offset, around.scale / step})
	}
	f[0].Factors = append(f[0].Factors, best.of(formula.Sum{b.Quantity}.Clone()[0]))
	s.projection(f, BracketPowers).apply()
	s.roundCompoundPowers(&f[0])
}

// roundCompoundPowers makes the powers of a term's functions and brackets plain. Only
// what is positive may keep a root, and an exponential takes its power inside.
func (s *session) roundCompoundPowers(t *formula.Term) {
	base := s.vector()
	for i := range t.Factors {
		switch f := &t.Factors[i]; f.Op {
		case formula.Variable:
		case formula.Exp:
			f.Arg, f.Power = f.Arg.Times(formula.Term{Coef: f.Power}), 1
		default:
			formula.Sum{formula.Product(1, formula.Apply(f.Op, f.Arg, 1))}.Evaluate(base, s.Inputs, s.memory)
			if math.Abs(f.Power) < 1.7 && floats.Min(base) > 0 {
				f.Power = math.Round(2*f.Power) / 2
			} else {
				f.Power = math.Round(f.Power)
			}
		}
	}
	t.Coef = 1
	t.Factors = slices.DeleteFunc(t.Factors, func(f formula.Factor) bool { return f.Op != formula.Variable && f.Power == 0 })
}
