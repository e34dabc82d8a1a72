package optimizers

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
)

// Guided stands for a candidate that is made outside the strategy, as by an
// agent. A proposal names the parents and says whether to cross and mutate them,
// and the outcome brings what came of it.
type Guided struct {
	// Identity is equal for identical candidates, such as a digest of their files.
	// Outcomes and founders give it.
	Identity string
	// Position is a swarm's strategy vector, each part from 0 to 1. In a proposal
	// it is what to do; in an outcome what was really done, or nil if that is unknown.
	Position []float64
}

// NewGuided returns the strategy that the settings name, with auto meaning the
// GA, for candidates that the caller makes. Strategy vectors have the given
// number of dimensions. distance compares two identities, from 0 to 1; if it is
// nil, any two that differ are 1 apart.
func NewGuided(s Settings, dimensions int, distance func(a, b string) float64) (Strategy[Guided], error) {
	g := guide{dimensions, distance}
	if err := s.Validate(); err != nil {
		return nil, err
	}
	switch s.Algorithm {
	case PSO:
		if dimensions < 1 {
			return nil, refuse("algorithm", `these candidates have no strategy vector for a swarm to move; use "ga"`)
		}
		return newPSO(s, g, true)
	case Random:
		return newRandom(s, g.Random, true)
	}
	return newGA(s, g, true)
}

// guide leaves variation to the caller.
type guide struct {
	dimensions int
	distance   func(a, b string) float64
}

func (g guide) Random(rng *rand.Rand) Guided              { return Guided{Position: uniform(rng, g.dimensions)} }
func (guide) Cross(_ *rand.Rand, parent, _ Guided) Guided { return parent }
func (guide) Mutate(_ *rand.Rand, parent Guided) Guided   { return parent }
func (g guide) Dimensions() int                           { return g.dimensions }
func (guide) At(position []float64) Guided                { return Guided{Position: slices.Clone(position)} }
func (guide) Position(c Guided) []float64                 { return c.Position }

func (guide) Hash(c Guided) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(c.Identity))
	return hash.Sum64()
}

func (g guide) Distance(a, b Guided) float64 {
	switch {
	case a.Identity == b.Identity:
		return 0
	case g.distance == nil:
		return 1
	}
	return g.distance(a.Identity, b.Identity)
}
