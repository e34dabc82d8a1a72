package evolve

import (
	"math"
	"slices"

	"cultivar/core/candidates/expression/formula"
)

// edit changes a formula, which is the caller's own copy, in place.
type edit struct {
	name   string
	weight int
	apply  func(w *workshop, f *formula.Sum)
	// opens marks the edits that leave an open term for the fit to complete.
	opens bool
}

var edits = []edit{
	{"add factor", 20, addFactor, false},
	{"add curve", 16, addCurve, false},
	{"add term", 6, addTerm, false},
	{"replace factor", 8, replaceFactor, false},
	{"rebuild", 7, rebuild, false},
	{"remove", 8, remove, false},
	{"change power", 7, changePower, false},
	{"change input", 4, changeInput, false},
	{"change function", 3, changeFunction, false},
	{"shift input", 5, shiftInput, false},
	{"bend input", 5, bendInput, false},
	{"echo term", 3, echoTerm, false},
	{"wrap", 6, wrap, false},
	{"rearrange", 3, rearrange, false},
	{"refit", 2, func(*workshop, *formula.Sum) {}, false},
	{"grow sum", 12, growSum, true},
	{"grow factor", 10, growFactor, true},
	{"grow under power", 5, growUnderPower, true},
}

func (w *workshop) edit() edit {
	total := 0
	for _, e := range edits {
		total += e.weight
	}
	roll := w.rng.IntN(total)
	return edits[slices.IndexFunc(edits, func(e edit) bool {
		roll -= e.weight
		return roll < 0
	})]
}

// term picks a term of f, an outermost one more often.
func (w *workshop) term(f *formula.Sum) *formula.Term {
	if w.chance(0.35) {
		return &(*f)[w.rng.IntN(len(*f))]
	}
	return pick(w, f.Terms()...)
}

// factorOf picks a factor of f that passes a test, or a spare one if none does.
func (w *workshop) factorOf(f formula.Sum, wanted func(formula.Factor) bool) *formula.Factor {
	var found []*formula.Factor
	f.EachFactor(func(factor *formula.Factor) {
		if wanted(*factor) {
			found = append(found, factor)
		}
	})
	if len(found) == 0 {
		return new(w.input())
	}
	return pick(w, found...)
}

func isInput(f formula.Factor) bool    { return f.Op == formula.Variable }
func isCompound(f formula.Factor) bool { return f.Op != formula.Variable }
func isCall(f formula.Factor) bool     { return f.Op > formula.Bracket }

// reshape changes a term and keeps its typical size, so that its sum stays balanced.
func (w *workshop) reshape(t *formula.Term, change func()) {
	before, _ := w.sizes(*t)
	change()
	if after, _ := w.sizes(*t); w.chance(0.5) || after > 10*before || before > 10*after {
		t.Coef *= before / after
	}
}

// whole returns f as one term, so that a factor can apply to all of it.
func whole(f *formula.Sum) *formula.Term {
	if len(*f) > 1 {
		*f = formula.Sum{formula.Product(1, formula.Apply(formula.Bracket, *f, 1))}
	}
	return &(*f)[0]
}

func (w *workshop) termOrWhole(f *formula.Sum) *formula.Term {
	if w.chance(0.25) {
		return whole(f)
	}
	return w.term(f)
}

func addFactor(w *workshop, f *formula.Sum) {
	factor := w.factor(*f)
	t := w.termOrWhole(f)
	w.reshape(t, func() { t.Factors = append(t.Factors, factor) })
}

func addTerm(w *workshop, f *formula.Sum) {
	t := formula.Term{Coef: 1}
	if w.chance(0.6) {
		t = w.monomial()
	}
	if w.chance(0.5) {
		t.Factors = append(t.Factors, w.factor(*f))
	}
	w.join(pick(w, f.Sums()...), t)
}

// join adds a term to a sum, at a size that matters without swamping it.
func (w *workshop) join(sum *formula.Sum, t formula.Term) {
	size, _ := w.sizes(*sum...)
	own, _ := w.sizes(t)
	if ratio := size / own; ratio < 0.2 || ratio > 5 || w.chance(0.5) {
		t.Coef *= ratio * 0.5 * w.rng.Float64()
	}
	t.Coef *= w.sign()
	*sum = append(*sum, t)
}

func replaceFactor(w *workshop, f *formula.Sum) {
	factor, t := w.factor(*f), w.term(f)
	w.reshape(t, func() {
		if at := w.rng.IntN(len(t.Factors) + 1); at < len(t.Factors) && w.chance(0.5) {
			*t = t.Without(at)
		} else {
			t.Factors = slices.DeleteFunc(t.Factors, isCompound)
		}
		t.Factors = append(t.Factors, factor)
	})
}

// rebuild starts again from one new factor, made from what f has found to matter.
func rebuild(w *workshop, f *formula.Sum) {
	factor := w.factor(*f)
	*f = formula.Sum{formula.Product(1, append(slices.DeleteFunc(pick(w, *f...).Factors, isCompound), factor)...)}
}

func remove(w *workshop, f *formula.Sum) {
	if sum := pick(w, f.Sums()...); len(*sum) > 1 && w.chance(0.6) {
		at := w.rng.IntN(len(*sum))
		*sum = slices.Delete(*sum, at, at+1)
	} else if t := w.term(f); len(t.Factors) > 0 {
		w.reshape(t, func() { *t = t.Without(w.rng.IntN(len(t.Factors))) })
	}
}

func changePower(w *workshop, f *formula.Sum) {
	t := w.term(f)
	w.reshape(t, func() {
		if len(t.Factors) == 0 || w.chance(0.35) {
			t.Factors = append(t.Factors, formula.Input(w.input().Var, pick(w, 1.0, 1, -1, 2)))
			return
		}
		factor := &t.Factors[w.rng.IntN(len(t.Factors))]
		factor.Power = pick(w, factor.Power+1, factor.Power-1, -factor.Power, 2*factor.Power, w.bracketPower())
		if isInput(*factor) && !w.Positive[factor.Var] {
			factor.Power = math.Trunc(factor.Power)
		}
	})
}

func changeInput(w *workshop, f *formula.Sum) {
	t, input := w.term(f), w.input().Var
	w.reshape(t, func() {
		if factor := w.factorOf(formula.Sum{*t}, isInput); w.Positive[input] || formula.IsWhole(factor.Power) {
			factor.Var = input
		}
	})
}

func changeFunction(w *workshop, f *formula.Sum) {
	factor := w.factorOf(*f, isCall)
	if !isCall(*factor) {
		return
	}
	if w.chance(0.6) {
		factor.Op = w.function()
	}
	if w.chance(0.6) {
		factor.Arg = w.argument(factor.Op, *whole(&factor.Arg))
	}
}

// substitute puts a new factor in the place of an input, once or everywhere.
func (w *workshop) substitute(f formula.Sum, replacement func(input formula.Factor) formula.Factor) {
	chosen, everywhere := w.factorOf(f, isInput), w.chance(0.4)
	with := replacement(formula.Input(chosen.Var, 1))
	var places []*formula.Factor
	f.EachFactor(func(factor *formula.Factor) {
		if factor == chosen || everywhere && factor.SameInput(*chosen) {
			places = append(places, factor)
		}
	})
	for _, factor := range places {
		power := math.Round(factor.Power)
		if with.Op != formula.Bracket && w.chance(0.6) || power == 0 {
			power = pick(w, 1.0, 1, 1, -1, 2, -2)
		}
		*factor = formula.Apply(with.Op, with.Arg.Clone(), power)
	}
}

func shiftInput(w *workshop, f *formula.Sum) {
	w.substitute(*f, func(input formula.Factor) formula.Factor { return formula.Apply(formula.Bracket, w.pair(input), 1) })
}

// bendInput tries a function where a power may be standing in for one.
func bendInput(w *workshop, f *formula.Sum) { w.substitute(*f, w.ofInput) }

// echoTerm repeats a term with other inputs, since laws often treat several alike.
func echoTerm(w *workshop, f *formula.Sum) {
	sum := pick(w, f.Sums()...)
	echo, order := formula.Sum{pick(w, *sum...)}.Clone(), w.rng.Perm(len(w.inputs))
	echo.EachFactor(func(factor *formula.Factor) {
		if at := slices.Index(w.inputs, factor.Var); isInput(*factor) && at >= 0 && w.Positive[factor.Var] == w.Positive[w.inputs[order[at]]] {
			factor.Var = w.inputs[order[at]]
		}
	})
	*sum = append(*sum, echo...)
}

// wrap takes a function of a sum, or of some factors of a term.
func wrap(w *workshop, f *formula.Sum) {
	t := whole(pick(w, f, pick(w, f.Sums()...)))
	inside, outside, all := formula.Term{Coef: 1}, []formula.Factor(nil), w.chance(0.5)
	for _, factor := range t.Factors {
		if all || w.chance(0.6) {
			inside.Factors = append(inside.Factors, factor)
		} else {
			outside = append(outside, factor)
		}
	}
	op := w.function()
	call := formula.Apply(op, w.argument(op, inside), 1)
	if op == formula.Log && w.chance(0.5) {
		call.Arg = append(call.Arg, formula.Term{Coef: 1})
	}
	w.reshape(t, func() { t.Factors = append(outside, call) })
}

// rearrange multiplies out, or takes a term out of its sum, which brings other changes within reach.
func rearrange(w *workshop, f *formula.Sum) {
	sum := pick(w, f.Sums()...)
	if len(*sum) == 1 || w.chance(0.3) {
		*sum = w.Expand(*sum).Clone()
		return
	}
	common := pick(w, *sum...)
	*sum = formula.Sum{common.Times(formula.Product(1, formula.Apply(formula.Bracket, sum.Times(common.Raised(-1)), 1)))}.Clone()
}

// graft gives f a term, a factor or an argument of the donor.
func (w *workshop) graft(f *formula.Sum, donor formula.Sum) {
	part := w.factorOf(donor, isCompound)
	switch t := w.termOrWhole(f); {
	case w.chance(0.3):
		w.join(pick(w, f.Sums()...), *pick(w, donor.Terms()...))
	case isCompound(*part) && w.chance(0.25):
		if place := w.factorOf(*f, isCompound); isCompound(*place) {
			place.Arg = part.Arg
		}
	default:
		w.reshape(t, func() {
			if at := slices.IndexFunc(t.Factors, isCompound); at >= 0 && w.chance(0.4) {
				*t = t.Without(at)
			}
			t.Factors = append(t.Factors, *part)
		})
	}
}
