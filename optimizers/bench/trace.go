package main

import (
	"math"
	"slices"

	"cultivar/optimizers"
)

const (
	solved   = 1e-8  // lower values count as equal
	unscored = 1e300 // stands for "nothing yet" where JSON has no infinity
)

// marks are the numbers of evaluations after which a run is judged.
var marks = []int{100, 200, 1000, 2000}

// trace follows one run. It is judged by the true value of the point that looked best.
type trace struct {
	objective   objective
	budget      int
	evaluations int
	seen, truth float64
	atMarks     []float64
}

func newTrace(f objective, budget int) *trace {
	return &trace{objective: f, budget: budget, seen: unscored, truth: unscored}
}

func (t *trace) evaluate(point optimizers.Point) float64 {
	seen, truth := t.objective(point)
	if seen < t.seen {
		t.seen, t.truth = seen, max(truth, solved)
	}
	if t.evaluations++; slices.Contains(marks, t.evaluations) {
		t.atMarks = append(t.atMarks, t.truth)
	}
	return seen
}

func (t *trace) complete() bool { return t.evaluations >= t.budget || t.truth <= solved }

// results has a value for each mark. A run that ended early keeps its last.
func (t *trace) results() []float64 {
	return append(t.atMarks, slices.Repeat([]float64{t.truth}, len(marks)-len(t.atMarks))...)
}

// runOwn keeps as many proposals outstanding as there are workers, and answers the oldest first.
func runOwn(box optimizers.Box, settings optimizers.Settings, workers int, t *trace) {
	strategy, err := box.Search(settings)
	check(err)
	var running []optimizers.Proposal[optimizers.Point]
	for !t.complete() {
		for len(running) < workers {
			proposal, ok := strategy.Ask()
			if !ok {
				break
			}
			running = append(running, proposal)
		}
		loss := t.evaluate(running[0].Candidate)
		score := optimizers.Score{Loss: loss, Failed: math.IsNaN(loss)}
		strategy.Tell(optimizers.Outcome[optimizers.Point]{Ticket: running[0].Ticket, Candidate: running[0].Candidate, Score: score})
		running = running[1:]
	}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
