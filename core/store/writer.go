package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Writer is a project's one controller. It is used from one goroutine. Writes
// gather in a transaction until a Journal commits it.
type Writer struct {
	queries
	db         *sql.DB
	conn       *sql.Conn
	lock       *flock.Flock
	opened     map[string]os.FileInfo // the record and its lock, by path
	statements map[string]*sql.Stmt
	open       bool // a transaction has begun
}

// OpenWriter takes control of the project at root, creating its record if need be.
func OpenWriter(root string) (*Writer, error) {
	if err := os.MkdirAll(filepath.Dir(recordPath(root)), 0o755); err != nil {
		return nil, err
	}
	lock, err := acquire(root)
	if err != nil {
		return nil, err
	}
	w := &Writer{lock: lock, opened: map[string]os.FileInfo{}, statements: map[string]*sql.Stmt{}}
	w.queries = queries{root, w.query}
	if err := w.connect(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	if err := w.markInterrupted(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Writer) connect() (err error) {
	_, absent := os.Stat(recordPath(w.root))
	// On a Mac only a full flush keeps a power cut from damaging the file.
	if w.db, err = openDatabase(w.root, "_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=checkpoint_fullfsync(1)"); err != nil {
		return err
	}
	format, err := readFormat(w.root, w.db, absent == nil)
	if err != nil {
		return err
	}
	if format == 0 {
		if _, err := w.db.Exec(fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, Format)); err != nil {
			return explain(w.root, err)
		}
	}
	for _, path := range []string{recordPath(w.root), lockPath(w.root)} {
		if w.opened[path], err = os.Stat(path); err != nil {
			return err
		}
	}
	w.conn, err = w.db.Conn(context.Background())
	return explain(w.root, err)
}

// markInterrupted settles the runs that a dead controller left live.
func (w *Writer) markInterrupted() error {
	runs, err := w.runs()
	for _, run := range runs {
		if !run.State.Live() {
			continue
		}
		journal, err := w.Reopen(run.ID)
		if err != nil {
			return err
		}
		journal.Run.interrupt()
		if err := journal.Commit(); err != nil {
			return err
		}
	}
	return err
}

// Runs lists the project's runs, oldest first.
func (w *Writer) Runs() ([]Run, error) { return w.runs() }

// Close discards what was not committed and gives up control.
func (w *Writer) Close() error {
	var problems []error
	if w.open {
		_ = w.run("ROLLBACK") // SQLite has already rolled back after some failures
	}
	for _, statement := range w.statements {
		problems = append(problems, statement.Close())
	}
	if w.conn != nil {
		problems = append(problems, w.conn.Close())
	}
	if w.db != nil {
		problems = append(problems, w.db.Close())
	}
	return errors.Join(append(problems, w.lock.Close())...)
}

func (w *Writer) prepared(query string) (statement *sql.Stmt, err error) {
	if statement = w.statements[query]; statement == nil {
		if statement, err = w.conn.PrepareContext(context.Background(), query); err == nil {
			w.statements[query] = statement
		}
	}
	return statement, err
}

func (w *Writer) query(query string, args ...any) (*sql.Rows, error) {
	statement, err := w.prepared(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

func (w *Writer) run(query string, args ...any) error {
	statement, err := w.prepared(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return explain(w.root, err)
}

// write runs a statement inside the open transaction, beginning one if need be.
func (w *Writer) write(query string, args ...any) error {
	if !w.open {
		if err := w.run("BEGIN IMMEDIATE"); err != nil {
			return err
		}
		w.open = true
	}
	return w.run(query, args...)
}

func (w *Writer) commit() error {
	if w.lost(lockPath(w.root)) && !w.lost(recordPath(w.root)) { // a second controller may have begun
		return fmt.Errorf("%s has been deleted during the run, and is what keeps a second Cultivar out; run again to resume", lockPath(w.root))
	}
	err := w.run("COMMIT")
	if w.open = err != nil; err == nil && w.lost(recordPath(w.root)) { // SQLite goes on writing to a file that has lost its name
		return fmt.Errorf("%s has been moved or deleted during the run; if the project was moved, run it again where it now is", recordPath(w.root))
	}
	return err
}

// lost reports whether a path no longer names the file that was opened.
func (w *Writer) lost(path string) bool {
	now, err := os.Stat(path)
	return err != nil || !os.SameFile(now, w.opened[path])
}
