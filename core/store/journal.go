package store

import (
	"github.com/goccy/go-json"

	"cultivar/core/jsonfile"
)

const recentRows = 256

// Journal writes one run. After any error it must be dropped and its Writer closed.
type Journal struct {
	*Writer
	// Run is saved with every commit.
	Run Run

	revision      int // of the last commit
	content, link digest

	checkpoints      []checkpoint // by name
	unsaved, dropped []string     // since the last commit
	recent           [recentRows]recentRow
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
	if err := j.loadCheckpoints(); err != nil {
		return nil, err
	}
	return j, w.eachLink(func(revision int, content, link digest) error {
		j.revision, j.content, j.link = revision, content, link
		return nil
	}, id, "DESC LIMIT 1")
}

// Dirty reports whether anything was written since the last commit.
func (j *Journal) Dirty() bool { return j.open || len(j.unsaved)+len(j.dropped) > 0 }

// Commit makes everything written so far durable, and visible to readers.
func (j *Journal) Commit() error {
	body, err := json.Marshal(&j.Run)
	if err != nil {
		return err
	}
	if err := j.writeCheckpoints(); err != nil {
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
	body, err := jsonfile.Marshal(definition) // reports show the config, with any 2>&1 in it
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
	row, err := j.vouchFor(e)
	if err != nil {
		return err
	}
	j.Run.Experiments++
	return j.write("INSERT INTO experiments VALUES (?, NULL, ?, ?, ?, ?, ?, ?)",
		row.key, row.id, row.status, row.fitness, string(row.candidate), row.dir, string(row.details))
}

// recentRow spares the table the many reads of an experiment that is under way.
type recentRow struct {
	experimentRow
	decoded *Experiment // nil until it is asked for
}

func (j *Journal) row(seq int) (*recentRow, error) {
	recent, wanted := &j.recent[uint(seq)%recentRows], key(j.Run.ID, seq)
	if recent.key == wanted {
		return recent, nil
	}
	err := j.eachRow(func(row experimentRow) error {
		*recent = recentRow{experimentRow: row}
		return nil
	}, "key = ?", wanted)
	if err == nil && recent.key != wanted {
		err = ErrNotFound
	}
	return recent, err
}

// Get returns a copy of one of the run's experiments, whose maps and slices must not be changed.
func (j *Journal) Get(seq int) (*Experiment, error) {
	row, err := j.row(seq)
	if err == nil && row.decoded == nil {
		row.decoded, err = row.decode()
	}
	if err != nil {
		return nil, err
	}
	return new(*row.decoded), nil
}

// Update changes an experiment and returns it. change replaces maps and slices, and alters none.
func (j *Journal) Update(seq int, change func(*Experiment)) (*Experiment, error) {
	e, err := j.Get(seq)
	if err != nil {
		return nil, err
	}
	j.content.toggle(j.recent[seq%recentRows].sum())
	change(e)
	row, err := j.vouchFor(e)
	if err != nil {
		return nil, err
	}
	return e, j.write("UPDATE experiments SET revision = ?, id = ?, status = ?, fitness = ?, candidate = ?, dir = ?, details = ? WHERE key = ?",
		j.revision+1, row.id, row.status, row.fitness, string(row.candidate), row.dir, string(row.details), row.key)
}

// vouchFor takes an experiment's new row into the run's digest.
func (j *Journal) vouchFor(e *Experiment) (experimentRow, error) {
	row, err := encodeExperiment(j.Run.ID, e)
	j.content.toggle(row.sum())
	j.recent[e.Seq%recentRows] = recentRow{experimentRow: row}
	return row, err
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
