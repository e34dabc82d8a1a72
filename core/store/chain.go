package store

import (
	"crypto/sha256"
	"crypto/subtle"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// digest covers a row, or by exclusive or a set of rows, which lets a commit
// update it without rereading the run.
type digest [sha256.Size]byte

func (d *digest) toggle(row digest) { subtle.XORBytes(d[:], d[:], row[:]) }

func (d *digest) next(content digest) digest { return sum(0, d[:], content[:]) }

// Scan implements sql.Scanner.
func (d *digest) Scan(value any) error {
	if data, ok := value.([]byte); !ok || copy(d[:], data) != len(d) {
		return errors.New("a digest in the record is damaged")
	}
	return nil
}

func sum(key int64, parts ...[]byte) digest {
	data := binary.AppendVarint(make([]byte, 0, 1024), key)
	for _, part := range parts {
		data = append(binary.AppendUvarint(data, uint64(len(part))), part...)
	}
	return sha256.Sum256(data)
}

func (r experimentRow) sum() digest {
	fitness := binary.BigEndian.AppendUint64(nil, math.Float64bits(r.fitness.Float64))
	return sum(r.key, []byte(r.id), []byte(r.status), fitness, r.candidate, []byte(r.dir.String), r.details)
}

func (q queries) eachLink(visit func(revision int, content, link digest) error, run int, order string) error {
	return q.each(func(rows *sql.Rows) error {
		var at int64
		var content, link digest
		if err := rows.Scan(&at, &content, &link); err != nil {
			return err
		}
		return visit(int(at-key(run, 0)), content, link)
	}, "SELECT key, content, link FROM chain WHERE key > ? AND key < ? ORDER BY key "+order, key(run, 0), key(run+1, 0))
}

// Verify checks the file's structure, that each run's commits form an unbroken
// chain, and that its rows are those that its last commit vouches for.
func (r *Reader) Verify() error {
	tx, err := r.db.Begin()
	if err != nil {
		return explain(r.root, err)
	}
	defer tx.Rollback() //nolint:errcheck // it only read
	q := queries{r.root, tx.Query}

	var verdict string
	if err := tx.QueryRow("PRAGMA integrity_check(1)").Scan(&verdict); err != nil {
		return explain(r.root, err)
	} else if verdict != "ok" {
		return fmt.Errorf("%s is damaged: %s", recordPath(r.root), verdict)
	}
	runs, err := q.runs()
	for _, run := range runs {
		if broken := q.verifyRun(run.ID); broken != nil {
			err = errors.Join(err, fmt.Errorf("%s: run %d: %w", recordPath(r.root), run.ID, broken))
		}
	}
	return err
}

func (q queries) verifyRun(run int) error {
	var content, last digest
	commits := 0
	err := q.eachLink(func(revision int, vouched, link digest) error {
		if commits++; revision != commits || link != last.next(vouched) {
			return fmt.Errorf("the chain is broken at commit %d", commits)
		}
		content, last = vouched, link
		return nil
	}, run, "ASC")
	if err != nil {
		return err
	}
	if revision, err := first(bodies[int](q, "SELECT revision FROM runs WHERE id = ?", run)); err != nil || revision != commits {
		return errors.Join(err, fmt.Errorf("the chain ends at commit %d of %d", commits, revision))
	}
	actual, err := q.contentOf(run)
	if err == nil && actual != content {
		return errors.New("its experiments, notes or checkpoints are not those that were committed")
	}
	return err
}

func (q queries) contentOf(run int) (content digest, err error) {
	from, to := key(run, 0), key(run+1, 0)
	err = errors.Join(
		q.eachRow(func(row experimentRow) error {
			content.toggle(row.sum())
			return nil
		}, "key > ? AND key < ?", from, to),
		q.each(func(rows *sql.Rows) error {
			var experiment int64
			var body sql.RawBytes
			err := rows.Scan(&experiment, &body)
			content.toggle(sum(experiment, body))
			return err
		}, "SELECT experiment, body FROM notes WHERE experiment >= ? AND experiment < ?", from, to),
		q.each(func(rows *sql.Rows) error {
			var name, state sql.RawBytes
			err := rows.Scan(&name, &state)
			content.toggle(sum(0, name, state))
			return err
		}, "SELECT name, state FROM checkpoints WHERE run = ?", run))
	return content, err
}
