package sandbox

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"cultivar/sandbox/paths"
)

// sweepVariable makes any program that links this package clean up after a dead app.
const sweepVariable = "CULTIVAR_SWEEP"

// watchScript waits for the app's end of a pipe to close, however the app ends.
// Every live tree has a temporary folder, so if all are idle, nothing is left
// to kill and the app's binary need not be started.
const watchScript = `read -r _; /bin/rmdir "$1"/*` + idleSuffix + `; /bin/rmdir "$1" || exec "$0" "$1"`

func init() {
	var app mark
	var session int
	if _, err := fmt.Sscan(os.Getenv(sweepVariable), &app, &session); err == nil && len(os.Args) == 2 {
		sweep(app, session, os.Args[1])
		os.Exit(0)
	}
}

func sweep(app mark, session int, temp string) {
	killAll(func() []int { return markedProcesses(func(m mark) bool { return m.app() == app }, session) })
	entries, _ := os.ReadDir(temp)
	for _, entry := range entries {
		removeTemp(filepath.Join(temp, entry.Name()))
	}
	_ = os.Remove(temp)
}

// watchdog is the one process that outlives the app, to end what it left running.
type watchdog struct {
	mark     mark
	temp     string   // holds the temporary folder of each tree
	lifeline *os.File // never written or closed
}

var watchdogState struct {
	sync.Mutex
	started *watchdog
}

func theWatchdog() (*watchdog, error) {
	watchdogState.Lock()
	defer watchdogState.Unlock()
	if watchdogState.started == nil {
		dog, err := startWatchdog()
		if err != nil {
			return nil, fmt.Errorf("cannot supervise processes: %w", err)
		}
		watchdogState.started = dog
	}
	return watchdogState.started, nil
}

func startWatchdog() (*watchdog, error) {
	self, inherited, err := ownBinary()
	if err != nil {
		return nil, err
	}
	temp, err := os.MkdirTemp("", "cultivar")
	if err != nil {
		return nil, err
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	dog := &watchdog{mark: mark(1<<62 | rand.Uint64N(1<<62)).app(), temp: paths.Real(temp), lifeline: ours}
	cmd := exec.Command("/bin/sh", "-c", watchScript, self, dog.temp)
	cmd.Env = []string{fmt.Sprintf("%s=%d %d", sweepVariable, dog.mark, ownSession())}
	cmd.Dir, cmd.Stdin, cmd.ExtraFiles = "/", theirs, inherited
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return dog, cmd.Process.Release()
}

func ownSession() int {
	session, _ := unix.Getsid(0)
	return session
}
