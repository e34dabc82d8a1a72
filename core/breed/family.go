// Package breed makes one child in a guided search: it briefs the proposer on the
// parents and on what came before, and checks what is proposed.
package breed

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"

	"cultivar/core/candidates"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/search"
	"cultivar/core/store"
	"cultivar/optimizers"
)

// Family is a trial with the experiments that it is made from.
type Family struct {
	lab     *lab.Lab
	trial   *search.Trial
	attempt int
	breeder candidates.Breeder // nil for code

	child, parent *store.Experiment
	donor, best   *store.Experiment // either may be nil
}

// Gather reads a trial's family from the record. attempt counts from 1.
func Gather(l *lab.Lab, trial *search.Trial, attempt int) (*Family, error) {
	f := &Family{lab: l, trial: trial, attempt: attempt}
	f.breeder, _ = l.Kind.(candidates.Breeder)
	return f, l.Ledger.Do(func(book *ledger.Book) (err error) {
		if f.child, err = book.Get(trial.Seq); err != nil {
			return err
		}
		if f.parent, err = book.Get(cmp.Or(append(f.child.Parents, book.Run.Baseline)...)); err != nil {
			return err
		}
		if len(f.child.Parents) > 1 && trial.Cross {
			f.donor, err = book.Get(f.child.Parents[1])
		}
		if social := trial.Social; err == nil && social != nil && cmp.Or(social.LocalBest, social.GlobalBest) != 0 {
			f.best, err = book.Get(int(cmp.Or(social.LocalBest, social.GlobalBest)))
		}
		return err
	})
}

// Specimen is an experiment as its kind sees it.
func Specimen(e *store.Experiment) candidates.Specimen {
	return candidates.Specimen{Candidate: e.Candidate, Genome: e.Genome, Position: e.Position, Metrics: e.Metrics}
}

// position is the strategy vector that a swarm asks for, or nil.
func (f *Family) position() []float64 {
	if f.trial.Social == nil {
		return nil
	}
	return f.trial.Candidate.(optimizers.Guided).Position
}

// canBorrow reports whether a particle knows of a better candidate than its own.
func (f *Family) canBorrow() bool {
	return f.best != nil && f.best.Score(f.lab.Maximize).Better(f.parent.Score(f.lab.Maximize))
}

func (f *Family) order() candidates.Order {
	seed := fnv.New64a()
	fmt.Fprint(seed, f.lab.Project.Seed, " ", f.trial.Seq)
	order := candidates.Order{
		Parent: Specimen(f.parent), Mutate: f.trial.Mutate || f.donor == nil, Position: f.position(), Seed: seed.Sum64(), Attempt: f.attempt,
	}
	if f.donor != nil {
		order.Donor = new(Specimen(f.donor))
	}
	if f.best != nil {
		order.Best = new(Specimen(f.best))
	}
	return order
}

// Operate makes a proposal with the kind's own operators.
func (f *Family) Operate(ctx context.Context) (string, error) {
	proposal, err := f.breeder.Operate(ctx, f.order())
	return string(proposal), err
}
