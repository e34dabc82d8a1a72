package core

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"cultivar/core/candidates/files"
	"cultivar/core/candidates/params"
	"cultivar/core/ladder"
	"cultivar/core/project"
	"cultivar/core/store"
)

// Pruning says which files to delete.
type Pruning struct {
	Over   int64 // bytes; smaller files stay
	Recent int   // how many of each run's latest experiments stay whole
	DryRun bool
}

// Prune deletes the large files of old experiments, and calls deleted with each. The
// record, histories, candidates' own files and each run's best and baseline stay. So do
// whole experiments that a script made, where outputs cannot be told from work.
func Prune(p *project.Project, rule Pruning, deleted func(path string, size int64)) error {
	reader, err := store.OpenReader(p.Root)
	if err != nil {
		return err
	}
	defer reader.Close()
	writer, err := store.OpenWriter(p.Root) // keeps runs out meanwhile
	if err != nil {
		return err
	}
	defer writer.Close()
	old, err := prunable(reader, rule.Recent)
	for _, e := range old {
		err = errors.Join(err, pruneFolder(p, e, rule, deleted))
	}
	return err
}

// prunable leaves out a folder that any run has a reason to keep.
func prunable(reader *store.Reader, recent int) (old []*store.Experiment, err error) {
	runs, err := reader.Runs()
	kept := map[string]bool{"": true}
	for _, run := range runs {
		err = errors.Join(err, reader.EachExperiment(run.ID, func(e *store.Experiment) {
			if !e.Done() || e.Seq == run.Best || e.Seq == run.Baseline || e.Seq > run.Experiments-recent {
				kept[e.Dir] = true
			} else if !e.Inherited && len(e.Candidate) > 0 {
				old = append(old, e)
			}
		}))
	}
	return slices.DeleteFunc(old, func(e *store.Experiment) bool { return kept[e.Dir] }), err
}

func pruneFolder(p *project.Project, e *store.Experiment, rule Pruning, deleted func(string, int64)) error {
	folder, err := os.OpenRoot(p.Path(e.Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer folder.Close()
	own := files.Digests(e.Candidate)
	return fs.WalkDir(folder.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || own[name] != "" || name == ladder.HistoryName || name == params.FileName {
			return err
		}
		info, err := entry.Info()
		if err != nil || info.Size() <= rule.Over {
			return err
		}
		if deleted(filepath.Join(e.Dir, name), info.Size()); rule.DryRun {
			return nil
		}
		return folder.Remove(name)
	})
}
