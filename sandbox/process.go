package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Process is a running command and everything it starts.
type Process struct {
	kill context.CancelCauseFunc
	done chan struct{}
	exit Exit
	err  error
}

var (
	errKilled  = errors.New("killed")
	errTimeout = errors.New("timed out")
)

// Run starts a command and waits for it. An error means that it could not
// start or that ctx ended; any other ending is told by Exit.
func Run(ctx context.Context, c Command) (Exit, error) {
	p, err := Start(ctx, c)
	if err != nil {
		return Exit{}, err
	}
	return p.Wait()
}

// Start starts a command, which is killed when ctx ends. The caller may close
// its copy of an *os.File among the streams as soon as Start returns.
func Start(ctx context.Context, c Command) (*Process, error) {
	life, kill := context.WithCancelCause(ctx)
	cmd := exec.CommandContext(life, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env = c.Dir, append(os.Environ(), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		kill(nil)
		return nil, err
	}
	p := &Process{kill: kill, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		defer kill(nil)
		if c.Timeout > 0 {
			defer time.AfterFunc(c.Timeout, func() { kill(errTimeout) }).Stop()
		}
		_ = cmd.Wait()
		_ = cmd.Cancel()
		p.exit = Exit{Code: cmd.ProcessState.ExitCode(), TimedOut: context.Cause(life) == errTimeout}
		if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
			p.exit.Signal = unix.SignalName(status.Signal())
		}
		p.err = ctx.Err()
	}()
	return p, nil
}

// Wait returns once the process and all that it started have ended and their
// output is written. It may be called many times, from any goroutine.
func (p *Process) Wait() (Exit, error) {
	<-p.done
	return p.exit, p.err
}

// Done is closed when Wait would return.
func (p *Process) Done() <-chan struct{} { return p.done }

// Kill ends the process and all that it started, and waits until they are gone.
func (p *Process) Kill() {
	p.kill(errKilled)
	<-p.done
}
