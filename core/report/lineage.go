package report

import (
	"slices"

	"cultivar/core/store"
)

// MainParent returns the parent that an experiment is drawn under and compared
// with: the fitter one, or nil if it has none.
func MainParent(s *store.Snapshot, e *store.Experiment) (main *store.Experiment) {
	for _, seq := range e.Parents {
		parent := s.At(seq)
		if parent != nil && seq < e.Seq && (main == nil || parent.Score(s.Run.Maximize).Better(main.Score(s.Run.Maximize))) {
			main = parent
		}
	}
	return main
}

// Path returns an experiment's line of main parents, from its root down to itself.
func Path(s *store.Snapshot, seq int) (path []*store.Experiment) {
	for e := s.At(seq); e != nil; e = MainParent(s, e) {
		path = append(path, e)
	}
	slices.Reverse(path)
	return path
}
