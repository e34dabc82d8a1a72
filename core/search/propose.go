package search

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"cultivar/core/ledger"
	"cultivar/optimizers"
)

const (
	// After staleAfter repeats in a row, a strategy's repeats are replaced by fresh draws.
	staleAfter = 32
	// Without a sampler, a search that repeats itself this often is over.
	repeatLimit = 2000
	// drawsPerCandidate makes it all but certain that the last one of a finite space is found.
	drawsPerCandidate = 50
)

// advance tells the strategy what it can, then makes trials of what it asks for.
func (d *driver) advance(ctx context.Context, book *ledger.Book) error {
	if err := d.tell(book); err != nil {
		return err
	}
	if len(d.Waiting) == 0 && (d.Settings.Async || len(d.Trials) == 0) {
		d.fill()
	}
	horizon := book.NextSeq()
	if len(d.Trials) > 0 && !d.Settings.Async {
		horizon = d.Trials[0].Horizon
	}
	for len(d.Waiting) > 0 {
		if d.Evaluations > 0 && d.Used >= d.Evaluations {
			d.end(fmt.Sprintf("It used its %d evaluations.", d.Evaluations))
			break
		}
		if err := d.admit(ctx, book, d.Waiting[0], horizon); err != nil {
			return err
		}
		d.Waiting = d.Waiting[min(1, len(d.Waiting)):]
	}
	return nil
}

func (d *driver) fill() {
	busy := 0
	for _, trial := range d.Trials {
		if !trial.Twin {
			busy++
		}
	}
	for !d.Settings.Async || busy+len(d.Waiting) < d.Concurrency {
		proposal, ok := d.ask()
		if !ok {
			break
		}
		d.Waiting = append(d.Waiting, proposal)
	}
	if len(d.Waiting) == 0 && len(d.Trials) == 0 {
		d.end("Its strategy has nothing more to try.")
	}
}

// admit makes a trial of a proposal, unless the search has to end instead.
func (d *driver) admit(ctx context.Context, book *ledger.Book, proposal optimizers.Proposal[any], horizon int) error {
	trial := &Trial{Proposal: proposal, Horizon: horizon}
	var encoded []byte
	if !d.Deferred {
		if d.sampler != nil && float64(book.Distinct()) >= d.sampler.Size() {
			d.end("Every possible candidate has been tried.")
			return nil
		}
		if err := book.Affordable(); err != nil {
			return err
		}
		var err error
		if encoded, err = d.choose(book, trial); err != nil || encoded == nil {
			return err
		}
	}
	e := d.newExperiment(book, trial.Proposal)
	e.Candidate = encoded
	if err := book.Reserve(e); err != nil {
		return err
	}
	if d.Body == nil {
		_, result := d.Lab.Scorer.Score(ctx, trial.Candidate)
		book.Apply(e, result)
		book.Charge(e)
		trial.ended, trial.outcome = true, e
	} else {
		d.Lab.Assign(e)
		trial.Own, trial.Siblings = d.relatives(e)
	}
	trial.Seq = book.NextSeq()
	d.Used++
	d.Trials = append(d.Trials, trial)
	return book.Add(e)
}

// choose returns the trial's candidate, encoded, if it is a new one. Otherwise the
// trial has become a twin, or the search has ended.
func (d *driver) choose(book *ledger.Book, trial *Trial) ([]byte, error) {
	encoded := d.Space.Encode(trial.Candidate)
	twin, err := book.Twin(encoded)
	if err != nil || twin == nil {
		d.Repeats = 0
		return encoded, err
	}
	d.Repeats++
	if d.sampler != nil && d.Repeats > staleAfter {
		return d.draw(book, trial), nil
	}
	if d.Repeats > repeatLimit {
		d.end("It only repeats candidates that have been tried.")
		return nil, nil
	}
	book.Run.CacheHits++
	trial.Seq, trial.Twin = twin.Seq, true
	if twin.Done() {
		trial.outcome = twin
	}
	d.Trials = append(d.Trials, trial)
	return nil, nil
}

func (d *driver) draw(book *ledger.Book, trial *Trial) []byte {
	rng := rand.New(rand.NewPCG(d.Settings.Seed, uint64(trial.Ticket)))
	draws := drawsPerCandidate * math.Min(d.sampler.Size(), float64(book.Distinct()+1))
	for range int(draws) {
		candidate := d.sampler.Sample(rng)
		if encoded := d.Space.Encode(candidate); !book.Seen(encoded) {
			trial.Candidate, trial.Parents, trial.Operator = candidate, nil, "random"
			return encoded
		}
	}
	d.end("Every possible candidate has been tried.")
	return nil
}
