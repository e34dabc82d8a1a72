package lab

import (
	"context"
	"fmt"

	"cultivar/core/ledger"
	"cultivar/core/store"
)

// failurePatience is how many evaluations in a row may fail before the evaluator is tested.
const failurePatience = 10

// doubtEvaluator stops a paid run whose evaluator has broken, as by a lost licence or
// a deleted environment. Every candidate would be paid for, and then blamed.
func (l *Lab) doubtEvaluator(ctx context.Context) error {
	if !l.Paid || l.Scorer != nil {
		return nil
	}
	leave, err := l.candidates.take(ctx, "doubt")
	if err != nil {
		return err
	}
	defer leave()
	// The best may be a fragile one, as near its timeout, so the baseline is preferred.
	witness, err := ledger.Read(l.Ledger, func(book *ledger.Book) (*store.Experiment, error) {
		if book.Run.Failing < failurePatience || book.Run.Best == 0 {
			return nil, nil
		}
		if baseline, err := book.Get(book.Run.Baseline); err == nil && baseline.Status == store.StatusScored {
			return baseline, nil
		}
		return book.Best(), nil
	})
	if err != nil || witness == nil {
		return err
	}
	l.Logger(FromEngine, witness.ID).Warnf("%d evaluations in a row have failed, so this one is scored again to test the evaluator.", failurePatience)
	result, err := l.Reevaluate(ctx, witness.Seq)
	if err != nil {
		return err
	}
	if result.Failed() {
		return fmt.Errorf("the evaluator has stopped working, since even %s now fails: %s\nMend it, then run again to resume", witness.ID, result.Error)
	}
	return l.Ledger.Do(func(book *ledger.Book) error {
		book.Run.Failing = 0
		return nil
	})
}
