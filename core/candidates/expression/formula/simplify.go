package formula

import (
	"math"
	"slices"
)

// Domain is what may be assumed and used while rewriting formulas.
type Domain struct {
	Positive  []bool // for each input, whether it is above zero in every row
	Functions []Op   // those that formulas may use
}

// Allows reports whether formulas may use op.
func (d Domain) Allows(op Op) bool { return op <= Bracket || slices.Contains(d.Functions, op) }

// Simplify returns a new formula in normal form, with the same value wherever s has one.
func (d Domain) Simplify(s Sum) Sum {
	terms := make(Sum, 0, len(s))
	for _, t := range s {
		t = d.term(t)
		if len(t.Factors) == 1 && t.Factors[0].Op == Bracket && t.Factors[0].Power == 1 && math.Abs(t.Coef) == 1 {
			terms = append(terms, t.Factors[0].Arg.Times(Term{Coef: t.Coef})...)
		} else {
			terms = append(terms, t)
		}
	}
	slices.SortStableFunc(terms, compareFactors)
	merged := terms[:0]
	for _, t := range terms {
		if last := len(merged) - 1; last >= 0 && compareFactors(merged[last], t) == 0 {
			merged[last].Coef += t.Coef
		} else {
			merged = append(merged, t)
		}
	}
	for i := range merged {
		merged[i].Coef = unround(merged[i].Coef, SimpleNumber(merged[i].Coef))
	}
	return slices.DeleteFunc(merged, func(t Term) bool { return t.Coef == 0 })
}

// unround removes the rounding error that arithmetic leaves on plain numbers.
func unround(x, plain float64) float64 {
	if math.Abs(x-plain) <= 1e-14*math.Abs(plain) {
		return plain
	}
	return x
}

func (d Domain) term(t Term) Term {
	if t.Coef == 0 {
		return Term{}
	}
	out := Term{t.Coef, make([]Factor, 0, len(t.Factors))}
	for _, f := range t.Factors {
		if f.Power != 0 {
			if f.Op != Variable {
				f.Arg = d.Simplify(f.Arg)
			}
			d.multiply(&out, f)
		}
	}
	slices.SortStableFunc(out.Factors, compareBases)
	merged, again := out.Factors[:0], false
	for _, f := range out.Factors {
		last := len(merged) - 1
		switch {
		case last >= 0 && f.Op == Exp && merged[last].Op == Exp:
			merged[last].Arg, again = slices.Concat(merged[last].Arg, f.Arg), true
		case last >= 0 && compareBases(merged[last], f) == 0:
			merged[last].Power, again = merged[last].Power+f.Power, again || f.Op == Bracket
		default:
			merged = append(merged, f)
		}
	}
	for i := range merged {
		merged[i].Power = unround(merged[i].Power, math.Round(12*merged[i].Power)/12)
	}
	if out.Factors = slices.DeleteFunc(merged, func(f Factor) bool { return f.Power == 0 }); again {
		return d.term(out)
	}
	return out
}

// multiply takes a factor whose argument is simplified, and may alter that.
func (d Domain) multiply(into *Term, f Factor) {
	switch {
	case f.Op == Variable:
		into.Factors = append(into.Factors, f)
	case len(f.Arg) == 0 || len(f.Arg) == 1 && len(f.Arg[0].Factors) == 0:
		into.Coef *= math.Pow(ops[f.Op].value(takeConstant(&f.Arg)), f.Power)
	case f.Op == Bracket && len(f.Arg) == 1:
		d.distribute(into, f.Arg[0], f.Power)
	case f.Op == Bracket:
		multiplyBracket(into, f)
	case f.Op == Exp:
		d.multiplyExp(into, f)
	case f.Op == Log && len(f.Arg) == 1 && f.Arg[0].Coef == 1 && len(f.Arg[0].Factors) == 1 && f.Arg[0].Factors[0].Op == Exp:
		d.multiply(into, Apply(Bracket, f.Arg[0].Factors[0].Arg, f.Power))
	default:
		d.multiplyFunction(into, f)
	}
}

// takeConstant removes a simplified sum's constant term, and returns it.
func takeConstant(s *Sum) (constant float64) {
	if len(*s) > 0 && len((*s)[0].Factors) == 0 {
		constant, *s = (*s)[0].Coef, (*s)[1:]
	}
	return constant
}

// distribute raises a product to a power. A root stays around factors that may be negative.
func (d Domain) distribute(into *Term, t Term, power float64) {
	rest := Term{Coef: 1}
	if t.Coef < 0 && !IsWhole(power) {
		rest.Coef, t.Coef = -1, -t.Coef
	}
	into.Coef *= math.Pow(t.Coef, power)
	for _, f := range t.Factors {
		if IsWhole(power) || d.neverNegative(f) {
			f.Power *= power
			d.multiply(into, f)
		} else {
			rest.Factors = append(rest.Factors, f)
		}
	}
	switch {
	case len(rest.Factors) == 0:
		into.Coef *= math.Pow(rest.Coef, power)
	case len(rest.Factors) == 1 && rest.Coef == 1 && !IsWhole(rest.Factors[0].Power/2):
		rest.Factors[0].Power *= power
		into.Factors = append(into.Factors, rest.Factors[0])
	default:
		into.Factors = append(into.Factors, Apply(Bracket, Sum{rest}, power))
	}
}

func (d Domain) neverNegative(f Factor) bool {
	return f.Op == Exp || !IsWhole(f.Power) || f.Op == Variable && d.Positive[f.Var]
}

// multiplyBracket scales the bracket so that one of its terms has no coefficient.
func multiplyBracket(into *Term, f Factor) {
	scale := 1.0
	if !slices.ContainsFunc(f.Arg, func(t Term) bool { return math.Abs(t.Coef) == 1 }) {
		scale = math.Abs(f.Arg[0].Coef)
	}
	if f.Arg[0].Coef < 0 && IsWhole(f.Power) {
		scale = -scale
	}
	for i := range f.Arg {
		f.Arg[i].Coef /= scale
	}
	into.Coef *= math.Pow(scale, f.Power)
	into.Factors = append(into.Factors, f)
}

// multiplyExp moves the power inside, and constants and logarithms outside.
func (d Domain) multiplyExp(into *Term, f Factor) {
	var inside Sum
	for _, t := range f.Arg {
		switch t.Coef *= f.Power; {
		case len(t.Factors) == 0:
			into.Coef *= math.Exp(t.Coef)
		case len(t.Factors) == 1 && t.Factors[0].Op == Log && t.Factors[0].Power == 1:
			d.multiply(into, Apply(Bracket, t.Factors[0].Arg, t.Coef))
		default:
			inside = append(inside, t)
		}
	}
	if len(inside) > 0 {
		into.Factors = append(into.Factors, Apply(Exp, inside, 1))
	}
}

// multiplyFunction gives the argument a standard sign, and a wave the least phase.
func (d Domain) multiplyFunction(into *Term, f Factor) {
	sign, lead := 1.0, 0
	if len(f.Arg[0].Factors) == 0 {
		lead = 1
	}
	if IsWhole(f.Power) && ops[f.Op].mirror != 0 && f.Arg[lead].Coef < 0 {
		f.Arg, sign = f.Arg.Times(Term{Coef: -1}), ops[f.Op].mirror
	}
	if IsWhole(f.Power) && lead == 1 && (f.Op == Sin || f.Op == Cos) && d.Allows(Sin) && d.Allows(Cos) {
		quarters := math.Round(f.Arg[0].Coef / (math.Pi / 2))
		if f.Arg[0].Coef -= quarters * math.Pi / 2; math.Abs(f.Arg[0].Coef) < 1e-13 {
			f.Arg = f.Arg[1:]
		}
		turn := (int(math.Mod(quarters, 4)) + int(f.Op-Sin)) & 3 // cos is sin a quarter on
		if f.Op = Sin + Op(turn&1); turn >= 2 {
			sign = -sign
		}
	}
	into.Coef *= math.Pow(sign, f.Power)
	into.Factors = append(into.Factors, f)
}
