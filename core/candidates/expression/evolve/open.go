package evolve

import (
	"math"
	"slices"

	"cultivar/core/candidates/expression/formula"
)

// open returns a term for the fit to complete: bare, with a new function, or with a neighbour's.
func (w *workshop) open(f formula.Sum) formula.Term {
	switch roll := w.rng.Float64(); {
	case roll < 0.25:
		return formula.Product(0, w.call(f))
	case roll < 0.4:
		return formula.Product(0, slices.DeleteFunc(formula.Sum{*pick(w, f.Terms()...)}.Clone()[0].Factors, isInput)...)
	default:
		return formula.Product(0)
	}
}

func growSum(w *workshop, f *formula.Sum) {
	open, sum := w.open(*f), pick(w, f.Sums()...)
	if len(*sum) > 1 && w.chance(0.35) { // the longest term is often an imitation of a short one
		slices.SortStableFunc(*sum, func(a, b formula.Term) int { return a.Complexity() - b.Complexity() })
		*sum = (*sum)[:len(*sum)-1]
	}
	*sum = append(*sum, open)
}

func growFactor(w *workshop, f *formula.Sum) {
	factor := formula.Apply(formula.Bracket, formula.Sum{{Coef: 1}, w.open(*f)}, w.bracketPower())
	if w.uses(formula.Exp) && w.chance(0.25) {
		factor = formula.Apply(formula.Exp, factor.Arg[1:], 1)
	}
	t := w.termOrWhole(f)
	t.Factors = append(t.Factors, factor)
}

// growUnderPower adds terms to a power of the target, such as its square or its inverse.
func growUnderPower(w *workshop, f *formula.Sum) {
	open, power := w.open(*f), pick(w, 0.5, 0.5, -1, -1, -0.5, 2)
	t := *whole(f)
	sign := math.Copysign(1, t.Coef)
	t.Coef *= sign
	inside := w.Simplify(formula.Sum{t.Raised(1 / power)})
	*f = formula.Sum{formula.Product(sign, formula.Apply(formula.Bracket, append(inside, open), power))}
}

// parts are a few factors for grown terms to use: evolved ones from f, and new ones.
func (w *workshop) parts(f formula.Sum) (parts []formula.Factor) {
	for range pick(w, 0, 0, 1, 2, 3) {
		var part formula.Factor
		switch evolved := *w.factorOf(f, isComplete); {
		case isCompound(evolved) && w.chance(0.4):
			part = formula.Apply(evolved.Op, evolved.Arg.Clone(), min(math.Abs(evolved.Power), 1))
		case w.chance(0.3):
			part = formula.Apply(formula.Bracket, w.pair(w.input()), 1)
		default:
			part = w.ofInput(w.input())
		}
		if parts = append(parts, part); (part.Op == formula.Sin || part.Op == formula.Cos) && w.Allows(formula.Sin) && w.Allows(formula.Cos) {
			parts = append(parts, formula.Apply(formula.Sin+formula.Cos-part.Op, part.Arg, 1))
		}
	}
	return parts
}

// isComplete reports whether a factor is compound and has no open term.
func isComplete(f formula.Factor) bool {
	return isCompound(f) && !slices.ContainsFunc(f.Arg.Terms(), func(t *formula.Term) bool { return t.Coef == 0 })
}
