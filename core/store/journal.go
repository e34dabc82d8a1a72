package store

import (
	"database/sql"
	"errors"

	"github.com/goccy/go-json"
)

// Journal writes one run. After any error it must be dropped and its Writer closed.
type Journal struct {
	*Writer
	// Run is saved with every commit.
	Run Run

	revision      int // of the last commit
	content, link digest
}

// Create begins a new run. Its id is the next, unless the run already has a higher one.
func (w *Writer) Create(run Run) (*Journal, error) {
	last, err := first(bodies[int](w.queries, "SELECT coalesce(max(id), 0) FROM runs"))
	run.ID = max(run.ID, last+1)
	return &Journal{Writer: w, Run: run}, err
}

// Reopen continues a run.
func (w *Writer) Reopen(id int) (*Journal, error) {
	run, err := first(bodies[Run](w.queries, "SELECT body FROM runs WHERE id = ?", id))
	if err != nil {
		return nil, err
	}
	j := &Journal{Writer: w, Run: run}
	return j, w.eachLink(func(revision int, content, link digest) error {
		j.revision, j.content, j.link = revision, content, link
		return nil
	}, id, "DESC LIMIT 1")
}

// Dirty reports whether anything was written since the last commit.
func (j *Journal) Dirty() bool { return j.open }

// Commit makes everything written so far durable, and visible to readers.
func (j *Journal) Commit() error {
	body, err := json.Marshal(&j.Run)
	if err != nil {
		return err
	}
	j.revision++
	j.link = j.link.next(j.content)
	if err := j.write("INSERT OR REPLACE INTO runs VALUES (?, ?, ?)", j.Run.ID, j.revision, string(body)); err != nil {
		return err
	}
	if err := j.write("INSERT INTO chain VALUES (?, ?, ?)", key(j.Run.ID, j.revision), j.content[:], j.link[:]); err != nil {
		return err
	}
	return j.commit()
}

// Define records what the run is started with.
func (j *Journal) Define(definition Definition) error {
	body, err := json.Marshal(definition)
	if err != nil {
		return err
	}
	return j.write("INSERT OR REPLACE INTO definitions VALUES (?, ?)", j.Run.ID, string(body))
}

// NextSeq is the sequence number that the next experiment must have.
func (j *Journal) NextSeq() int { return j.Run.Experiments + 1 }

// Add records a new experiment, and gives it its Seq.
func (j *Journal) Add(e *Experiment) error {
	e.Seq = j.NextSeq()
	row, err := encodeExperiment(j.Run.ID, e)
	if err != nil {
		return err
	}
	j.Run.Experiments++
	j.content.toggle(row.sum())
	return j.write("INSERT INTO experiments VALUES (?, NULL, ?, ?, ?, ?, ?, ?)",
		row.key, row.id, row.status, row.fitness, string(row.candidate), row.dir, string(row.details))
}

// Get returns one of the run's experiments.
func (j *Journal) Get(seq int) (*Experiment, error) { return j.Experiment(j.Run.ID, seq) }

// Update changes an experiment and returns it.
func (j *Journal) Update(seq int, change func(*Experiment)) (*Experiment, error) {
	var e *Experiment
	err := j.eachRow(func(old experimentRow) (err error) {
		j.content.toggle(old.sum())
		e, err = old.decode()
		return err
	}, "key = ?", key(j.Run.ID, seq))
	if err != nil {
		return nil, err
	} else if e == nil {
		return nil, ErrNotFound
	}
	change(e)
	row, err := encodeExperiment(j.Run.ID, e)
	if err != nil {
		return nil, err
	}
	j.content.toggle(row.sum())
	return e, j.write("UPDATE experiments SET revision = ?, id = ?, status = ?, fitness = ?, candidate = ?, dir = ?, details = ? WHERE key = ?",
		j.revision+1, row.id, row.status, row.fitness, string(row.candidate), row.dir, string(row.details), row.key)
}

// AddNote adds to an experiment's evidence.
func (j *Journal) AddNote(seq int, note Note) error {
	body, err := json.Marshal(&note)
	if err != nil {
		return err
	}
	j.content.toggle(sum(key(j.Run.ID, seq), body))
	return j.write("INSERT INTO notes VALUES (NULL, ?, ?)", key(j.Run.ID, seq), string(body))
}

// AddGeneration records a generation's statistics.
func (j *Journal) AddGeneration(generation Generation) error {
	body, err := json.Marshal(&generation)
	if err != nil {
		return err
	}
	return j.write("INSERT INTO generations VALUES (NULL, ?, ?)", j.Run.ID, string(body))
}

// Checkpoint returns the state saved under a name, or nil.
func (j *Journal) Checkpoint(name string) (state []byte, err error) {
	err = j.each(func(rows *sql.Rows) error {
		var saved []byte
		if err := rows.Scan(&saved, &state); err != nil {
			return err
		}
		if computed := sum(0, []byte(name), state); string(saved) != string(computed[:]) {
			return errors.New(recordPath(j.root) + `: a checkpoint is damaged; restore the record from a backup, or start a new run with "--new"`)
		}
		return nil
	}, "SELECT sum, state FROM checkpoints WHERE run = ? AND name = ?", j.Run.ID, name)
	return state, err
}

// EachCheckpoint visits the checkpoints whose names begin with a prefix.
func (j *Journal) EachCheckpoint(prefix string, visit func(name string, state []byte) error) error {
	return j.each(func(rows *sql.Rows) error {
		var name string
		var state []byte
		if err := rows.Scan(&name, &state); err != nil {
			return err
		}
		return visit(name, state)
	}, "SELECT name, state FROM checkpoints WHERE run = ? AND name >= ? AND name < ?", j.Run.ID, prefix, prefix+"\xff")
}

// SaveCheckpoint replaces the state under a name.
func (j *Journal) SaveCheckpoint(name string, state []byte) error {
	if _, err := j.retract(name, name+"\x01"); err != nil {
		return err
	}
	total := sum(0, []byte(name), state)
	j.content.toggle(total)
	return j.write("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?)", j.Run.ID, name, total[:], state)
}

// DropCheckpoints removes the checkpoints whose names begin with a prefix.
func (j *Journal) DropCheckpoints(prefix string) error {
	if found, err := j.retract(prefix, prefix+"\xff"); err != nil || !found {
		return err
	}
	return j.write("DELETE FROM checkpoints WHERE run = ? AND name >= ? AND name < ?", j.Run.ID, prefix, prefix+"\xff")
}

// retract takes a range of checkpoints out of the content digest.
func (j *Journal) retract(from, before string) (found bool, err error) {
	err = j.each(func(rows *sql.Rows) error {
		var old digest
		err := rows.Scan(&old)
		j.content.toggle(old)
		found = true
		return err
	}, "SELECT sum FROM checkpoints WHERE run = ? AND name >= ? AND name < ?", j.Run.ID, from, before)
	return found, err
}
