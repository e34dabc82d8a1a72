package evolve

import (
	"math"
	"math/rand/v2"
	"slices"

	"cultivar/core/candidates/expression/fit"
	"cultivar/core/candidates/expression/formula"
)

// mostInputs bounds the inputs that one change draws on, so that its cost does
// not grow with the width of the table.
const mostInputs = 8

// workshop makes random parts that suit a problem's sizes and signs.
type workshop struct {
	*fit.Problem
	theme   []formula.Op
	rng     *rand.Rand
	inputs  []int
	scratch formula.Scratch
	bend    *fit.Bend // what an edit has left for the fit to find
}

// workshop prefers the inputs that a formula has already.
func (b breeder) workshop(rng *rand.Rand, f formula.Sum) *workshop {
	w := &workshop{Problem: b.problem, theme: b.theme, rng: rng}
	add := func(input int) {
		if !slices.Contains(w.inputs, input) {
			w.inputs = append(w.inputs, input)
		}
	}
	f.EachFactor(func(factor *formula.Factor) {
		if factor.Op == formula.Variable && len(w.inputs) < mostInputs-2 {
			add(factor.Var)
		}
	})
	for len(w.inputs) < min(mostInputs, len(w.Inputs)) {
		add(rng.IntN(len(w.Inputs)))
	}
	slices.Sort(w.inputs)
	return w
}

func pick[T any](w *workshop, choices ...T) T { return choices[w.rng.IntN(len(choices))] }

func (w *workshop) chance(p float64) bool { return w.rng.Float64() < p }

func (w *workshop) sign() float64 { return pick(w, 1.0, -1) }

func (w *workshop) input() formula.Factor { return formula.Input(pick(w, w.inputs...), 1) }

// sizes returns the median and the largest size of a sum on a few rows.
func (w *workshop) sizes(s ...formula.Term) (typical, largest float64) {
	w.scratch.Reset()
	values := w.scratch.Vector(min(len(w.Target), 24))
	formula.Sum(s).Evaluate(values, w.Inputs, &w.scratch)
	for i, v := range values {
		values[i] = math.Abs(v)
	}
	values = slices.DeleteFunc(values, func(v float64) bool { return v == 0 || math.IsNaN(v) || math.IsInf(v, 0) })
	if len(values) == 0 {
		return 1, 1
	}
	slices.Sort(values)
	return values[len(values)/2], values[len(values)-1]
}

// monomial is a product of a few inputs, more often short than long.
func (w *workshop) monomial() formula.Term {
	t := formula.Term{Coef: 1}
	count := min(pick(w, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5), len(w.inputs))
	for _, at := range w.rng.Perm(len(w.inputs))[:count] {
		input := w.inputs[at]
		power := pick(w, 1.0, 1, 1, 1, 1, 1, 1, 2)
		if count > 1 && w.Positive[input] && w.chance(0.4) || w.chance(0.08) {
			power = -power
		}
		t.Factors = append(t.Factors, formula.Input(input, power))
	}
	return t
}

// pair is the sum or difference of an input and another, or a number, of like size.
func (w *workshop) pair(first formula.Factor) formula.Sum {
	a, b := formula.Product(1, first), formula.Product(pick(w, 1.0, -1, -1), w.input())
	if b.Factors[0].Var == first.Var || w.chance(0.1) {
		b.Factors = nil
	}
	return formula.Sum{a, w.matched(b, a)}
}

// matched gives t about the size of other, unless it is a quantity that may share its unit.
func (w *workshop) matched(t, other formula.Term) formula.Term {
	size, _ := w.sizes(other)
	own, _ := w.sizes(t)
	if ratio := size / own; ratio > 10 || ratio < 0.1 || t.Factors == nil {
		t.Coef *= ratio * (0.3 + w.rng.Float64())
	}
	return t
}

// quantity is something to take a function of, at any size.
func (w *workshop) quantity(f formula.Sum) formula.Term {
	switch inner := f.Sums()[1:]; {
	case len(inner) > 0 && w.chance(0.4):
		arg := *pick(w, inner...)
		if t := pick(w, arg...); len(t.Factors) > 0 && w.chance(0.65) {
			return w.reused(t)
		}
		return formula.Product(1, formula.Apply(formula.Bracket, arg.Clone(), 1))
	case w.chance(0.12):
		return formula.Product(1, formula.Apply(formula.Bracket, w.pair(w.input()), pick(w, 1.0, 1, 2)))
	case w.chance(0.08):
		a, b := w.monomial(), formula.Product(w.sign(), w.input())
		if w.chance(0.3) {
			b.Factors = w.monomial().Factors
		}
		return formula.Product(1, formula.Apply(formula.Bracket, formula.Sum{a, w.matched(b, a)}, 1))
	case w.chance(0.1):
		t := w.monomial()
		t.Factors[0] = formula.Apply(formula.Bracket, w.pair(formula.Input(t.Factors[0].Var, 1)), t.Factors[0].Power)
		return t
	}
	return w.monomial()
}

// reused copies an evolved term, at times without its number, or as its root or inverse.
func (w *workshop) reused(t formula.Term) formula.Term {
	t = formula.Sum{t}.Clone()[0]
	if w.chance(0.4) {
		return t
	}
	t.Coef = 1
	if !slices.ContainsFunc(t.Factors, func(f formula.Factor) bool { return !formula.IsWhole(f.Power / 2) }) && w.chance(0.6) {
		return t.Raised(0.5)
	}
	return t.Raised(pick(w, 1.0, 1, 1, -1))
}

// argument sizes a quantity for the range where a function bends. Data in natural
// units often need no constant, so that is tried first.
func (w *workshop) argument(op formula.Op, t formula.Term) formula.Sum {
	typical, largest := w.sizes(t)
	wave := op == formula.Sin || op == formula.Cos
	switch {
	case op == formula.Asin:
		t.Coef *= (0.3 + 0.5*w.rng.Float64()) / largest
	case wave && typical > 0.05 && typical < 50 && w.chance(0.7):
		t.Coef *= pick(w, 1, 1, 1, 1, 1, 1, 2, 0.5, 0.5, math.Pi, 2*math.Pi)
	case wave && typical > 5 && largest <= 720 && len(t.Factors) == 1 && w.chance(0.3):
		t.Coef *= math.Pi / 180
	case wave:
		t.Coef *= math.Exp(4.2*w.rng.Float64()) / largest
	case typical > 0.05 && typical < 10 && w.chance(0.4):
	default:
		t.Coef *= math.Exp(2*w.rng.Float64()-1.5) / typical
	}
	if op == formula.Exp && w.chance(0.7) {
		t.Coef = -t.Coef
	}
	if wave && w.chance(0.15) {
		return formula.Sum{{Coef: 2 * math.Pi * w.rng.Float64()}, t}
	}
	return formula.Sum{t}
}

func (w *workshop) uses(op formula.Op) bool {
	return w.Allows(op) && (w.theme == nil || slices.Contains(w.theme, op))
}

// function picks an allowed function, the common ones more often, or else Bracket.
func (w *workshop) function() formula.Op {
	for range 20 {
		op := pick(w, formula.Exp, formula.Exp, formula.Exp, formula.Exp, formula.Sin, formula.Sin, formula.Sin, formula.Cos, formula.Cos, formula.Cos,
			formula.Log, formula.Log, formula.Tanh, formula.Asin, formula.Atan)
		if w.uses(op) {
			return op
		}
	}
	return formula.Bracket
}

func (w *workshop) call(f formula.Sum) formula.Factor {
	op, power := w.function(), 1.0
	if op != formula.Exp && w.chance(0.3) {
		power = pick(w, 2.0, 2, 2, -1, -1, -2)
	}
	if op == formula.Log && w.chance(0.4) {
		return w.ofRatio(op, w.input())
	}
	return formula.Apply(op, w.argument(op, w.quantity(f)), power)
}

func (w *workshop) bracketPower() float64 { return pick(w, 1, 1, -1, -1, -1, 0.5, -0.5, 2, -2) }

// binomial is a power of one plus or minus something, which keeps its sign more often than not.
func (w *workshop) binomial(t formula.Term) formula.Factor {
	typical, largest := w.sizes(t)
	power := w.bracketPower()
	switch {
	case w.chance(0.3) && formula.IsWhole(power) && typical > 0.01 && typical < 100:
		t.Coef *= w.sign()
	case w.chance(0.5):
		t.Coef *= -(0.2 + 0.6*w.rng.Float64()) / largest
	default:
		t.Coef *= math.Exp(3*w.rng.Float64()-1.5) / typical
	}
	return formula.Apply(formula.Bracket, formula.Sum{{Coef: 1}, t}, power)
}

// factor is any new factor for a term of f.
func (w *workshop) factor(f formula.Sum) formula.Factor {
	switch roll := w.rng.Float64(); {
	case roll < 0.45:
		return w.call(f)
	case roll < 0.62:
		return w.binomial(w.quantity(f))
	case roll < 0.65:
		return formula.Apply(formula.Bracket, formula.Sum{{Coef: -1}, formula.Product(1, w.binomial(w.quantity(f)))}, 1)
	case roll < 0.88:
		call := w.call(f)
		if call.Op == formula.Exp && w.chance(0.5) {
			call.Arg = call.Arg.Times(formula.Term{Coef: w.sign()})
			return formula.Apply(formula.Bracket, formula.Sum{{Coef: w.sign()}, formula.Product(1, call)}, pick(w, 1.0, 1, -1, -1, -1, 2))
		}
		return w.binomial(formula.Product(1, call))
	default:
		return formula.Apply(formula.Bracket, w.pair(w.input()), pick(w, 1.0, 1, -1, 2, -2))
	}
}

// ofInput is a function of one input as it stands, such as the cosine of an angle.
func (w *workshop) ofInput(input formula.Factor) formula.Factor {
	op, t := w.function(), formula.Product(1, input)
	if op == formula.Log && w.chance(0.5) {
		return w.ofRatio(op, input)
	}
	if _, largest := w.sizes(t); largest > 20 || largest < 0.1 || op == formula.Asin {
		return formula.Apply(op, w.argument(op, t), 1)
	}
	return formula.Apply(op, formula.Sum{t}, 1)
}

// ofRatio suits the logarithm, whose argument can have no unit.
func (w *workshop) ofRatio(op formula.Op, input formula.Factor) formula.Factor {
	return formula.Apply(op, formula.Sum{formula.Product(1, input, formula.Input(w.input().Var, -1))}, 1)
}
