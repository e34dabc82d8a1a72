package optimizers

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// The history holds this many observations, or fewer if their coordinates would pass the second limit.
const (
	keptObservations = 600
	keptCoordinates  = 1_000_000
)

// auto goes round three stages: an even sample of the box, a descent from the
// best of it and, if that found a new best, a sweep along each axis. Only then
// is the best polished, as the sweep may well leave its basin.
type auto struct {
	*driver[Point]
	autoState
	box    Box
	size   int
	budget int
	chart  *chart // of the descent's axes; rebuilt when they change
}

type autoState struct {
	History []observation // the latest, oldest first
	Batch   int
	Rounds  int
	Swept   Score // the best when the last sweep began or ended
	Waiting []int // in a box too large for one descent, the axes whose turn is to come

	// The stage at work is the first of these that is set.
	Design  []Point
	Sweep   *sweep
	Descent *descent
}

type observation struct {
	Point  Point
	Score  Score
	Ref    Ref
	Ticket int
}

func observe(one *individual[Point]) observation {
	return observation{one.Candidate, one.Score, one.Ref, one.Born}
}

func newAuto(s Settings, box Box) Strategy[Point] {
	a := &auto{
		driver: newDriver[Point](s, fmt.Sprintf("auto, dimensions %d", len(box))),
		box:    box, size: cmp.Or(s.Population, defaultBatch(box, s.Budget)), budget: s.Budget,
	}
	for i := range a.founders {
		if !a.founders[i].Score.Failed {
			a.History = append(a.History, observe(&a.founders[i]))
		}
	}
	a.Swept.Failed = true
	a.restart(0)
	a.Batch = max(a.size, len(a.Design))
	a.method = a
	return a.driver
}

// defaultBatch is as large as it can be without costing evaluations: waiting for
// each result matters most with few parameters and a small budget.
func defaultBatch(box Box, budget int) int { return clip(max(len(box)/2, budget/100), 2, 8) }

// closing reports whether the budget ends within a share of the few steps that a polish needs.
func (a *auto) closing(share float64) bool {
	left := a.budget - a.Tickets
	return left > 0 && float64(left) <= share*float64(len(a.Descent.Axes)+4)
}

func (a *auto) BatchSize() int { return a.Batch }

func (a *auto) Propose(p *Proposal[Point]) bool {
	for range 4 {
		if a.step(p) {
			return true
		}
		a.advance()
	}
	a.draw(p)
	return true
}

// step reports false if the stage at work has nothing more to offer.
func (a *auto) step(p *Proposal[Point]) bool {
	for len(a.Design) > 0 {
		point := a.Design[0]
		if a.Design = a.Design[1:]; !a.known(point) {
			p.Candidate, p.Operator = point, "random"
			return true
		}
	}
	if a.Sweep != nil {
		return a.sweepStep(p)
	}
	return a.descend(p)
}

// draw proposes a random point, and a new one unless they are scarce.
func (a *auto) draw(p *Proposal[Point]) {
	point := a.box.Random(a.rng)
	for tries := 0; tries < 20 && a.known(point); tries++ {
		point = a.box.Random(a.rng)
	}
	p.Candidate, p.Operator, p.Parents = point, "random", nil
}

func (a *auto) advance() {
	best := a.Best.Score
	switch {
	case a.Sweep != nil:
		improved := best.Better(a.Swept)
		a.Sweep, a.Swept = nil, best
		if improved || a.Descent.cutShort() {
			a.polish()
			return
		}
	case len(a.Waiting) > 0: // the next block comes first
	case best.Better(Score{a.Swept.Loss - 0.01*math.Abs(a.Swept.Loss), a.Swept.Infeasible, a.Swept.Failed}):
		a.Sweep, a.Swept = a.newSweep(), best
		return
	case a.Descent.Coarse && a.Descent.From <= a.Best.Born && !best.Failed && !a.inBlocks():
		a.polish()
		return
	}
	a.restart(a.Tickets + 1)
}

func (a *auto) Absorb(trials []trial[Point]) {
	kept := min(keptObservations, keptCoordinates/len(a.box))
	for i := range trials {
		o := observe(&trials[i].Result)
		a.History = append(a.History[max(0, len(a.History)+1-kept):], o)
		if a.Sweep != nil {
			a.sweepLearn(o)
		} else {
			a.descentLearn(o, trials[i].Proposal.Operator)
		}
	}
	a.Batch = max(a.size, len(a.Design))
}

// pending returns the points that were proposed but are not in the history yet.
func (a *auto) pending() []Point {
	var points []Point
	for i := range a.Trials {
		if p := a.Trials[i].Proposal.Candidate; p != nil {
			points = append(points, p)
		}
	}
	return points
}

func (a *auto) known(p Point) bool {
	for i := range a.History {
		if slices.Equal(a.History[i].Point, p) {
			return true
		}
	}
	return slices.Equal(a.Best.Candidate, p) || slices.ContainsFunc(a.pending(), func(q Point) bool { return slices.Equal(p, q) })
}

func (a *auto) recent() []observation { return a.History[max(0, len(a.History)-20):] }

func (a *auto) Spread() float64 {
	recent := a.recent()
	return spread(len(recent), func(i, j int) float64 { return a.box.Distance(recent[i].Point, recent[j].Point) })
}

func (a *auto) Describe(s *Snapshot) {
	for _, o := range a.recent() {
		s.Population = append(s.Population, o.Ref)
	}
}

func (a *auto) State() any { return &a.autoState }
