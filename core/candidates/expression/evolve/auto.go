package evolve

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"cultivar/core/candidates/expression/fit"
	"cultivar/core/candidates/expression/formula"
	"cultivar/optimizers"
)

const (
	// plainGenerations fit only coefficients, which fills the simple end of the front cheaply.
	plainGenerations      = 3
	polishesPerGeneration = 3
	// restartAfter is how many formulas without progress empty the shelves.
	restartAfter = 3500
)

// themes are the functions that the search draws on after each restart, in turn. With
// fewer of them there are fewer ways to imitate the law. Nil means all, and breeding from the front too.
var themes = [][]formula.Op{nil, {formula.Sin, formula.Cos}, {formula.Exp, formula.Log}}

// auto breeds from a front of error against complexity, and from shelves of
// different shapes, which it empties when they stop improving.
type auto struct {
	autoState
	breeder
	size int
	rng  *rand.Rand
}

type autoState struct {
	Source     rand.PCG
	Tickets    int
	Generation int
	Asked      int // in this generation
	Told       []answer
	Front      front
	Shelves    shelves
	Record     float64 // the most promise since the shelves were emptied
	RecordAt   int
	Restarts   int
}

type answer struct {
	Ticket int
	Failed bool
	Member member
}

func newAuto(b breeder, settings optimizers.Settings) *auto {
	a := &auto{breeder: b, size: cmp.Or(settings.Population, defaultPopulation)}
	a.Source.Seed(formula.Mix(settings.Seed, 1), formula.Mix(settings.Seed, 2))
	a.rng = rand.New(&a.Source)
	return a
}

func (a *auto) Ask() (optimizers.Proposal[fit.Candidate], bool) {
	if a.Asked == a.size {
		return optimizers.Proposal[fit.Candidate]{}, false
	}
	a.theme = themes[a.Restarts%len(themes)]
	p := optimizers.Proposal[fit.Candidate]{Ticket: a.Tickets + 1, Generation: a.Generation, Slot: a.Asked}
	if p.Slot >= polishesPerGeneration || p.Slot > a.size/4 || !a.proposePolish(&p) {
		a.propose(&p)
	}
	if a.Generation < plainGenerations {
		p.Candidate.Plan.Freedom = fit.Coefficients
	}
	p.Parents = slices.DeleteFunc(slices.Compact(p.Parents), func(ref optimizers.Ref) bool { return ref == 0 })
	a.Tickets, a.Asked = a.Tickets+1, a.Asked+1
	return p, true
}

// proposePolish takes the fittest member of the front that has not been polished.
func (a *auto) proposePolish(p *optimizers.Proposal[fit.Candidate]) bool {
	for _, m := range slices.SortedStableFunc(slices.Values(a.Front), func(a, b member) int { return cmp.Compare(b.Fitness, a.Fitness) }) {
		if child, ok := a.polish(m.Candidate); ok {
			p.Candidate, p.Parents, p.Operator = child, []optimizers.Ref{m.Ref}, "polish"
			return true
		}
	}
	return false
}

func (a *auto) propose(p *optimizers.Proposal[fit.Candidate]) {
	parent, donor := a.parent(), a.parent()
	switch roll := a.rng.Float64(); {
	case a.Tickets <= min(len(a.problem.Inputs), mostInputs):
		p.Candidate, p.Operator = a.founder(a.Tickets), "seed"
	case parent == nil || donor == nil || roll < 0.12:
		p.Candidate, p.Operator = a.Random(a.rng), "random"
	case roll < 0.22:
		p.Candidate, p.Operator = a.Cross(a.rng, parent.Candidate, donor.Candidate), "crossover"
		p.Parents = []optimizers.Ref{parent.Ref, donor.Ref}
	default:
		p.Candidate, p.Operator = a.mutate(a.rng, parent.Candidate)
		p.Parents = []optimizers.Ref{parent.Ref}
	}
}

// founder is a constant, and then each input in proportion: what any formula must beat.
func (a *auto) founder(number int) fit.Candidate {
	f := formula.Constant(1)
	if number > 0 {
		f[0].Factors = []formula.Factor{formula.Input(number-1, 1)}
	}
	return fit.Candidate{Formula: f, Plan: fit.Plan{Freedom: fit.Coefficients}}
}

func (a *auto) parent() *member {
	if len(a.Front) > 0 && a.theme == nil && a.rng.Float64() < 0.3 {
		return &a.Front[a.rng.IntN(len(a.Front))]
	}
	return a.Shelves.pick(a.rng)
}

func (a *auto) Tell(o optimizers.Outcome[fit.Candidate]) {
	at, _ := slices.BinarySearchFunc(a.Told, o.Ticket, func(told answer, ticket int) int { return told.Ticket - ticket })
	a.Told = slices.Insert(a.Told, at, answer{o.Ticket, o.Score.Failed, member{Candidate: o.Candidate, Ref: o.Ref}})
	if len(a.Told) < a.size {
		return
	}
	for _, told := range a.Told {
		if !told.Failed {
			a.absorb(told.Member)
		}
	}
	if a.Tickets-a.RecordAt > restartAfter {
		a.Shelves, a.Record, a.RecordAt, a.Restarts = shelves{}, 0, a.Tickets, a.Restarts+1
	}
	a.Generation, a.Asked, a.Told = a.Generation+1, 0, nil
}

func (a *auto) absorb(m member) {
	shape, size := m.Formula.Shape()
	m.Shape, m.Complexity = shape, m.Formula.Complexity()
	a.Front.offer(m)
	if m.Plan.Polish && a.theme != nil {
		return
	}
	a.Shelves.offer(m, size)
	if m.promise() > a.Record+0.4 {
		a.Record, a.RecordAt = m.promise(), a.Tickets
	}
}

// Diversity is the share of the shelves that different shapes fill.
func (a *auto) Diversity() float64 {
	return float64(a.Shelves.count()) / (largestShape * shapesPerSize)
}

func (a *auto) MarshalBinary() ([]byte, error) { return encode(&a.autoState) }

func (a *auto) UnmarshalBinary(data []byte) error {
	var state autoState
	if err := decode(data, &state); err != nil {
		return err
	}
	a.autoState, a.theme = state, themes[state.Restarts%len(themes)]
	return nil
}
