package optimizers

import (
	"cmp"
	"math/rand/v2"
)

// NewRandom returns random search, the control that other strategies are judged
// against. The population, 20 by default, is only the size of a batch.
func NewRandom[C any](s Settings, draw func(*rand.Rand) C) (Strategy[C], error) {
	return newRandom(s, draw, false)
}

func newRandom[C any](s Settings, draw func(*rand.Rand) C, guided bool) (Strategy[C], error) {
	s.Algorithm = Random
	if err := s.Validate(); err != nil {
		return nil, err
	}
	r := &randomSearch[C]{driver: newDriver[C](s, Random), draw: draw, guided: guided, size: cmp.Or(s.Population, 20)}
	r.method = r
	return r.driver, nil
}

type randomSearch[C any] struct {
	*driver[C]
	draw   func(*rand.Rand) C
	guided bool // every candidate is an independent change to a founder
	size   int
}

func (r *randomSearch[C]) Propose(p *Proposal[C]) bool {
	p.Candidate, p.Operator = r.draw(r.rng), "random"
	if r.guided {
		p.Parents, p.Mutate = refs(r.founder(p.Slot).Ref), true
	}
	return true
}

func (r *randomSearch[C]) BatchSize() int     { return r.size }
func (r *randomSearch[C]) Absorb([]trial[C])  {}
func (r *randomSearch[C]) Spread() float64    { return 1 }
func (r *randomSearch[C]) Describe(*Snapshot) {}
func (r *randomSearch[C]) State() any         { return &r.size }
