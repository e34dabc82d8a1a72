package core

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"cultivar/core/flow"
	"cultivar/core/jsonfile"
	"cultivar/core/lab"
	"cultivar/core/ladder"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

// openRun returns the run to work on, with what is worth saying about the choice.
func (s *setup) openRun(writer *store.Writer, start Start) (journal *store.Journal, remarks []string, err error) {
	if err := indexFolders(s.Project, writer); err != nil {
		return nil, nil, err
	}
	if s.identity, err = s.identify(); err != nil {
		return nil, nil, err
	}
	run, changes, err := s.resumable(writer, start)
	if err != nil {
		return nil, nil, err
	}
	remarks = s.notes()
	for _, warning := range s.warnings {
		remarks = append(remarks, "Warning: "+warning)
	}
	if run == nil {
		journal, err = s.create(writer, start.Comparison)
		if err != nil {
			return nil, nil, err
		}
		return journal, append(s.withPlan(remarks, store.Run{}), fmt.Sprintf("Run %d begins.", journal.Run.ID)), nil
	}
	remarks = append(s.withPlan(remarks, *run), fmt.Sprintf("Run %d goes on after %d evaluations.", run.ID, run.Evaluations))
	if len(changes) > 0 {
		remarks = append(remarks, "Changed since it last ran: "+list(changes)+".")
	}
	if err := s.keepOrder(writer, run.ID); err != nil {
		return nil, nil, err
	}
	journal, err = writer.Reopen(run.ID)
	return journal, remarks, err
}

// keepOrder gives a run its parameters in the order that it began with, which its
// points and its cache depend on, though a formatter may have sorted the config since.
func (s *setup) keepOrder(r record, run int) error {
	definition, err := r.Definition(run)
	if err != nil || s.Project.Candidate.Kind != "params" {
		return err
	}
	var before struct{ Candidate json.RawMessage }
	if err := json.Unmarshal(definition.Config, &before); err != nil || bytes.Equal(before.Candidate, s.Project.Candidate.Raw) {
		return err
	}
	p, err := s.Project.With(before.Candidate, "candidate")
	if err != nil {
		return err
	}
	ordered, err := prepare(p, s.Graph)
	if err == nil {
		s.close()
		s.Bench = ordered.Bench
	}
	return err
}

// withPlan adds what a paid run may yet spend.
func (s *setup) withPlan(remarks []string, spent store.Run) []string {
	if s.Paid {
		return append(remarks, s.describe(spent)...)
	}
	return remarks
}

// record is what choosing a run needs, from a reader or the writer.
type record interface {
	Runs() ([]store.Run, error)
	Definition(run int) (store.Definition, error)
	SavedCheckpoint(run int, name string) ([]byte, error)
}

// resumable returns the run that a Start goes on with, or nil for a new one, and
// the harmless changes since it last ran.
func (s *setup) resumable(r record, start Start) (*store.Run, []string, error) {
	runs, err := r.Runs()
	runs = slices.DeleteFunc(runs, func(run store.Run) bool { return run.Imported || run.Comparison != start.Comparison })
	if err != nil || start.New || len(runs) == 0 {
		return nil, nil, err
	}
	run := &runs[len(runs)-1]
	definition, err := r.Definition(run.ID)
	if err != nil {
		return nil, nil, err
	}
	decisive, harmless := s.changesSince(definition.Identity)
	switch barren := run.Best == 0 && run.Calls == 0; {
	case len(decisive) > 0 && (barren || start.Comparison != ""):
		return nil, nil, nil // there is nothing to keep
	case len(decisive) > 0:
		return nil, nil, &jsonfile.Problem{File: s.Project.File, Message: fmt.Sprintf(
			`run %d cannot go on, because what defines its scores has changed: %s; change that back, or start a new run with "--new"`, run.ID, list(decisive))}
	case run.State == store.Failed && barren && run.Spent:
		return nil, nil, nil // the cause may be outside the project, and gone
	case run.State == store.Finished && !(run.Spent && s.raises(*run)) && !run.HoldoutFailed():
		return run, nil, ErrFinished
	}
	return run, harmless, flow.CheckResume(s.Graph, func(name string) ([]byte, error) { return r.SavedCheckpoint(run.ID, name) })
}

// raises reports whether any limit is looser than the one that a run had.
func (s *setup) raises(run store.Run) bool {
	was, now := run.Budget, s.budget
	return slices.ContainsFunc([][2]float64{
		{float64(was.Evaluations), float64(now.Evaluations)}, {was.Minutes, now.Minutes},
		{float64(was.Tokens), float64(now.Tokens)}, {was.USD, now.USD}, {float64(run.MaxCycles), float64(s.maxCycles)},
	}, func(limit [2]float64) bool { return limit[0] > 0 && (limit[1] == 0 || limit[1] > limit[0]) })
}

func (s *setup) newRun() store.Run {
	p := s.Project
	return store.Run{State: store.Stopped, Started: time.Now(), Kind: p.Candidate.Kind, Maximize: s.Maximize, Seed: p.Seed}
}

func (s *setup) create(writer *store.Writer, comparison string) (journal *store.Journal, err error) {
	run := s.newRun()
	run.Comparison = comparison
	if run.Branch, err = s.chooseBranch(writer); err != nil {
		return nil, err
	}
	// Folders of a record that was moved away are never written over.
	for _, taken := range lab.RunFolders(s.Project.Root) {
		run.ID = max(run.ID, taken+1)
	}
	return writer.Create(run)
}

// climbs reports whether the workflow works on a branch.
func (s *setup) climbs() bool { return s.Files != nil && (s.types["next_experiment"] || s.scripted) }

// checkParent looks for the experiment that a new branch would begin from.
func (s *setup) checkParent() error {
	p := s.Project
	if p.ParentExp == "" || p.Resumes() || !s.climbs() || ladder.FindParent(p.Root, "", p.ParentExp) != "" {
		return nil
	}
	if seed := s.Files.Seed(); p.Path(p.ParentExp) == seed || p.ParentExp == filepath.Base(seed) || p.ParentExp == "example_workspace" {
		return nil
	}
	return p.Problem("parent_exp", "%q is not an experiment in this project; name one such as Branch1/exp1.2.1, or leave it empty to begin from the seed", p.ParentExp)
}

func (s *setup) chooseBranch(r record) (int, error) {
	p := s.Project
	if !s.climbs() {
		return 0, nil
	}
	highest := ladder.HighestBranch(p.Root)
	if !p.Resumes() {
		runs, err := r.Runs()
		for _, run := range runs {
			highest = max(highest, run.Branch)
		}
		return highest + 1, cmp.Or(err, s.checkParent())
	}
	if p.ResumeBranchID == "" {
		return max(1, highest), nil
	}
	branch, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(p.ResumeBranchID), "Branch"))
	if err != nil || branch < 1 {
		return 0, p.Problem("resume_branch_id", "must be a branch's number, not %q", p.ResumeBranchID)
	}
	return branch, nil
}

// begin marks a run as going, with the present budget and definition.
func (s *setup) begin(book *ledger.Book) error {
	run := &book.Run
	if run.Spent && s.raises(*run) {
		if err := flow.Rewind(book); err != nil {
			return err
		}
		run.Spent = false
	}
	if s.Files != nil && !run.Crashed() { // a crash must change nothing
		run.Pardoned = run.Experiments
	}
	run.Budget, run.MaxCycles = s.budget, s.maxCycles
	book.SetState(store.Running, "")
	graph, err := jsonfile.Marshal(s.Graph)
	return cmp.Or(err, book.Define(store.Definition{Config: s.Project.Raw, Workflow: graph, Identity: s.identity}))
}

// notes say how the input was read.
func (s *setup) notes() (notes []string) {
	if kind, ok := s.Kind.(interface{ Notes() []string }); ok {
		notes = slices.Clone(kind.Notes())
	}
	for _, repository := range s.Project.HiddenRepositories {
		notes = append(notes, repository+` is hidden too, since its history may hold hidden files. If it holds none, "sandbox.readable" can open it.`)
	}
	return notes
}
