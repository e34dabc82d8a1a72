// Package formula is the algebra of the formula search: a tree of sums of
// products of powers, which can be simplified, evaluated and written as Python.
package formula

import (
	"cmp"
	"math"
	"slices"
)

// Sum is a formula, or a part of one. An empty Sum is zero.
type Sum []Term

// Term is a number times some factors.
type Term struct {
	Coef    float64
	Factors []Factor
}

// Factor is a variable, a bracket or a function, raised to a power.
type Factor struct {
	Op    Op
	Var   int // the input, if Op is Variable
	Arg   Sum // what is inside, otherwise
	Power float64
}

// Constant returns a formula that is one number.
func Constant(value float64) Sum { return Sum{{Coef: value}} }

// Product returns the term that is coef times the factors.
func Product(coef float64, factors ...Factor) Term { return Term{coef, factors} }

// Input returns a power of a variable.
func Input(variable int, power float64) Factor { return Factor{Var: variable, Power: power} }

// Apply returns a power of a function or bracket.
func Apply(op Op, arg Sum, power float64) Factor { return Factor{Op: op, Arg: arg, Power: power} }

// SameInput reports whether two factors are powers of one variable.
func (f Factor) SameInput(other Factor) bool {
	return f.Op == Variable && other.Op == Variable && f.Var == other.Var
}

// Times returns the product of two terms, which shares their factors' arguments.
func (t Term) Times(other Term) Term {
	return Term{t.Coef * other.Coef, slices.Concat(t.Factors, other.Factors)}
}

// Times multiplies every term.
func (s Sum) Times(by Term) Sum {
	product := make(Sum, len(s))
	for i, t := range s {
		product[i] = t.Times(by)
	}
	return product
}

// Without returns the term less one of its factors.
func (t Term) Without(factor int) Term {
	return Term{t.Coef, slices.Concat(t.Factors[:factor], t.Factors[factor+1:])}
}

// Raised raises the number and each factor to a power.
func (t Term) Raised(power float64) Term {
	raised := Term{math.Pow(t.Coef, power), slices.Clone(t.Factors)}
	for i := range raised.Factors {
		raised.Factors[i].Power *= power
	}
	return raised
}

// Clone returns a copy that shares nothing with s.
func (s Sum) Clone() Sum {
	clone := slices.Clone(s)
	for i := range clone {
		factors := slices.Clone(clone[i].Factors)
		for j := range factors {
			factors[j].Arg = factors[j].Arg.Clone()
		}
		clone[i].Factors = factors
	}
	return clone
}

// Sums points to s and to every sum inside it, outermost first.
func (s *Sum) Sums() []*Sum {
	sums := []*Sum{s}
	s.EachFactor(func(f *Factor) {
		if f.Op != Variable {
			sums = append(sums, &f.Arg)
		}
	})
	return sums
}

// Terms points to the terms at every depth.
func (s Sum) Terms() []*Term {
	var terms []*Term
	for _, sum := range s.Sums() {
		for i := range *sum {
			terms = append(terms, &(*sum)[i])
		}
	}
	return terms
}

// EachFactor visits the factors at every depth, outermost first.
func (s Sum) EachFactor(visit func(*Factor)) {
	for i := range s {
		for j := range s[i].Factors {
			visit(&s[i].Factors[j])
			s[i].Factors[j].Arg.EachFactor(visit)
		}
	}
}

func compareBases(a, b Factor) int {
	if a.Op != b.Op || a.Var != b.Var {
		return cmp.Or(cmp.Compare(a.Op, b.Op), cmp.Compare(a.Var, b.Var))
	}
	return slices.CompareFunc(a.Arg, b.Arg, func(a, b Term) int {
		return cmp.Or(compareFactors(a, b), cmp.Compare(a.Coef, b.Coef))
	})
}

func compareFactors(a, b Term) int {
	if len(a.Factors) != len(b.Factors) {
		return len(a.Factors) - len(b.Factors)
	}
	return slices.CompareFunc(a.Factors, b.Factors, func(a, b Factor) int {
		return cmp.Or(compareBases(a, b), cmp.Compare(a.Power, b.Power))
	})
}
