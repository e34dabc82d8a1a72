package lab

import (
	"cmp"
	"context"
	"slices"

	"cultivar/core/candidates"
	"cultivar/core/evaluate"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

// Job asks for an experiment's score.
type Job struct {
	Seq  int
	Node string
	Key  string // the prefix of its checkpoints
	// Candidate is the kind's own form of it, which only a built-in evaluator needs.
	Candidate candidates.Candidate
}

// Scored is an experiment after its evaluation.
type Scored struct {
	Experiment *store.Experiment
	Result     evaluate.Result
}

// settled is the checkpoint of an evaluation that has been charged.
type settled struct {
	Result evaluate.Result `json:"result"`
	Repeat bool            `json:"repeat,omitempty"` // a confirmation is owed

	doubted bool              // the candidate has failed a confirmation, and gets no second chance at luck
	kept    *store.Experiment // the best, as it was before this candidate replaced it
}

// Evaluate scores an experiment, unless the record already has its candidate's
// score. The same Job after a crash returns what it returned before.
func (l *Lab) Evaluate(ctx context.Context, job Job) (Scored, error) {
	e, err := l.Ledger.Get(job.Seq)
	if err != nil {
		return Scored{}, err
	}
	vacate, err := l.folders.take(ctx, l.Path(e))
	if err != nil {
		return Scored{}, err
	}
	defer vacate()
	var memo settled
	found, err := l.Ledger.Load(job.Key+"settled", &memo)
	if err == nil && !found {
		e, err = l.evaluateOnce(ctx, job, e, &memo)
	}
	if err == nil && memo.Repeat {
		e, err = l.confirm(ctx, job, e, &memo)
	}
	if err == nil {
		err = l.mirror(e)
	}
	if err == nil && !found && memo.Result.Failed() {
		err = l.doubtEvaluator(ctx)
	}
	return Scored{e, memo.Result}, fatal(ctx, err)
}

func (l *Lab) evaluateOnce(ctx context.Context, job Job, e *store.Experiment, memo *settled) (*store.Experiment, error) {
	handle, err := l.handle(job.Key + string(store.ForScore))
	if err != nil {
		return nil, err
	}
	if handle == "" { // otherwise a cluster is still at work in the folder
		var settledNow bool
		var leave func()
		if e, settledNow, leave, err = l.begin(ctx, job, e, memo); err != nil || settledNow {
			return e, err
		}
		defer leave()
	}
	result, encoded, err := l.score(ctx, e, job, store.ForScore)
	if err != nil {
		return nil, err
	}
	err = l.Ledger.Commit(func(book *ledger.Book) (err error) {
		e, err = l.settle(book, job, memo, store.ForScore, result, encoded)
		return err
	})
	return e, err
}

// begin fixes what the candidate is, then answers from the record or reserves an
// evaluation. In that case the caller has the candidate to itself until it leaves.
func (l *Lab) begin(ctx context.Context, job Job, e *store.Experiment, memo *settled) (_ *store.Experiment, done bool, leave func(), err error) {
	if err := l.ensureFolder(e); err != nil {
		return nil, false, nil, err
	}
	candidate, rejection := []byte(e.Candidate), ""
	if l.Files != nil {
		if candidate, rejection, err = l.Prepare(e, job.Node); err != nil {
			return nil, false, nil, err
		}
	} else if len(candidate) == 0 {
		rejection = cmp.Or(e.Error, "no candidate was made")
	}
	if leave, err = l.candidates.take(ctx, string(candidate)); err != nil {
		return nil, false, nil, err
	}
	send := l.Ledger.Commit
	if e.Reserved && l.Files == nil {
		send = l.Ledger.Do // its proposal is already on disk
	}
	err = send(func(book *ledger.Book) (err error) {
		if memo.kept, err = l.supersede(book, job.Seq, candidate); err == nil {
			e, done, err = l.recallOrReserve(book, job, memo, candidate, rejection)
		}
		return err
	})
	err = cmp.Or(l.mirror(memo.kept), err)
	if err != nil || done {
		leave()
	}
	return e, done, leave, err
}

func (l *Lab) recallOrReserve(book *ledger.Book, job Job, memo *settled, candidate []byte, rejection string) (e *store.Experiment, done bool, err error) {
	if rejection != "" {
		e, err = l.settle(book, job, memo, store.FromCache, evaluate.Result{Cause: evaluate.CauseRejected, Error: rejection}, []byte{})
		return e, true, err
	}
	twin, err := book.Twin(candidate)
	if err != nil {
		return nil, false, err
	}
	if twin != nil && (twin.Status == store.StatusScored || twin.Done() && job.Seq != book.Run.Baseline && twin.Seq > book.Run.Pardoned) {
		result, err := recordedResult(book, twin)
		if err != nil {
			return nil, false, err
		}
		book.Run.CacheHits++
		memo.doubted = twin.Unconfirmed
		e, err = l.settle(book, job, memo, store.FromCache, result, candidate)
		return e, true, err
	}
	if e, err = book.Get(job.Seq); err != nil {
		return nil, false, err
	}
	recorded := e.Reserved && string(e.Candidate) == string(candidate)
	if job.Seq != book.Run.Baseline {
		if err := book.Reserve(e); err != nil || recorded {
			return e, false, cmp.Or(err, book.TimeSpent())
		}
	}
	e.Status, e.Candidate, e.Improved = store.StatusPending, candidate, false
	e, err = book.Update(job.Seq, func(stored *store.Experiment) { *stored = *e })
	return e, false, err
}

// recordedResult rebuilds the result that gave an experiment its score.
func recordedResult(book *ledger.Book, e *store.Experiment) (result evaluate.Result, err error) {
	notes, err := book.NotesOf(e.Seq)
	for _, note := range slices.Backward(notes) {
		if note.Evaluation != nil && !note.Evaluation.Purpose.Apart() {
			result = note.Evaluation.Result
			break
		}
	}
	result.Fitness, result.Infeasible, result.Metrics = e.Fitness, e.Infeasible, e.Metrics
	result.Cause, result.Error, result.Unsealed, result.Duration = e.Cause, e.Error, e.Unsealed, 0
	return result, err
}

// settle records a result. A candidate that is not nil replaces the experiment's.
func (l *Lab) settle(book *ledger.Book, job Job, memo *settled, purpose store.Purpose, result evaluate.Result, candidate []byte) (*store.Experiment, error) {
	before, err := book.Get(job.Seq)
	if err != nil {
		return nil, err
	}
	parent, bar, err := l.rivals(book, before)
	if err != nil {
		return nil, err
	}
	memo.Result = result
	e, err := book.Update(job.Seq, func(e *store.Experiment) {
		if candidate != nil {
			e.Candidate = candidate
		}
		book.Apply(e, result)
		if purpose == store.FromCache {
			book.Waive(e)
		} else if e.Reserved {
			if book.Charge(e); l.Breeds() {
				e.Evaluation = book.Run.Evaluations // others may have given their turn back
			}
		}
		// A lead that may be noise does not count until it is confirmed.
		e.Unconfirmed = book.Run.Noise > 0 && bar != nil && bar.Status == store.StatusScored && book.Better(e, bar)
		e.Improved = !e.Unconfirmed && parent != nil && book.Better(e, parent)
		// Noise is measured on the baseline or, without one, on the first lead.
		leads := purpose != store.FromCache && (bar == nil || book.Better(e, bar))
		probing := (e.Seq == book.Run.Baseline || leads) && book.Run.Differences == nil && !result.Failed() && l.mayBeNoisy()
		memo.Repeat = e.Unconfirmed && !memo.doubted || probing
	})
	if err != nil {
		return nil, err
	}
	if result.Output != "" || result.Feedback != "" || l.Breeds() || memo.Repeat {
		err = book.Note(e.Seq, store.Note{Node: job.Node, Evaluation: &store.Evaluation{Purpose: purpose, Result: result}})
	}
	if err == nil && !memo.Repeat {
		e, err = l.conclude(book, e, parent)
	}
	book.DropCheckpoints(job.Key + string(store.ForScore))
	return e, cmp.Or(err, book.Save(job.Key+"settled", memo))
}

// rivals returns an experiment's parent, and what it must beat to lead: on the
// ladder that parent, and elsewhere the best so far. Either may be nil.
func (l *Lab) rivals(book *ledger.Book, e *store.Experiment) (parent, bar *store.Experiment, err error) {
	if len(e.Parents) > 0 {
		parent, err = book.Get(e.Parents[0])
	}
	if bar = book.Best(); e.Operator == climbed {
		bar = parent
	} else if bar != nil && bar.Seq == e.Seq {
		bar = nil
	}
	return parent, bar, err
}

// conclude draws what follows from a final score.
func (l *Lab) conclude(book *ledger.Book, e, parent *store.Experiment) (*store.Experiment, error) {
	l.announce(book, e)
	if err := l.reward(book, e); err != nil {
		return nil, err
	}
	return l.judge(book, e, parent)
}

func (l *Lab) announce(book *ledger.Book, e *store.Experiment) {
	switch log := l.Logger(FromEngine, e.ID); {
	case e.Status == store.StatusFailed && e.Free && e.Cause != evaluate.CauseRejected:
		log.Warnf("Failed before with the same files: %s", e.Error)
	case e.Status == store.StatusFailed:
		log.Warnf("Failed: %s", e.Error)
	case e.Seq == book.Run.Baseline:
		log.Infof("The baseline scores %v.", e.Fitness)
	case e.Seq == book.Run.Best:
		log.Infof("Scored %v, the best so far.", e.Fitness)
	case l.Files != nil:
		log.Infof("Scored %v.", e.Fitness)
	}
}

// Breeds reports whether candidates are made after their experiments are.
func (b *Bench) Breeds() bool {
	_, breeder := b.Kind.(candidates.Breeder)
	return breeder || b.Files != nil
}
