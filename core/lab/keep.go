package lab

import (
	"cmp"
	"fmt"

	"cultivar/core/ledger"
	"cultivar/core/store"
)

// kept is the operator of an experiment that preserves an earlier version of another.
const kept = "kept"

// keepBest copies the best experiment before its folder's candidate becomes another,
// which may be worse. It returns the copy, whose folder is yet to be made, or nil.
func (l *Lab) keepBest(book *ledger.Book, seq int, candidate []byte) (*store.Experiment, error) {
	best := book.Best()
	if l.Files == nil || best == nil || best.Seq != seq || len(best.Candidate) == 0 || string(best.Candidate) == string(candidate) {
		return nil, nil
	}
	if twin, err := book.Twin(best.Candidate); err != nil || twin != nil && twin.Seq != seq && twin.Operator == kept {
		return nil, err
	}
	result, err := recordedResult(book, best)
	version, suffix := *best, fmt.Sprint("-v", book.NextSeq())
	version.ID, version.Dir, version.Operator, version.Origin = best.ID+suffix, best.Dir+suffix, kept, nil
	if err = cmp.Or(err, book.AddCopy(&version)); err != nil {
		return nil, err
	}
	l.Logger(FromEngine, best.ID).Infof("It is the best so far and has been edited, so the version that was scored is kept as %s.", version.ID)
	return &version, book.Note(version.Seq, store.Note{Evaluation: &store.Evaluation{Purpose: store.FromCache, Result: result}})
}
