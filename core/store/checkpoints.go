package store

import (
	"database/sql"
	"errors"
	"slices"
	"strings"
)

// checkpoint is a row of that table. A Journal holds all its run's, which are few,
// and writes the changed ones when it commits: most are replaced or dropped sooner.
type checkpoint struct {
	name  string
	sum   digest
	state []byte
	saved bool // the table has a row of this name
}

func (j *Journal) loadCheckpoints() error {
	return j.each(func(rows *sql.Rows) error {
		c := checkpoint{saved: true}
		var stored sql.RawBytes
		err := rows.Scan(&c.name, &stored, &c.state)
		copy(c.sum[:], stored)
		j.checkpoints = append(j.checkpoints, c)
		return err
	}, "SELECT name, sum, state FROM checkpoints WHERE run = ? ORDER BY name", j.Run.ID)
}

func (j *Journal) findCheckpoint(name string) (at int, found bool) {
	return slices.BinarySearchFunc(j.checkpoints, name, func(c checkpoint, name string) int { return strings.Compare(c.name, name) })
}

// checkpointRange bounds the checkpoints whose names begin with a prefix.
func (j *Journal) checkpointRange(prefix string) (from, to int) {
	from, _ = j.findCheckpoint(prefix)
	to, _ = j.findCheckpoint(prefix + "\xff")
	return from, to
}

// Checkpoint returns the state saved under a name, or nil. It must not be changed.
func (j *Journal) Checkpoint(name string) ([]byte, error) {
	at, found := j.findCheckpoint(name)
	if !found {
		return nil, nil
	}
	c := j.checkpoints[at]
	if c.sum != sum(0, []byte(name), c.state) {
		return nil, errors.New(recordPath(j.root) + `: a checkpoint is damaged; restore the record from a backup, or start a new run with "--new"`)
	}
	return c.state, nil
}

// EachCheckpoint visits the checkpoints whose names begin with a prefix. visit changes none.
func (j *Journal) EachCheckpoint(prefix string, visit func(name string, state []byte) error) error {
	from, to := j.checkpointRange(prefix)
	for _, c := range j.checkpoints[from:to] {
		if err := visit(c.name, c.state); err != nil {
			return err
		}
	}
	return nil
}

// SaveCheckpoint replaces the state under a name, and keeps the slice.
func (j *Journal) SaveCheckpoint(name string, state []byte) {
	at, found := j.findCheckpoint(name)
	if !found {
		j.checkpoints = slices.Insert(j.checkpoints, at, checkpoint{name: name})
	}
	c := &j.checkpoints[at]
	j.content.toggle(c.sum)
	c.sum, c.state = sum(0, []byte(name), state), state
	j.content.toggle(c.sum)
	j.unsaved = append(j.unsaved, name)
}

// DropCheckpoints removes the checkpoints whose names begin with a prefix.
func (j *Journal) DropCheckpoints(prefix string) {
	from, to := j.checkpointRange(prefix)
	for _, c := range j.checkpoints[from:to] {
		if j.content.toggle(c.sum); c.saved {
			j.dropped = append(j.dropped, c.name)
		}
	}
	j.checkpoints = slices.Delete(j.checkpoints, from, to)
}

func (j *Journal) writeCheckpoints() error {
	for _, name := range j.dropped {
		if err := j.write("DELETE FROM checkpoints WHERE run = ? AND name = ?", j.Run.ID, name); err != nil {
			return err
		}
	}
	slices.Sort(j.unsaved)
	for _, name := range slices.Compact(j.unsaved) {
		at, found := j.findCheckpoint(name)
		if !found {
			continue
		}
		c := &j.checkpoints[at]
		c.saved = true
		err := j.write("INSERT INTO checkpoints VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET sum = excluded.sum, state = excluded.state",
			j.Run.ID, name, c.sum[:], c.state)
		if err != nil {
			return err
		}
	}
	j.dropped, j.unsaved = j.dropped[:0], j.unsaved[:0]
	return nil
}
