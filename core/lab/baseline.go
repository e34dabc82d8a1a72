package lab

import (
	"cmp"
	"context"
	"fmt"

	"cultivar/core/candidates"
	"cultivar/core/evaluate"
	"cultivar/core/ladder"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/sandbox/paths"
)

const baselineKey = "baseline/"

// AddBaseline returns the experiment of the candidate to beat, recording it if it is
// new, or 0 if the project has none.
func (l *Lab) AddBaseline() (seq int, err error) {
	candidate, ok := l.Kind.Baseline()
	if !ok {
		return 0, nil
	}
	// It is committed first, or after a crash its folder would pass for someone else's.
	err = l.Ledger.Commit(func(book *ledger.Book) error {
		if seq = book.Run.Baseline; seq == 0 {
			seq, book.Run.Baseline = book.NextSeq(), book.NextSeq()
			return book.Add(l.newBaseline(book.Run.Branch, candidate))
		}
		e, err := book.Get(seq)
		if err == nil && e.Status == store.StatusFailed && l.Breeds() {
			book.DropCheckpoints(baselineKey) // the run cannot go on without it
		}
		return err
	})
	return seq, err
}

// ScoreBaseline evaluates the candidate to beat, once in a run and free of charge.
// It returns nil if the project has none.
func (l *Lab) ScoreBaseline(ctx context.Context) (*Scored, error) {
	seq, err := l.AddBaseline()
	if err != nil || seq == 0 {
		return nil, err
	}
	if err := l.found(ctx, seq); err != nil {
		return nil, err
	}
	candidate, _ := l.Kind.Baseline()
	scored, err := l.Evaluate(ctx, Job{Seq: seq, Node: "Baseline", Key: baselineKey, Candidate: candidate})
	return &scored, err
}

// found gives a bred kind's baseline the form and the genome that its children will have.
func (l *Lab) found(ctx context.Context, seq int) error {
	breeder, breeds := l.Kind.(candidates.Breeder)
	if !breeds {
		return nil
	}
	founder, err := breeder.Founder(ctx)
	if err != nil {
		return err
	}
	return l.Ledger.Do(func(book *ledger.Book) error {
		_, err := book.Update(seq, func(e *store.Experiment) {
			if e.Genome == nil {
				e.Candidate, e.Genome = founder.Candidate, founder.Genome
			}
		})
		return err
	})
}

func (l *Lab) newBaseline(branch int, candidate any) *store.Experiment {
	e := &store.Experiment{ID: ladder.BaselineName, Status: store.StatusPending, Operator: "baseline"}
	if l.Files == nil {
		e.Candidate = l.Kind.Encode(candidate)
	}
	l.Assign(e)
	if position := (ladder.Position{Branch: branch}); branch != 0 {
		if !paths.Exists(l.Project.Path(position.Dir())) {
			e.ID, e.Dir, e.Search = position.Name(), position.Dir(), ladder.BranchName(branch)
		}
	}
	return e
}

// Reevaluate scores a copy of an experiment and notes the result as a repeat,
// which changes no score.
func (l *Lab) Reevaluate(ctx context.Context, seq int) (evaluate.Result, error) {
	e, err := l.Ledger.Get(seq)
	if err != nil {
		return evaluate.Result{}, err
	}
	if l.Files == nil && len(e.Candidate) == 0 {
		return evaluate.Result{}, fmt.Errorf("%s has no candidate to evaluate", e.ID)
	}
	result, _, err := l.scoreCopy(ctx, e)
	if err != nil {
		return result, err
	}
	return result, l.Ledger.Commit(func(book *ledger.Book) error { return noteRepeat(book, seq, "Evaluate again", result) })
}

// scoreCopy also returns the candidate that the copy held.
func (l *Lab) scoreCopy(ctx context.Context, e *store.Experiment) (result evaluate.Result, candidate []byte, err error) {
	job := Job{Key: fmt.Sprintf("copy %d/", e.Seq)}
	err = l.inScratch(e, func(scratch *store.Experiment) (err error) {
		if candidate = e.Candidate; l.Files != nil {
			candidate, _, err = l.Prepare(scratch, "")
		}
		if err = cmp.Or(err, l.Ledger.Drop(job.Key)); err == nil {
			result, _, err = l.score(ctx, scratch, job, store.ForRepeat)
		}
		return err
	})
	return result, candidate, cmp.Or(err, l.Ledger.Drop(job.Key))
}

// ScoreHoldout has the holdout evaluator, if there is one, score the best
// experiment, unless it already has. One that failed may have been mended.
func (l *Lab) ScoreHoldout(ctx context.Context) error {
	best, err := ledger.Read(l.Ledger, func(book *ledger.Book) (*store.Experiment, error) {
		if book.Run.HoldoutOf == book.Run.Best && !book.Run.HoldoutFailed() {
			return nil, nil
		}
		return book.Best(), nil
	})
	if err != nil || best == nil {
		return err
	}
	holdout, err := evaluate.OpenHoldout(l.Project, l.evaluatorOptions())
	if err != nil || holdout == nil {
		return err
	}
	defer holdout.Close()
	const name = "holdout"
	return l.inScratch(best, func(scratch *store.Experiment) error {
		if err := l.Ledger.Drop(name); err != nil {
			return err
		}
		result, err := l.runEvaluator(ctx, holdout, scratch, name)
		if err != nil {
			return err
		}
		if log := l.Logger(FromEngine, best.ID); result.Failed() {
			log.Warnf("It failed on the holdout: %s", result.Error)
		} else {
			log.Infof("It scores %v on the holdout.", result.Fitness)
		}
		return l.Ledger.Commit(func(book *ledger.Book) error {
			book.Run.Holdout, book.Run.HoldoutOf = &result, best.Seq
			note := store.Note{Node: "Holdout", Evaluation: &store.Evaluation{Purpose: store.ForHoldout, Result: result}}
			book.DropCheckpoints(name)
			return book.Note(best.Seq, note)
		})
	})
}
