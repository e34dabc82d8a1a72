package candidates

import (
	"context"

	"github.com/goccy/go-json"

	"cultivar/core/evaluate"
	"cultivar/optimizers"
)

// Breeder is a Kind whose children are made one at a time in the body of an
// evolve node, by an agent or by the kind's own operators. Its Search is not used.
type Breeder interface {
	// Dimensions is the length of a swarm's strategy vector.
	Dimensions() int
	// Tune fills the settings that a search leaves empty with what suits the kind.
	Tune(optimizers.Settings) optimizers.Settings
	// Founder returns the baseline as the record should hold it, or the config's fault.
	Founder(ctx context.Context) (Specimen, error)
	// Distance compares two encoded candidates, from 0 to 1.
	Distance(a, b string) float64
	// Query returns words with which to search the wiki before changing a parent.
	Query(parent Specimen) string
	// Brief tells an agent what to do, and gives the JSON Schema of its proposal.
	Brief(ctx context.Context, order Order) (text string, schema json.RawMessage, err error)
	// Operate makes a proposal with no model. The same order gives the same proposal.
	Operate(ctx context.Context, order Order) (json.RawMessage, error)
	// Express carries a proposal out. A Rejection is sent back to the proposer.
	Express(ctx context.Context, order Order, proposal json.RawMessage) (Specimen, error)
}

// Specimen is a candidate as the record holds it.
type Specimen struct {
	Candidate json.RawMessage // as Encode gives it
	Genome    json.RawMessage
	Position  []float64      // the strategy vector that its change really had
	Metrics   map[string]any // once it is scored
}

// Order asks for one child.
type Order struct {
	Parent   Specimen
	Donor    *Specimen // to cross with the parent, if set
	Best     *Specimen // the best that the search knows
	Mutate   bool
	Position []float64 // the strategy vector, in a swarm
	Seed     uint64    // the same for every attempt at one child
	Attempt  int       // from 1
}

// Rejection says why a proposal makes no candidate.
type Rejection string

func (r Rejection) Error() string { return string(r) }

// Targeted is a Kind that aims at a band of one metric.
type Targeted interface {
	// Gap is how far a scored candidate is from the band, if its metrics say.
	Gap(metrics map[string]any) (distance float64, known bool)
	// Observable names the metric that hypotheses are about, and how far it can
	// be trusted to differ between two scored candidates.
	Observable(parent, child map[string]any) (metric string, tolerance float64)
}

// Evaluating is a Kind that may bring an evaluator which, unlike a Scorer, runs
// outside this process. A Kind that holds processes is also an io.Closer.
type Evaluating interface {
	// Evaluator returns nil if the project has its own.
	Evaluator() (evaluator evaluate.Evaluator, maximize bool)
	// Identity changes whenever that evaluator would score differently under the same config,
	// and a score is not repeated to test it for noise. It is empty if Evaluator is nil.
	Identity() string
}

// Checking is a Kind with a second, costlier method for the best few of a run.
type Checking interface {
	// Checker names the method. A count of 0 checks none.
	Checker() (name string, checker evaluate.Evaluator, count int)
}
