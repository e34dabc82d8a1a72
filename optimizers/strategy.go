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
	Generation int    // counts up from 0
	Slot       int    // the particle or population slot
	Lineage    int    // the work lineage, or 0 where the strategy keeps none
	Operator   string // how it was made, such as "crossover"
	Guidance
}

// Guidance is what a caller needs to make the candidate itself.
type Guidance struct {
	Island int
	Cross  bool    // recombine the two parents
	Mutate bool    // then change the result
	Social *Social // set by a guided swarm
}

// Outcome answers a Proposal. Candidate is what was really evaluated, which may
// differ from what was proposed. It may be left out if the score failed.
type Outcome[C any] struct {
	Ticket    int
	Candidate C
	Score     Score
	Ref       Ref
	// Metrics are the evaluator's. Only the numbers that Settings.Niches names are read.
	Metrics map[string]any
	// Distance is how far the candidate is from the target, if there is one. Give
	// it with every scored outcome of a search, or with none.
	Distance *float64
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
	if !ok {
		return Proposal[any]{}, false
	}
	return Proposal[any]{p.Ticket, p.Candidate, p.Parents, p.Generation, p.Slot, p.Lineage, p.Operator, p.Guidance}, true
}

func (e erased[C]) Tell(o Outcome[any]) { e.Strategy.Tell(typed[C](o)) }

func (e erased[C]) inspect() Snapshot { return Inspect(e.Strategy) }

func typed[C any](o Outcome[any]) Outcome[C] {
	var candidate C
	if o.Candidate != nil {
		candidate = o.Candidate.(C)
	}
	return Outcome[C]{o.Ticket, candidate, o.Score, o.Ref, o.Metrics, o.Distance}
}

// Snapshot is what a strategy holds at one moment.
type Snapshot struct {
	Best       Ref   // the best ever told, whatever became of it
	Population []Ref // by slot; zero where a slot holds nothing yet
	Archive    []Cell
	// Retirements are the latest thousand or so, oldest first.
	Retirements []Retirement
}

// Inspect describes one of this package's strategies, erased, wrapped or neither.
func Inspect[C any](strategy Strategy[C]) Snapshot {
	if wrapper, ok := strategy.(interface{ Unwrap() Strategy[C] }); ok {
		return Inspect(wrapper.Unwrap())
	}
	if s, ok := strategy.(interface{ inspect() Snapshot }); ok {
		return s.inspect()
	}
	return Snapshot{}
}
