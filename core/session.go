package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"syscall"
	"time"

	"cultivar/agents/secret"
	"cultivar/core/evaluate"
	"cultivar/core/flow"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/nodes"
	"cultivar/core/store"
)

// session is a run between one Start and its end.
type session struct {
	setup   *setup
	lab     *lab.Lab
	monitor *flow.Monitor
	ticker  *time.Ticker
	ended   chan Status

	ctx  context.Context
	stop context.CancelFunc
	open sync.RWMutex // visitors hold it for reading while they use the lab
}

func startSession(start Start, console func(Line)) (*session, error) {
	setup, err := prepareToRun(start.Project)
	if err != nil {
		return nil, err
	}
	s := &session{setup: setup, ended: make(chan Status, 1)}
	s.ctx, s.stop = context.WithCancel(context.Background())
	began := make(chan error, 1)
	go func() {
		defer s.stop()
		var status Status
		going := false
		err := s.withRecord(start, console, func() {
			going = true
			began <- nil
			status = s.run()
		})
		if setup.close(); !going {
			began <- fmt.Errorf("%w%s", err, remedy(err))
			return
		}
		if err != nil && status.Err == nil {
			status.Err, status.Run.State, status.Run.Message = err, store.Failed, err.Error()
		}
		s.ended <- status
	}()
	if err := <-began; err != nil {
		return nil, err
	}
	return s, nil
}

// withRecord takes control of the project, and calls run once the session is ready.
func (s *session) withRecord(start Start, console func(Line), run func()) error {
	writer, err := store.OpenWriter(start.Project.Root)
	if err != nil {
		return err
	}
	dropRequest(start.Project)
	journal, remarks, err := s.setup.openRun(writer, start)
	if err != nil {
		return errors.Join(err, writer.Close())
	}
	s.setup.CheckInputs = s.setup.watchInputs().check
	err = inLab(s.setup.Bench, journal, console, func(l *lab.Lab) error {
		if err := l.Ledger.Commit(s.setup.begin); err != nil {
			return err
		}
		for _, remark := range remarks {
			l.Logger(lab.FromEngine, "").Info(remark)
		}
		var release func()
		s.lab, s.monitor = l, flow.NewMonitor(start.Debug, func(paused bool) {
			if paused {
				release = l.Hold("It is paused. Work that has begun will end first.")
			} else {
				release()
			}
		})
		s.ticker = time.NewTicker(statusInterval)
		defer s.ticker.Stop()
		run()
		return nil
	})
	return cmp.Or(err, writer.Close())
}

func (s *session) status() Status {
	view := s.monitor.View()
	status := Status{Run: s.lab.Ledger.Run(), Nodes: view.Nodes, Context: view.Context, Questions: view.Questions, Notices: view.Notices, Working: view.Working}
	if !status.Run.State.Live() { // only the last status says so, once the record is free
		status.Run.State = store.Running
	}
	return status
}

// visit lets an errand use the lab, unless the run is ending.
func (s *session) visit(work func(context.Context, *lab.Lab) error) error {
	s.open.RLock()
	defer s.open.RUnlock()
	if s.ctx.Err() != nil {
		return errors.New("the run is just ending; try again")
	}
	return work(s.ctx, s.lab)
}

// run does the work, records how it ended and returns the last status.
func (s *session) run() Status {
	defer keepAwake(s.ctx)()
	err := s.work()
	var spent ledger.Spent
	if errors.As(err, &spent) || err == nil {
		err = cmp.Or(s.lab.RegisterBranch(), s.lab.ScoreHoldout(s.ctx), s.lab.CheckBest(s.ctx))
	}
	stopped := err != nil && s.ctx.Err() != nil
	s.stop()
	s.open.Lock() // waits for visitors
	defer s.open.Unlock()
	s.monitor.SetPaused(false)

	status := s.status()
	firstFailure := ""
	conclude := func(run *store.Run) {
		run.Spent = run.Spent || spent != ""
		if err == nil {
			err = unproductive(*run, firstFailure)
		}
		switch reason := s.lab.Conclusion.Load(); {
		case stopped:
			run.State, run.Message = store.Stopped, "It was stopped, and can be resumed."
		case err != nil:
			run.State, run.Message, status.Err = store.Failed, secret.Redact(err.Error())+remedy(err), err
		case spent == "" && reason != nil:
			run.State, run.Message = store.Finished, *reason
		default:
			run.State, run.Message = store.Finished, cmp.Or(string(spent), "The workflow reached its end.")
		}
		status.Run = *run
	}
	if failure := s.lab.Ledger.Commit(func(book *ledger.Book) error {
		book.Now()
		firstFailure = book.FirstFailure()
		conclude(&book.Run)
		return nil
	}); failure != nil {
		err, stopped = failure, false
		conclude(&status.Run)
	}
	s.lab.LogEnding(status.Run)
	return status
}

func (s *session) work() error {
	l := s.lab
	if s.setup.evaluates {
		if err := s.scoreBaseline(); err != nil {
			return err
		}
	}
	if err := l.RegisterBranch(); err != nil {
		return err
	}
	if s.setup.types["next_experiment"] {
		if err := l.BeginClimb(s.ctx); err != nil {
			return err
		}
	}
	variables, err := ledger.Read(l.Ledger, func(book *ledger.Book) (map[string]any, error) { return initialVariables(book), nil })
	if err != nil {
		return err
	}
	runner := flow.Runner{Lab: l, Types: nodes.Types, Monitor: s.monitor, CountsCycles: s.setup.checksCycles && !s.setup.types["next_experiment"]}
	return runner.Run(s.ctx, l.Graph, variables, s.setup.configVariables())
}

// scoreBaseline stops the run before anything is paid for if the seed does not score.
func (s *session) scoreBaseline() error {
	ctx, cancel := s.lab.WithDeadline(s.ctx)
	defer cancel()
	baseline, err := s.lab.ScoreBaseline(ctx)
	if err == nil && baseline != nil && baseline.Result.Failed() && s.lab.Breeds() {
		remedy := "Mend the evaluator or the seed"
		if baseline.Result.Cause == evaluate.CauseRejected && len(s.lab.Project.Evaluator.Stages) > 0 {
			remedy = "Set the threshold so that the seed passes"
		}
		return fmt.Errorf("the baseline cannot be scored, so nothing could be compared with it: %s\n%s, then run again", baseline.Result.Error, remedy)
	}
	return err
}

// unproductive keeps a run that came to nothing from passing for finished.
func unproductive(run store.Run, firstFailure string) error {
	switch {
	case run.Calls > 0 && run.Answered == 0:
		return errors.New("the agent never answered; the log says why")
	case run.Best == 0 && (run.Experiments > 0 && run.Failures > 0 || run.Evaluations > 0):
		return fmt.Errorf("nothing could be scored: all %d evaluations failed. The first: %s", run.Evaluations, cmp.Or(firstFailure, "see the log"))
	case run.Best == 0 && run.Experiments > 0 && run.Spent && run.Budget.Minutes > 0:
		return errors.New(`nothing could be scored before the budget was spent; raise "budget.minutes"`)
	}
	return nil
}

// remedy says what to do about a fault of the disk.
func remedy(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT):
		return "; free some disk space, then run again to resume"
	case errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission):
		return "; make it writable, then run again to resume"
	}
	return ""
}
