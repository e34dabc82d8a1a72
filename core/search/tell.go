package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cultivar/core/candidates"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/optimizers"
)

const (
	recentKept    = 256
	ownShown      = 8
	siblingsShown = 6
	// barrenLimit ends a search whose proposals cost time or money and are never evaluated.
	barrenLimit     = 40
	paidBarrenLimit = 16
)

// told is what later trials may learn of an earlier one.
type told struct{ Seq, Lineage, Parent int }

// tell hands over the trials that have ended: in async mode each as it comes,
// otherwise a whole generation in the order proposed.
func (d *driver) tell(book *ledger.Book) error {
	d.foreignTwin = false
	if !d.Settings.Async && (len(d.Waiting) > 0 || d.blocked()) {
		return nil
	}
	for _, twins := range []bool{false, true} { // a twin's experiment is settled first
		for _, trial := range d.Trials {
			if trial.Twin == twins && trial.outcome == nil && (trial.ended || twins) {
				if err := d.conclude(book, trial); err != nil {
					return err
				}
			}
		}
	}
	if d.foreignTwin && !d.Settings.Async {
		return nil
	}
	for _, trial := range d.Trials {
		if trial.outcome != nil {
			if err := d.hear(book, trial); err != nil {
				return err
			}
		}
	}
	d.Trials = slices.DeleteFunc(d.Trials, func(t *Trial) bool { return t.outcome != nil })
	if d.over() {
		if err := d.closeGeneration(book); err != nil {
			return err
		}
	}
	return d.markRetired(book)
}

// conclude finds a trial's outcome. What the body left unevaluated has failed.
func (d *driver) conclude(book *ledger.Book, trial *Trial) error {
	e, err := book.Get(trial.Seq)
	if err == nil && !e.Done() && !trial.Twin {
		e, err = d.Lab.Abandon(book, trial.Seq, "The workflow did not evaluate it.")
	}
	if err != nil {
		return err
	}
	if !trial.Twin && e.Free {
		d.Used--
		if d.Barren++; d.Barren >= d.patience() {
			d.end(fmt.Sprintf("Its last %d proposals gave nothing new to evaluate. %s", d.Barren, e.Error))
		}
	} else if !trial.Twin {
		d.Barren = 0
	}
	if e.Done() {
		trial.outcome = e
	} else {
		d.foreignTwin = true
	}
	return nil
}

func (d *driver) patience() int {
	if d.Lab.Paid {
		return max(paidBarrenLimit, 2*d.Settings.Population)
	}
	return max(barrenLimit, 2*d.Settings.Population)
}

func (d *driver) hear(book *ledger.Book, trial *Trial) error {
	e := trial.outcome
	if _, completes := d.Space.(candidates.Archiver); completes && d.Lab.Scorer != nil {
		trial.Candidate, _ = d.Lab.Scorer.Score(context.Background(), trial.Candidate) // as the body's evaluation left it
	}
	outcome := Outcome(d.Lab.Kind, e, trial.Candidate, d.maximize)
	outcome.Ticket = trial.Ticket
	if err := d.count(book, trial.Generation, outcome.Score); err != nil {
		return err
	}
	if !e.Unconfirmed && !outcome.Score.Failed && (d.Best == 0 || outcome.Score.Better(d.BestScore)) {
		d.Best, d.BestScore = e.Seq, outcome.Score
	}
	d.strategy.Tell(outcome)
	if d.Body == nil || trial.Twin {
		return nil
	}
	if _, guided := trial.Candidate.(optimizers.Guided); guided {
		d.Recent = append(d.Recent[max(0, len(d.Recent)-recentKept):], told{trial.Seq, trial.Lineage, firstParent(trial.Parents)})
	}
	book.DropCheckpoints(d.BodyKey(trial))
	return nil
}

// Outcome is what a strategy is told of an experiment that had a candidate.
func Outcome(kind candidates.Kind, e *store.Experiment, candidate any, maximize bool) optimizers.Outcome[any] {
	if _, guided := candidate.(optimizers.Guided); guided {
		candidate = optimizers.Guided{Identity: string(e.Candidate), Position: e.Position}
	}
	outcome := optimizers.Outcome[any]{Candidate: candidate, Score: e.Score(maximize), Ref: optimizers.Ref(e.Seq), Metrics: e.Metrics}
	if target, ok := kind.(candidates.Targeted); ok && !outcome.Score.Failed {
		if gap, known := target.Gap(e.Metrics); known {
			outcome.Distance = &gap
		}
	}
	return outcome
}

func firstParent[T ~int | ~int64](parents []T) int {
	if len(parents) == 0 {
		return 0
	}
	return int(parents[0])
}

// relatives picks the experiments that a new one's proposer is reminded of.
func (d *driver) relatives(e *store.Experiment) (own, siblings []int) {
	for _, earlier := range slices.Backward(d.Recent) {
		switch {
		case e.Lineage != 0 && earlier.Lineage == e.Lineage:
			own = append(own, earlier.Seq)
		case earlier.Parent == firstParent(e.Parents):
			siblings = append(siblings, earlier.Seq)
		}
	}
	return own[:min(len(own), ownShown)], siblings[:min(len(siblings), siblingsShown)]
}

// markRetired notes on its last experiment why a lineage ended.
func (d *driver) markRetired(book *ledger.Book) (err error) {
	if !d.Settings.Lifecycle {
		return nil
	}
	for _, retirement := range optimizers.Inspect(d.strategy).Retirements {
		if retirement.Number <= d.Retired {
			continue
		}
		d.Retired = retirement.Number
		if own, _ := d.relatives(&store.Experiment{Lineage: retirement.Lineage}); len(own) > 0 {
			_, failure := book.Update(own[0], func(e *store.Experiment) { e.Retired = string(retirement.Reason) })
			err = cmp.Or(err, failure)
		}
	}
	return err
}
