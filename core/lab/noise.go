package lab

import (
	"cmp"
	"context"
	"math"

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
	again, _, err := l.score(ctx, e, job, store.ForRepeat)
	if err != nil {
		return nil, err
	}
	err = l.Ledger.Commit(func(book *ledger.Book) error {
		parent, bar, err := l.rivals(book, e)
		if err != nil {
			return err
		}
		if !again.Failed() {
			learnNoise(&book.Run, e.Fitness-again.Fitness)
		}
		e, err = book.Update(e.Seq, func(e *store.Experiment) {
			if !again.Failed() {
				e.Fitness, e.Infeasible = e.Fitness/2+again.Fitness/2, e.Infeasible || again.Infeasible
			}
			e.Unconfirmed = bar != nil && book.Better(e, bar) && !beatsNoise(book.Run, e, again, bar)
			e.Improved = !e.Unconfirmed && parent != nil && book.Better(e, parent)
		})
		if err != nil {
			return err
		}
		if e.Unconfirmed {
			l.Logger(FromEngine, e.ID).Infof("Its lead over %s is within the evaluator's noise, so it does not count.", bar.ID)
		}
		memo.Repeat = false
		book.DropCheckpoints(job.Key + string(store.ForRepeat))
		err = cmp.Or(noteRepeat(book, e.Seq, job.Node, again), book.Save(job.Key+"settled", memo))
		if err == nil {
			e, err = l.conclude(book, e, parent)
		}
		return err
	})
	return e, err
}

func noteRepeat(book *ledger.Book, seq int, node string, result evaluate.Result) error {
	book.Run.Repeats++
	return book.Note(seq, store.Note{Node: node, Evaluation: &store.Evaluation{Purpose: store.ForRepeat, Result: result}})
}

// learnNoise pools the difference between two scores of one candidate with the earlier
// ones. Those fade, since noise often shrinks as scores improve.
func learnNoise(run *store.Run, difference float64) {
	const remembered = 4
	pairs := float64(min(run.NoisePairs, remembered))
	run.NoisePairs++
	run.Noise = math.Hypot(run.Noise*math.Sqrt(pairs), difference/math.Sqrt2) / math.Sqrt(pairs+1)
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
