package flow

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"cultivar/core/lab"
	"cultivar/core/store"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

// FolderName is the variable that holds the current experiment's folder. A
// script that sets it moves the thread to that experiment.
const FolderName = "current_exp_path"

// ErrNoExperiment is the failure of a node that works on an experiment, outside one.
var ErrNoExperiment = errors.New(`there is no current experiment; put the node inside an "evolve" node, or after a "next_experiment" node`)

// Step is one visit to one node.
type Step struct {
	Lab      *lab.Lab
	Settings workflow.Config // with defaults; shared, so read-only

	runner  *Runner
	thread  *thread
	station *station
	choice  *string
	refused bool
	output  string
}

func (r *Runner) step(t *thread, s *station) *Step {
	return &Step{Lab: r.Lab, Settings: s.settings, runner: r, thread: t, station: s}
}

// Title is what messages call the node.
func (s *Step) Title() string { return s.station.title }

// Label is the name that the user gave the node, if any.
func (s *Step) Label() string { return s.station.node.Label }

// Key names a checkpoint that lasts until the thread has left this node.
func (s *Step) Key(name string) string { return s.thread.key + separator + name }

// Thread names the thread, the same after a resume.
func (s *Step) Thread() string { return s.thread.key }

// Seed is the run's seed, made different for each node, thread and visit.
func (s *Step) Seed() uint64 {
	if s.thread.Seeds == nil {
		s.thread.Seeds = map[workflow.Path]int{}
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, s.Lab.Project.Seed, " ", s.thread.key, " ", s.station.path, " ", s.thread.Seeds[s.station.path])
	s.thread.Seeds[s.station.path]++
	return hash.Sum64()
}

// Timeout is the node's timeout field, or 0.
func (s *Step) Timeout() time.Duration {
	return time.Duration(s.Settings.Number("timeout") * float64(time.Second))
}

// Choose picks the port to leave by.
func (s *Step) Choose(port string) { s.choice = &port }

// Decide is Choose for conditions, whose result later nodes can branch on too.
func (s *Step) Decide(result any) {
	s.Set(conditionName, result)
	s.Choose(template.Text(result))
	s.Show(*s.choice)
}

// Refuse is Decide for a no, which never takes an unlabelled edge that a yes would take.
func (s *Step) Refuse(port string) {
	s.Decide(port)
	s.refused = true
}

// Show gives the canvas the node's latest output.
func (s *Step) Show(output string) { s.output = output }

// Log writes to the run's log.
func (s *Step) Log() *logrus.Entry {
	id, _ := s.thread.Context["experiment"].(string)
	return s.Lab.Logger(lab.FromEngine, id)
}

// Monitor is the link to whoever watches the run.
func (s *Step) Monitor() *Monitor { return s.runner.Monitor }

// Scope is what templates see.
func (s *Step) Scope() template.Scope {
	return template.Scope{Context: s.thread.Context, Globals: s.Lab.Globals()}
}

// Get returns a variable, looking where templates look.
func (s *Step) Get(name string) (any, bool) {
	if value, set := s.Lab.Globals()[name]; set {
		return value, true
	}
	value, set := s.thread.Context[name]
	return value, set
}

// Text returns a variable as text, empty if it is unset or null.
func (s *Step) Text(name string) string {
	if value, _ := s.Get(name); value != nil {
		return template.Text(value)
	}
	return ""
}

// Set gives a variable a JSON value. An empty name sets nothing.
func (s *Step) Set(name string, value any) {
	if name != "" {
		s.thread.Context[name] = value
		delete(s.thread.Objects, name)
	}
}

// Variables returns the thread's own variables and the objects behind some of
// them, for a script to change in place.
func (s *Step) Variables() (values map[string]any, objects map[string]string) {
	if s.thread.Objects == nil {
		s.thread.Objects = map[string]string{}
	}
	return s.thread.Context, s.thread.Objects
}

// Render fills in a Template field.
func (s *Step) Render(field string) (string, error) {
	return template.Render(s.Settings.Text(field), s.Scope())
}

// RenderList fills in a Files or List field. A variable in it may stand for several items.
func (s *Step) RenderList(field string) ([]string, error) {
	text, err := template.Render(strings.Join(s.Settings.List(field), "\n"), s.Scope())
	return workflow.Config{field: text}.List(field), err
}

// HandlesErrors reports whether the node has an error edge or retries.
func (s *Step) HandlesErrors() bool { return s.station.onError != nil || s.Settings.Int("retries") > 0 }

// Compute evaluates an expression over the variables.
func (s *Step) Compute(expression string) (any, error) {
	formula, compiled := s.runner.formulas.Load(expression)
	if !compiled {
		var err error
		if formula, err = workflow.Compile(expression); err != nil {
			return nil, err
		}
		s.runner.formulas.Store(expression, formula)
	}
	return formula.(*workflow.Formula).Evaluate(s.Get)
}

// Enter makes an experiment the thread's current one.
func (s *Step) Enter(seq int) error {
	e, err := s.Lab.Ledger.Get(seq)
	if err == nil {
		s.Adopt(e)
	}
	return err
}

// Adopt is Enter for an experiment at hand.
func (s *Step) Adopt(e *store.Experiment) {
	s.thread.Experiment, s.thread.Folder = e.Seq, s.Lab.Path(e)
	s.Set("experiment", e.ID)
	s.Set(FolderName, s.thread.Folder)
}

// Experiment returns the current experiment's number, or 0 if there is none.
func (s *Step) Experiment() (int, error) {
	t := s.thread
	if folder := template.Text(t.Context[FolderName]); t.Context[FolderName] != nil && folder != t.Folder {
		e, err := s.Lab.Register(folder)
		if err != nil {
			return 0, err
		}
		if e == nil {
			return 0, nil
		}
		t.Experiment, t.Folder = e.Seq, folder
		s.Set("experiment", e.ID)
	}
	return t.Experiment, nil
}

// RequireExperiment is Experiment for a node that cannot do without one.
func (s *Step) RequireExperiment() (int, error) {
	seq, err := s.Experiment()
	if err == nil && seq == 0 {
		err = ErrNoExperiment
	}
	return seq, err
}

// Place returns where a process of this node runs: in the current experiment,
// which gets a folder if it had none, or else in the project.
func (s *Step) Place() (lab.Place, error) {
	place := lab.Place{Node: s.Title(), Key: s.Key("")}
	seq, err := s.Experiment()
	if err != nil || seq == 0 {
		return place, err
	}
	// A search names the folder of a new experiment before anything has made it.
	if _, missing := os.Lstat(s.Lab.Project.Path(s.thread.Folder)); missing != nil || s.thread.Folder == "" {
		e, err := s.Lab.Materialize(seq)
		if err != nil {
			return place, err
		}
		s.Adopt(e)
	}
	place.Seq, place.ID, place.Dir = seq, s.Text("experiment"), s.Lab.Project.Path(s.thread.Folder)
	return place, nil
}

// RunBody walks the node's body in this thread.
func (s *Step) RunBody(ctx context.Context) error {
	return s.runner.walk(ctx, s.thread, s.station.body)
}

// Branch is a run of a node's body in a thread of its own.
type Branch struct {
	// Name is unique among the node's branches, and the same after a resume.
	Name string
	// Prepare sets a new thread's variables.
	Prepare func(*Step) error
	// Task is for the nodes of the body to find. Branches inside inherit it.
	Task any
}

// RunBranch walks the node's body on a copy of the variables, and returns them
// as they ended. Several branches may run at once.
func (s *Step) RunBranch(ctx context.Context, branch Branch) (map[string]any, error) {
	t := s.thread.fork(s.Key(branch.Name) + separator)
	if t.task = branch.Task; t.task == nil {
		t.task = s.thread.task
	}
	prepare := func() error { return branch.Prepare(s.runner.step(t, s.station)) }
	err := s.runner.runThread(ctx, t, s.station.body, len(s.station.path.IDs()), prepare)
	return t.Context, err
}

// BranchKey is the prefix of every checkpoint of a branch.
func (s *Step) BranchKey(name string) string { return s.Key(name) + separator }

// Task returns the Task of the branch that the node runs in, or nil.
func (s *Step) Task() any { return s.thread.task }

// BodyTypes lists the types of the enabled nodes in the node's body, at any depth.
func (s *Step) BodyTypes() map[string]int {
	types := map[string]int{}
	var count func(*plan)
	count = func(p *plan) {
		for _, inner := range p.byID {
			if !inner.node.Disabled {
				types[inner.Spec.Type]++
				if inner.body != nil {
					count(inner.body)
				}
			}
		}
	}
	count(s.station.body)
	return types
}
