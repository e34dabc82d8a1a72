package evolve

import (
	"math"
	"slices"

	"cultivar/core/candidates/expression/fit"
	"cultivar/core/candidates/expression/formula"
)

// addCurve leaves one term, for the fit to multiply by a curve of some quantity. A long
// approximation has usually found the quantity that its law is a function of.
func addCurve(w *workshop, f *formula.Sum) {
	quantity, t := w.quantity(*f), *whole(f)
	switch at := w.rng.IntN(len(t.Factors) + 1); {
	case at < len(t.Factors) && isCompound(t.Factors[at]):
		quantity, t = w.essence(t.Factors[at].Arg), t.Without(at)
	case w.chance(0.7):
		quantity = w.essence(*f)
	}
	if w.chance(0.5) {
		t.Factors = slices.DeleteFunc(t.Factors, isCompound)
	}
	for _, factor := range quantity.Factors { // the law may hold powers of the quantity too
		if isCompound(factor) && w.chance(0.4) {
			t.Factors = append(t.Factors, factor)
		}
	}
	op := w.function()
	if w.chance(0.2) {
		op, quantity = formula.Bracket, quantity.Raised(pick(w, 1.0, 2, 2))
	}
	if op == formula.Exp && w.chance(0.4) {
		typical, _ := w.sizes(quantity)
		t.Factors = append(t.Factors, formula.Apply(op, formula.Sum{quantity}.Times(formula.Term{Coef: 0.1 / typical}), 1))
	}
	*f, w.bend = formula.Sum{formula.Product(1, t.Factors...)}.Clone(), &fit.Bend{Op: op, Quantity: quantity}
}

// essence is a part of f without its number: the varying terms of a sum, or a term
// with its powers reduced to small whole ones.
func (w *workshop) essence(f formula.Sum) formula.Term {
	varying := slices.DeleteFunc(pick(w, f.Sums()...).Clone(), func(t formula.Term) bool { return len(t.Factors) == 0 })
	if len(varying) == 0 {
		return w.monomial()
	}
	t := pick(w, varying...)
	if len(varying) > 1 && w.chance(0.4) {
		return formula.Product(1, formula.Apply(formula.Bracket, varying.Times(formula.Term{Coef: 1 / t.Coef}), 1))
	}
	unit := pick(w, t.Factors...).Power
	if w.chance(0.7) {
		unit = math.Abs(unit)
	}
	for i := range t.Factors {
		ratio := t.Factors[i].Power / unit
		t.Factors[i].Power = math.Trunc(ratio + math.Copysign(0.4, ratio))
	}
	if w.chance(0.2) {
		t.Factors = append(t.Factors, formula.Input(w.input().Var, w.sign()))
	}
	return formula.Product(1, slices.DeleteFunc(t.Factors, func(factor formula.Factor) bool { return factor.Power == 0 })...)
}
