// Package evaluate scores candidates with the project's evaluator.
package evaluate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/goccy/go-json"
)

// Cause groups failures for reports.
type Cause string

// The causes of a failed evaluation.
const (
	CauseExit      Cause = "exit"       // non-zero exit status or a signal
	CauseTimeout   Cause = "timeout"    // ran past the evaluator's timeout
	CauseMemory    Cause = "memory"     // ran out of memory
	CauseWallTime  Cause = "wall time"  // a cluster job ran past its time
	CauseNotFinite Cause = "not finite" // NaN or infinity
	CauseNoResult  Cause = "no result"  // nothing readable was printed
	CauseConflict  Cause = "conflict"   // result lines disagree
	CauseTampered  Cause = "tampered"   // altered a protected file
	CauseRejected  Cause = "rejected"   // invalid, or stopped by a cheap stage
)

// Result is the verdict on one candidate. Fitness is finite unless it failed.
type Result struct {
	Fitness    float64        `json:"fitness"`
	Infeasible bool           `json:"infeasible,omitempty"`
	Metrics    map[string]any `json:"metrics,omitempty"` // finite numbers, text and booleans
	Feedback   string         `json:"feedback,omitempty"`
	Cause      Cause          `json:"cause,omitempty"`    // empty when scored
	Error      string         `json:"error,omitempty"`    // the reason, for a person
	Output     string         `json:"output,omitempty"`   // the end of what it printed
	Unsealed   bool           `json:"unsealed,omitempty"` // candidate code could have printed the score
	Duration   time.Duration  `json:"duration,omitempty"`
}

// Failed reports whether the candidate has no score.
func (r Result) Failed() bool { return r.Cause != "" }

// Job is one candidate to score.
type Job struct {
	ID        string          // the experiment's id
	Dir       string          // its folder; empty if the evaluator needs none
	Candidate json.RawMessage // its value, as the kind encodes it
	Console   io.Writer       // receives output as it comes; may be nil

	// The rest matters only on a cluster, and may be left empty.

	// Handle is what Submitted was given when this evaluation was interrupted.
	Handle string
	// Submitted records the scheduler's job id, so that a restart can reattach.
	Submitted func(handle string) error
	// Waiting is told when the job enters (true) and leaves (false) the queue.
	Waiting func(queued bool)
}

// ErrBroken marks an error that trying again will not cure, such as a worker
// that cannot start. The run should end with it.
var ErrBroken = errors.New("the evaluator cannot run")

func failure(cause Cause, format string, args ...any) Result {
	return Result{Cause: cause, Error: fmt.Sprintf(format, args...)}
}

// Evaluator scores jobs, from several goroutines at once.
type Evaluator interface {
	// Evaluate returns a failed Result for anything that is the candidate's
	// doing. An error means that nothing was learned about the candidate, as when
	// ctx ends or the disk is full, and the job may be tried again.
	Evaluate(ctx context.Context, job Job) (Result, error)
	// Close ends any long-lived process.
	Close() error
}
