package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/goccy/go-json"
	"golang.org/x/sys/unix"
)

// ErrNoRecord means that the project has never been run.
var ErrNoRecord = errors.New(`the project has no run yet; start one with "cultivar run"`)

// Reader reads a record, also while a controller writes it. It is safe for concurrent use.
type Reader struct {
	queries
	db *sql.DB
}

// Exists reports whether the project at root has a record.
func Exists(root string) bool {
	_, err := os.Stat(recordPath(root))
	return !errors.Is(err, fs.ErrNotExist)
}

// OpenReader opens the record of the project at root.
func OpenReader(root string) (*Reader, error) {
	if !Exists(root) {
		return nil, ErrNoRecord
	}
	options := "mode=ro"
	// SQLite cannot read beside a writer without writing, but here there can be no writer.
	if _, err := os.Stat(recordPath(root) + "-wal"); err != nil && unix.Access(filepath.Dir(recordPath(root)), unix.W_OK) != nil {
		options += "&immutable=1"
	}
	db, err := openDatabase(root, options)
	if err != nil {
		return nil, err
	}
	format, err := readFormat(root, db, true)
	if err == nil && format == 0 {
		err = ErrNoRecord
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Reader{queries{root, db.Query}, db}, nil
}

// Close releases the record.
func (r *Reader) Close() error { return r.db.Close() }

// Runs lists the project's runs, oldest first.
func (r *Reader) Runs() ([]Run, error) {
	controlled := Controlled(r.root)
	runs, err := r.runs()
	for i := range runs {
		r.settle(&runs[i], controlled)
	}
	return runs, err
}

// Latest returns the newest run, or ErrNoRecord.
func (r *Reader) Latest() (Run, error) {
	runs, err := r.Runs()
	if err != nil {
		return Run{}, err
	}
	if run, ok := latest(runs); ok {
		return run, nil
	}
	return Run{}, ErrNoRecord
}

// Own reports whether the run is one that "cultivar run" began and may resume.
func (r Run) Own() bool { return !r.Imported && r.Comparison == "" }

// latest prefers the project's own runs.
func latest(runs []Run) (Run, bool) {
	for _, run := range slices.Backward(runs) {
		if run.Own() {
			return run, true
		}
	}
	if len(runs) == 0 {
		return Run{}, false
	}
	return runs[len(runs)-1], true
}

// settle shows a run whose controller died as stopped. The lock is tried before
// and after the read, so that a run that starts or ends meanwhile is not mistaken for one.
func (r *Reader) settle(run *Run, controlledBefore bool) {
	if run.State.Live() && !controlledBefore && !Controlled(r.root) {
		run.interrupt()
	}
}

func (r *Run) interrupt() {
	r.State, r.Message = Stopped, "It was interrupted, and can be resumed."
}

// Snapshot is a run at one moment. It never changes, and shares with the next
// snapshot the experiments that stay the same.
type Snapshot struct {
	Root        string
	Run         Run
	Experiments []*Experiment // Experiments[i].Seq is i+1
	Generations []Generation
}

// At returns the experiment with a sequence number, or nil.
func (s *Snapshot) At(seq int) *Experiment {
	if seq < 1 || seq > len(s.Experiments) {
		return nil
	}
	return s.Experiments[seq-1]
}

// Public converts one of the snapshot's experiments.
func (s *Snapshot) Public(e *Experiment) Public {
	return e.Public(s.Root, func(seq int) string { return s.At(seq).ID })
}

// Feed follows one run, reading only what changed. It is used from one goroutine.
type Feed struct {
	reader         *Reader
	run            int
	last           *Snapshot
	revision       int
	lastGeneration int64
}

// Follow returns a feed of a run.
func (r *Reader) Follow(run int) *Feed {
	return &Feed{reader: r, run: run, last: &Snapshot{Root: r.root}, revision: -1}
}

// Snapshot reads a whole run.
func (r *Reader) Snapshot(run int) (*Snapshot, error) { return r.Follow(run).Poll() }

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
	known := len(next.Experiments)
	if known > 0 {
		updated, err := q.experiments("key >> 40 = ? AND revision > ?", f.run, f.revision)
		if err != nil {
			return err
		}
		if len(updated) > 0 {
			next.Experiments = slices.Clone(next.Experiments)
		}
		for _, e := range updated {
			if e.Seq <= known {
				next.Experiments[e.Seq-1] = e
			}
		}
	}
	// Appending writes only beyond what earlier snapshots can see.
	err := q.eachExperiment(func(e *Experiment) { next.Experiments = append(next.Experiments, e) },
		"key > ? AND key < ? ORDER BY key", key(f.run, known), key(f.run+1, 0))
	if err == nil && len(next.Experiments) != next.Run.Experiments {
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
