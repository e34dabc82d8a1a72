package lab

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cultivar/core/candidates"
	"cultivar/core/evaluate"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

// noiseMargin is the lead, in standard deviations of one score, by which the mean of
// two scores must beat another such mean: two standard errors of their difference.
const noiseMargin = 2

func (l *Lab) mayBeNoisy() bool {
	if kind, ok := l.Kind.(candidates.Evaluating); ok && kind.Identity() != "" {
		return false
	}
	return l.Scorer == nil && !l.Project.Evaluator.Deterministic && l.Scratch == ""
}

// confirm scores an experiment a second time. Its fitness becomes the mean, and
// it leads only if that beats the noise.
func (l *Lab) confirm(ctx context.Context, job Job, e *store.Experiment, memo *settled) (*store.Experiment, error) {
	if l.Ledger.Run().Differences == nil { // leads take turns, so that a steady evaluator repeats only one
		leave, err := l.candidates.take(ctx, "noise")
		if err != nil {
			return nil, err
		}
		defer leave()
	}
	var again evaluate.Result
	var err error
	run := l.Ledger.Run()
	steady := run.Differences != nil && run.Noise == 0
	if !steady {
		if again, _, err = l.score(ctx, e, job, store.ForRepeat); err != nil {
			return nil, err
		}
	}
	err = l.Ledger.Commit(func(book *ledger.Book) error {
		parent, bar, err := l.rivals(book, e)
		if err == nil && !steady {
			e, err = l.weighRepeat(book, job, e, again, parent, bar)
		}
		if err != nil {
			return err
		}
		memo.Repeat = false
		book.DropCheckpoints(job.Key + string(store.ForRepeat))
		if err = book.Save(job.Key+"settled", memo); err == nil {
			e, err = l.conclude(book, e, parent)
		}
		return err
	})
	return e, err
}

func (l *Lab) weighRepeat(book *ledger.Book, job Job, e *store.Experiment, again evaluate.Result, parent, bar *store.Experiment) (*store.Experiment, error) {
	if !again.Failed() {
		learnNoise(&book.Run, e.Fitness-again.Fitness)
	}
	e, err := book.Update(e.Seq, func(e *store.Experiment) {
		if !again.Failed() {
			e.Fitness, e.Infeasible = e.Fitness/2+again.Fitness/2, e.Infeasible || again.Infeasible
		}
		e.Unconfirmed = bar != nil && book.Better(e, bar) && !beatsNoise(book.Run, e, again, bar)
		e.Improved = !e.Unconfirmed && parent != nil && book.Better(e, parent)
	})
	if err != nil {
		return nil, err
	}
	if e.Unconfirmed {
		l.Logger(FromEngine, e.ID).Infof("Its lead over %s is within the evaluator's noise, so it does not count.", bar.ID)
	}
	return e, noteRepeat(book, e.Seq, job.Node, again)
}

func noteRepeat(book *ledger.Book, seq int, node string, result evaluate.Result) error {
	book.Run.Repeats++
	return book.Note(seq, store.Note{Node: node, Evaluation: &store.Evaluation{Purpose: store.ForRepeat, Result: result}})
}

// learnNoise pools the difference between two scores of one candidate with the latest
// others. Older ones are forgotten, since noise may shrink a millionfold as scores improve.
func learnNoise(run *store.Run, difference float64) {
	const remembered = 5
	latest := slices.Concat(run.Differences[max(0, len(run.Differences)-remembered):], []float64{difference})
	// Coarse scores can agree many times by chance, so noise once seen is never denied.
	run.Differences, run.Noise = latest, cmp.Or(floats.Norm(latest, 2)/math.Sqrt(float64(2*len(latest))), run.Noise)
}

// beatsNoise asks the repeat to win by itself too, since the first score was
// picked out for being good.
func beatsNoise(run store.Run, e *store.Experiment, again evaluate.Result, bar *store.Experiment) bool {
	repeat := store.Experiment{Status: store.StatusScored, Fitness: again.Fitness, Infeasible: again.Infeasible}
	if again.Failed() || !repeat.Score(run.Maximize).Better(bar.Score(run.Maximize)) {
		return false
	}
	return bar.Infeasible != e.Infeasible || math.Abs(e.Fitness-bar.Fitness) > noiseMargin*run.Noise
}
