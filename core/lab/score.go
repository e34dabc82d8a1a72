package lab

import (
	"cmp"
	"context"
	"errors"

	"cultivar/agents/secret"
	"cultivar/core/candidates"
	"cultivar/core/evaluate"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/sandbox/guard"
)

func (l *Lab) evaluatorOptions() evaluate.Options {
	options := evaluate.Options{Env: l.env, Maximize: l.Maximize}
	if l.Files != nil {
		return l.Files.Configure(options)
	}
	return options
}

func (l *Lab) openEvaluator() (evaluate.Evaluator, error) {
	if kind, ok := l.Kind.(candidates.Evaluating); ok {
		if evaluator, _ := kind.Evaluator(); evaluator != nil {
			return evaluator, nil // the kind closes it
		}
	}
	evaluator, err := evaluate.Open(l.Project, l.evaluatorOptions())
	if err == nil {
		l.closeLater(evaluator)
	}
	return evaluator, err
}

// Prepare undoes what is not part of a files experiment's candidate, and returns
// the candidate, or why there is none.
func (l *Lab) Prepare(e *store.Experiment, node string) (candidate []byte, rejection string, err error) {
	prepared, err := l.Files.Prepare(l.Path(e))
	if err == nil && len(prepared.Reverted) > 0 {
		err = l.Ledger.Do(func(book *ledger.Book) error {
			return l.noteReverted(book, Place{Seq: e.Seq, ID: e.ID, Node: node}, prepared.Reverted)
		})
	}
	return l.Files.Encode(prepared.Candidate), prepared.Rejection, err
}

func (l *Lab) noteReverted(book *ledger.Book, place Place, changes []guard.Change) error {
	if len(changes) == 0 {
		return nil
	}
	l.Logger(FromEngine, place.ID).Warnf("Undid forbidden changes: %s", guard.Describe(changes))
	note := store.Note{Node: place.Node}
	for _, change := range changes {
		note.Reverted = append(note.Reverted, store.Reverted{Path: change.Path, Change: string(change.Action)})
	}
	return book.Note(place.Seq, note)
}

// score runs the evaluator once, and records nothing but a cluster's job id. A
// built-in evaluator that completes the candidate also returns it, encoded.
func (l *Lab) score(ctx context.Context, e *store.Experiment, job Job, purpose store.Purpose) (result evaluate.Result, encoded []byte, err error) {
	if l.Scorer == nil {
		evaluator, err := l.evaluator()
		if err != nil {
			return result, nil, err
		}
		result, err = l.runEvaluator(ctx, evaluator, e, job.Key+string(purpose))
		return result, nil, err
	}
	if job.Candidate == nil {
		return result, nil, errors.New("a built-in evaluator always gives the same score, so there is nothing to repeat")
	}
	candidate, result := l.Scorer.Score(ctx, job.Candidate)
	if archiver, ok := l.Kind.(candidates.Archiver); ok && !result.Failed() {
		result.Metrics, encoded = archiver.Describe(candidate), l.Kind.Encode(candidate)
	}
	return result, encoded, context.Cause(ctx)
}

// handle returns the id of the cluster job that a crash left running under a name.
func (l *Lab) handle(name string) (handle string, err error) {
	if l.Project.Cluster != nil {
		_, err = l.Ledger.Load(name, &handle)
	}
	return handle, err
}

func (l *Lab) runEvaluator(ctx context.Context, evaluator evaluate.Evaluator, e *store.Experiment, handleName string) (result evaluate.Result, err error) {
	leave, err := occupy(ctx, l.evaluations)
	if err != nil {
		return result, err
	}
	defer leave()
	console := l.output(FromEvaluator, e.ID)
	defer console.Close()
	job := evaluate.Job{
		ID: e.ID, Dir: l.Path(e), Candidate: e.Candidate, Console: console,
	}
	if l.Project.Cluster != nil {
		job.Submitted = func(handle string) error {
			return l.Ledger.Commit(func(book *ledger.Book) error { return book.Save(handleName, handle) })
		}
		job.Waiting = func(queued bool) { l.showQueued(e.Seq, queued) }
	}
	if job.Handle, err = l.handle(handleName); err != nil {
		return result, err
	}
	if l.Files != nil {
		result, err = l.Files.Evaluate(ctx, evaluator, job)
	} else {
		result, err = evaluator.Evaluate(ctx, job)
	}
	if err != nil && ctx.Err() != nil { // the job has been cancelled
		l.showQueued(e.Seq, false)
		return result, cmp.Or(l.Ledger.Drop(handleName), context.Cause(ctx))
	}
	if err == nil && result.Failed() {
		err = l.checkDisk()
	}
	if err == nil && l.CheckInputs != nil {
		err = l.CheckInputs()
	}
	result.Output, result.Error, result.Feedback = secret.Redact(result.Output), secret.Redact(result.Error), secret.Redact(result.Feedback)
	return result, err
}

func (l *Lab) showQueued(seq int, queued bool) {
	from, to := store.StatusQueued, store.StatusPending
	if queued {
		from, to = to, from
	}
	_ = l.Ledger.Do(func(book *ledger.Book) error { // a failure shows when the result is recorded
		if e, err := book.Get(seq); err != nil || e.Status != from {
			return err
		}
		_, err := book.Update(seq, func(e *store.Experiment) { e.Status = to })
		return err
	})
}
