package core

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"cultivar/core/candidates"
)

// inputDutyCycle bounds the share of a run's time that goes to looking at its inputs.
const inputDutyCycle = 50

// inputWatch notices an edit, during a run, to a file that evaluations read in place.
type inputWatch struct {
	mutex sync.Mutex
	files []watchedInput
	due   time.Time
}

type watchedInput struct {
	name, path, digest string
	stamp              fileStamp
}

type fileStamp struct{ size, modified int64 }

func stampOf(path string) fileStamp {
	info, err := os.Stat(path)
	if err != nil {
		return fileStamp{}
	}
	return fileStamp{info.Size(), info.ModTime().UnixNano()}
}

// watchInputs needs the setup's identity. It leaves out what the evaluator itself could write.
func (s *setup) watchInputs() *inputWatch {
	w := &inputWatch{}
	copier, copies := s.Kind.(candidates.Copier)
	if !copies || !s.Project.Sandbox.Enabled {
		return w
	}
	for part, digest := range s.identity {
		name, isFile := strings.CutPrefix(part, filePrefix)
		if path := s.Project.Path(name); isFile && !copier.Copies(path) && !s.Project.MayWrite(path) {
			w.files = append(w.files, watchedInput{name, path, digest, stampOf(path)})
		}
	}
	return w
}

// check fails if new scores can no longer be compared with the earlier ones.
func (w *inputWatch) check() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	began := time.Now()
	if began.Before(w.due) {
		return nil
	}
	for i, file := range w.files {
		stamp := stampOf(file.path)
		if stamp == file.stamp {
			continue
		}
		if digest, _ := digestFile(file.path); digest != file.digest { // one that cannot be read has changed
			return fmt.Errorf(`%s has changed during the run, and it defines the scores; change it back and run again, or start a new run with "--new"`, file.name)
		}
		w.files[i].stamp = stamp
	}
	if took := time.Since(began); took > time.Millisecond {
		w.due = time.Now().Add(min(inputDutyCycle*took, 10*time.Second))
	}
	return nil
}
