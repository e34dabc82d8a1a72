// Package store is the record: a project's runs, experiments, checkpoints and
// spending, in SQLite. One controller writes it while any number read.
package store

import (
	"path/filepath"
	"time"

	"github.com/goccy/go-json"

	"cultivar/core/evaluate"
	"cultivar/core/project"
	"cultivar/optimizers"
)

// State is where a run stands.
type State string

// The states of a run.
const (
	Running  State = "running"
	Paused   State = "paused"
	Stopped  State = "stopped"
	Finished State = "finished"
	Failed   State = "failed"
)

// Live reports whether a controller is at work on the run.
func (s State) Live() bool { return s == Running || s == Paused }

// Run is one execution of a workflow on a project.
type Run struct {
	ID      int       `json:"id"`
	State   State     `json:"state"`
	Message string    `json:"message,omitempty"` // why it is paused or has ended
	Started time.Time `json:"started"`
	// Imported runs hold experiment folders that were made without the app.
	Imported bool `json:"imported,omitempty"`
	// Comparison names a run that is one of several being compared.
	Comparison string         `json:"comparison,omitempty"`
	Kind       string         `json:"kind"`
	Maximize   bool           `json:"maximize"`
	Seed       int64          `json:"seed"`
	Budget     project.Budget `json:"budget"`
	// MaxCycles is n_cycles, for a workflow that counts cycles.
	MaxCycles int `json:"max_cycles,omitempty"`
	// Branch is the number of the branch that a Branch/Level/Step run works on.
	Branch int `json:"branch,omitempty"`
	// Spent is true if the run finished because a budget ran out, not at its end node.
	Spent bool `json:"spent,omitempty"`

	Experiments int     `json:"experiments"` // how many are recorded
	Evaluations int     `json:"evaluations"` // of new candidates, failures included
	Failures    int     `json:"failures"`
	Failing     int     `json:"failing,omitempty"` // failures in a row, since the evaluator was last seen to work
	CacheHits   int     `json:"cache_hits"`
	Repeats     int     `json:"repeats"` // confirmations of a noisy score
	Cycles      int     `json:"cycles"`
	Calls       int     `json:"calls"`
	Tokens      int     `json:"tokens"`
	USD         float64 `json:"usd"`
	Answered    int     `json:"answered"` // calls that got a usable reply
	Unpriced    int     `json:"unpriced"` // calls whose cost is unknown and not in USD
	// UnpricedTokens are those calls' share of Tokens.
	UnpricedTokens int           `json:"unpriced_tokens,omitempty"`
	Elapsed        time.Duration `json:"elapsed"` // while not paused or stopped

	Best        int     `json:"best"` // an experiment's Seq, or 0
	BestFitness float64 `json:"best_fitness"`
	Baseline    int     `json:"baseline"`
	// Pardoned is the last experiment whose failure may have been mended while the run was stopped.
	Pardoned int `json:"pardoned,omitempty"`
	// Noise is the standard deviation of one score, or 0 if repeats agree.
	Noise float64 `json:"noise,omitempty"`
	// Differences are between two scores of one candidate: the latest, which give Noise.
	Differences []float64 `json:"differences,omitempty"`
	// Holdout is the holdout evaluator's verdict on experiment HoldoutOf.
	Holdout   *evaluate.Result `json:"holdout,omitempty"`
	HoldoutOf int              `json:"holdout_of,omitempty"`
}

// Definition is what a run was last started with.
type Definition struct {
	Config   json.RawMessage `json:"config"`
	Workflow json.RawMessage `json:"workflow"`
	// Identity holds a digest of each thing that the run depends on, by its name.
	Identity map[string]string `json:"identity"`
}

// Status is where an experiment stands.
type Status string

// The statuses of an experiment.
const (
	StatusPending Status = "pending" // proposed, or being evaluated
	StatusQueued  Status = "queued"  // waiting on a cluster
	StatusScored  Status = "scored"
	StatusFailed  Status = "failed"
)

// Experiment is one candidate with its parents and score. Those that a reader
// returns are shared and must not be changed.
type Experiment struct {
	Seq     int     `json:"-"` // from 1, in the order proposed
	ID      string  `json:"-"` // unique in its run
	Status  Status  `json:"-"`
	Fitness float64 `json:"-"` // only if scored
	// Candidate is the parameter object, formula or SMILES; for files, their digest.
	Candidate json.RawMessage `json:"-"`
	// Dir is relative to the project, or empty if the experiment has no folder.
	Dir string `json:"-"`

	Parents    []int  `json:"parents,omitempty"`
	Search     string `json:"search,omitempty"` // the evolve node or branch that proposed it
	Operator   string `json:"operator,omitempty"`
	Generation int    `json:"generation,omitempty"`
	Slot       int    `json:"slot,omitempty"` // its particle, or place in the population
	Lineage    int    `json:"lineage,omitempty"`
	Retired    string `json:"retired,omitempty"` // why its lineage ended with it
	Title      string `json:"title,omitempty"`   // its hypothesis, in one line
	Verdict    string `json:"verdict,omitempty"` // on that hypothesis

	// Genome is what its kind needs to breed from it, if Candidate is not enough.
	Genome json.RawMessage `json:"genome,omitempty"`
	// Position is the strategy vector that its change really had, in a guided swarm.
	Position []float64 `json:"position,omitempty"`

	Improved   bool           `json:"improved,omitempty"` // on its first parent
	Infeasible bool           `json:"infeasible,omitempty"`
	Cause      evaluate.Cause `json:"cause,omitempty"`
	Error      string         `json:"error,omitempty"`
	Metrics    map[string]any `json:"metrics,omitempty"`
	Unsealed   bool           `json:"unsealed,omitempty"`
	// Unconfirmed marks a score that leads the best one by less than the noise.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Inherited experiments were scored before this run, and cost it nothing.
	Inherited bool `json:"inherited,omitempty"`
	// Origin is where an earlier run keeps an inherited experiment's evidence.
	Origin *Origin `json:"origin,omitempty"`
	// Free marks one that cost no evaluation: it was rejected first, or came from the cache.
	Free bool `json:"free,omitempty"`
	// Scripted marks one that a shell node has evaluated.
	Scripted bool `json:"scripted,omitempty"`
	// Reserved is true while it holds an evaluation of the budget that has not ended.
	Reserved bool `json:"reserved,omitempty"`

	// Evaluation, Elapsed, RunTokens and RunUSD are the run's totals when it was
	// scored: the x axes of charts. Evaluation is 0 for the baseline.
	Evaluation int           `json:"evaluation,omitempty"`
	Elapsed    time.Duration `json:"elapsed,omitempty"`
	RunTokens  int           `json:"run_tokens,omitempty"`
	RunUSD     float64       `json:"run_usd,omitempty"`
	Duration   time.Duration `json:"duration,omitempty"` // of its evaluation
}

// Origin names an experiment of another run.
type Origin struct {
	Run int `json:"run"`
	Seq int `json:"seq"`
}

// Done reports whether the experiment is scored or has failed.
func (e *Experiment) Done() bool { return e.Status == StatusScored || e.Status == StatusFailed }

// Score ranks the experiment. One without a fitness ranks below all that have one.
func (e *Experiment) Score(maximize bool) optimizers.Score {
	score := optimizers.Score{Loss: e.Fitness, Infeasible: e.Infeasible, Failed: e.Status != StatusScored}
	if maximize {
		score.Loss = -score.Loss
	}
	return score
}

// Public is an experiment as scripts see it in status and reports.
type Public struct {
	ID        string          `json:"id"`
	Parents   []string        `json:"parents"`
	Status    Status          `json:"status"`
	Fitness   *float64        `json:"fitness"`
	Dir       *string         `json:"dir"`
	Error     *string         `json:"error"`
	Candidate json.RawMessage `json:"candidate"`

	Feasible   bool           `json:"feasible"`
	Metrics    map[string]any `json:"metrics,omitempty"`
	Search     string         `json:"search,omitempty"`
	Operator   string         `json:"operator,omitempty"`
	Generation int            `json:"generation"`
	Hypothesis string         `json:"hypothesis,omitempty"`
	Verdict    string         `json:"verdict,omitempty"`
	Unsealed   bool           `json:"unsealed,omitempty"`
	// Unconfirmed says that its lead was within the noise, so that it cannot be the best.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Holdout is its score on the holdout, which only reports give.
	Holdout         *float64 `json:"holdout,omitempty"`
	HoldoutFeasible *bool    `json:"holdout_feasible,omitempty"`
}

// Public converts the experiment of a project at root. idOf names its parents.
func (e *Experiment) Public(root string, idOf func(seq int) string) Public {
	public := Public{
		ID: e.ID, Parents: []string{}, Status: e.Status, Candidate: e.Candidate,
		Metrics: e.Metrics, Search: e.Search, Operator: e.Operator, Generation: e.Generation,
		Hypothesis: e.Title, Verdict: e.Verdict, Unsealed: e.Unsealed, Unconfirmed: e.Unconfirmed,
	}
	for _, parent := range e.Parents {
		public.Parents = append(public.Parents, idOf(parent))
	}
	if len(e.Candidate) == 0 {
		public.Candidate = json.RawMessage("null")
	}
	if e.Status == StatusScored {
		public.Fitness, public.Feasible = &e.Fitness, !e.Infeasible
	}
	if e.Dir != "" {
		public.Dir = new(filepath.Join(root, e.Dir))
	}
	if e.Error != "" {
		public.Error = &e.Error
	}
	return public
}

// Generation sums up one generation of one search. A long run keeps only some.
type Generation struct {
	Search     string        `json:"search"`
	Number     int           `json:"number"`
	Evaluation int           `json:"evaluation"` // the run's total at its end
	Used       int           `json:"used"`       // this search's total at its end
	Elapsed    time.Duration `json:"elapsed"`
	Scored     int           `json:"scored"` // Best and Mean mean nothing if it is 0
	Best       float64       `json:"best"`
	Mean       float64       `json:"mean"`
	Diversity  float64       `json:"diversity"`
}
