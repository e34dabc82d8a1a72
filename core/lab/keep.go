package lab

import (
	"cmp"
	"fmt"

	"cultivar/core/ladder"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

// kept is the operator of an experiment that preserves an earlier version of another.
const kept = "kept"

// supersede takes away a score that no longer describes an experiment's files. If that
// was the best, it returns a copy that keeps the scored version, whose folder is yet to be made.
func (l *Lab) supersede(book *ledger.Book, seq int, candidate []byte) (version *store.Experiment, err error) {
	if l.Files == nil || candidate == nil {
		return nil, nil
	}
	e, err := book.Get(seq)
	if err != nil || !e.Done() || len(e.Candidate) == 0 || string(e.Candidate) == string(candidate) {
		return nil, err
	}
	if seq == book.Run.Best {
		if version, err = l.keep(book, *e); err != nil {
			return nil, err
		}
	}
	_, err = book.Update(seq, func(e *store.Experiment) {
		e.Status, e.Candidate, e.Improved, e.Cause, e.Error, e.Metrics = store.StatusPending, nil, false, "", "", nil
		e.Free = true // until it is evaluated again, its history's score is not to be believed
	})
	return version, err
}

func (l *Lab) keep(book *ledger.Book, version store.Experiment) (*store.Experiment, error) {
	result, err := recordedResult(book, &version)
	original, suffix := version.ID, fmt.Sprint(ladder.VersionMark, book.NextSeq())
	version.ID, version.Dir, version.Operator, version.Origin = original+suffix, version.Dir+suffix, kept, nil
	if err = cmp.Or(err, book.AddCopy(&version)); err != nil {
		return nil, err
	}
	l.Logger(FromEngine, original).Infof("It is the best so far and has been edited, so the version that was scored is kept as %s.", version.ID)
	return &version, book.Note(version.Seq, store.Note{Evaluation: &store.Evaluation{Purpose: store.FromCache, Result: result}})
}
