package formula

import (
	"iter"
	"math"
	"slices"
)

// maxExpanded bounds the terms that multiplying out may make.
const maxExpanded = 16

// Shorten looks for a less complex way to write a simplified formula, by taking
// out common factors, completing squares and multiplying out. Coefficients count
// as equal within a relative tolerance, so the result needs fitting again.
func (d Domain) Shorten(s Sum, tolerance float64) Sum {
	return shortener{d, tolerance}.sum(s)
}

type shortener struct {
	Domain
	tolerance float64
}

func (sh shortener) sum(s Sum) Sum {
	s = s.Clone()
	for _, t := range s {
		for i := range t.Factors {
			if t.Factors[i].Op != Variable {
				t.Factors[i].Arg = sh.sum(t.Factors[i].Arg)
			}
		}
	}
	best := sh.descend(sh.Simplify(s))
	if other := sh.descend(sh.Expand(best)); other.Length() < best.Length() {
		return other
	}
	return best
}

// descend takes the best rewrite for as long as one helps.
func (sh shortener) descend(s Sum) Sum {
	for {
		best, least := Sum(nil), s.Length()
		for _, rewrites := range []iter.Seq[Sum]{sh.squares(s), sh.commonFactors(s), sh.commonCoefs(s), sh.termRewrites(s)} {
			for other := range rewrites {
				if other = sh.Simplify(other); other.Length() < least {
					best, least = other, other.Length()
				}
			}
		}
		if best == nil {
			return s
		}
		s = best
	}
}

// Expand multiplies out the outermost brackets and squares of brackets.
func (d Domain) Expand(s Sum) Sum {
	s = slices.Clone(s)
	for i := 0; i < len(s); i++ {
		at := slices.IndexFunc(s[i].Factors, func(f Factor) bool { return f.Op == Bracket && (f.Power == 1 || f.Power == 2) })
		if at < 0 || len(s)+len(s[i].Factors[at].Arg) > maxExpanded {
			continue
		}
		bracket, rest := s[i].Factors[at], s[i].Without(at)
		if bracket.Power == 2 {
			rest.Factors = append(rest.Factors, Apply(Bracket, bracket.Arg, 1))
		}
		s = slices.Replace(s, i, i+1, bracket.Arg.Times(rest)...)
		i--
	}
	return d.Simplify(s)
}

func (sh shortener) near(a, b float64) bool { return math.Abs(a-b) <= sh.tolerance*math.Abs(a) }

// gathered returns rest plus common times the bracket of inside.
func (sh shortener) gathered(rest Sum, common Term, inside Sum) Sum {
	return append(rest, common.Times(Product(1, Apply(Bracket, sh.Simplify(inside), 1))))
}

// commonFactors turns a*x + b*x into x*(a + b).
func (sh shortener) commonFactors(s Sum) iter.Seq[Sum] {
	return func(yield func(Sum) bool) {
		for _, t := range s {
			for _, f := range t.Factors {
				var inside, rest Sum
				for _, other := range s {
					if holds(other, f) {
						inside = append(inside, other.Times(Product(1, f).Raised(-1)))
					} else {
						rest = append(rest, other)
					}
				}
				if len(inside) > 1 && !yield(sh.gathered(rest, allShared(&inside, f, sh.Domain), inside)) {
					return
				}
			}
		}
	}
}

// holds reports whether t has f's base to at least its power.
func holds(t Term, f Factor) bool {
	return slices.ContainsFunc(t.Factors, func(g Factor) bool { return g.Power/f.Power >= 1 && compareBases(f, g) == 0 })
}

// allShared divides inside by every further factor that its terms share, and
// returns their product with first.
func allShared(inside *Sum, first Factor, d Domain) Term {
	shared := Product(1, first)
	if *inside = d.Simplify(*inside); len(*inside) == 0 {
		return shared
	}
	for _, f := range (*inside)[0].Factors {
		if !slices.ContainsFunc(*inside, func(t Term) bool { return !holds(t, f) }) {
			*inside = inside.Times(Product(1, f).Raised(-1))
			shared.Factors = append(shared.Factors, f)
		}
	}
	return shared
}

// commonCoefs turns c*x + c*y into c*(x + y).
func (sh shortener) commonCoefs(s Sum) iter.Seq[Sum] {
	return func(yield func(Sum) bool) {
		for _, t := range s {
			var inside, rest Sum
			for _, other := range s {
				if sh.near(math.Abs(t.Coef), math.Abs(other.Coef)) {
					inside = append(inside, Term{math.Copysign(1, other.Coef), other.Factors})
				} else {
					rest = append(rest, other)
				}
			}
			if len(inside) > 1 && !yield(sh.gathered(rest, Term{Coef: math.Abs(t.Coef)}, inside)) {
				return
			}
		}
	}
}

// squares turns a*a + 2*a*b + b*b into (a + b)**2.
func (sh shortener) squares(s Sum) iter.Seq[Sum] {
	return func(yield func(Sum) bool) {
		for i := range s {
			for j := range i {
				if square := sh.square(s, i, j); square != nil && !yield(square) {
					return
				}
			}
		}
	}
}

// square writes terms i and j, and the one between them, as s[i]*(1 + ratio)**2,
// with as much of s[i] inside the bracket as clears the ratio's denominator.
func (sh shortener) square(s Sum, i, j int) Sum {
	if s[i].Coef*s[j].Coef <= 0 {
		return nil
	}
	ratio := sh.term(s[j].Times(s[i].Raised(-1))).Raised(0.5)
	middle := sh.term(s[i].Times(ratio))
	k := slices.IndexFunc(s, func(t Term) bool {
		return compareFactors(t, middle) == 0 && sh.near(math.Abs(t.Coef), 2*math.Abs(middle.Coef))
	})
	if k < 0 || k == i || k == j {
		return nil
	}
	if ratio.Coef = math.Copysign(ratio.Coef, s[k].Coef*s[i].Coef); sh.near(1, math.Abs(ratio.Coef)) {
		ratio.Coef = math.Copysign(1, ratio.Coef)
	}
	below := Term{1, slices.DeleteFunc(slices.Clone(ratio.Factors), func(f Factor) bool { return f.Power > 0 })}
	bracket := Apply(Bracket, Sum{{Coef: 1}, ratio}.Times(below.Raised(-1)), 2)
	out := Sum{s[i].Times(below.Raised(2)).Times(Product(1, bracket))}
	for at, t := range s {
		if at != i && at != j && at != k {
			out = append(out, t)
		}
	}
	return out
}

// termRewrites move a number, a power or some variables between a factor and the term around it.
func (sh shortener) termRewrites(s Sum) iter.Seq[Sum] {
	return func(yield func(Sum) bool) {
		for i, t := range s {
			others := []Term{sh.cleared(t)}
			for j, f := range t.Factors {
				switch {
				case f.Op == Bracket:
					for _, unit := range sh.units(t, f) {
						others = append(others, t.Without(j).Times(rescaled(f, unit)))
					}
				case f.Op == Log && len(f.Arg) == 1 && f.Power == 1:
					for _, inner := range f.Arg[0].Factors { // log(x**p) is p*log(x)
						root := Sum{Product(1, Apply(Bracket, f.Arg, 1/inner.Power))}
						others = append(others, t.Without(j).Times(Product(inner.Power, Apply(Log, root, 1))))
					}
				}
			}
			for _, other := range others {
				if !yield(slices.Replace(slices.Clone(s), i, i+1, other)) {
					return
				}
			}
		}
	}
}

// rescaled takes a positive unit out of a bracket.
func rescaled(bracket Factor, unit Term) Term {
	return unit.Raised(bracket.Power).Times(Product(1, Apply(Bracket, bracket.Arg.Times(unit.Raised(-1)), bracket.Power)))
}

// cleared takes the divisions by positive inputs out of all of a term's brackets at once.
func (sh shortener) cleared(t Term) Term {
	out := Term{Coef: t.Coef}
	for _, f := range t.Factors {
		if f.Op != Bracket {
			out.Factors = append(out.Factors, f)
			continue
		}
		unit := Term{Coef: 1}
		for _, inner := range f.Arg {
			for _, g := range sh.term(inner.Times(unit.Raised(-1))).Factors {
				if g.Op == Variable && g.Power < 0 && sh.Positive[g.Var] {
					unit.Factors = append(unit.Factors, g)
				}
			}
		}
		out = out.Times(rescaled(f, unit))
	}
	return out
}

// units lists positive terms by which it may pay to divide a bracket of t.
func (sh shortener) units(t Term, bracket Factor) []Term {
	var units []Term
	for _, inner := range append(slices.Clone(bracket.Arg), t.Raised(-1/bracket.Power)) {
		all := Term{Coef: 1}
		for _, f := range inner.Factors {
			if f.Op == Exp || f.Op == Variable && sh.Positive[f.Var] {
				all.Factors = append(all.Factors, f)
				units = append(units, Product(1, f))
			}
		}
		if size := math.Abs(inner.Coef); size > 0 && size != 1 {
			units = append(units, Term{Coef: size}, Term{size, all.Factors})
		}
		units = append(units, all)
	}
	return units
}
