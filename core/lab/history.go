package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/ladder"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/sandbox/paths"
)

// mirror writes an experiment's result into its history.json. e may be nil.
func (l *Lab) mirror(e *store.Experiment) error {
	if e == nil || e.Dir == "" {
		return nil
	}
	if err := l.ensureFolder(e); err != nil {
		return err
	}
	parent := ""
	if len(e.Parents) > 0 {
		found, err := l.Ledger.Get(e.Parents[0])
		if err != nil {
			return err
		}
		parent = found.ID
	}
	_, err := ladder.UpdateHistory(l.Path(e), func(history ladder.History) {
		history[ladder.KeyImproved], history[ladder.KeyMetrics] = e.Improved, "None"
		if e.Status == store.StatusScored {
			history[ladder.KeyMetrics] = strconv.FormatFloat(e.Fitness, 'g', -1, 64)
		}
		history[ladder.KeyParent] = cmp.Or(history.Text(ladder.KeyParent), parent)
		for key, so := range map[string]bool{ladder.KeyInfeasible: e.Infeasible, ladder.KeyUnconfirmed: e.Unconfirmed} {
			if delete(history, key); so {
				history[key] = true
			}
		}
		delete(history, ladder.KeyError)
		for key, text := range map[string]string{ladder.KeyError: e.Error, "verdict": e.Verdict} {
			if text != "" {
				history[key] = text
			}
		}
		if len(e.Metrics) > 0 {
			history["other_metrics"] = e.Metrics
		}
	})
	return err
}

// Sync changes an experiment's history, unless change is nil, and brings the
// record up to what it says.
func (l *Lab) Sync(seq int, change func(ladder.History)) error {
	e, err := l.Ledger.Get(seq)
	if err != nil || e.Dir == "" {
		return err
	}
	vacate, _ := l.folders.take(context.Background(), l.Path(e)) // whoever has it heeds a stop
	defer vacate()
	var history ladder.History
	if change == nil {
		history = ladder.LoadHistory(l.Path(e))
	} else if history, err = ladder.UpdateHistory(l.Path(e), change); err != nil {
		return err
	}
	unchanged := history.Improved() == e.Improved && ladder.Title(history.Text(ladder.KeyHypothesis)) == e.Title
	if e.Inherited || unchanged && len(e.Candidate) > 0 {
		return nil
	}
	return l.Ledger.Do(func(book *ledger.Book) error {
		_, err := book.Update(seq, func(e *store.Experiment) { history.Describe(book, e) })
		return err
	})
}

// Register returns the experiment in a folder that a script has named, recording it
// if it is new. It returns nil for a folder that can be no experiment: one that
// does not exist, the project's own, or the seed.
func (l *Lab) Register(folder string) (*store.Experiment, error) {
	path, err := filepath.EvalSymlinks(l.Project.Path(folder))
	if err != nil || path == l.Project.Root || l.Files != nil && path == l.Files.Seed() {
		return nil, nil //nolint:nilerr // such a process runs in the project, read-only
	}
	dir, err := l.relative(path)
	if err != nil {
		return nil, err
	}
	return ledger.Read(l.Ledger, func(book *ledger.Book) (*store.Experiment, error) { return ladder.Adopt(book, l.Project.Root, dir) })
}

// relative names a folder that may hold an experiment, from the project's.
func (l *Lab) relative(path string) (string, error) {
	dir, inside := paths.Relative(l.Project.Root, path)
	holdsSeed := l.Files != nil && paths.Within(l.Files.Seed(), path)
	if !inside || dir[0] == '.' || holdsSeed {
		return "", fmt.Errorf("%s cannot be an experiment; use a folder of its own inside the project", path)
	}
	return dir, nil
}

// RegisterBranch records the folders in the run's branch that it does not have yet,
// and what scripts have last written of those that they score.
func (l *Lab) RegisterBranch() error {
	branch := l.Ledger.Run().Branch
	if branch == 0 {
		return nil
	}
	entries, _ := os.ReadDir(l.Project.Path(ladder.BranchName(branch))) // it may not have been made
	var positions []ladder.Position
	for _, entry := range entries {
		if position, ok := ladder.Parse(entry.Name()); ok && entry.IsDir() && position.Branch == branch {
			positions = append(positions, position)
		}
	}
	slices.SortFunc(positions, ladder.Compare)
	for _, position := range positions {
		e, err := l.Register(position.Dir())
		if err == nil && e != nil && len(e.Candidate) == 0 && !e.Inherited {
			err = l.Sync(e.Seq, nil)
		}
		if err != nil && !ledger.IsSpent(err) {
			return err
		}
	}
	return nil
}

// LessonQuery picks recent experiments.
type LessonQuery struct {
	Count, Offset int
	Improved      *bool // nil for all
	Everywhere    bool  // in every run, not only this one
}

// lessonSlack allows for experiments that have nothing to teach yet.
const lessonSlack = 16

// Lessons sums up recent experiments for a prompt, newest first.
func (l *Lab) Lessons(query LessonQuery) (string, error) {
	found, err := ledger.Read(l.Ledger, func(book *ledger.Book) ([]*store.Experiment, error) {
		from, last := l.run, l.run
		if query.Everywhere {
			from, last = 1, math.MaxInt16
		}
		return book.Folders(from, last, query.Improved, 2*(query.Count+query.Offset)+lessonSlack)
	})
	var lessons []string
	seen := map[string]bool{}
	for _, e := range found {
		if len(lessons) == query.Count || seen[e.Dir] {
			continue
		}
		if seen[e.Dir] = true; len(seen) <= query.Offset || !e.Done() {
			continue
		}
		history := ladder.LoadHistory(l.Path(e))
		history[ladder.KeyAnalysis] = strings.TrimSpace("It " + Standing(e) + ". " + history.Text(ladder.KeyAnalysis))
		if history.Text(ladder.KeyHypothesis) == "" {
			history[ladder.KeyHypothesis] = e.Title
		}
		if position, named := ladder.Parse(e.ID); e.Operator != "baseline" && (!named || position.Level > 0) {
			lessons = append(lessons, history.Lesson(filepath.Base(e.Dir)))
		}
	}
	return strings.Join(lessons, "\n\n"), err
}
