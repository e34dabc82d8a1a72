package optimizers

import (
	"cmp"
	"math"
	"slices"
)

// Reason says why a lineage was retired.
type Reason string

// The retirement rules.
const (
	MovingAway        Reason = "moving_away"        // each child was further from the target than the last
	NoProgress        Reason = "no_progress"        // no recent child came nearer
	ExecutionFailures Reason = "execution_failures" // no child could be made or scored
)

// Retirement records the end of a work lineage.
type Retirement struct {
	Number     int // counts up from 1
	Lineage    int
	Successor  int // the lineage that took the slot
	Slot       int
	Generation int
	Reason     Reason
	Distances  []float64 // the latest, oldest first
}

const keptRetirements = 1024

// lifecycle is a GA in which every slot holds a work lineage. A lineage asks for
// one child at a time, and starts again from the founder when it stalls.
type lifecycle[C any] struct {
	*breeder[C]
	lifecycleState[C]
	window       int
	failureLimit int
	tolerance    *float64
}

type lifecycleState[C any] struct {
	Stock       stock[C]
	Lineages    []lineage // by slot
	Begun       int
	Next        int // the slot whose turn it is
	Retirements []Retirement
}

type lineage struct {
	ID int
	// History holds distances from the target or, where there is none, losses.
	History  []float64
	Edited   bool // it has had a valid child
	Failures int  // in a row
	Busy     bool
}

func newLifecycle[C any](b *breeder[C], s Settings) *lifecycle[C] {
	l := &lifecycle[C]{breeder: b, window: cmp.Or(s.RetireWindow, 3), failureLimit: cmp.Or(s.FailureLimit, 3), tolerance: s.RetireTolerance}
	l.Lineages = make([]lineage, b.islands*b.size)
	for range b.islands {
		l.Stock.Islands = append(l.Stock.Islands, make([]individual[C], b.size))
	}
	for _, founder := range b.founders {
		l.Stock.Archive.offer(&founder, b.bins)
	}
	for slot := range l.Lineages {
		l.begin(slot)
	}
	return l
}

func (l *lifecycle[C]) occupant(slot int) *individual[C] {
	return &l.Stock.Islands[slot%l.islands][slot/l.islands]
}

func (l *lifecycle[C]) begin(slot int) {
	founder := l.founder(slot)
	l.Begun++
	l.Lineages[slot], *l.occupant(slot) = lineage{ID: l.Begun}, founder
	if !founder.Score.Failed {
		l.Lineages[slot].History = []float64{progress(&founder)}
	}
}

func progress[C any](one *individual[C]) float64 {
	if one.HasDistance {
		return one.Distance
	}
	return one.Score.Loss
}

func (l *lifecycle[C]) BatchSize() int { return len(l.Lineages) }

func (l *lifecycle[C]) Propose(p *Proposal[C]) bool {
	slot, found := nextIdle(l.Next, len(l.Lineages), func(slot int) bool { return l.Lineages[slot].Busy })
	if !found {
		return false
	}
	line := &l.Lineages[slot]
	l.Next, line.Busy = slot+1, true
	p.Slot, p.Lineage, p.Island = slot, line.ID, slot%l.islands
	if !line.Edited || !l.breed(p, &l.Stock) {
		l.originate(p, l.occupant(slot))
	}
	return true
}

// nextIdle looks round n slots, beginning at from.
func nextIdle(from, n int, busy func(slot int) bool) (int, bool) {
	for i := range n {
		if slot := (from + i) % n; !busy(slot) {
			return slot, true
		}
	}
	return from % n, false
}

func (l *lifecycle[C]) Absorb(trials []trial[C]) {
	l.receive(trials, &l.Stock)
	elite := map[int]bool{}
	for i, island := range l.Stock.Islands {
		for _, at := range ranking(island)[:l.elites] {
			elite[at*l.islands+i] = true
		}
	}
	for i := range trials {
		l.settle(&trials[i], elite[trials[i].Proposal.Slot])
	}
	l.migrate(&l.Stock)
}

func (l *lifecycle[C]) settle(t *trial[C], elite bool) {
	slot, child := t.Proposal.Slot, &t.Result
	line := &l.Lineages[slot]
	line.Busy = false
	if child.Score.Failed {
		if line.Failures++; line.Failures >= l.failureLimit {
			l.retire(t, ExecutionFailures)
		}
		return
	}
	if occupant := l.occupant(slot); !elite || !occupant.Score.Better(child.Score) {
		*occupant = *child
	}
	line.Edited, line.Failures = true, 0
	line.History = append(line.History[max(0, len(line.History)-l.window):], progress(child))
	if len(line.History) <= l.window {
		return
	}
	// A target's units are known, so 1 is a fair allowance. Those of a fitness are not.
	tolerance := 0.0
	if child.HasDistance {
		tolerance = 1
	}
	if reason := stalled(l.distances(line), valueOr(l.tolerance, tolerance)); reason != "" {
		l.retire(t, reason)
	}
}

// distances are from the target or, without one, the gaps to the best loss so far.
func (l *lifecycle[C]) distances(line *lineage) []float64 {
	distances := slices.Clone(line.History)
	if !l.Best.HasDistance {
		for i, loss := range distances {
			distances[i] = math.Abs(loss - l.Best.Score.Loss)
		}
	}
	return distances
}

// stalled returns the rule that a full window of distances meets, or "".
func stalled(distances []float64, tolerance float64) Reason {
	first, last := distances[0], distances[len(distances)-1]
	rising := true
	for i, distance := range distances[1:] {
		rising = rising && distance > distances[i]
	}
	switch {
	case last == 0:
		return ""
	case rising && last-first > tolerance:
		return MovingAway
	case slices.Min(distances[1:]) >= first-tolerance:
		return NoProgress
	}
	return ""
}

func (l *lifecycle[C]) retire(t *trial[C], reason Reason) {
	slot := t.Proposal.Slot
	line := l.Lineages[slot]
	l.begin(slot)
	l.Retirements = append(l.Retirements[max(0, len(l.Retirements)+1-keptRetirements):], Retirement{
		Number: l.Begun - len(l.Lineages), Lineage: line.ID, Successor: l.Begun, Slot: slot,
		Generation: t.Proposal.Generation, Reason: reason, Distances: l.distances(&line),
	})
}

func (l *lifecycle[C]) Describe(s *Snapshot) {
	l.describeStock(&l.Stock, s)
	s.Retirements = slices.Clone(l.Retirements)
}

func (l *lifecycle[C]) Spread() float64 { return l.spreadOf(&l.Stock) }
func (l *lifecycle[C]) State() any      { return &l.lifecycleState }
