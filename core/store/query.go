package store

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/goccy/go-json"
)

// ErrNotFound means that the record has no such run or experiment.
var ErrNotFound = errors.New("not in the record")

// queries are the reads that readers and the writer share.
type queries struct {
	root string
	ask  func(query string, args ...any) (*sql.Rows, error)
}

// each calls scan on every row of a query.
func (q queries) each(scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := q.ask(query, args...)
	if err != nil {
		return explain(q.root, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return explain(q.root, rows.Err())
}

// bodies decodes a query's single column of JSON.
func bodies[T any](q queries, query string, args ...any) (values []T, err error) {
	err = q.each(func(rows *sql.Rows) error {
		var body sql.RawBytes
		var value T
		if err := rows.Scan(&body); err != nil {
			return err
		}
		err := json.Unmarshal(body, &value)
		values = append(values, value)
		return err
	}, query, args...)
	return values, err
}

func first[T any](values []T, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	if len(values) == 0 {
		return value, ErrNotFound
	}
	return values[0], nil
}

func (q queries) runs() ([]Run, error) { return bodies[Run](q, "SELECT body FROM runs ORDER BY id") }

// Definition returns what a run was last started with.
func (q queries) Definition(run int) (Definition, error) {
	return first(bodies[Definition](q, "SELECT body FROM definitions WHERE run = ?", run))
}

// SavedCheckpoint returns a run's state under a name as it was last committed, or nil.
func (q queries) SavedCheckpoint(run int, name string) (state []byte, err error) {
	err = q.each(func(rows *sql.Rows) error { return rows.Scan(&state) }, "SELECT state FROM checkpoints WHERE run = ? AND name = ?", run, name)
	return state, err
}

// Notes returns an experiment's evidence, oldest first, with any from the run that
// it was inherited from. Seq 0 holds what belongs to no experiment.
func (q queries) Notes(run, seq int) ([]Note, error) {
	notes, err := bodies[Note](q, "SELECT body FROM notes WHERE experiment = ? ORDER BY id", key(run, seq))
	if err != nil || seq == 0 {
		return notes, err
	}
	e, err := q.Experiment(run, seq)
	if err != nil || e.Origin == nil {
		return notes, err
	}
	earlier, err := q.Notes(e.Origin.Run, e.Origin.Seq)
	return append(earlier, notes...), err
}

// Experiment returns one experiment of a run.
func (q queries) Experiment(run, seq int) (*Experiment, error) {
	return first(q.experiments("key = ?", key(run, seq)))
}

// ExperimentNamed returns the experiment of a run that has an id.
func (q queries) ExperimentNamed(run int, id string) (*Experiment, error) {
	return first(q.experiments("key > ? AND key < ? AND id = ? LIMIT 1", key(run, 0), key(run+1, 0), id))
}

// ExperimentAt returns the experiment of a run that has a folder.
func (q queries) ExperimentAt(run int, dir string) (*Experiment, error) {
	return first(q.experiments("dir = ? AND key >> 40 = ? ORDER BY key DESC LIMIT 1", dir, run))
}

// LastRunAt returns the latest run that has an experiment in a folder.
func (q queries) LastRunAt(dir string) (int, error) {
	return first(bodies[int](q, "SELECT key >> 40 FROM experiments WHERE dir = ? ORDER BY key DESC LIMIT 1", dir))
}

// EachExperiment visits a run's experiments in order, without holding them all.
func (q queries) EachExperiment(run int, visit func(*Experiment)) error {
	return q.eachExperiment(visit, "key > ? AND key < ? ORDER BY key", key(run, 0), key(run+1, 0))
}

// Folders returns the newest experiments with a folder in runs from to last. If
// improved is set, they are those that did, or did not, improve on their parents.
func (q queries) Folders(from, last int, improved *bool, limit int) ([]*Experiment, error) {
	outcome := ""
	if improved != nil && *improved {
		outcome = "details ->> 'improved' = 1 AND "
	} else if improved != nil {
		outcome = "details ->> 'improved' IS NULL AND "
	}
	return q.experiments(outcome+"dir IS NOT NULL AND key > ? AND key < ? ORDER BY key DESC LIMIT ?", key(from, 0), key(last+1, 0), limit)
}

func (q queries) experiments(where string, args ...any) (found []*Experiment, err error) {
	err = q.eachExperiment(func(e *Experiment) { found = append(found, e) }, where, args...)
	return found, err
}

func (q queries) eachExperiment(visit func(*Experiment), where string, args ...any) error {
	return q.eachRow(func(row experimentRow) error {
		experiment, err := row.decode()
		if err == nil {
			visit(experiment)
		}
		return err
	}, where, args...)
}

func (q queries) eachRow(visit func(experimentRow) error, where string, args ...any) error {
	return q.each(func(rows *sql.Rows) error {
		var row experimentRow
		if err := rows.Scan(&row.key, &row.id, &row.status, &row.fitness, &row.candidate, &row.dir, &row.details); err != nil {
			return err
		}
		return visit(row)
	}, "SELECT key, id, status, fitness, candidate, dir, details FROM experiments WHERE "+where, args...)
}

// experimentRow is an experiment as its table holds it.
type experimentRow struct {
	key                int64
	id, status         string
	fitness            sql.NullFloat64
	dir                sql.NullString
	candidate, details []byte
}

func encodeExperiment(run int, e *Experiment) (experimentRow, error) {
	details, err := json.Marshal(e)
	row := experimentRow{
		key: key(run, e.Seq), id: e.ID, status: string(e.Status), candidate: e.Candidate, details: details,
		dir: sql.NullString{String: e.Dir, Valid: e.Dir != ""},
	}
	if e.Status == StatusScored {
		row.fitness.Valid = true
		if e.Fitness != 0 { // SQLite drops the sign of a zero
			row.fitness.Float64 = e.Fitness
		}
	}
	return row, err
}

func (r experimentRow) decode() (*Experiment, error) {
	e := &Experiment{
		Seq: int(r.key & (1<<keyBits - 1)), ID: r.id, Status: Status(r.status),
		Fitness: r.fitness.Float64, Candidate: r.candidate, Dir: r.dir.String,
	}
	if err := json.Unmarshal(r.details, e); err != nil {
		return nil, fmt.Errorf("the record of experiment %s is damaged: %w", r.id, err)
	}
	return e, nil
}

// Dirs returns the folders of the experiments of every run.
func (q queries) Dirs() (map[string]bool, error) {
	dirs := map[string]bool{}
	return dirs, q.each(func(rows *sql.Rows) error {
		var dir string
		err := rows.Scan(&dir)
		dirs[dir] = true
		return err
	}, "SELECT dir FROM experiments WHERE dir IS NOT NULL")
}
