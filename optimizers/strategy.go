// Package optimizers holds ask/tell search strategies. It is pure: no files,
// processes or clocks, so a seed and a sequence of calls decide everything.
package optimizers

import "encoding"

// Score ranks a candidate. A lower loss is better; callers negate a fitness they maximise.
type Score struct {
	Loss       float64
	Infeasible bool
	Failed     bool
}

// Better reports whether s ranks strictly above other: scored above failed,
// then feasible above infeasible, then by loss.
func (s Score) Better(other Score) bool {
	switch {
	case s.Failed || other.Failed:
		return !s.Failed
	case s.Infeasible != other.Infeasible:
		return other.Infeasible
	default:
		return s.Loss < other.Loss
	}
}

// Ref is the caller's name for an evaluated candidate. A strategy only hands it
// back as a parent. Zero names nothing and is left out of Parents.
type Ref int64

// Proposal asks the caller to evaluate a candidate.
type Proposal[C any] struct {
	Ticket     int // counts up from 1 and is never reused
	Candidate  C
	Parents    []Ref
	Generation int
	Slot       int    // the particle or population slot
	Lineage    int    // the work lineage, or 0 where the strategy keeps none
	Operator   string // how it was made, such as "crossover"
}

// Outcome answers a Proposal. Candidate is what was really evaluated, which may
// differ from what was proposed.
type Outcome[C any] struct {
	Ticket    int
	Candidate C
	Score     Score
	Ref       Ref
}

// Strategy is a search that leaves the loop with its caller. It is used from one
// goroutine. Its binary form holds all its state, unanswered tickets and random
// source included: a strategy built from the same Settings and restored from it
// continues exactly as the original would.
type Strategy[C any] interface {
	// Ask returns the next proposal, or false while it waits for a Tell. False
	// with every ticket answered means that the search is over.
	Ask() (Proposal[C], bool)
	// Tell answers each ticket once, in any order.
	Tell(Outcome[C])
	// Diversity is the spread of the current population, from 0 to 1.
	Diversity() float64
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// Erase hides a strategy's candidate type, so that one loop can drive every kind.
func Erase[C any](strategy Strategy[C]) Strategy[any] { return erased[C]{strategy} }

type erased[C any] struct{ Strategy[C] }

func (e erased[C]) Ask() (Proposal[any], bool) {
	p, ok := e.Strategy.Ask()
	return Proposal[any]{p.Ticket, p.Candidate, p.Parents, p.Generation, p.Slot, p.Lineage, p.Operator}, ok
}

func (e erased[C]) Tell(o Outcome[any]) {
	e.Strategy.Tell(Outcome[C]{o.Ticket, o.Candidate.(C), o.Score, o.Ref})
}
