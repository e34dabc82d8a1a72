// Package params is the kind of candidate that is a set of named parameters.
package params

import (
	"math/rand/v2"
	"sync"

	"github.com/goccy/go-json"

	"cultivar/core/candidates"
	"cultivar/core/project"
	"cultivar/optimizers"
)

func init() { candidates.Register("params", Open) }

// kind's candidates are optimizers.Points.
type kind struct {
	project *project.Project
	space   *Space
	scorer  candidates.Scorer
	// entries are read once, so that editing a script cannot change the score in mid-run.
	entries func() ([]entry, error)
}

// Open sets the kind up from candidate.space.
func Open(p *project.Project) (candidates.Kind, error) {
	var options struct {
		Space json.RawMessage `json:"space"`
	}
	if err := p.DecodeCandidate(&options); err != nil {
		return nil, err
	}
	space, err := ParseSpace(p.File, "candidate.space", options.Space)
	if err != nil {
		return nil, err
	}
	k := &kind{project: p, space: space, entries: sync.OnceValues(func() ([]entry, error) { return survey(p) })}
	if p.Evaluator.Builtin != "" {
		if k.scorer, err = newScorer(p, space); err != nil {
			return nil, err
		}
	}
	return k, nil
}

func (k *kind) Search(settings optimizers.Settings) (optimizers.Strategy[candidates.Candidate], error) {
	strategy, err := k.space.box.Search(settings)
	if err != nil {
		return nil, err
	}
	return optimizers.Erase(strategy), nil
}

func (k *kind) Baseline() (candidates.Candidate, bool) {
	if point, ok := k.space.Default(); ok {
		return point, true
	}
	return nil, false
}

func (k *kind) Encode(c candidates.Candidate) []byte       { return k.space.Encode(c.(optimizers.Point)) }
func (k *kind) Sample(rng *rand.Rand) candidates.Candidate { return k.space.box.Random(rng) }
func (k *kind) Size() float64                              { return k.space.box.Size() }
func (k *kind) Scorer() candidates.Scorer                  { return k.scorer }
