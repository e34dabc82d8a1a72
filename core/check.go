package core

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"

	"cultivar/agents"
	"cultivar/core/candidates"
	"cultivar/core/evaluate"
	"cultivar/core/flow"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/nodes"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/core/workflow"
)

// CheckResult is what a dry run found.
type CheckResult struct {
	Notes    []string // how the input was read, and the plan
	Warnings []string
	// Baseline is the seed's result or, if Sampled, that of a candidate drawn at
	// random. It is nil if there is nothing to score.
	Baseline *evaluate.Result
	Sampled  bool
}

// Check validates a project and scores one candidate. It calls no model, and
// leaves no run behind.
func Check(ctx context.Context, p *project.Project, console io.Writer) (result CheckResult, err error) {
	s, err := prepareToRun(p)
	if err != nil {
		return result, err
	}
	defer s.close()
	if err := s.checkParent(); err != nil {
		return result, err
	}
	result.Notes, result.Warnings = append(s.notes(), s.describe(store.Run{})...), s.warnings
	for _, missing := range s.missingPrograms() {
		result.Warnings = append(result.Warnings, missing.Error())
	}
	if !s.evaluates && (s.Files == nil || p.Evaluator.Command == "" || s.Files.Check() != nil) {
		return result, nil
	}
	err = s.inScratch(console, func(l *lab.Lab) error {
		scored, err := l.ScoreBaseline(ctx)
		if err == nil && scored == nil {
			scored, err = scoreSample(ctx, l)
			result.Sampled = true
		}
		if err == nil && scored != nil {
			result.Baseline = &scored.Result
			result.Notes = append(result.Notes, observed(l.Kind, scored.Result.Metrics)...)
		}
		return err
	})
	return result, err
}

// observed says where a candidate stands in the metric that its kind aims at.
func observed(kind candidates.Kind, metrics map[string]any) []string {
	if target, ok := kind.(candidates.Targeted); ok {
		if metric, _ := target.Observable(metrics, metrics); metrics[metric] != nil {
			return []string{fmt.Sprintf("It starts from %s = %v.", metric, metrics[metric])}
		}
	}
	return nil
}

func (s *setup) missingPrograms() (warnings []error) {
	agent, err := lab.OpenAgent(s.Project)
	if err != nil || !s.Paid {
		return nil
	}
	for _, backend := range agents.Backends() {
		used := slices.ContainsFunc(agent.Config().Choices(), func(choice agents.Choice) bool { return choice.Backend == backend.Name })
		if _, err := exec.LookPath(backend.Name); used && backend.Install != "" && err != nil {
			warnings = append(warnings, s.Project.Problem("agent", "%s is not installed; install it with %q, or choose another back end", backend.Title, backend.Install))
		}
	}
	return warnings
}

// scoreSample tries the evaluator on a project that has no baseline.
func scoreSample(ctx context.Context, l *lab.Lab) (*lab.Scored, error) {
	seq, candidate, err := addSample(l)
	if err != nil || seq == 0 {
		return nil, err
	}
	scored, err := l.Evaluate(ctx, lab.Job{Seq: seq, Node: "Check", Key: "check/", Candidate: candidate})
	return &scored, err
}

func addSample(l *lab.Lab) (seq int, candidate any, err error) {
	sampler, ok := l.Kind.(candidates.Sampler)
	if _, archives := l.Kind.(candidates.Archiver); !ok || archives {
		return 0, nil, nil
	}
	candidate = sampler.Sample(rand.New(rand.NewPCG(uint64(l.Project.Seed), 0)))
	e := &store.Experiment{ID: "sample", Status: store.StatusPending, Candidate: l.Kind.Encode(candidate)}
	l.Assign(e)
	err = l.Ledger.Do(func(book *ledger.Book) error { return book.Add(e) })
	return e.Seq, candidate, err
}

// inScratch does work in a lab whose record and folders are removed afterwards.
func (s *setup) inScratch(console io.Writer, work func(*lab.Lab) error) error {
	dir, err := os.MkdirTemp(s.Project.Root, ".trial-")
	if err != nil {
		return fmt.Errorf("%w%s", err, remedy(err))
	}
	defer os.RemoveAll(dir)
	writer, err := store.OpenWriter(dir)
	if err != nil {
		return err
	}
	run := s.newRun()
	run.State, run.Budget = store.Running, s.budget
	bench := s.Bench
	bench.Scratch = filepath.Base(dir)
	show := func(line Line) {
		if console != nil && line.Source != lab.FromEngine {
			fmt.Fprintln(console, line.Text)
		}
	}
	journal, err := writer.Create(run)
	if err == nil {
		err = inLab(bench, journal, show, work)
	}
	return errors.Join(err, writer.Close())
}

// TryNode runs one node alone, on a scratch copy of the baseline, and returns the
// variables that it changed. A node that calls a model is paid for as usual.
func TryNode(ctx context.Context, p *project.Project, g *workflow.Graph, path workflow.Path, context map[string]any, console io.Writer) (changed map[string]any, err error) {
	node := g.Find(path)
	if node == nil {
		return nil, fmt.Errorf("there is no node %q", path)
	} else if node.Type == "next_experiment" || node.Type == "approval" {
		return nil, errors.New("this node only works as part of a run")
	}
	// Faults elsewhere in the workflow do not matter here.
	alone := &workflow.Graph{Globals: g.Globals, Nodes: []*workflow.Node{{ID: node.ID + " start", Type: "start"}, node}}
	alone.Edges = []workflow.Edge{{Source: alone.Nodes[0].ID, Target: node.ID}}
	s, err := prepare(p, alone)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if err := Ready(p); err != nil {
		return nil, err
	}
	err = s.inScratch(console, func(l *lab.Lab) error {
		before, seq, err := s.standIn(l)
		if err != nil {
			return err
		}
		maps.Copy(before, context)
		delete(before, flow.FolderName) // never a real experiment's
		runner := flow.Runner{Lab: l, Types: nodes.Types, Monitor: flow.NewMonitor(false, func(bool) {})}
		changed, err = runner.Try(ctx, alone, workflow.Path("").Child(node.ID), maps.Clone(before), seq)
		maps.DeleteFunc(changed, func(name string, value any) bool {
			old, was := before[name]
			return was && reflect.DeepEqual(old, value) || name == flow.FolderName || name == "experiment"
		})
		return err
	})
	return changed, err
}

// standIn gives a node that is tried alone its variables, and an experiment if one can be made.
func (s *setup) standIn(l *lab.Lab) (variables map[string]any, seq int, err error) {
	variables, err = ledger.Read(l.Ledger, func(book *ledger.Book) (map[string]any, error) { return initialVariables(book), nil })
	if err != nil {
		return nil, 0, err
	}
	maps.Copy(variables, s.configVariables())
	if s.Files == nil || s.Files.Check() == nil {
		seq, err = l.AddBaseline()
	}
	if err == nil && seq == 0 && s.Scorer == nil {
		seq, _, err = addSample(l)
	}
	if err == nil && seq != 0 {
		_, err = l.Materialize(seq)
	}
	return variables, seq, err
}
