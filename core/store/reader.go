package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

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
	} else if controlledElsewhere(root) {
		// Two machines cannot share the memory of SQLite's index, so a write to it could damage the record.
		options += "&readonly_shm=1"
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
	r.State, r.Message = Stopped, interrupted
}

const interrupted = "It was interrupted, and can be resumed."

// HoldoutScore is nil unless the experiment is the one that the holdout has scored.
func (r Run) HoldoutScore(seq int) (fitness *float64, feasible *bool) {
	if r.Holdout == nil || r.Holdout.Failed() || r.HoldoutOf != seq {
		return nil, nil
	}
	return &r.Holdout.Fitness, new(!r.Holdout.Infeasible)
}

// HoldoutFailed reports whether the holdout evaluator gave no score.
func (r Run) HoldoutFailed() bool { return r.Holdout != nil && r.Holdout.Failed() }

// Crashed reports whether the run's controller died while it was going.
func (r Run) Crashed() bool { return r.Message == interrupted }
