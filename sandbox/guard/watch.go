package guard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// syncDelay is how long a watch lasts before it is flushed to disk. The journal
// survives the app's death at once; only a power cut needs the flush, and work that
// is over sooner than this is not worth one.
const syncDelay = 250 * time.Millisecond

const executeBits = 0o111

// Watch guards one folder from Vault.Watch until Finish or Rollback. Its methods
// are for one goroutine, and for when nothing is writing to the folder.
type Watch struct {
	journal
	sheet *os.File // the journal's file; nil in a recovered watch
	vault *Vault
	index *index
	file  string // of the journal
	from  store

	flush   *time.Timer
	flushed chan struct{}
	ended   atomic.Bool
}

// Watch notes the state of a folder, so that it can be restored even after a crash.
func (v *Vault) Watch(folder string, rules Rules) (*Watch, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	i, err := v.checkOut(folder)
	if err != nil {
		return nil, err
	}
	w := &Watch{journal: journal{Rules: rules}, vault: v, index: i, from: v.held.store}
	if err := w.begin(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot guard %s: %w", folder, err), w.end())
	}
	return w, nil
}

func (w *Watch) begin() (err error) {
	v, folder := w.vault, w.index.folder
	if w.Before, err = v.scan(w.index, false, nil); err != nil {
		return err
	}
	if !w.Before["."].isFolder() {
		return errors.New("it is not a folder")
	}
	if err := v.held.hold(folder, w.Before, w.index.held); err != nil {
		return err
	}
	if w.Rules.LockParent {
		err = lockParent(folder, func(perm uint32) error { w.ParentPerm = perm; return w.writeJournal() })
	} else {
		err = w.writeJournal()
	}
	if err != nil {
		return err
	}
	w.flushed = make(chan struct{})
	w.flush = time.AfterFunc(syncDelay, func() {
		defer close(w.flushed)
		v.held.sync(w.index.held, w.ended.Load)
		_ = syncPath(w.file) // without it the watch still survives all but a power cut
	})
	return w.eachNoExec(func(name string, was *entry) error {
		return unix.Chmod(filepath.Join(folder, name), was.Perm&^executeBits)
	})
}

func (w *Watch) eachNoExec(visit func(name string, was *entry) error) error {
	if len(w.Rules.NoExec) == 0 {
		return nil
	}
	for name, was := range w.Before {
		if was.isFile() && was.Perm&executeBits != 0 && w.Rules.NoExec.Match(name) {
			if err := visit(name, was); err != nil {
				return err
			}
		}
	}
	return nil
}

// Enforce undoes, of all that has changed since the watch began, what the judge does
// not allow. The watch goes on.
func (w *Watch) Enforce(judge func(Change) Verdict) (Report, error) {
	folder := w.index.folder
	have, err := w.vault.scan(w.index, true, nil)
	if err != nil {
		return Report{}, err
	}
	err = w.eachNoExec(func(name string, was *entry) error {
		is := have[name]
		if !is.isFile() || is.links > 1 || is.Perm&executeBits != 0 {
			return nil
		}
		is.Perm |= was.Perm & executeBits
		return unix.Chmod(filepath.Join(folder, name), is.Perm)
	})
	if err != nil {
		return Report{}, err
	}
	return (&repair{root: folder, want: w.Before, have: have, from: w.from, kept: w.vault.kept}).run(judge)
}

// Finish undoes what the rules forbid, and ends the watch.
func (w *Watch) Finish() (Report, error) { return w.FinishWith(w.Rules.Judge) }

// Rollback undoes everything, and ends the watch.
func (w *Watch) Rollback() (Report, error) { return w.FinishWith(revertAll) }

func revertAll(Change) Verdict { return Revert }

// FinishWith undoes what the judge does not allow, and ends the watch. If that fails
// the journal stays, for Recover to try again.
func (w *Watch) FinishWith(judge func(Change) Verdict) (Report, error) {
	return w.finish(judge, func(Report) error { return nil })
}

// Commit is Finish for work that counts only once it is recorded. If record fails,
// everything is undone. After a crash, tell Recover whether it had succeeded.
func (w *Watch) Commit(record func(Report) error) error {
	_, err := w.finish(w.Rules.Judge, record)
	return err
}

func (w *Watch) finish(judge func(Change) Verdict, record func(Report) error) (Report, error) {
	if w.ended.Load() {
		return Report{}, errors.New("the watch has already ended")
	}
	lasted := w.stopFlush()
	result, err := w.Enforce(judge)
	var unrecorded error
	if err == nil {
		if lasted {
			w.syncWork(result.Changed)
		}
		if unrecorded = record(result); unrecorded != nil {
			_, err = w.Enforce(revertAll)
		}
	}
	if err != nil {
		w.file, w.index.held = "", map[string]bool{} // leaves the journal and its contents
	}
	return result, errors.Join(unrecorded, err, w.end())
}

// stopFlush reports whether the watch lasted long enough to be flushed.
func (w *Watch) stopFlush() (lasted bool) {
	w.ended.Store(true)
	if lasted = w.flush != nil && !w.flush.Stop(); lasted {
		<-w.flushed
	}
	w.flush = nil
	return lasted
}

// syncWork flushes what the process wrote, since the caller is about to record it as done.
func (w *Watch) syncWork(changes []Change) {
	const maxFiles = 256 // more than this is bulk output, not an agent's work
	for _, change := range changes[:min(len(changes), maxFiles)] {
		if w.index.tree[change.Path].isFile() {
			_ = syncPath(filepath.Join(w.index.folder, change.Path)) // the system writes it soon anyway
		}
	}
}

func (w *Watch) end() (err error) {
	w.stopFlush()
	if w.ParentPerm != 0 {
		err = unlockParent(w.index.folder, w.ParentPerm)
	}
	err = errors.Join(err, w.dropJournal())
	w.vault.checkIn(w.index)
	return err
}
