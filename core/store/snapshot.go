package store

import (
	"iter"
	"slices"

	"cultivar/optimizers"
)

// Snapshot is a run at one moment. It shares with the next snapshot the
// experiments that stay the same.
type Snapshot struct {
	Root string
	Run  Run
	// Experiments are those held whole, in order: all that Reader.Snapshot read,
	// but only the newest of a Feed's. The methods reach every one.
	Experiments []*Experiment
	Generations []Generation
	older       outlines
}

// Len counts the experiments. Their sequence numbers run from 1 to it.
func (s *Snapshot) Len() int { return len(s.older.rows) + len(s.Experiments) }

// At returns the experiment with a sequence number, or nil. An older one is read
// from the record as it is now.
func (s *Snapshot) At(seq int) *Experiment {
	switch older := len(s.older.rows); {
	case seq < 1 || seq > s.Len():
		return nil
	case seq > older:
		return s.Experiments[seq-older-1]
	}
	e, err := s.older.shelf.fetch(s.Run.ID, seq)
	if err != nil {
		e = s.Outline(seq, &Experiment{})
		e.ID, e.Error = "?", "It cannot be read: "+err.Error()
	}
	return e
}

// All yields every experiment, reading the older ones from the record.
func (s *Snapshot) All() iter.Seq[*Experiment] {
	return func(yield func(*Experiment) bool) {
		for seq := 1; seq <= s.Len(); {
			var page []*Experiment
			if seq <= len(s.older.rows) {
				page = s.older.shelf.page(s.Run.ID, seq, len(s.older.rows))
			}
			if len(page) == 0 {
				page = []*Experiment{s.At(seq)}
			}
			for _, e := range page {
				if seq++; !yield(e) {
					return
				}
			}
		}
	}
}

// Outline is At without any reading. It may fill in scratch, and return that,
// with only what places an experiment in a chart or a tree: its Seq, Status,
// Fitness, Parents, Search, Operator, Generation, Slot, Verdict, Retired, the
// marks on its score and the run's totals.
func (s *Snapshot) Outline(seq int, scratch *Experiment) *Experiment {
	if seq < 1 || seq > len(s.older.rows) {
		return s.At(seq)
	}
	*scratch = *s.older.rows[seq-1].model
	s.older.fill(seq, scratch)
	return scratch
}

// Outlines yields the Outline of every experiment. Each lasts until the next, and must not be changed.
func (s *Snapshot) Outlines() iter.Seq[*Experiment] {
	return func(yield func(*Experiment) bool) {
		var scratch Experiment
		for i := range s.older.rows {
			if model := s.older.rows[i].model; i == 0 || model != s.older.rows[i-1].model {
				scratch = *model
			}
			if s.older.fill(i+1, &scratch); !yield(&scratch) {
				return
			}
		}
		slices.Values(s.Experiments)(yield)
	}
}

// Score ranks the experiment with a sequence number, which must exist.
func (s *Snapshot) Score(seq int) optimizers.Score {
	if seq > len(s.older.rows) {
		return s.At(seq).Score(s.Run.Maximize)
	}
	row := &s.older.rows[seq-1]
	return (&Experiment{Status: row.model.Status, Infeasible: row.model.Infeasible, Fitness: row.fitness}).Score(s.Run.Maximize)
}

// Find returns the sequence number of the first experiment whose Outline matches, or 0.
func (s *Snapshot) Find(matches func(*Experiment) bool) int {
	for e := range s.Outlines() {
		if matches(e) {
			return e.Seq
		}
	}
	return 0
}

// Public converts one of the snapshot's experiments.
func (s *Snapshot) Public(e *Experiment) Public {
	return e.Public(s.Root, func(seq int) string { return s.At(seq).ID })
}

// replace takes in new states of experiments, leaving alone what earlier snapshots see.
func (s *Snapshot) replace(updated []*Experiment) {
	older := len(s.older.rows)
	if len(updated) > 0 {
		s.Experiments = slices.Clone(s.Experiments)
	}
	if slices.ContainsFunc(updated, func(e *Experiment) bool { return e.Seq <= older }) {
		s.older.rows = slices.Clone(s.older.rows)
	}
	for _, e := range updated {
		if e.Seq > older {
			s.Experiments[e.Seq-older-1] = e
		} else {
			s.older.rows[e.Seq-1] = s.older.outline(e)
			s.older.shelf.forget(e.Seq)
		}
	}
}
