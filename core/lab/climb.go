package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cultivar/core/ladder"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

const (
	climbKey = "ladder"
	climbed  = "edit" // the operator of an experiment on the ladder
)

// climb is where a run stands on its branch.
type climb struct {
	Last   ladder.Position `json:"last"`
	Parent int             `json:"parent"`
	// Risen says that Parent is new, so that the next attempt opens a Level.
	Risen bool `json:"risen,omitempty"`
	// Open holds each thread's latest attempt, which may yet improve.
	Open map[string]int `json:"open"`
}

// Rung is a new experiment on the ladder.
type Rung struct {
	Seq      int             `json:"seq"`
	Cycle    int             `json:"cycle"`
	Position ladder.Position `json:"position"`
	Hint     string          `json:"hint"`

	Experiment, Parent *store.Experiment `json:"-"`
}

// StartingFolder is the experiment that a new branch begins from, or "" for the seed.
func (l *Lab) StartingFolder() string {
	if l.Project.ParentExp == "" || l.Project.Resumes() {
		return ""
	}
	return l.Project.Path(ladder.FindParent(l.Project.Root, "", l.Project.ParentExp))
}

// BeginClimb finds where the run's branch stands. A starting point that was scored
// before the run is scored again, since the evaluator may have changed.
func (l *Lab) BeginClimb(ctx context.Context) error {
	var state climb
	if found, err := l.Ledger.Load(climbKey, &state); found || err != nil {
		return err
	}
	run, err := ledger.Read(l.Ledger, func(book *ledger.Book) (store.Run, error) { return book.Run, nil })
	if err != nil {
		return err
	}
	state = climb{Last: ladder.Position{Branch: run.Branch}, Parent: run.Baseline, Open: map[string]int{}}
	start := l.StartingFolder()
	attempts := ladder.Scan(l.Project.Path(ladder.BranchName(run.Branch)))
	if improved, last := ladder.Tip(attempts); last != nil && last.Level > 0 {
		state.Last, state.Risen = ladder.Position{Branch: run.Branch, Level: last.Level, Step: last.Step}, last.Improved
		if improved != nil && improved.Level > 0 {
			start = improved.Path
		} else {
			dir, _ := filepath.Rel(l.Project.Root, last.Path) // it was found under the root
			start = l.Project.Path(ladder.FindParent(l.Project.Root, dir, ladder.LoadHistory(last.Path).Text(ladder.KeyParent)))
		}
	}
	from, err := l.Register(ladder.BestVersion(l.Project.Path(ladder.BranchName(run.Branch)), start, l.Maximize))
	if err == nil && from != nil && from.Seq != run.Baseline {
		state.Parent = from.Seq
		err = l.rescore(ctx, from)
	}
	if err != nil {
		return err
	}
	return l.Ledger.Commit(func(book *ledger.Book) error { return book.Save(climbKey, state) })
}

func (l *Lab) rescore(ctx context.Context, e *store.Experiment) error {
	result, candidate, err := l.scoreCopy(ctx, e)
	if err != nil {
		return err
	}
	if result.Failed() {
		return fmt.Errorf("%s, where the branch goes on from, no longer scores: %s\n"+
			`Of its own files only those in "candidate.edit" are used, or with "candidate.allow_new_files" all new ones`, e.ID, result.Error)
	}
	l.Logger(FromEngine, e.ID).Infof("The branch goes on from here, which scores %v.", result.Fitness)
	return l.Ledger.Do(func(book *ledger.Book) error {
		_, err := book.Update(e.Seq, func(e *store.Experiment) {
			book.Apply(e, result)
			e.Candidate = candidate
		})
		return cmp.Or(err, noteRepeat(book, e.Seq, "Starting point", result))
	})
}

// Climb begins a thread's next attempt by the Branch/Level/Step rule. If its last
// one was never evaluated, that fails for the given reason.
func (l *Lab) Climb(key, thread, reason string) (rung Rung, err error) {
	if l.Paid {
		if err := l.idleness.countCycle(l.Ledger.Run(), thread, reason); err != nil {
			return rung, err
		}
	}
	err = l.Ledger.Commit(func(book *ledger.Book) error {
		found, err := book.Load(key, &rung)
		if err == nil && !found {
			rung, err = l.nextRung(book, thread, reason)
			if err == nil {
				err = book.Save(key, rung)
			}
		}
		if err == nil {
			rung.Experiment, err = book.Get(rung.Seq)
		}
		if err == nil {
			rung.Parent, err = book.Get(rung.Experiment.Parents[0])
		}
		return err
	})
	if err == nil {
		err = l.ensureFolder(rung.Experiment)
	}
	if err != nil {
		return rung, err
	}
	history := ladder.NewHistory(rung.Parent.ID, ladder.LoadHistory(l.Path(rung.Parent)), ladder.KeyHint)
	l.markBranch(history, rung.Position)
	rung.Hint = strings.TrimSpace(history.Text(ladder.KeyHint) + "\n" + rung.Hint)
	l.Logger(FromEngine, rung.Experiment.ID).Infof("Cycle %d begins from %s.", rung.Cycle, rung.Parent.ID)
	return rung, fatal(context.Background(), history.Save(l.Path(rung.Experiment)))
}

// markBranch puts the branch's hint, and at its first attempt its name, in a new history.
func (l *Lab) markBranch(history ladder.History, position ladder.Position) {
	if l.Project.BranchHint != "" {
		history[ladder.KeyHint] = l.Project.BranchHint
	}
	if position.Level == 1 && position.Step == 1 && l.Project.BranchName != "" {
		history[ladder.KeyBranchName] = l.Project.BranchName
	}
	if position.Level == 1 && l.StartingFolder() != "" {
		history[ladder.KeyParent] = l.Project.ParentExp
	}
}

func (l *Lab) nextRung(book *ledger.Book, thread, reason string) (Rung, error) {
	var state climb
	if found, err := book.Load(climbKey, &state); err != nil || !found {
		return Rung{}, cmp.Or(err, errors.New(`this run did not begin as a Branch/Level/Step run; start a new one with "--new"`))
	}
	if err := l.review(book, &state, thread, reason); err != nil {
		return Rung{}, err
	}
	if limit := book.Run.MaxCycles; limit > 0 && book.Run.Cycles >= limit {
		return Rung{}, ledger.CyclesSpent(limit)
	}
	position := ladder.Free(l.Project.Path(ladder.BranchName(state.Last.Branch)), ladder.Next(state.Last, state.Risen))
	e := &store.Experiment{
		ID: position.Name(), Dir: position.Dir(), Status: store.StatusPending, Parents: []int{state.Parent},
		Search: ladder.BranchName(position.Branch), Operator: climbed, Generation: position.Level,
	}
	if err := book.CallsSpent(); err != nil {
		return Rung{}, err
	}
	if err := book.Reserve(e); err != nil {
		return Rung{}, err
	}
	hint, err := book.TakeHints()
	if err = cmp.Or(err, book.Add(e)); err != nil {
		return Rung{}, err
	}
	book.Run.Cycles++
	state.Last, state.Risen, state.Open[thread] = position, false, e.Seq
	return Rung{Seq: e.Seq, Cycle: book.Run.Cycles, Position: position, Hint: hint}, book.Save(climbKey, state)
}

// review makes the best of the open attempts the parent, if it is an improvement.
func (l *Lab) review(book *ledger.Book, state *climb, thread, reason string) error {
	if last := state.Open[thread]; last != 0 {
		if _, err := l.Abandon(book, last, cmp.Or(reason, "The workflow did not evaluate it.")); err != nil {
			return err
		}
	}
	parent, err := book.Get(state.Parent)
	if err != nil {
		return err
	}
	attempts := slices.Sorted(maps.Values(state.Open))
	if best := book.Best(); best != nil && best.Operator == kept {
		attempts = append(attempts, best.Seq)
	}
	for _, seq := range attempts {
		attempt, err := book.Get(seq)
		if err != nil {
			return err
		}
		if attempt.Improved && book.Better(attempt, parent) {
			parent, state.Parent, state.Risen = attempt, seq, true
		}
	}
	return nil
}

// ChildHistory is the history that a script's new experiment begins with.
func (l *Lab) ChildHistory(parent string, history ladder.History) ladder.History {
	if parent == "" {
		return ladder.NewHistory("example_workspace", nil)
	}
	if history == nil {
		history = ladder.LoadHistory(l.Project.Path(parent))
	}
	return ladder.NewHistory(filepath.Base(parent), history, ladder.ScriptInherited...)
}

// SetUp clones a parent folder, or the seed, for a script. It never replaces a
// folder: if the position is taken, the experiment gets the next free Step.
func (l *Lab) SetUp(branchDir string, position ladder.Position, parent string) (string, error) {
	if l.Files == nil {
		return "", errors.New(`setup_workspace needs "candidate.kind" to be "files"`)
	}
	leave, err := l.candidates.take(context.Background(), climbKey)
	if err != nil {
		return "", err
	}
	defer leave()
	position = ladder.Free(branchDir, position)
	dir, from := filepath.Join(branchDir, position.Name()), ""
	if parent != "" {
		from = l.Project.Path(parent)
	}
	history := l.ChildHistory(parent, nil)
	l.markBranch(history, position)
	if _, err := l.relative(dir); err != nil {
		return "", err
	}
	if err := cmp.Or(l.Ledger.Do((*ledger.Book).Affordable), os.MkdirAll(branchDir, 0o755)); err != nil {
		return "", err
	}
	if err := l.Files.Copy(from, dir); err != nil {
		return "", err
	}
	if err := history.Save(dir); err != nil {
		return "", err
	}
	_, err = l.Register(dir)
	return dir, err
}
