package optimizers

import (
	"math"
	"math/rand/v2"
	"slices"
)

// method is the part of a strategy that is particular to it. The driver around
// it keeps the tickets, the generations, the best ever and the checkpoints.
type method[C any] interface {
	// BatchSize is the most proposals that the present generation may hold.
	BatchSize() int
	// Propose fills in a proposal whose Slot is its place in the generation, or
	// returns false to wait for what is outstanding.
	Propose(p *Proposal[C]) bool
	// Absorb takes a whole generation in ticket order or, if async, one trial.
	Absorb(trials []trial[C])
	Spread() float64
	Describe(s *Snapshot)
	// State points to all that the method must remember, in exported fields.
	State() any
}

// individual is an evaluated candidate.
type individual[C any] struct {
	Candidate   C
	Score       Score
	Ref         Ref
	Born        int       // its ticket
	Hash        uint64    // set by the methods that need it
	Features    []float64 // the niche metrics; nil unless all were given
	Distance    float64
	HasDistance bool
}

func nobody[C any]() individual[C] { return individual[C]{Score: Score{Failed: true}} }

// trial is a proposal and, once answered, what came of it.
type trial[C any] struct {
	Proposal Proposal[C]
	Result   individual[C]
	Answered bool
}

// ledger is the driver's share of a checkpoint.
type ledger[C any] struct {
	Source     rand.PCG
	Tickets    int
	Generation int
	Asked      int // in this generation
	Answered   int // among Trials
	Trials     []trial[C]
	Best       individual[C]
}

type driver[C any] struct {
	ledger[C]
	method   method[C]
	shape    string // what a checkpoint must agree with
	async    bool
	niches   []string
	founders []individual[C]
	rng      *rand.Rand
}

func newDriver[C any](s Settings, shape string) *driver[C] {
	d := &driver[C]{shape: shape, async: s.Async, niches: s.Niches}
	if s.Async {
		d.shape += ", async"
	}
	// Neighbouring seeds are spread apart, as people number their repeats 1, 2, 3.
	d.Source.Seed(scramble(s.Seed), scramble(^s.Seed))
	d.rng = rand.New(&d.Source)
	d.Best = nobody[C]()
	for _, founder := range s.Founders {
		d.founders = append(d.founders, d.admit(typed[C](founder)))
		d.challenge(&d.founders[len(d.founders)-1])
	}
	return d
}

func (d *driver[C]) Ask() (Proposal[C], bool) {
	if d.Asked >= d.method.BatchSize() {
		if !d.async {
			return Proposal[C]{}, false
		}
		d.Generation, d.Asked = d.Generation+1, 0
	}
	at := len(d.Trials)
	d.Trials = append(d.Trials, trial[C]{Proposal: Proposal[C]{Ticket: d.Tickets + 1, Generation: d.Generation, Slot: d.Asked}})
	if !d.method.Propose(&d.Trials[at].Proposal) {
		d.Trials = d.Trials[:at]
		return Proposal[C]{}, false
	}
	d.Tickets++
	d.Asked++
	return d.Trials[at].Proposal, true
}

func (d *driver[C]) Tell(o Outcome[C]) {
	at, found := d.find(o.Ticket)
	if !found || d.Trials[at].Answered {
		return
	}
	t := &d.Trials[at]
	t.Result, t.Answered = d.admit(o), true
	if t.Result.Score.Failed {
		t.Result.Candidate = t.Proposal.Candidate
	}
	if d.async {
		answered := []trial[C]{*t}
		d.Trials = slices.Delete(d.Trials, at, at+1)
		d.hand(answered)
	} else if d.Answered++; d.Answered == d.method.BatchSize() {
		d.hand(d.Trials)
		d.Trials = d.Trials[:0]
		d.Generation, d.Asked, d.Answered = d.Generation+1, 0, 0
	}
}

func (d *driver[C]) find(ticket int) (int, bool) {
	if !d.async {
		at := ticket - 1 - (d.Tickets - len(d.Trials))
		return at, at >= 0 && at < len(d.Trials)
	}
	return slices.BinarySearchFunc(d.Trials, ticket, func(t trial[C], ticket int) int { return t.Proposal.Ticket - ticket })
}

func (d *driver[C]) hand(trials []trial[C]) {
	for i := range trials {
		d.challenge(&trials[i].Result)
	}
	d.method.Absorb(trials)
}

func (d *driver[C]) challenge(one *individual[C]) {
	if one.Score.Better(d.Best.Score) {
		d.Best = *one
	}
}

func (d *driver[C]) admit(o Outcome[C]) individual[C] {
	one := individual[C]{Candidate: o.Candidate, Score: o.Score, Ref: o.Ref, Born: o.Ticket}
	if o.Score.Failed || !finite(o.Score.Loss) {
		one.Score = Score{Failed: true}
		return one
	}
	if o.Distance != nil && finite(*o.Distance) {
		one.Distance, one.HasDistance = *o.Distance, true
	}
	one.Features = features(o.Metrics, d.niches)
	return one
}

func (d *driver[C]) Diversity() float64 { return d.method.Spread() }

func (d *driver[C]) inspect() Snapshot {
	s := Snapshot{Best: d.Best.Ref}
	d.method.Describe(&s)
	return s
}

// founder returns the one that a slot starts from, or nobody.
func (d *driver[C]) founder(slot int) individual[C] {
	if len(d.founders) == 0 {
		return nobody[C]()
	}
	return d.founders[slot%len(d.founders)]
}

// refs lists those that name something, each once.
func refs(all ...Ref) []Ref {
	var named []Ref
	for _, ref := range all {
		if ref != 0 && !slices.Contains(named, ref) {
			named = append(named, ref)
		}
	}
	return named
}

func compareScores(a, b Score) int {
	switch {
	case a.Better(b):
		return -1
	case b.Better(a):
		return 1
	}
	return 0
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// scramble is the SplitMix64 step.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// spread is the mean distance over a bounded number of pairs among n.
func spread(n int, distance func(i, j int) float64) float64 {
	if n < 2 {
		return 0
	}
	sum, pairs := 0.0, min(n, 32)
	for k := range pairs {
		i := k * n / pairs
		sum += distance(i, (i+n/2)%n)
	}
	return min(1, sum/float64(pairs))
}
