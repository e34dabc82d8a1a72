// Package evolve breeds formulas: the tree operators, and the strategies that use them.
package evolve

import (
	"math"
	"math/rand/v2"

	"cultivar/core/candidates/expression/fit"
	"cultivar/core/candidates/expression/formula"
)

// breeder is the optimizers.Operators of formulas.
type breeder struct {
	problem *fit.Problem
	seen    *memory
	theme   []formula.Op // if not nil, the only functions that new parts use
}

// Random draws a formula that owes nothing to any other.
func (b breeder) Random(rng *rand.Rand) fit.Candidate {
	return b.unseen(func() fit.Candidate {
		w := b.workshop(rng, nil)
		f := formula.Sum{w.monomial()}
		for range pick(w, 0, 1, 1, 1, 1, 2, 2) {
			pick(w, addFactor, addFactor, addFactor, addTerm)(w, &f)
		}
		return w.child(w.Simplify(f), rng.IntN(len(w.Scales)), false)
	})
}

// Cross grafts a part of the donor onto the parent.
func (b breeder) Cross(rng *rand.Rand, parent, donor fit.Candidate) fit.Candidate {
	return b.unseen(func() fit.Candidate {
		w, f := b.workshop(rng, parent.Formula), stock(b.problem, parent)
		w.graft(&f, stock(b.problem, donor))
		return w.child(w.Simplify(f), parent.Scale, false)
	})
}

// Mutate makes one edit or, now and then, polishes the parent.
func (b breeder) Mutate(rng *rand.Rand, parent fit.Candidate) fit.Candidate {
	if parent.Fitness > 0 && rng.Float64() < 0.02 {
		if child, ok := b.polish(parent); ok {
			return child
		}
	}
	child, _ := b.mutate(rng, parent)
	return child
}

func (b breeder) mutate(rng *rand.Rand, parent fit.Candidate) (child fit.Candidate, operator string) {
	child = b.unseen(func() fit.Candidate {
		w, f := b.workshop(rng, parent.Formula), stock(b.problem, parent)
		e := w.edit()
		if e.apply(w, &f); !e.opens && w.bend == nil {
			f = w.Simplify(f)
		}
		operator = e.name
		return w.child(f, parent.Scale, e.opens)
	})
	return child, operator
}

// polish reports false if the candidate has had its polish.
func (b breeder) polish(c fit.Candidate) (fit.Candidate, bool) {
	child := fit.Candidate{Formula: c.Formula, Scale: c.Scale, Plan: fit.Plan{Polish: true}}
	return child, !c.Plan.Polish && b.seen.add(b.Hash(child))
}

// Hash is equal for candidates that would be fitted in the same way.
func (breeder) Hash(c fit.Candidate) uint64 {
	hash := formula.Mix(c.Formula.Hash(), uint64(c.Plan.Doublings)<<24|uint64(c.Plan.Freedom)<<16|uint64(c.Plan.Grow)<<8|uint64(c.Scale))
	if bend := c.Plan.Bend; bend != nil {
		hash = formula.Mix(formula.Mix(hash, uint64(bend.Op)), formula.Sum{bend.Quantity}.Hash())
	}
	return formula.Mix(formula.Mix(hash, c.Plan.Widen), formula.Sum{{Factors: c.Plan.Parts}}.Hash())
}

// unseen draws again, a few times, while it gets what was tried before or is far too long.
func (b breeder) unseen(draw func() fit.Candidate) fit.Candidate {
	for attempt := 1; ; attempt++ {
		if c := draw(); attempt == 8 || c.Formula.Complexity() <= b.problem.MaxComplexity+10 && b.seen.add(b.Hash(c)) {
			return c
		}
	}
}

// stock returns a copy of a formula to edit, which has at least one term and no open ones.
func stock(p *fit.Problem, c fit.Candidate) formula.Sum {
	if f := p.Simplify(c.Formula); len(f) > 0 {
		return f
	}
	return formula.Constant(1)
}

// child gives a formula a random plan.
func (w *workshop) child(f formula.Sum, scale int, open bool) fit.Candidate {
	if len(f) == 0 {
		f = formula.Constant(1)
	}
	plan := fit.Plan{
		Freedom: pick(w, fit.Coefficients, fit.VariablePowers, fit.VariablePowers, fit.BracketPowers),
		Inputs:  w.inputs,
		Thrift:  pick(w, 1.0, 1, 3, 10),
	}
	if plan.Bend = w.bend; w.bend != nil {
		plan.Freedom = max(plan.Freedom, fit.VariablePowers)
	}
	if plan.Freedom >= fit.VariablePowers {
		plan.Widen = pick(w, 1, w.rng.Uint64()|1, math.MaxUint64) & (1<<min(len(f.Terms()), 63) - 1)
	}
	for plan.Doublings < 6 && w.chance(0.08) {
		plan.Doublings += 2
	}
	if open {
		plan.Grow, plan.Parts = pick(w, 1, 1, 1, 1, 1, 2, 2, 3, 5, 12), w.parts(f)
	}
	if w.chance(0.2) {
		scale = w.rng.IntN(len(w.Scales))
	}
	return fit.Candidate{Formula: f, Plan: plan, Scale: scale}
}

// memory holds the fingerprints of recent candidates. It forgets the older of two
// that share a slot, which keeps a checkpoint small however long the search runs.
type memory [1 << 16]byte

// add reports whether the hash is new.
func (m *memory) add(hash uint64) bool {
	slot := m[hash%uint64(len(m)/2)*2:][:2]
	known := slot[0] == byte(hash>>48) && slot[1] == byte(hash>>56)
	slot[0], slot[1] = byte(hash>>48), byte(hash>>56)
	return !known
}
