// Package strategytest is the conformance suite for strategies. Only tests import it.
package strategytest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"cultivar/optimizers"
)

// Subject is a strategy under test.
type Subject[C any] struct {
	// New builds it. The suite sets only Seed and Async.
	New func(optimizers.Settings) (optimizers.Strategy[C], error)
	// Loss is a pure objective that tells most candidates apart. NaN is a failure.
	Loss func(C) float64
	// Make returns the candidate that is really evaluated. Nil means the one proposed.
	Make func(optimizers.Proposal[C]) C
	// Evaluations is the length of a run, 150 by default. It should span a few generations.
	Evaluations int
}

// Run checks the contract of optimizers.Strategy, in generations and asynchronously.
func Run[C any](t *testing.T, subject Subject[C]) {
	t.Helper()
	cases := []struct {
		name  string
		check func(*testing.T, plan[C])
	}{
		{"the seed decides the run", seedDecides[C]},
		{"a restored strategy continues exactly", restoresExactly[C]},
		{"a generation may be told in any order", orderIsFree[C]},
		{"stray outcomes are ignored", ignoresStrays[C]},
		{"failures never stop it", survivesFailures[C]},
		{"candidates may be substituted", acceptsSubstitutes[C]},
		{"a damaged checkpoint changes nothing", refusesDamage[C]},
	}
	for _, async := range []bool{false, true} {
		for _, c := range cases {
			t.Run(fmt.Sprintf("async %t/%s", async, c.name), func(t *testing.T) {
				c.check(t, plan[C]{Subject: subject, settings: optimizers.Settings{Seed: 7, Async: async}})
			})
		}
	}
}

func same(t *testing.T, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("the runs part at %s, which should be %s", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("one run has %d proposals and the other %d", len(got), len(want))
	}
}

func seedDecides[C any](t *testing.T, p plan[C]) {
	first := p.run(t)
	same(t, p.run(t), first)
	if p.settings.Seed++; slices.Equal(p.run(t), first) {
		t.Error("another seed gives the same run")
	}
}

func restoresExactly[C any](t *testing.T, p plan[C]) {
	p.alter = func(o *optimizers.Outcome[C]) { o.Score.Failed = o.Score.Failed || o.Ticket%11 == 0 }
	want, when := p.run(t), rand.New(rand.NewPCG(1, 1))
	p.between = func(s optimizers.Strategy[C]) optimizers.Strategy[C] {
		if when.IntN(max(8, p.Evaluations/20)) != 0 {
			return s
		}
		restored := p.build(t)
		if err := restored.UnmarshalBinary(checkpoint(t, s)); err != nil {
			t.Fatal(err)
		}
		return restored
	}
	same(t, p.run(t), want)
}

func orderIsFree[C any](t *testing.T, p plan[C]) {
	want := p.run(t)
	p.reversed = true
	if got := p.run(t); !p.settings.Async {
		same(t, got, want)
	}
}

func ignoresStrays[C any](t *testing.T, p plan[C]) {
	want := p.run(t)
	var last optimizers.Outcome[C]
	p.alter = func(o *optimizers.Outcome[C]) { last = *o }
	p.between = func(s optimizers.Strategy[C]) optimizers.Strategy[C] {
		for _, ticket := range []int{last.Ticket, 0, math.MaxInt32} {
			s.Tell(optimizers.Outcome[C]{Ticket: ticket, Candidate: last.Candidate, Score: optimizers.Score{Loss: -1e9}})
		}
		return s
	}
	same(t, p.run(t), want)
}

func survivesFailures[C any](t *testing.T, p plan[C]) {
	n := p.length()
	for _, spoil := range []func(*optimizers.Outcome[C]){
		func(o *optimizers.Outcome[C]) {
			if o.Ticket < n/3 || o.Ticket > 2*n/3 {
				*o = optimizers.Outcome[C]{Ticket: o.Ticket, Ref: o.Ref, Score: optimizers.Score{Failed: true}}
			}
		},
		func(o *optimizers.Outcome[C]) {
			o.Score.Loss = []float64{math.NaN(), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, 0, 5e-324, o.Score.Loss}[o.Ticket%7]
		},
		func(o *optimizers.Outcome[C]) { o.Score = optimizers.Score{Loss: 1} },
		func(o *optimizers.Outcome[C]) { o.Score.Infeasible = o.Ticket < n/2 || o.Ticket%3 == 0 },
	} {
		p.alter = spoil
		p.run(t)
	}
}

func acceptsSubstitutes[C any](t *testing.T, p plan[C]) {
	var earlier []optimizers.Outcome[C]
	p.alter = func(o *optimizers.Outcome[C]) {
		if earlier = append(earlier, *o); o.Ticket%3 == 0 {
			other := earlier[len(earlier)/2]
			o.Candidate, o.Score = other.Candidate, other.Score
		}
	}
	p.run(t)
}

func refusesDamage[C any](t *testing.T, p plan[C]) {
	want, calls := p.run(t), 0
	p.between = func(s optimizers.Strategy[C]) optimizers.Strategy[C] {
		if calls++; calls == p.length() {
			data := checkpoint(t, s)
			for _, damaged := range [][]byte{nil, data[:len(data)/2], data[:len(data)-1], append([]byte{255}, data[1:]...)} {
				if s.UnmarshalBinary(damaged) == nil {
					t.Errorf("%d damaged bytes were accepted", len(damaged))
				}
			}
		}
		return s
	}
	same(t, p.run(t), want)
}

func checkpoint[C any](t *testing.T, s optimizers.Strategy[C]) []byte {
	t.Helper()
	data, err := s.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}
