package sandbox

import (
	"context"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"
)

// mark is inherited by all the descendants of a process, whatever session or
// parent they end up with. Its high half names the app, its low half the tree.
type mark uint64

func (m mark) app() mark { return m >> 32 << 32 }

// tree is a process and its descendants.
type tree struct {
	mark    mark
	temp    string
	monitor monitor // nil if the platform has none
}

// monitor is the kernel's view of a tree.
type monitor interface {
	// deserted reports for certain that no process is left.
	deserted() bool
	close()
}

var treesMade atomic.Uint32

func newTree() (*tree, error) {
	dog, err := theWatchdog()
	if err != nil {
		return nil, err
	}
	serial := treesMade.Add(1)
	return &tree{mark: dog.mark | mark(serial), temp: filepath.Join(dog.temp, strconv.Itoa(int(serial)))}, nil
}

func (t *tree) members() []int {
	return markedProcesses(func(m mark) bool { return m == t.mark }, ownSession())
}

// kill ends what is left of the tree once its leader has ended.
func (t *tree) kill(leader int) {
	if t.monitor != nil && t.monitor.deserted() {
		return
	}
	_ = syscall.Kill(-leader, syscall.SIGKILL)
	killAll(t.members)
	// A process that keeps forking and exiting can slip between two looks.
	const moreLooks = 50
	for range moreLooks {
		if t.monitor == nil || t.monitor.deserted() {
			return
		}
		killAll(t.members)
	}
}

// killAll kills the listed processes until none is listed. It gives up on those
// that are stuck in the kernel: they die when they come out.
func killAll(list func() []int) {
	deadline := time.Now().Add(10 * time.Second)
	for pause := time.Millisecond; time.Now().Before(deadline); pause = min(2*pause, 100*time.Millisecond) {
		pids := list()
		if len(pids) == 0 {
			return
		}
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		time.Sleep(pause)
	}
}

// capMemory calls exceeded if the tree as a whole passes limit. It measures
// memory in use, because a limit on address space breaks CUDA, Java and Go.
func (t *tree) capMemory(ctx context.Context, limit int64, exceeded func()) {
	const shortestPause, longestPause, dutyCycle = 50 * time.Millisecond, 250 * time.Millisecond, 50
	for pause := shortestPause; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		if usesMoreThan(t.members(), limit) {
			exceeded()
			return
		}
		pause = min(max(shortestPause, dutyCycle*time.Since(began)), longestPause)
	}
}
