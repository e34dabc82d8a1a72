package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"cultivar/core/candidates/expression/formula"
)

// Candidate is a formula with a plan for fitting it or, once scored, with its score.
type Candidate struct {
	Formula formula.Sum
	Plan    Plan
	Scale   int // among the problem's Scales: where to start, or where the error is least
	Error   float64
	Fitness float64
}

// Plan says how to fit a formula. Plans differ in cost, and in what they can find.
type Plan struct {
	Freedom Freedom
	// Inputs are those that terms may gain.
	Inputs []int
	// Parts are further factors, of which grown terms may take powers.
	Parts []formula.Factor
	// Widen has a bit for each term, in the order of Terms, that may gain any power of the Inputs.
	Widen uint64
	// Grow is how many terms to find for the sum that ends in an open term: one
	// whose coefficient is 0, and whose factors each new term starts from.
	Grow int
	// Bend, if there is one, is a factor to find for a formula of one term.
	Bend *Bend
	// Thrift multiplies the price of a symbol while numbers are made plain.
	Thrift float64
	// Doublings of the sample of rows let the fit see weaker effects.
	Doublings uint8
	// Polish fits on every row instead of a sample, and looks for a shorter form.
	Polish bool
}

// ErrUndefined is the failure of a formula that Python could not evaluate on some row.
var ErrUndefined = errors.New("the formula has no finite value on some rows")

// Score fits and simplifies a candidate. Whatever rows the fit used, the error is that of all.
func (p *Problem) Score(ctx context.Context, c Candidate) (Candidate, error) {
	memory := p.scratch.Get().(*formula.Scratch)
	defer p.scratch.Put(memory)
	s := &session{Problem: p, ctx: ctx, memory: memory, scale: c.Scale, thrift: max(1, c.Plan.Thrift), patience: 0.005}
	s.rows = min(len(p.Target), (32+8*min(len(p.Inputs), 8))<<c.Plan.Doublings)
	f := c.Formula.Clone()
	polish := c.Plan.Polish
	if !polish {
		f = s.tidy(s.explore(f, c.Plan))
		polish = p.Exact(s.errorOf(f))
	}
	if polish {
		f = s.polish(f)
	}
	scored := Candidate{Formula: f, Plan: Plan{Polish: polish}}
	scored.Scale, scored.Error = p.measure(f, memory)
	switch {
	case ctx.Err() != nil:
		return c, ctx.Err()
	case !finite(scored.Error):
		return c, ErrUndefined
	case f.Complexity() > p.MaxComplexity:
		return c, fmt.Errorf("the formula's complexity is above the limit of %d", p.MaxComplexity)
	case !p.admits(f):
		return c, errors.New("the formula has more than one fitted number for every two rows")
	}
	scored.Fitness = p.Fitness(f, scored.Error)
	return scored, nil
}

// Measure returns the scale on which a formula's error is least, and that error.
func (p *Problem) Measure(f formula.Sum) (scale int, err float64) {
	return p.measure(f, new(formula.Scratch))
}

func (p *Problem) measure(f formula.Sum, memory *formula.Scratch) (scale int, least float64) {
	memory.Reset()
	predicted, misses := memory.Vector(len(p.Target)), memory.Vector(len(p.Target))
	f.Evaluate(predicted, p.Inputs, memory)
	least = math.Inf(1)
	for i := range p.Scales {
		if err := p.compare(misses, predicted, i); err < least {
			scale, least = i, err
		}
	}
	return scale, least
}

// explore gives a newly bred formula its numbers, and returns it unsimplified.
func (s *session) explore(f formula.Sum, plan Plan) formula.Sum {
	if plan.Grow > 0 {
		f = s.growAll(f, plan)
	}
	if plan.Freedom >= VariablePowers {
		s.widen(f, plan)
	}
	if plan.Bend != nil {
		s.bend(f, *plan.Bend)
	}
	if plan.Grow == 0 {
		s.project(f, plan.Freedom)
	}
	s.refit(f, plan.Freedom, 40)
	return f
}

func (s *session) growAll(f formula.Sum, plan Plan) formula.Sum {
	sums := f.Sums()
	at := slices.IndexFunc(sums, func(sum *formula.Sum) bool { return len(*sum) > 0 && (*sum)[len(*sum)-1].Coef == 0 })
	if at < 0 {
		return f
	}
	site := sums[at]
	open, rng := (*site)[len(*site)-1:].Clone(), rand.New(rand.NewPCG(f.Hash(), plan.Widen))
	for left, before := plan.Grow, math.Inf(1); s.grow(f, *site, plan, rng) && left > 1; left-- {
		s.refit(f, Coefficients, 6)
		err := s.errorOf(f)
		if s.Exact(err) || err > 0.95*before {
			break
		}
		before = err
		*site = append(*site, open.Clone()...)
	}
	return f
}

// widen gives terms a zeroth power of the inputs that they lack, for the fit to change.
func (s *session) widen(f formula.Sum, plan Plan) {
	terms, room := f.Terms(), s.rows/2
	for i, t := range terms {
		if plan.Widen>>(i%64)&1 == 0 {
			continue
		}
		for _, input := range plan.Inputs {
			if f := formula.Input(input, 0); room > 0 && s.Positive[input] && !slices.ContainsFunc(t.Factors, f.SameInput) {
				t.Factors, room = append(t.Factors, f), room-1
			}
		}
	}
}
