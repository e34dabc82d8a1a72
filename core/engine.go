// Package core is the engine: a goroutine that takes commands on one channel and
// reports on others. It runs a project's workflow, and nothing that watches can
// hold it up.
package core

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"cultivar/core/flow"

	// The candidate kinds register themselves.
	"github.com/sirupsen/logrus"

	_ "cultivar/core/candidates/expression"
	_ "cultivar/core/candidates/files"
	_ "cultivar/core/candidates/molecule"
	_ "cultivar/core/candidates/params"
)

const (
	statusInterval = 100 * time.Millisecond
	linesBuffered  = 4096
)

// The errors of commands that do not fit the engine's state.
var (
	ErrBusy     = errors.New("a run is already going; stop it first")
	ErrIdle     = errors.New("no run is going")
	ErrClosed   = errors.New("the engine has been closed")
	ErrFinished = errors.New("the run is finished; raise its budget to go on, or start a new run")
)

// Engine runs one run at a time. Its methods are safe for concurrent use.
type Engine struct {
	commands chan request
	statuses chan Status
	lines    chan Line
	closing  chan struct{}
	closed   chan struct{}
	console  io.Writer

	session *session // only the engine's goroutine touches it
}

type request struct {
	command Command
	done    chan error
}

// NewEngine starts an engine, which also writes its log to console unless that is nil.
func NewEngine(console io.Writer) *Engine {
	e := &Engine{
		commands: make(chan request), statuses: make(chan Status, 1), lines: make(chan Line, linesBuffered),
		closing: make(chan struct{}), closed: make(chan struct{}), console: console,
	}
	go e.serve()
	return e
}

// Send returns when a command has been carried out; for Start, when the run is going.
func (e *Engine) Send(command Command) error {
	done := make(chan error, 1)
	select {
	case e.commands <- request{command, done}:
		return <-done
	case <-e.closed:
		return ErrClosed
	}
}

// Statuses holds the latest status that has not been received.
func (e *Engine) Statuses() <-chan Status { return e.statuses }

// Lines carries the log and the output of processes. The oldest are dropped if nobody reads.
func (e *Engine) Lines() <-chan Line { return e.lines }

// Close stops any run and closes both channels.
func (e *Engine) Close() {
	select {
	case e.closing <- struct{}{}:
	case <-e.closed:
	}
	<-e.closed
}

// Wait receives statuses until the run has ended, and returns the last.
func (e *Engine) Wait() (status Status) {
	for status = range e.statuses {
		if !status.Run.State.Live() {
			break
		}
	}
	return status
}

func (e *Engine) serve() {
	defer close(e.closed)
	defer close(e.statuses)
	defer close(e.lines)
	var errands sync.WaitGroup
	ctx, cancel := context.WithCancel(context.Background())
	for {
		var ended <-chan Status
		var tick <-chan time.Time
		if e.session != nil {
			ended, tick = e.session.ended, e.session.ticker.C
		}
		select {
		case r := <-e.commands:
			if errand := e.errand(ctx, r.command); errand != nil {
				errands.Go(func() { r.done <- errand() })
			} else {
				r.done <- e.obey(r.command)
			}
		case <-tick:
			if command := takeRequest(e.session.lab.Project, e.session.monitor); command != nil {
				_ = e.obey(command) // whoever asked watches the state
				dropRequest(e.session.lab.Project)
			}
			replace(e.statuses, e.session.status())
		case status := <-ended:
			e.session = nil
			replace(e.statuses, status)
		case <-e.closing:
			if cancel(); e.session != nil {
				e.session.stop()
				replace(e.statuses, <-ended)
			}
			errands.Wait()
			return
		}
	}
}

func (e *Engine) obey(command Command) (err error) {
	if start, ok := command.(Start); ok {
		if e.session != nil {
			return ErrBusy
		}
		if e.session, err = startSession(start, e.show); err == nil {
			replace(e.statuses, e.session.status())
		}
		return err
	}
	if e.session == nil {
		return ErrIdle
	}
	switch monitor := e.session.monitor; command := command.(type) {
	case Pause:
		monitor.SetPaused(true)
	case Resume:
		monitor.SetPaused(false)
	case Step:
		monitor.Step()
	case Stop:
		e.session.stop()
	case SetBreakpoint:
		monitor.SetBreakpoint(command.Path, command.On)
	case Answer:
		if !monitor.Answer(command.ID, flow.Answer{Approve: command.Approve, Text: command.Text}) {
			return errors.New("that question is no longer open")
		}
	}
	return nil
}

func (e *Engine) show(line Line) {
	replace(e.lines, line)
	if e.console != nil && line.Level < logrus.DebugLevel {
		fmt.Fprintln(e.console, line)
	}
}

// replace sends without waiting, making room by dropping the oldest value.
func replace[T any](channel chan T, value T) {
	for {
		select {
		case channel <- value:
			return
		default:
		}
		select {
		case <-channel:
		default:
		}
	}
}
