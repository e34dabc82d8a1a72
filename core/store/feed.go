package store

import (
	"database/sql"
	"errors"
	"math"
	"slices"

	"github.com/goccy/go-json"
)

// feedHolds is how many of a run's newest experiments a feed keeps whole.
const feedHolds = 4096

// Feed follows one run, reading only what changed. It is used from one goroutine.
type Feed struct {
	reader         *Reader
	run, holds     int
	last           *Snapshot
	revision       int
	lastGeneration int64
}

// Follow returns a feed of a run. Its snapshots keep only outlines of the older
// experiments, and need the reader for the rest of them.
func (r *Reader) Follow(run int) *Feed { return r.follow(run, feedHolds) }

func (r *Reader) follow(run, holds int) *Feed {
	return &Feed{reader: r, run: run, holds: holds, last: &Snapshot{Root: r.root}, revision: -1}
}

// Snapshot reads a whole run.
func (r *Reader) Snapshot(run int) (*Snapshot, error) { return r.follow(run, math.MaxInt).Poll() }

// Poll returns the run as it now stands: the same pointer as before if nothing changed.
func (f *Feed) Poll() (*Snapshot, error) {
	controlled := Controlled(f.reader.root)
	tx, err := f.reader.db.Begin()
	if err != nil {
		return nil, explain(f.reader.root, err)
	}
	defer tx.Rollback() //nolint:errcheck // it only read
	q := queries{f.reader.root, tx.Query}

	next := *f.last
	revision, err := first(bodies[int](q, "SELECT revision FROM runs WHERE id = ?", f.run))
	if err == nil {
		next.Run, err = first(bodies[Run](q, "SELECT body FROM runs WHERE id = ?", f.run))
	}
	if err != nil {
		return nil, err
	}
	f.reader.settle(&next.Run, controlled)
	if revision == f.revision && next.Run.State == f.last.Run.State {
		return f.last, nil
	}
	if err := f.readExperiments(q, &next); err != nil {
		return nil, err
	}
	lastGeneration, err := f.readGenerations(q, &next)
	if err != nil {
		return nil, err
	}
	f.last, f.revision, f.lastGeneration = &next, revision, lastGeneration
	return f.last, nil
}

func (f *Feed) readExperiments(q queries, next *Snapshot) error {
	known := next.Len()
	if known > 0 {
		updated, err := q.experiments("key >> 40 = ? AND revision > ?", f.run, f.revision)
		if err != nil {
			return err
		}
		next.replace(slices.DeleteFunc(updated, func(e *Experiment) bool { return e.Seq > known }))
	}
	// Appending writes only beyond what earlier snapshots can see.
	older := next.Run.Experiments - f.holds
	if older > len(next.older.rows) {
		next.older.reserve(f.reader, older-len(next.older.rows))
	}
	for ; len(next.older.rows) < older && len(next.Experiments) > 0; next.Experiments = next.Experiments[1:] {
		next.older.add(next.Experiments[0])
	}
	err := q.eachExperiment(func(e *Experiment) {
		if len(next.older.rows) < older {
			next.older.add(e)
		} else {
			next.Experiments = append(next.Experiments, e)
		}
	}, "key > ? AND key < ? ORDER BY key", key(f.run, known), key(f.run+1, 0))
	if err == nil && next.Len() != next.Run.Experiments {
		return errors.New(recordPath(q.root) + ": experiments are missing from it; restore it from a backup")
	}
	return err
}

func (f *Feed) readGenerations(q queries, next *Snapshot) (last int64, err error) {
	last = f.lastGeneration
	err = q.each(func(rows *sql.Rows) error {
		var body sql.RawBytes
		var generation Generation
		if err := rows.Scan(&last, &body); err != nil {
			return err
		}
		err := json.Unmarshal(body, &generation)
		next.Generations = append(next.Generations, generation)
		return err
	}, "SELECT id, body FROM generations WHERE id > ? AND run = ? ORDER BY id", last, f.run)
	return last, err
}
