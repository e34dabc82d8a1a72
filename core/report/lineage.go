package report

import (
	"slices"

	"cultivar/core/store"
)

// MainParent returns the sequence number of the parent that an experiment is
// drawn under and compared with: the fitter one, or 0 if it has none.
func MainParent(s *store.Snapshot, e *store.Experiment) (main int) {
	for _, seq := range e.Parents {
		if seq >= 1 && seq < e.Seq && (main == 0 || s.Score(seq).Better(s.Score(main))) {
			main = seq
		}
	}
	return main
}

// Path returns the sequence numbers of an experiment's line of main parents, from its root down to itself.
func Path(s *store.Snapshot, seq int) (path []int) {
	var scratch store.Experiment
	for e := s.Outline(seq, &scratch); e != nil; e = s.Outline(MainParent(s, e), &scratch) {
		path = append(path, e.Seq)
	}
	slices.Reverse(path)
	return path
}
