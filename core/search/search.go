// Package search drives an ask/tell strategy through a run: it turns proposals
// into experiments, within the budget and past the cache, and can stop and go on
// at any point without changing the result.
package search

import (
	"cmp"
	"context"
	"errors"
	"time"

	"cultivar/core/candidates"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/optimizers"
)

// slice is how long a search that never has to wait keeps the ledger to itself.
const slice = 50 * time.Millisecond

// Space is what a search needs of a candidates.Kind.
type Space interface {
	Search(optimizers.Settings) (optimizers.Strategy[candidates.Candidate], error)
	Encode(candidates.Candidate) []byte
}

// Search describes one search.
type Search struct {
	Lab      *lab.Lab
	Key      string // names its checkpoint
	Label    string // names it in charts
	Space    Space
	Settings optimizers.Settings
	// Generations and Evaluations end it before the run's budget does, unless 0.
	Generations, Evaluations int
	// Concurrency is how many trials may be under way.
	Concurrency int
	// Deferred says that the body makes each candidate, so that nothing is known
	// of it when it is proposed.
	Deferred bool
	// Abandons says that the run goes on without the search if that fails.
	Abandons bool
	// Parent is the parent of trials that have no other.
	Parent int

	// Body sees a trial through. If it is nil, the lab's built-in evaluator scores
	// the trial on the spot.
	Body func(context.Context, *Trial) error
	// BodyKey is the prefix of the checkpoints that Body leaves for a trial.
	BodyKey func(*Trial) string
	// Wait holds the search while the run is paused.
	Wait func(context.Context) error
}

// Trial is a proposal that has become an experiment.
type Trial struct {
	optimizers.Proposal[any]
	Seq int
	// Twin says that experiment Seq was there before, and answers for this proposal too.
	Twin bool
	// Horizon is the first experiment proposed together with this one. Only those
	// before it may shape the child, so that the number of workers cannot.
	Horizon int
	// Own are its lineage's latest experiments and Siblings its parent's latest
	// other children, newest first.
	Own, Siblings []int

	started bool
	ended   bool
	outcome *store.Experiment // if it is at hand
}

// Result is how a search ended.
type Result struct {
	Best   int // its best experiment, or 0
	Reason string
}

// Run searches until the strategy, a limit or the run's budget ends it. In the
// last case the error is a ledger.Spent, and a later Run can go on.
func (s Search) Run(ctx context.Context) (Result, error) {
	d, err := newDriver(s)
	if err != nil {
		return Result{}, err
	}
	if d.sparse() {
		err = d.runSparse(ctx)
	} else {
		err = d.run(ctx)
	}
	if err != nil && s.Abandons && ledger.Recoverable(err) && !errors.Is(err, context.Canceled) {
		err = cmp.Or(s.Lab.Ledger.Do(d.abandon), err)
	}
	return Result{d.Best, d.Ending}, err
}

// abandon gives back what the unfinished trials hold of the budget.
func (d *driver) abandon(book *ledger.Book) (err error) {
	for _, trial := range d.Trials {
		if !trial.Twin && err == nil {
			_, err = d.Lab.Abandon(book, trial.Seq, "Its search failed before it was evaluated.")
		}
	}
	return err
}

type ending struct {
	trial *Trial
	err   error
}

func (d *driver) run(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	endings := make(chan ending)
	var spent, failure error // of a body; once set, no more trials begin
	running := 0
	for {
		var unaffordable error
		if failure == nil && spent == nil {
			if running == 0 || d.Settings.Async {
				unaffordable, failure = d.round(ctx)
			}
			if failure == nil {
				running += d.launch(ctx, d.Concurrency-running, endings)
			}
		}
		if running == 0 {
			if err := cmp.Or(failure, spent, unaffordable); err != nil || d.over() {
				return err
			}
			d.awaitTwins(ctx)
			continue
		}
		if failure != nil {
			cancel(context.Canceled)
		}
		ended := <-endings
		running--
		ended.trial.ended = ended.err == nil
		if ledger.IsSpent(ended.err) {
			spent = ended.err
		} else if failure == nil {
			failure = ended.err
		}
	}
}

// round hears the trials that have ended and proposes more, in one change to the
// record, so that the checkpoint always matches the experiments.
func (d *driver) round(ctx context.Context) (unaffordable, err error) {
	if d.unlaunched() {
		return nil, nil
	}
	if err := d.Wait(ctx); err != nil {
		return nil, err
	}
	send := d.Lab.Ledger.Commit
	if d.Body == nil {
		send = d.Lab.Ledger.Do
	}
	err = send(func(book *ledger.Book) error {
		for began := time.Now(); ; {
			if err := d.advance(ctx, book); ledger.IsSpent(err) {
				unaffordable = err
			} else if err != nil {
				return err
			}
			if unaffordable != nil || d.over() || d.blocked() || time.Since(began) > slice {
				return d.save(book)
			}
		}
	})
	return unaffordable, err
}

func (d *driver) launch(ctx context.Context, room int, endings chan<- ending) (launched int) {
	for _, trial := range d.Trials {
		if launched < room && !trial.started && !trial.ended && !trial.Twin {
			launched++
			trial.started = true
			go func() { endings <- ending{trial, d.Body(ctx, trial)} }()
		}
	}
	return launched
}

// awaitTwins passes a moment if all that is left is another search's to evaluate.
func (d *driver) awaitTwins(ctx context.Context) {
	if d.foreignTwin {
		select {
		case <-time.After(slice):
		case <-ctx.Done():
		}
	}
}

// errSettings marks a checkpoint that the node's present settings cannot continue.
var errSettings = errors.New(`its search settings have changed since the run began; change them back, or start a new run with "--new"`)
