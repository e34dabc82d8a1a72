// Package candidates defines what can be searched for. Each kind lives in a
// sub-package that registers itself here.
package candidates

import (
	"context"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"cultivar/core/evaluate"
	"cultivar/core/project"
	"cultivar/optimizers"
)

// Candidate is a kind's own, immutable form of one candidate.
type Candidate = any

// Kind is one sort of candidate, set up for one project. It is safe for concurrent use.
type Kind interface {
	// Search builds a strategy, or says why this kind cannot be searched that way.
	Search(settings optimizers.Settings) (optimizers.Strategy[Candidate], error)
	// Baseline returns the candidate to beat, if the project has one.
	Baseline() (Candidate, bool)
	// Encode returns the JSON that reports show and evaluators receive. Equal
	// bytes mean identical candidates.
	Encode(Candidate) []byte
	// Write fills an existing folder with what a person or an evaluator needs to
	// rerun an encoded candidate.
	Write(encoded []byte, dir string) error
	// Inputs lists the files, by absolute path, whose contents define the score.
	Inputs() []string
}

// Copier is a Kind whose evaluations read its Inputs again and again.
type Copier interface {
	// Copies reports whether they read a copy of a file, so that an edit during a run does no harm.
	Copies(path string) bool
}

// Sampler is a Kind that can draw from its whole space, which lets a search that
// only repeats itself move on, or learn that nothing is left.
type Sampler interface {
	Sample(rng *rand.Rand) Candidate
	// Size is the number of distinct candidates, or +Inf.
	Size() float64
}

// Scorer is a built-in evaluator: pure, deterministic and run in this process.
type Scorer interface {
	// Score returns the candidate as scored, such as with its constants fitted.
	Score(ctx context.Context, candidate Candidate) (Candidate, evaluate.Result)
	Maximize() bool
}

// SelfScoring is a Kind that may bring its own evaluator.
type SelfScoring interface {
	// Scorer returns nil if the project's evaluator is an external one.
	Scorer() Scorer
}

// Archiver is a Kind whose searches try far more candidates than are worth
// keeping. Only those that improve the archive become experiments.
type Archiver interface {
	// Niche places a scored candidate on the archive's second axis, where lower is
	// simpler. A candidate is kept if it beats every kept one at or below its niche.
	Niche(Candidate, evaluate.Result) (niche int, loss float64)
	// Describe returns the metrics of a kept candidate, which may be costly.
	Describe(Candidate) map[string]any
}

// Opener sets a kind up for a project. Its errors name the field and the remedy.
type Opener func(*project.Project) (Kind, error)

var openers = map[string]Opener{}

// Register adds a kind under the name that candidate.kind gives it.
func Register(name string, open Opener) { openers[name] = open }

// Names lists the registered kinds.
func Names() []string { return slices.Sorted(maps.Keys(openers)) }

// Close ends the processes of a kind that has any.
func Close(kind Kind) {
	if closer, ok := kind.(io.Closer); ok {
		_ = closer.Close() // it only ends processes
	}
}

// Open sets up the project's kind.
func Open(p *project.Project) (Kind, error) {
	open, ok := openers[p.Candidate.Kind]
	if !ok {
		return nil, p.Problem("candidate.kind", "%q is not a kind; use one of %s", p.Candidate.Kind, strings.Join(Names(), ", "))
	}
	return open(p)
}
