package editor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sirupsen/logrus"

	"cultivar/core/workflow"
)

const (
	recoveryName  = "unsaved-workflow.json"
	recoveryDelay = 500 * time.Millisecond
)

// recovery keeps a copy of unsaved work on disk, at most recoveryDelay behind.
type recovery struct {
	file string
	kept *workflow.Graph // the last that keep was given

	writing sync.Mutex
	mu      sync.Mutex
	pending *workflow.Graph
}

func (r *recovery) keep(g *workflow.Graph, unsaved bool) {
	if !unsaved {
		r.forget()
		return
	}
	if g != r.kept {
		if r.kept = g; r.swap(g) == nil {
			time.AfterFunc(recoveryDelay, r.flush)
		}
	}
}

func (r *recovery) swap(g *workflow.Graph) (before *workflow.Graph) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before, r.pending = r.pending, g
	return before
}

func (r *recovery) flush() {
	r.writing.Lock()
	defer r.writing.Unlock()
	if g := r.swap(nil); g != nil {
		r.report(errors.Join(os.MkdirAll(filepath.Dir(r.file), 0o700), g.Save(r.file)))
	}
}

// forget removes the copy, if this editor made or recovered it.
func (r *recovery) forget() {
	if r.kept == nil {
		return
	}
	r.kept = nil
	r.swap(nil)
	r.writing.Lock()
	defer r.writing.Unlock()
	if err := os.Remove(r.file); !errors.Is(err, fs.ErrNotExist) {
		r.report(err)
	}
}

func (r *recovery) report(err error) {
	if err != nil {
		logrus.WithError(err).Warn("cannot keep a copy of the unsaved workflow")
	}
}
