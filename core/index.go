package core

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"cultivar/core/candidates"
	"cultivar/core/lab"
	"cultivar/core/ladder"
	"cultivar/core/ledger"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/sandbox/paths"
)

// Index records the experiment folders that were made without the app, or whose record
// is lost, as an imported run. It leaves a project alone that another process controls.
func Index(p *project.Project) error {
	var dirs []string
	if reader, err := store.OpenReader(p.Root); err != nil {
		dirs = strayFolders(p, nil)
	} else {
		dirs, err = unrecorded(p, reader)
		if err = errors.Join(err, reader.Close()); err != nil {
			return err
		}
	}
	if len(dirs) == 0 || store.Controlled(p.Root) {
		return nil
	}
	writer, err := store.OpenWriter(p.Root)
	if err != nil {
		return err
	}
	return errors.Join(indexFolders(p, writer), writer.Close())
}

type folderRecord interface {
	Runs() ([]store.Run, error)
	Dirs() (map[string]bool, error)
}

// strayFolders lists the experiments in branches, and in the folders of runs other than these.
func strayFolders(p *project.Project, runs []store.Run) []string {
	var lost []string
	for _, id := range lab.RunFolders(p.Root) {
		if !slices.ContainsFunc(runs, func(run store.Run) bool { return run.ID == id && !run.Imported }) {
			lost = append(lost, lab.RunFolder(id))
		}
	}
	return ladder.Folders(p.Root, lost...)
}

// unrecorded leaves out the branches of runs that may go on, whose folders are theirs to record.
func unrecorded(p *project.Project, r folderRecord) ([]string, error) {
	runs, err := r.Runs()
	dirs := strayFolders(p, runs)
	if err != nil || len(dirs) == 0 {
		return nil, err
	}
	unfinished := ""
	for _, run := range runs {
		if run.Own() {
			if unfinished = ""; run.State != store.Finished {
				unfinished = ladder.BranchName(run.Branch)
			}
		}
	}
	known, err := r.Dirs()
	return slices.DeleteFunc(dirs, func(dir string) bool { return known[dir] || filepath.Dir(dir) == unfinished }), err
}

func indexFolders(p *project.Project, writer *store.Writer) error {
	dirs, err := unrecorded(p, writer)
	if err != nil || len(dirs) == 0 {
		return err
	}
	journal, err := importedRun(p, writer)
	if err != nil {
		return err
	}
	book, err := ledger.Open(journal)
	if err != nil {
		return err
	}
	err = book.Do(func(book *ledger.Book) error {
		for _, dir := range dirs {
			if _, err := ladder.Adopt(book, p.Root, dir); err != nil {
				return err
			}
		}
		return book.Define(store.Definition{Config: p.Raw, Workflow: []byte("null")})
	})
	return errors.Join(err, book.Close())
}

func importedRun(p *project.Project, writer *store.Writer) (*store.Journal, error) {
	runs, err := writer.Runs()
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(runs, func(run store.Run) bool { return run.Imported }); at >= 0 {
		return writer.Reopen(runs[at].ID)
	}
	maximize := p.Evaluator.Direction == "max"
	if s, err := prepare(p, nil); err == nil {
		maximize = s.Maximize
		s.close()
	}
	return writer.Create(store.Run{
		State: store.Finished, Imported: true, Started: time.Now(), Kind: "files", Maximize: maximize,
		Message: "These experiments were read from their folders, as the record did not have them.",
	})
}

// Folder returns an experiment's folder, and makes it if it never had one or it is gone.
func Folder(p *project.Project, run int, e *store.Experiment) (string, error) {
	dir := p.Path(cmp.Or(e.Dir, filepath.Join(lab.RunFolder(run), e.ID)))
	if paths.Exists(dir) {
		return dir, nil
	}
	if len(e.Candidate) == 0 {
		return "", fmt.Errorf("%s has no folder, and no candidate to make one from", e.ID)
	}
	kind, err := candidates.Open(p)
	if err != nil {
		return "", err
	}
	defer candidates.Close(kind)
	return dir, lab.WriteFolder(kind, e, dir)
}
