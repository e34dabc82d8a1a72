// Package lab does a run's paid and external work: it makes experiment folders,
// evaluates them, calls agents and runs commands, each written down before it
// begins and charged to the budget once.
package lab

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sirupsen/logrus"

	"cultivar/agents"
	"cultivar/agents/wiki"
	"cultivar/core/candidates"
	"cultivar/core/candidates/files"
	"cultivar/core/evaluate"
	"cultivar/core/ledger"
	"cultivar/core/project"
	"cultivar/core/pyhost"
	"cultivar/core/python"
	"cultivar/core/workflow"
	"cultivar/sandbox/guard"
)

// Bench is what a project brings to any run of it. Setting one up starts no process.
type Bench struct {
	Project *project.Project
	Graph   *workflow.Graph
	Kind    candidates.Kind
	Files   *files.Kind       // nil for other kinds
	Scorer  candidates.Scorer // nil unless the evaluator is built in
	Wiki    *wiki.Wiki        // nil if there is none
	// Maximize is the direction of the fitness.
	Maximize bool
	// Callers is how many agent calls may be in flight.
	Callers int
	// Paid says that the workflow calls a model.
	Paid bool
	// Scratch, for a trial that leaves no trace, is the folder in the project that
	// takes the experiments and the log.
	Scratch string
	// CheckInputs, if set, fails once a file that defines the score has changed.
	CheckInputs func() error
}

// Lab is a Bench at work on one run. It is safe for concurrent use.
type Lab struct {
	Bench
	Ledger *ledger.Ledger
	Python *pyhost.Host

	// Conclusion is why the last search ended, if that is worth telling.
	Conclusion atomic.Pointer[string]

	run       int
	log       *logrus.Logger
	console   func(Line)
	env       []string
	vault     *guard.Vault
	evaluator func() (evaluate.Evaluator, error)
	agent     func() (*agents.Agent, error)
	variables variables
	idleness  idleness

	evaluations, calls chan struct{} // a place in each is the right to work
	tight              atomic.Bool   // a call has outgrown its share of the budget
	unanswered         int           // calls that have failed in a row; the ledger guards it
	candidates         turns
	folders            turns // no two workers are ever at work in one

	mutex   sync.Mutex
	closers []io.Closer
}

// Open sets a bench to work on a run, and clears up after a crash of it. console
// takes every line of the log and of the processes' output, and must not block.
func Open(bench Bench, book *ledger.Ledger, console func(Line)) (*Lab, error) {
	p := bench.Project
	l := &Lab{
		Bench: bench, Ledger: book, run: book.Run().ID, console: console, env: python.Env(p),
		evaluations: make(chan struct{}, p.Parallelism()), calls: make(chan struct{}, max(1, bench.Callers)),
	}
	if l.Files != nil {
		l.vault = l.Files.Vault()
	} else {
		l.vault = guard.New(p.StatePath())
	}
	l.closers = append(l.closers, l.vault)
	l.evaluator = sync.OnceValues(l.openEvaluator)
	l.agent = sync.OnceValues(func() (*agents.Agent, error) { return OpenAgent(p) })
	l.Python = &pyhost.Host{Find: func() (string, error) { return python.Find(p) }, Root: p.Root, Env: l.env, Console: l.output(FromPython, "")}
	if err := l.openLog(); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	if err := cmp.Or(l.recoverFolders(), l.Ledger.Do(chargeInterrupted)); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// OpenAgent returns the project's agent, confined as in a run.
func OpenAgent(p *project.Project) (*agents.Agent, error) {
	config := p.Agent
	config.Command, config.Models = p.Anchor(config.Command), slices.Clone(config.Models)
	for i := range config.Models {
		config.Models[i].Command = p.Anchor(config.Models[i].Command)
	}
	env := append(python.Env(p), "CULTIVAR_PROJECT="+p.Root)
	agent, err := agents.Open(config, agents.Environment{StateDir: agents.StateDir(p.Root), Policy: p.Policy(), Env: env})
	if fault := new(agents.ConfigError); errors.As(err, &fault) {
		return nil, p.Problem("agent."+fault.Field, "%s", fault.Message)
	}
	return agent, err
}

// Close ends the lab's processes. The ledger and the kind stay open.
func (l *Lab) Close() error {
	l.Python.Close()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	var problems []error
	for _, closer := range slices.Backward(l.closers) {
		problems = append(problems, closer.Close())
	}
	return errors.Join(problems...)
}

func (l *Lab) closeLater(closer io.Closer) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.closers = append(l.closers, closer)
}

// WithDeadline returns a context that also ends when the run's minutes are spent.
func (l *Lab) WithDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	detach := context.AfterFunc(l.Ledger.Deadline, func() { cancel(context.Cause(l.Ledger.Deadline)) })
	return ctx, func() {
		detach()
		cancel(nil)
	}
}

// Hold shows the run as paused, and stops its clock, until release is called.
func (l *Lab) Hold(reason string) (release func()) {
	l.Logger(FromEngine, "").Info(reason)
	l.change(func(book *ledger.Book) { book.Hold(reason) })
	return func() { l.change(func(book *ledger.Book) { book.Release(reason) }) }
}

// change saves something that cannot fail by itself. A ledger that has failed
// says so again to whoever next depends on it.
func (l *Lab) change(change func(*ledger.Book)) {
	_ = l.Ledger.Commit(func(book *ledger.Book) error {
		change(book)
		return nil
	})
}

// occupy waits for a place among those at work.
func occupy(ctx context.Context, places chan struct{}) (leave func(), err error) {
	select {
	case places <- struct{}{}:
		return func() { <-places }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// turns lets one worker at a time have a name. The empty name is free to all.
type turns struct{ held sync.Map }

func (t *turns) take(ctx context.Context, name string) (leave func(), err error) {
	if name == "" {
		return func() {}, nil
	}
	mine := make(chan struct{})
	for {
		other, busy := t.held.LoadOrStore(name, mine)
		if !busy {
			return func() {
				t.held.Delete(name)
				close(mine)
			}, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// fatal marks an error that the workflow must not work around, unless ctx has ended.
func fatal(ctx context.Context, err error) error {
	switch {
	case err == nil || !ledger.Recoverable(err):
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return ledger.Fatal{Err: err}
}
