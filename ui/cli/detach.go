package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/sandbox"
)

// detach starts this same command in a session of its own, and waits until its run is going.
func (r runCommand) detach(c *console, p *project.Project) error {
	if store.Controlled(p.Root) {
		return store.ErrLocked
	}
	plan, err := core.PlanRun(p, r.New)
	if err = cmp.Or(err, core.Ready(p)); err != nil {
		return err
	} else if plan.Done {
		return c.alreadyFinished(p)
	}
	logFile := p.StatePath("logs", "detached.log")
	child, err := r.startChild(p, logFile)
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- child.Wait() }()
	for !isGoing(p) {
		select {
		case err := <-ended:
			if err == nil {
				return c.summarize(p, 0, true)
			}
			said, _ := os.ReadFile(logFile) // without it the exit status is all there is
			return errors.Join(err, errors.New(strings.TrimSpace(string(said))))
		case <-time.After(20 * time.Millisecond):
		}
	}
	for _, line := range plan.Lines {
		c.say("%s", line)
	}
	c.say("It runs in the background as process %d, and writes to %s.", child.Process.Pid, logFile)
	c.say(`Follow it with "cultivar status %s" or the window; "cultivar pause" and "cultivar stop" control it.`, sandbox.Quote(r.Project))
	return nil
}

func (r runCommand) startChild(p *project.Project, logFile string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(logFile), 0o755)); err != nil {
		return nil, err
	}
	log, err := os.Create(logFile)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	child := exec.Command(self, "run", fmt.Sprint("--new=", r.New), "--", p.File)
	child.Stdout, child.Stderr, child.SysProcAttr = log, log, &syscall.SysProcAttr{Setsid: true}
	return child, child.Start()
}

func isGoing(p *project.Project) bool {
	reader, err := store.OpenReader(p.Root)
	if err != nil {
		return false
	}
	defer reader.Close()
	run, err := reader.Latest()
	return err == nil && run.State.Live()
}
