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

// The last stretches of a budget, in evaluations for each axis (and for four more).
const (
	roundSteps  = 25  // too few for another round before the polish
	polishSteps = 10  // are kept for the polish
	crowdSteps  = 3   // too few for a crowd
	sweepSteps  = 1   // too few for a sweep
	lastSteps   = 0.7 // too few to explore
)

// shelfLife is how many further rounds a best must survive to be polished before the budget's end.
const shelfLife = 3

// auto goes round three stages: an even sample of the box, a descent from the
// best of it and, if that found a new best, a sweep along each axis. Every other
// descent begins as a crowd. The best point's last digits wait for the sweep,
// which may leave its basin, and on a rough landscape for further rounds too.
type auto struct {
	*driver[Point]
	autoState
	box    Box
	size   int // of a generation, or 0 to choose
	budget int
	chart  *chart // of the descent's axes; rebuilt when they change
}

type autoState struct {
	History []observation // the latest, oldest first
	Batch   int
	Rounds  int
	Swept   Score // the best when the last sweep began or ended
	Waiting []int // in a box too large for one descent, the axes whose turn is to come

	Rough     bool     // a model has met ripples or noise
	Shelved   *descent // found the best, and waits to polish it
	ShelvedIn int      // that round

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
		box:    box, size: s.Population, budget: s.Budget,
	}
	for i := range a.founders {
		if !a.founders[i].Score.Failed {
			a.History = append(a.History, observe(&a.founders[i]))
		}
	}
	a.Swept.Failed = true
	a.restart(0)
	a.sizeBatch()
	a.method = a
	return a.driver
}

// sizeBatch chooses as large a generation as it can without costing evaluations:
// waiting for each result matters most with few parameters, and early on.
func (a *auto) sizeBatch() {
	a.Batch = max(cmp.Or(a.size, clip(max(len(a.box)/2, a.Tickets/30), 2, 8)), len(a.Design))
}

// left is the rest of the budget. It is not positive if that is unknown.
func (a *auto) left() int { return a.budget - a.Tickets }

// closing reports whether the budget ends within one of its last stretches.
func (a *auto) closing(steps float64) bool {
	return a.left() > 0 && float64(a.left()) <= steps*float64(len(a.Descent.Axes)+4)
}

// worthWaiting reports whether to put off a polish: the best may well be one of
// many local minima, and the budget is known to allow another round.
func (a *auto) worthWaiting() bool { return a.Rough && a.left() > 0 && !a.closing(roundSteps) }

func (a *auto) BatchSize() int { return a.Batch }

func (a *auto) Propose(p *Proposal[Point]) bool {
	if a.Shelved != nil && a.Sweep == nil && !a.leading() && a.closing(polishSteps) {
		a.polish()
	}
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
	if a.Sweep != nil {
		improved := best.Better(a.Swept)
		if a.Sweep, a.Swept = nil, best; improved {
			a.followSweep()
			return
		}
	}
	if len(a.Waiting) == 0 && best.Better(Score{a.Swept.Loss - 0.01*math.Abs(a.Swept.Loss), a.Swept.Infeasible, a.Swept.Failed}) {
		a.Sweep, a.Swept = a.newSweep(), best
		return
	}
	if d := a.Descent; a.leading() && !a.inBlocks() {
		if a.Shelved = nil; d.Coarse {
			a.Shelved, a.ShelvedIn, d.Model = d, a.Rounds, nil
		}
	}
	if a.Shelved != nil && (!a.worthWaiting() || a.Rounds >= a.ShelvedIn+shelfLife) {
		a.polish()
	} else {
		a.restart(a.Tickets + 1)
	}
}

// leading reports whether the best point is the present descent's.
func (a *auto) leading() bool { return !a.Best.Score.Failed && a.Best.Born >= a.Descent.From }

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
	a.sizeBatch()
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
