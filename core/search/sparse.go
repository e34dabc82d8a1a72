package search

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"cultivar/core/candidates"
	"cultivar/core/evaluate"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/optimizers"
)

const (
	// RecordedLimit is the largest budget at which a built-in evaluator's every
	// candidate becomes an experiment.
	RecordedLimit = 100_000
	flushInterval = 250 * time.Millisecond
)

// sparse reports whether only the candidates that improve the archive are
// recorded. A search keeps the way it began with when its budget is raised.
func (d *driver) sparse() bool {
	if d.Body != nil || d.Strategy != nil {
		return d.Sparse
	}
	_, archives := d.Space.(candidates.Archiver)
	exhaustible := d.sampler != nil && d.sampler.Size() <= float64(max(RecordedLimit, d.Settings.Budget))
	huge := d.Settings.Budget > RecordedLimit || d.Settings.Budget == 0 && d.Generations == 0
	return archives || huge && !exhaustible
}

// scored is a proposal that a built-in evaluator has scored.
type scored struct {
	optimizers.Proposal[any]
	result  evaluate.Result
	score   optimizers.Score
	encoded []byte // set if it is to be recorded
}

// unflushed is what a sparse search has done since its checkpoint. A stop drops
// it, and the same work is done again.
type unflushed struct {
	allotted, used, failed int
	generations            []store.Generation
	run                    store.Run // as of the last allotment
	since                  time.Time
}

func (d *driver) runSparse(ctx context.Context) error {
	if d.Sparse = true; d.Archive == nil {
		d.Archive = map[int]float64{}
	}
	pending := &unflushed{since: time.Now()}
	var err error
	for err == nil && d.Ending == "" {
		if err = d.Wait(ctx); err == nil {
			err = d.generation(ctx, pending)
		}
	}
	return cmp.Or(d.Lab.Ledger.Do(func(book *ledger.Book) error {
		if err != nil && !ledger.IsSpent(err) {
			book.Use(pending.allotted, 0, 0)
			return nil
		}
		if last, keep := d.turn(d.Tally.Generation); keep {
			pending.generations = append(pending.generations, last)
		}
		return d.flush(book, pending)
	}), err)
}

func (d *driver) generation(ctx context.Context, pending *unflushed) error {
	batch, affordable, err := d.askAffordable(pending)
	if err != nil {
		return err
	}
	d.scoreAll(ctx, batch[:affordable])
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if !d.sift(batch[:affordable]) && time.Since(pending.since) < flushInterval {
		return d.tellAll(nil, batch, affordable, pending)
	}
	return d.Lab.Ledger.Do(func(book *ledger.Book) error {
		return cmp.Or(d.tellAll(book, batch, affordable, pending), d.flush(book, pending))
	})
}

// askAffordable returns the next generation, and how much of it the budget covers.
func (d *driver) askAffordable(pending *unflushed) (batch []scored, affordable int, err error) {
	err = d.Lab.Ledger.Do(func(book *ledger.Book) error { return book.Affordable() })
	if err != nil {
		return nil, 0, err
	}
	for proposal, ok := d.ask(); ok; proposal, ok = d.ask() {
		batch = append(batch, scored{Proposal: proposal, score: optimizers.Score{Failed: true}})
		if d.Settings.Async && len(batch) >= max(d.Settings.Population, 4*d.Concurrency) {
			break
		}
	}
	affordable = len(batch)
	if kind, explains := d.Space.(interface{ Ending() string }); explains && affordable == 0 {
		d.end(kind.Ending())
	} else if affordable == 0 {
		d.end("Its strategy has nothing more to try.")
	} else if d.Evaluations > 0 && d.Used+affordable >= d.Evaluations {
		affordable = max(0, d.Evaluations-d.Used)
		d.end(fmt.Sprintf("It used its %d evaluations.", d.Evaluations))
	}
	err = d.Lab.Ledger.Do(func(book *ledger.Book) error {
		affordable = book.Allot(affordable)
		book.Now()
		pending.allotted, pending.run = pending.allotted+affordable, book.Run
		return nil
	})
	return batch, affordable, err
}

func (d *driver) scoreAll(ctx context.Context, batch []scored) {
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(batch)) && ctx.Err() == nil; i = next.Add(1) - 1 {
			s := &batch[i]
			s.Candidate, s.result = d.Lab.Scorer.Score(ctx, s.Candidate)
			s.score = optimizers.Score{Loss: s.result.Fitness, Infeasible: s.result.Infeasible, Failed: s.result.Failed()}
			if d.maximize {
				s.score.Loss = -s.score.Loss
			}
		}
	}
	var workers sync.WaitGroup
	for range min(d.Concurrency, len(batch)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
}

// sift marks the candidates that improve the best or the archive, and reports whether any does.
func (d *driver) sift(batch []scored) (found bool) {
	archiver, _ := d.Space.(candidates.Archiver)
	best, known := d.BestScore, d.Best != 0
	for i := range batch {
		s := &batch[i]
		if s.score.Failed {
			continue
		}
		keep := !known || s.score.Better(best)
		if keep {
			best, known = s.score, true
		}
		if archiver != nil && d.archive(archiver.Niche(s.Candidate, s.result)) {
			keep = true
		}
		if keep {
			if archiver != nil {
				s.result.Metrics = archiver.Describe(s.Candidate)
			}
			s.encoded, found = d.Space.Encode(s.Candidate), true
		}
	}
	return found
}

func (d *driver) archive(niche int, loss float64) bool {
	for other, least := range d.Archive {
		if other <= niche && least <= loss {
			return false
		}
	}
	d.Archive[niche] = loss
	return true
}

// tellAll answers a whole batch, failing what the budget did not cover. It needs
// a book only if there is something to keep.
func (d *driver) tellAll(book *ledger.Book, batch []scored, affordable int, pending *unflushed) error {
	for i, s := range batch {
		// What is not recorded stands in the tree for its nearest recorded ancestor.
		ref := firstParent(s.Parents)
		if i < affordable {
			d.countSparse(s, pending)
		}
		if s.encoded != nil && !book.Seen(s.encoded) {
			e := d.newExperiment(book, s.Proposal)
			e.Candidate, e.Evaluation = s.encoded, d.Tally.Evaluation
			book.Apply(e, s.result)
			if err := book.Add(e); err != nil {
				return err
			}
			if ref = e.Seq; d.Best == 0 || s.score.Better(d.BestScore) {
				d.Best, d.BestScore = e.Seq, s.score
			}
		}
		d.strategy.Tell(optimizers.Outcome[any]{Ticket: s.Ticket, Candidate: s.Candidate, Score: s.score, Ref: optimizers.Ref(ref), Metrics: s.result.Metrics})
	}
	return nil
}

func (d *driver) countSparse(s scored, pending *unflushed) {
	if s.Generation > d.Tally.Generation {
		if last, keep := d.turn(s.Generation); keep {
			pending.generations = append(pending.generations, last)
		}
	}
	d.Used++
	pending.used++
	if s.score.Failed {
		pending.failed++
	}
	d.Tally.add(s.score)
	d.Tally.Evaluation, d.Tally.Used, d.Tally.Elapsed = pending.run.Evaluations+pending.used, d.Used, pending.run.Elapsed
}

func (d *driver) flush(book *ledger.Book, pending *unflushed) error {
	book.Use(pending.allotted, pending.used, pending.failed)
	for _, generation := range pending.generations {
		if err := book.AddGeneration(generation); err != nil {
			return err
		}
	}
	*pending = unflushed{since: time.Now()}
	return d.save(book)
}
