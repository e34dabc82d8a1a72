package search

import (
	"math/bits"
	"time"

	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/optimizers"
)

// generationBits thins a long search's statistics: every generation is kept up to
// 2^generationBits, and half as many for each doubling after that.
const generationBits = 10

// tally sums up the generation that is being told.
type tally struct {
	Generation int
	Told       int
	Scored     int
	Least      float64
	Mean       float64
	// The totals when its latest score was told.
	Evaluation, Used int
	Elapsed          time.Duration
}

func (t *tally) add(score optimizers.Score) {
	t.Told++
	if score.Failed {
		return
	}
	if t.Scored++; t.Scored == 1 || score.Loss < t.Least {
		t.Least = score.Loss
	}
	t.Mean += score.Loss/float64(t.Scored) - t.Mean/float64(t.Scored) // a sum could overflow
}

// turn begins a generation. It returns the statistics of the last, if they are to be kept.
func (d *driver) turn(generation int) (last store.Generation, keep bool) {
	t := d.Tally
	d.Tally = tally{Generation: generation}
	stride := 1 << max(0, bits.Len(uint(t.Generation))-generationBits)
	if t.Told == 0 || t.Generation%stride != 0 {
		return last, false
	}
	last = store.Generation{
		Search: d.Label, Number: t.Generation, Evaluation: t.Evaluation, Used: t.Used, Elapsed: t.Elapsed, Scored: t.Scored,
		Best: t.Least, Mean: t.Mean, Diversity: d.strategy.Diversity(),
	}
	if d.maximize {
		last.Best, last.Mean = -last.Best, -last.Mean
	}
	return last, true
}

// count adds a score to its generation, recording the one before if it is the first.
func (d *driver) count(book *ledger.Book, generation int, score optimizers.Score) (err error) {
	if generation > d.Tally.Generation {
		err = d.closeGeneration(book)
		d.Tally.Generation = generation
	}
	d.Tally.add(score)
	d.Tally.Evaluation, d.Tally.Used, d.Tally.Elapsed = book.Run.Evaluations, d.Used, book.Run.Elapsed
	return err
}

func (d *driver) closeGeneration(book *ledger.Book) error {
	if generation, keep := d.turn(d.Tally.Generation); keep {
		return book.AddGeneration(generation)
	}
	return nil
}
