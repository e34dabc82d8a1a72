package sandbox

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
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
	errMemory  = errors.New("out of memory")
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
func Start(ctx context.Context, c Command) (*Process, error) { return start(ctx, native(), c) }

func start(ctx context.Context, machine confiner, c Command) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(c.Args) == 0 {
		return nil, errors.New("no program to run")
	}
	sandbox, err := choose(machine, c.Policy)
	if err != nil {
		return nil, err
	}
	tree, err := newTree()
	if err != nil {
		return nil, err
	}
	l := &launch{args: c.Args, dir: c.Dir, tree: tree}
	if err := l.begin(sandbox, c); err != nil {
		l.cleanUp()
		return nil, err
	}
	life, kill := context.WithCancelCause(ctx)
	p := &Process{kill: kill, done: make(chan struct{})}
	go p.supervise(ctx, life, l, c)
	return p, nil
}

func (p *Process) supervise(ctx, life context.Context, l *launch, c Command) {
	defer close(p.done)
	defer p.kill(nil)
	if c.Timeout > 0 {
		defer time.AfterFunc(c.Timeout, func() { p.kill(errTimeout) }).Stop()
	}
	limit := int64(c.Policy.MemoryMB) << 20
	if limit > 0 {
		go l.tree.capMemory(life, limit, func() { p.kill(errMemory) })
	}
	stopWatching := context.AfterFunc(life, func() { _ = l.leader.Kill() })
	state, err := l.leader.Wait()
	stopWatching()
	cause := context.Cause(life)
	l.tree.kill(l.leader.Pid)
	l.cleanUp()
	if err != nil {
		p.err = err
		return
	}
	p.exit = Exit{Code: state.ExitCode()}
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		p.exit.Signal = unix.SignalName(status.Signal())
		p.exit.TimedOut = errors.Is(cause, errTimeout)
	}
	p.exit.OutOfMemory = errors.Is(cause, errMemory)
	if !p.exit.OK() || cause != nil {
		p.err = ctx.Err()
	}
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

// launch is a command made ready to start.
type launch struct {
	program string
	args    []string
	dir     string
	env     environment
	streams streams
	tree    *tree
	private folders
	leader  *os.Process
}

func (l *launch) begin(sandbox confiner, c Command) (err error) {
	if l.private, err = makeFolders(c.Policy, l.tree.temp); err != nil {
		return err
	}
	l.env = newEnvironment(c, l.private)
	if l.program, err = l.env.lookPath(c.Args[0]); err != nil {
		return err
	}
	if _, err := os.Stat(c.Dir); c.Dir != "" && err != nil {
		return err // starting would blame the program
	}
	if err := l.streams.connect(c); err != nil {
		return err
	}
	defer l.streams.closeLent()
	access := newAccess(c.Policy, l.private)
	defer l.tree.markNext(l.env)()
	l.leader, err = sandbox.start(l, access)
	return err
}

// spawn starts the process in a session of its own, with the calling thread's restrictions.
func (l *launch) spawn() (*os.Process, error) {
	return os.StartProcess(l.program, l.args, &os.ProcAttr{
		Dir:   l.dir,
		Env:   slices.Collect(maps.Values(l.env)),
		Files: l.streams.child[:],
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
}

func (l *launch) cleanUp() {
	if l.tree.monitor != nil {
		l.tree.monitor.close()
	}
	l.streams.finish()
	l.private.releaseTemp()
}
