package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"cultivar/core/jsonfile"
)

// Format is the version of the record that this program writes.
const Format = 1

const schema = `
CREATE TABLE runs (
	id       INTEGER PRIMARY KEY,
	revision INTEGER NOT NULL, -- counts the run's commits
	body     TEXT NOT NULL
);
CREATE TABLE definitions (run INTEGER PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE experiments (
	key       INTEGER PRIMARY KEY, -- the run in the high bits, the sequence number in the low 40
	revision  INTEGER, -- of its last update; null if it never had one
	id        TEXT NOT NULL,
	status    TEXT NOT NULL,
	fitness   REAL,
	candidate TEXT NOT NULL,
	dir       TEXT,
	details   TEXT NOT NULL
);
CREATE INDEX experiments_updated ON experiments (key >> 40, revision) WHERE revision IS NOT NULL;
CREATE INDEX experiments_by_dir ON experiments (dir) WHERE dir IS NOT NULL;
CREATE INDEX experiments_by_outcome ON experiments (details ->> 'improved') WHERE dir IS NOT NULL;
CREATE TABLE notes (id INTEGER PRIMARY KEY, experiment INTEGER NOT NULL, body TEXT NOT NULL);
CREATE INDEX notes_by_experiment ON notes (experiment);
CREATE TABLE generations (id INTEGER PRIMARY KEY, run INTEGER NOT NULL, body TEXT NOT NULL);
CREATE TABLE checkpoints (
	run   INTEGER NOT NULL,
	name  TEXT NOT NULL,
	sum   BLOB NOT NULL,
	state BLOB NOT NULL,
	PRIMARY KEY (run, name)
);
CREATE TABLE chain (
	key     INTEGER PRIMARY KEY, -- the run and the revision, packed as in experiments
	content BLOB NOT NULL, -- a digest of all the run's rows after that commit
	link    BLOB NOT NULL  -- a digest of the link before and this content
);
`

const damageRemedy = "restore it from a backup, or move it away to start a new record; experiment folders stay, and their scores are read back"

const keyBits = 40

func key(run, n int) int64 { return int64(run)<<keyBits | int64(n) }

func recordPath(root string) string { return filepath.Join(root, ".cultivar", "record.db") }

func openDatabase(root, options string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: recordPath(root), RawQuery: "_pragma=busy_timeout(10000)&" + options}
	return sql.Open("sqlite", address.String())
}

// readFormat returns 0 for a record that has no tables yet.
func readFormat(root string, db *sql.DB, existed bool) (format int, err error) {
	if err := db.QueryRow("PRAGMA user_version").Scan(&format); err != nil {
		return 0, explain(root, err)
	}
	if logs, _ := fs.Glob(os.DirFS(filepath.Dir(recordPath(root))), "logs/run-*"); format == 0 && len(logs) > 0 && existed {
		return 0, fmt.Errorf("%s: it is empty, although the project has been run; %s", recordPath(root), damageRemedy)
	}
	if format > Format {
		return 0, &jsonfile.Problem{File: recordPath(root), Message: fmt.Sprintf(
			"it has format %d, and this version reads up to %d; install a newer Cultivar", format, Format)}
	}
	return format, nil
}

// explain adds the file and a remedy to an error from SQLite.
func explain(root string, err error) error {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return err
	}
	remedy := "check that the disk works and has room, then run again to resume"
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_FULL:
		remedy = "free some disk space, then run again to resume"
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		remedy = "make it writable, then run again to resume"
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		remedy = damageRemedy
	}
	return fmt.Errorf("%s: %w; %s", recordPath(root), err, remedy)
}
