package flow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/pyhost"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

const (
	saveInterval  = time.Second // in a loop of nodes that need no saving
	firstRetry    = 250 * time.Millisecond
	longestRetry  = 30 * time.Second
	conditionName = "last_condition_result"
)

// Runner executes workflows in a lab.
type Runner struct {
	Lab     *lab.Lab
	Types   Types
	Monitor *Monitor
	// CountsCycles says that the workflow keeps the variable "cycle" by itself.
	CountsCycles bool

	formulas   sync.Map
	fromConfig map[string]any
}

// Run executes a valid graph, from where it last stopped. It returns a
// ledger.Spent if a budget ended it. A new run begins with the given variables;
// those that mirror the config are also set again on a resume.
func (r *Runner) Run(ctx context.Context, g *workflow.Graph, variables, fromConfig map[string]any) error {
	r.fromConfig = fromConfig
	return r.runThread(ctx, r.newThread(variables), r.Types.plan("", g), 0, func() error { return nil })
}

// Try runs one node alone, on an experiment if seq is not 0, and returns the variables after it.
func (r *Runner) Try(ctx context.Context, g *workflow.Graph, path workflow.Path, variables map[string]any, seq int) (map[string]any, error) {
	t := r.newThread(variables)
	p, s := r.Types.plan("", g), (*station)(nil)
	for _, id := range path.IDs() {
		if p == nil || p.byID[id] == nil {
			return nil, fmt.Errorf("there is no node %q", path)
		}
		s = p.byID[id]
		p = s.body
	}
	if s == nil {
		return nil, errors.New("choose a node to try")
	}
	step := r.step(t, s)
	if seq != 0 {
		if err := step.Enter(seq); err != nil {
			return nil, err
		}
	}
	return t.Context, r.attempt(ctx, step)
}

func (r *Runner) newThread(variables map[string]any) *thread {
	return &thread{key: rootKey, saved: saved{Context: variables, Root: r.Lab.Project.Root}}
}

// runThread walks a graph that lies depth nodes deep, unless the thread already has.
func (r *Runner) runThread(ctx context.Context, t *thread, p *plan, depth int, prepare func() error) error {
	if err := r.Lab.Ledger.Do(t.restore); err != nil {
		return err
	}
	maps.Copy(t.Context, r.fromConfig)
	if isNew := t.moved; isNew {
		if err := prepare(); err != nil {
			return err
		}
	}
	if !t.Done {
		t.resume = t.resume[min(depth, len(t.resume)):]
		if err := r.walk(ctx, t, p); err != nil {
			return err
		}
		if err := r.Lab.Ledger.Do(t.finish); err != nil {
			return err
		}
	}
	if t.Spent != "" {
		return t.Spent
	}
	return nil
}

func (r *Runner) walk(ctx context.Context, t *thread, p *plan) (err error) {
	s := p.start
	if len(t.resume) > 0 {
		if s = p.byID[t.resume[0]]; s == nil {
			return ledger.Fatal{Err: errNodeGone(t.At)}
		}
		t.resume = t.resume[1:]
	}
	for s != nil && err == nil {
		s, err = r.visit(ctx, t, s)
	}
	return err
}

// visit runs a node and returns the one to follow it.
func (r *Runner) visit(ctx context.Context, t *thread, s *station) (*station, error) {
	if s.body == nil || s.node.Disabled {
		t.resume = nil
	}
	if len(t.resume) == 0 {
		if err := r.arrive(ctx, t, s); err != nil {
			return nil, err
		}
	}
	if r.CountsCycles && t.key == rootKey && s.ChecksCycles(s.settings) {
		t.noteCheck(s)
	}
	step := r.step(t, s)
	var err error
	if !s.node.Disabled {
		err = r.execute(ctx, step)
	}
	t.resume = nil
	next, err := r.route(ctx, step, err)
	t.moved = t.moved || err == nil
	if next != nil && s.Effect == External {
		t.At = next.path
		err = t.save(r.Lab.Ledger.Commit)
	}
	return next, err
}

// arrive waits out a pause and writes the thread down, as far as the node needs it.
func (r *Runner) arrive(ctx context.Context, t *thread, s *station) error {
	if err := r.Monitor.admit(ctx, s, t.Context); err != nil {
		return err
	}
	if timeUp := context.Cause(r.Lab.Ledger.Deadline); timeUp != nil && t.Spent != "" {
		// What follows a search may still run, but not in a loop.
		if t.visited[s.path] {
			return timeUp
		}
		t.visited = mark(t.visited, s.path)
	} else if timeUp != nil && s.SpentPort == nil {
		return timeUp
	}
	if !t.moved || s.Effect == Pure && time.Since(t.savedAt) < saveInterval {
		return nil
	}
	t.At = s.path
	if s.Effect == External {
		return t.save(r.Lab.Ledger.Commit)
	}
	return t.save(r.Lab.Ledger.Do)
}

func mark(set map[workflow.Path]bool, path workflow.Path) map[workflow.Path]bool {
	if set == nil {
		set = map[workflow.Path]bool{}
	}
	set[path] = true
	return set
}

// route turns how a node ended into the node to run next.
func (r *Runner) route(ctx context.Context, step *Step, err error) (*station, error) {
	t, s := step.thread, step.station
	var spent ledger.Spent
	switch {
	case err == nil && step.refused:
		return s.refusing(*step.choice), nil
	case err == nil && step.choice != nil:
		next := s.next(*step.choice)
		if next == nil && s.unforeseen(*step.choice) {
			step.Log().Warnf("%s chose %.80q, but its edges are labelled %s, so its graph ends here.", s.title, *step.choice, s.labels())
		}
		return next, nil
	case err == nil && s.node.Disabled && s.Ports != nil:
		return s.next(s.Outputs(s.node)[0]), nil
	case err == nil:
		return s.next(template.Text(t.Context[conditionName])), nil
	case errors.As(err, &spent) && s.SpentPort != nil && !t.exhausted[s.path]:
		if t.Spent == "" {
			t.key, t.Spent = t.key+afterBudget, spent
		}
		t.exhausted = mark(t.exhausted, s.path)
		return s.refusing(*s.SpentPort), nil
	case spent != "" || ctx.Err() != nil:
		return nil, err
	case s.onError != nil && ledger.Recoverable(err):
		step.Log().Warnf("%s failed, and its error edge is taken: %v", s.title, err)
		step.Set("last_error", err.Error())
		step.Set("last_error_node", s.node.ID)
		return s.onError, nil
	case errors.As(err, new(*NodeError)):
		return nil, err
	}
	return nil, &NodeError{s.path, s.title, err}
}

// execute runs a node until it succeeds or has no retries left.
func (r *Runner) execute(ctx context.Context, step *Step) (err error) {
	finish := r.Monitor.begin(step.station)
	defer func() { finish(step.output, err) }()
	for retry, pause := 0, firstRetry; ; retry, pause = retry+1, min(2*pause, longestRetry) {
		for err = r.attempt(ctx, step); errors.Is(err, pyhost.ErrInterrupted); err = r.attempt(ctx, step) {
			step.Log().Warnf("%s begins again: %v", step.Title(), err)
		}
		if err == nil || retry >= step.Settings.Int("retries") || !ledger.Recoverable(err) || ctx.Err() != nil {
			return err
		}
		step.Log().Warnf("%s failed, and is tried again: %v", step.Title(), err)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// attempt runs a node once, within its timeout and the run's minutes.
func (r *Runner) attempt(ctx context.Context, step *Step) (err error) {
	s := step.station
	if s.body == nil && s.CanFail && step.thread.Spent == "" {
		var cancel context.CancelFunc
		ctx, cancel = r.Lab.WithDeadline(ctx)
		defer cancel()
	}
	if timeout := step.Timeout(); timeout > 0 && !s.OwnTimeout {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it ran past its timeout of %v", timeout))
		defer cancel()
	}
	defer func() {
		if panicked := recover(); panicked != nil {
			err = ledger.Fatal{Err: fmt.Errorf("internal error: %v", panicked)}
		}
	}()
	if err = s.Run(ctx, step); err != nil && ctx.Err() != nil && ledger.Recoverable(err) {
		return context.Cause(ctx)
	}
	return err
}
