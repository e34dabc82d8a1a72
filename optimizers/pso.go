package optimizers

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Embedding ties candidates to positions in the unit box, where a swarm flies.
// C must survive encoding/gob, as for Operators.
type Embedding[C any] interface {
	Dimensions() int
	// At returns the candidate for a position, which it must not keep or alter.
	At(position []float64) C
	// Position returns where a candidate really lies, or nil if that is unknown.
	Position(C) []float64
	Measurer[C]
}

// Social is what a particle knows of the swarm when it moves.
type Social struct {
	Previous     Ref // its last episode, scored or not
	PersonalBest Ref
	LocalBest    Ref
	GlobalBest   Ref
	Neighbours   []Ref // their last episodes
	// Shares divide the move, by L1 norm, among its momentum and the pulls of the
	// three bests. They add up to 1, or are all 0 if it did not move.
	Shares Shares
}

// Shares are the parts of a particle's velocity.
type Shares struct{ Inertia, Personal, Local, Global float64 }

// NewPSO returns a particle swarm with Clerc's constriction. Unless the settings
// say otherwise it has 20 particles in a ring, and velocities clamped to 0.2.
func NewPSO[C any](s Settings, embedding Embedding[C]) (Strategy[C], error) {
	return newPSO(s, embedding, false)
}

func newPSO[C any](s Settings, embedding Embedding[C], guided bool) (Strategy[C], error) {
	s.Algorithm = PSO
	if err := s.Validate(); err != nil {
		return nil, err
	}
	size := cmp.Or(s.Population, 20)
	w := &swarm[C]{
		driver:    newDriver[C](s, fmt.Sprintf("pso, population %d, dimensions %d", size, embedding.Dimensions())),
		embedding: embedding, guided: guided,
		topology:     cmp.Or(s.Topology, Ring),
		reach:        s.Neighbours,
		constriction: cmp.Or(s.Constriction, 0.72984),
		cognitive:    valueOr(s.Cognitive, 2.05),
		social:       valueOr(s.Social, 2.05),
		globalMix:    valueOr(s.GlobalMix, 0),
		clamp:        cmp.Or(s.VelocityClamp, 0.2),
		realized:     valueOr(s.Realized, guided),
		editBest:     valueOr(s.EditBest, false),
		failureLimit: cmp.Or(s.FailureLimit, 2),
	}
	w.populate(size)
	w.method = w
	return w.driver, nil
}

type swarm[C any] struct {
	*driver[C]
	swarmState[C]
	embedding Embedding[C]
	guided    bool // the caller makes the candidates, so a particle has one episode at a time

	topology                        string
	reach                           int
	constriction, cognitive, social float64
	globalMix, clamp                float64
	realized, editBest              bool
	failureLimit                    int
}

type swarmState[C any] struct {
	Particles []particle[C]
	Leader    int // the particle with the best memory
	Next      int // the particle whose turn it is
}

type particle[C any] struct {
	Position, Velocity []float64
	Best               memory
	Current            individual[C] // its latest scored candidate, even if worse
	Previous           Ref
	Failures           int // in a row
	Flights            int // unanswered
	Launched           bool
}

// memory is a scored position. Position is nil if there is none.
type memory struct {
	Position []float64
	Score    Score
	Ref      Ref
}

func (w *swarm[C]) populate(size int) {
	for i := range size {
		one := particle[C]{Best: memory{Score: Score{Failed: true}}, Current: nobody[C]()}
		if w.guided {
			one.Current = w.founder(i)
		}
		w.Particles = append(w.Particles, one)
		if founder := w.founder(i); i < len(w.founders) && !founder.Score.Failed {
			if position := w.locate(founder.Candidate); position != nil {
				w.remember(i, position, &founder)
			}
		}
	}
}

func (w *swarm[C]) BatchSize() int { return len(w.Particles) }

func (w *swarm[C]) Propose(p *Proposal[C]) bool {
	slot, idle := nextIdle(w.Next, len(w.Particles), func(i int) bool { return w.Particles[i].Flights > 0 })
	if !idle && w.guided {
		return false
	}
	one := &w.Particles[slot]
	w.Next, p.Slot = slot+1, slot
	one.Flights++
	neighbours := w.neighbours(slot)
	local, global := w.localBest(slot, neighbours), &w.Particles[w.Leader].Best
	if w.probe(p, global) {
		return true
	}
	var shares Shares
	switch {
	case !one.Launched:
		p.Operator = "random"
		w.scatter(one)
	case one.Failures >= w.failureLimit || (!w.guided && global.Position == nil):
		p.Operator = "resample"
		w.scatter(one)
	default:
		p.Operator = "flight"
		shares = w.fly(one, local.Position, global.Position)
	}
	p.Candidate, p.Parents = w.embedding.At(one.Position), refs(one.Current.Ref)
	if w.guided {
		if p.Mutate = true; w.editBest && local.Ref != 0 {
			p.Parents = refs(local.Ref)
		}
		p.Social = &Social{one.Previous, one.Best.Ref, local.Ref, global.Ref, w.episodes(slot, neighbours), shares}
	}
	return true
}

// mutator may be implemented by an Embedding.
type mutator[C any] interface {
	Mutate(rng *rand.Rand, parent C) C
}

const (
	probeShare  = 0.5  // of the turns of a swarm that has drawn together
	probeSpread = 0.03 // at which they are half as many
)

// probe now and then spends a turn on a mutation of the global best. The closer
// the swarm, the more often: it then has no other way out of a local minimum.
func (w *swarm[C]) probe(p *Proposal[C], global *memory) bool {
	m, ok := w.embedding.(mutator[C])
	if !ok || w.guided || global.Position == nil || !w.Particles[p.Slot].Launched || w.rng.Float64() >= probeShare/(1+w.Spread()/probeSpread) {
		return false
	}
	p.Parents, p.Operator = refs(global.Ref), "probe"
	p.Candidate = m.Mutate(w.rng, w.embedding.At(global.Position))
	return true
}

func (w *swarm[C]) scatter(one *particle[C]) {
	one.Position = uniform(w.rng, w.embedding.Dimensions())
	one.Velocity = make([]float64, len(one.Position))
	one.Launched, one.Failures = true, 0
}

// fly moves a particle. A best that is missing pulls nothing, and leaves its
// share of the social pull to the other.
func (w *swarm[C]) fly(one *particle[C], local, global []float64) Shares {
	mix := w.globalMix
	if local == nil && mix > 0 {
		mix = 1
	}
	var sum Shares
	for i, x := range one.Position {
		cognitive, social := w.cognitive*w.rng.Float64(), w.social*w.rng.Float64()
		inertia := one.Velocity[i]
		toOwn := cognitive * gap(one.Best.Position, i, x)
		toLocal := social * (1 - mix) * gap(local, i, x)
		toGlobal := social * mix * gap(global, i, x)
		one.Velocity[i] = clip(w.constriction*(inertia+toOwn+toLocal+toGlobal), -w.clamp, w.clamp)
		one.Position[i] = clip(x+one.Velocity[i], 0, 1)
		sum = Shares{sum.Inertia + math.Abs(inertia), sum.Personal + math.Abs(toOwn), sum.Local + math.Abs(toLocal), sum.Global + math.Abs(toGlobal)}
	}
	total := cmp.Or(sum.Inertia+sum.Personal+sum.Local+sum.Global, 1)
	return Shares{sum.Inertia / total, sum.Personal / total, sum.Local / total, sum.Global / total}
}

func gap(best []float64, axis int, x float64) float64 {
	if best == nil {
		return 0
	}
	return best[axis] - x
}

func (w *swarm[C]) Absorb(trials []trial[C]) {
	for i := range trials {
		slot, result := trials[i].Proposal.Slot, &trials[i].Result
		one := &w.Particles[slot]
		one.Flights--
		if trials[i].Proposal.Operator == "probe" {
			if position := w.locate(result.Candidate); position != nil {
				w.remember(w.Leader, position, result)
			}
			continue
		}
		one.Previous = result.Ref
		if result.Score.Failed {
			one.Failures++
			continue
		}
		one.Current, one.Failures = *result, 0
		position := w.locate(result.Candidate)
		if position == nil {
			position = one.Position
		}
		w.remember(slot, position, result)
		if w.realized {
			copy(one.Position, position)
		}
	}
}

// locate returns a candidate's position inside the box, or nil if it has no usable one.
func (w *swarm[C]) locate(candidate C) []float64 {
	position := w.embedding.Position(candidate)
	if len(position) != w.embedding.Dimensions() || slices.ContainsFunc(position, math.IsNaN) {
		return nil
	}
	if slices.ContainsFunc(position, func(x float64) bool { return x < 0 || x > 1 }) {
		position = slices.Clone(position)
		for i, x := range position {
			position[i] = clip(x, 0, 1)
		}
	}
	return position
}

func (w *swarm[C]) remember(slot int, position []float64, result *individual[C]) {
	best := &w.Particles[slot].Best
	if !result.Score.Better(best.Score) {
		return
	}
	*best = memory{append(best.Position[:0], position...), result.Score, result.Ref}
	if best.Score.Better(w.Particles[w.Leader].Best.Score) {
		w.Leader = slot
	}
}

func (w *swarm[C]) Spread() float64 {
	return spread(len(w.Particles), func(i, j int) float64 {
		a, b := &w.Particles[i], &w.Particles[j]
		if !a.Launched || !b.Launched {
			return 0
		}
		return meanGap(a.Position, b.Position)
	})
}

func (w *swarm[C]) Describe(s *Snapshot) {
	for i := range w.Particles {
		s.Population = append(s.Population, w.Particles[i].Current.Ref)
	}
}

func (w *swarm[C]) State() any { return &w.swarmState }
