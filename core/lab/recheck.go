package lab

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cultivar/core/candidates"
	"cultivar/core/evaluate"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

// CheckBest has a kind's second method score the best few candidates, each once. It
// adds to their metrics, and changes no fitness.
func (l *Lab) CheckBest(ctx context.Context) error {
	kind, ok := l.Kind.(candidates.Checking)
	if !ok {
		return nil
	}
	name, checker, count := kind.Checker()
	due, err := ledger.Read(l.Ledger, func(book *ledger.Book) ([]*store.Experiment, error) { return unchecked(book, count) })
	if err != nil {
		return err
	}
	for _, e := range due {
		log := l.Logger(FromEngine, e.ID)
		log.Infof("Checking it with %s.", name)
		result, err := l.runEvaluator(ctx, checker, e, string(store.ForCheck))
		if err != nil {
			return err
		} else if result.Failed() {
			log.Warnf("The check failed: %s", result.Error)
		}
		if err := l.Ledger.Commit(func(book *ledger.Book) error { return noteCheck(book, e.Seq, name, result) }); err != nil {
			return err
		}
	}
	return nil
}

// unchecked returns those of the best distinct candidates that have no check yet.
func unchecked(book *ledger.Book, count int) (due []*store.Experiment, err error) {
	var best []*store.Experiment
	for seq := 1; count > 0 && seq <= book.Run.Experiments; seq++ {
		e, err := book.Get(seq)
		if err != nil {
			return nil, err
		}
		if e.Status != store.StatusScored || slices.ContainsFunc(best, func(other *store.Experiment) bool { return slices.Equal(other.Candidate, e.Candidate) }) {
			continue
		}
		place := slices.IndexFunc(append(best, nil), func(other *store.Experiment) bool { return other == nil || book.Better(e, other) })
		best = slices.Insert(best, place, e)
		best = best[:min(len(best), count)]
	}
	return slices.DeleteFunc(best, func(e *store.Experiment) bool { return e.Metrics[store.CheckedBy] != nil }), nil
}

func noteCheck(book *ledger.Book, seq int, name string, result evaluate.Result) error {
	_, err := book.Update(seq, func(e *store.Experiment) {
		metrics := map[string]any{store.CheckedBy: name}
		maps.Copy(metrics, e.Metrics)
		for metric, value := range result.Metrics {
			metrics[store.CheckPrefix+metric] = value
		}
		if remark := cmp.Or(result.Error, result.Feedback); remark != "" {
			metrics[store.CheckRemark] = remark
		}
		e.Metrics = metrics
	})
	return cmp.Or(err, book.Note(seq, store.Note{Node: name, Evaluation: &store.Evaluation{Purpose: store.ForCheck, Result: result}}))
}
