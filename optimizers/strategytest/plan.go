package strategytest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"cultivar/optimizers"
)

const (
	asyncWorkers = 8
	largestBatch = 100_000
)

// plan is one way to drive a subject.
type plan[C any] struct {
	Subject[C]
	settings optimizers.Settings
	reversed bool                                                // answer the newest ticket first
	alter    func(*optimizers.Outcome[C])                        // before each Tell
	between  func(optimizers.Strategy[C]) optimizers.Strategy[C] // after each Ask and Tell
}

func (p plan[C]) length() int { return cmp.Or(p.Evaluations, 150) }

func (p plan[C]) build(t *testing.T) optimizers.Strategy[C] {
	t.Helper()
	strategy, err := p.New(p.settings)
	if err != nil {
		t.Fatal(err)
	}
	return strategy
}

// run checks what must hold of every run, and returns a line for each proposal.
func (p plan[C]) run(t *testing.T) []string {
	t.Helper()
	s := &session[C]{plan: p, t: t, strategy: p.build(t), told: map[optimizers.Ref]bool{}}
	order := rand.New(rand.NewPCG(2, 2))
	for len(s.lines) < p.length() {
		s.fill()
		for first := true; first || (!p.settings.Async && len(s.open) > 0); first = false {
			switch {
			case p.reversed:
				s.tell(len(s.open) - 1)
			case p.settings.Async:
				s.tell(order.IntN(len(s.open)))
			default:
				s.tell(0)
			}
		}
		if d := s.strategy.Diversity(); !(d >= 0 && d <= 1) {
			t.Fatalf("the diversity is %v", d)
		}
	}
	return s.lines
}

type session[C any] struct {
	plan[C]
	t          *testing.T
	strategy   optimizers.Strategy[C]
	open       []optimizers.Outcome[C]
	told       map[optimizers.Ref]bool
	generation int
	lines      []string
}

// ticketRefs keeps the suite's refs apart from those of a subject's founders.
const ticketRefs = 1000

func (s *session[C]) fill() {
	for !s.settings.Async || len(s.open) < asyncWorkers {
		proposal, ok := s.strategy.Ask()
		if !ok {
			break
		}
		s.accept(proposal)
		s.pause()
	}
	if len(s.open) == 0 {
		s.t.Fatalf("the search ended after %d proposals", len(s.lines))
	}
}

func (s *session[C]) accept(p optimizers.Proposal[C]) {
	unknown := func(ref optimizers.Ref) bool { return ref == 0 || (ref > ticketRefs && !s.told[ref]) }
	switch {
	case len(s.open) > largestBatch:
		s.t.Fatal("the generation has no end")
	case p.Ticket != len(s.lines)+1:
		s.t.Fatalf("ticket %d follows %d", p.Ticket, len(s.lines))
	case p.Generation < s.generation:
		s.t.Fatalf("generation %d follows %d", p.Generation, s.generation)
	case slices.ContainsFunc(p.Parents, unknown):
		s.t.Fatalf("ticket %d has parents %v, which were not all told", p.Ticket, p.Parents)
	}
	if s.generation = p.Generation; s.Make != nil {
		p.Candidate = s.Make(p)
	}
	loss := s.Loss(p.Candidate)
	s.lines = append(s.lines, fmt.Sprint("ticket ", p.Ticket, loss, p.Parents, p.Generation, p.Slot, p.Lineage, p.Operator))
	s.open = append(s.open, optimizers.Outcome[C]{
		Ticket: p.Ticket, Candidate: p.Candidate, Ref: optimizers.Ref(ticketRefs + p.Ticket),
		Score:   optimizers.Score{Loss: loss, Failed: math.IsNaN(loss)},
		Metrics: map[string]any{"loss": loss, "digit": p.Ticket % 10},
	})
}

func (s *session[C]) tell(at int) {
	outcome := s.open[at]
	s.open = slices.Delete(s.open, at, at+1)
	if s.alter != nil {
		s.alter(&outcome)
	}
	s.told[outcome.Ref] = true
	s.strategy.Tell(outcome)
	s.pause()
}

func (s *session[C]) pause() {
	if s.between != nil {
		s.strategy = s.between(s.strategy)
	}
}
