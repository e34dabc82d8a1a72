package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"cultivar/core/candidates"
	"cultivar/core/candidates/files"
	"cultivar/core/evaluate"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

// Place is where a node's process runs.
type Place struct {
	Node string // its title
	Key  string // the prefix of its checkpoints
	// Seq, ID and Dir are the experiment's. Without one they are empty, and the
	// process runs in the project's folder, which it may only read.
	Seq int
	ID  string
	Dir string
}

// ExperimentID names an experiment that has no place on the ladder.
func ExperimentID(seq int) string { return "exp" + strconv.Itoa(seq) }

// RunFolder holds the folders of a run's experiments, unless they are in a branch.
func RunFolder(run int) string { return "Run" + strconv.Itoa(run) }

// RunFolders lists the runs that have a folder in the project at root.
func RunFolders(root string) (runs []int) {
	folders, _ := fs.Glob(os.DirFS(root), "Run[0-9]*") // the pattern is sound
	for _, folder := range folders {
		if run, err := strconv.Atoi(folder[len("Run"):]); err == nil {
			runs = append(runs, run)
		}
	}
	return runs
}

func (l *Lab) folder() string { return cmp.Or(l.Scratch, RunFolder(l.run)) }

// Path returns an experiment's folder, or "" if it has none.
func (l *Lab) Path(e *store.Experiment) string {
	if e.Dir == "" {
		return ""
	}
	return l.Project.Path(e.Dir)
}

// Assign names a new experiment's folder, if it will need one.
func (l *Lab) Assign(e *store.Experiment) {
	if l.Files != nil || l.Scorer == nil && evaluate.NeedsDir(l.Project) {
		e.Dir = filepath.Join(l.folder(), e.ID)
	}
}

// Materialize sees that an experiment has its folder.
func (l *Lab) Materialize(seq int) (*store.Experiment, error) {
	e, err := l.Ledger.Get(seq)
	if err == nil && e.Dir == "" {
		e, err = ledger.Read(l.Ledger, func(book *ledger.Book) (*store.Experiment, error) {
			return book.Update(seq, func(e *store.Experiment) { e.Dir = filepath.Join(l.folder(), e.ID) })
		})
	}
	if err != nil {
		return nil, err
	}
	return e, l.ensureFolder(e)
}

// ensureFolder makes a folder that is new, or has been deleted, from the record.
func (l *Lab) ensureFolder(e *store.Experiment) error {
	dir := l.Path(e)
	if _, err := os.Lstat(dir); dir == "" || !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var err error
	if l.Files != nil && len(e.Candidate) == 0 {
		err = l.cloneParent(e, dir)
	} else {
		err = WriteFolder(l.Kind, e, dir)
	}
	if err != nil {
		return ledger.Fatal{Err: fmt.Errorf("cannot make %s: %w", e.Dir, err)}
	}
	return nil
}

func (l *Lab) cloneParent(e *store.Experiment, dir string) error {
	if e.Inherited {
		return errors.New("it is gone, and this run does not have its files; put it back, or begin from another experiment")
	}
	from := ""
	if len(e.Parents) > 0 {
		parent, err := l.Ledger.Get(e.Parents[0])
		if err != nil {
			return err
		}
		// The record says what was scored, whatever has happened to the folder since.
		if len(parent.Candidate) > 0 {
			return WriteFolder(l.Kind, parent, dir)
		}
		if err := l.ensureFolder(parent); err != nil {
			return err
		}
		from = l.Path(parent)
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	return l.Files.Clone(from, dir)
}

// WriteFolder makes a new folder that holds an experiment's candidate. It appears
// whole or not at all.
func WriteFolder(kind candidates.Kind, e *store.Experiment, dir string) error {
	if code, ok := kind.(*files.Kind); ok {
		return cmp.Or(os.MkdirAll(filepath.Dir(dir), 0o755), code.CloneCandidate(e.Candidate, dir))
	}
	draft := filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+".new")
	err := os.Mkdir(draft, 0o755)
	if err != nil { // a crash left it, or it is the first in its folder
		err = errors.Join(os.RemoveAll(draft), os.MkdirAll(draft, 0o755))
	}
	if err == nil && len(e.Candidate) > 0 {
		err = kind.Write(e.Candidate, draft)
	}
	if err != nil {
		return err
	}
	return os.Rename(draft, dir)
}

// inScratch calls use with a copy of an experiment in a folder that is then removed.
func (l *Lab) inScratch(e *store.Experiment, use func(scratch *store.Experiment) error) error {
	scratch := *e
	if e.Dir != "" || evaluate.NeedsDir(l.Project) || l.Project.Evaluator.Holdout != nil {
		scratch.Dir = filepath.Join(l.folder(), ".copy-of-"+strconv.Itoa(e.Seq))
		leave, err := l.folders.take(context.Background(), l.Path(&scratch))
		if err != nil {
			return err
		}
		defer leave()
		if len(e.Candidate) == 0 {
			scratch.Parents, scratch.Inherited = []int{e.Seq}, false
		}
		dir := l.Path(&scratch)
		defer func() {
			_ = os.RemoveAll(dir)            // what is left is removed before the next use
			_ = os.Remove(filepath.Dir(dir)) // only if it is empty
		}()
		if err := cmp.Or(os.RemoveAll(dir), l.ensureFolder(&scratch)); err != nil {
			return err
		}
	}
	return use(&scratch)
}

// Code returns the editable files of a files experiment as Markdown.
func (l *Lab) Code(e *store.Experiment) (string, error) {
	if err := l.ensureFolder(e); err != nil {
		return "", err
	}
	return l.Files.Show(l.Path(e))
}
