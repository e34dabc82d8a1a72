package ledger

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"cultivar/core/store"
)

// Spent says which of the run's limits has been reached.
type Spent string

func (s Spent) Error() string { return string(s) }

// IsSpent reports whether err is, or wraps, a Spent.
func IsSpent(err error) bool {
	var spent Spent
	return errors.As(err, &spent)
}

func spent(format string, args ...any) error {
	return Spent("The budget of " + fmt.Sprintf(format, args...) + " is spent.")
}

// CyclesSpent says that a run has had its n_cycles.
func CyclesSpent(limit int) Spent { return Spent(fmt.Sprintf("Cycle %d was the last.", limit)) }

// Now brings the run's elapsed time up to date and returns it.
func (b *Book) Now() time.Duration {
	now := time.Now()
	if b.Run.State == store.Running {
		b.Run.Elapsed += now.Sub(b.counted)
	}
	b.counted = now
	return b.Run.Elapsed
}

// SetState moves the run to a state. Time counts only while it is running.
func (b *Book) SetState(state store.State, message string) {
	b.Now()
	b.Run.State, b.Run.Message = state, message
}

// Hold shows the run as paused until every reason has been released.
func (b *Book) Hold(reason string) {
	b.holds = append(b.holds, reason)
	b.SetState(store.Paused, b.holds[0]) // the oldest, as an answer from another process goes to that
}

// Release ends one Hold.
func (b *Book) Release(reason string) {
	if at := slices.Index(b.holds, reason); at >= 0 {
		b.holds = slices.Delete(b.holds, at, at+1)
	}
	if len(b.holds) > 0 {
		b.SetState(store.Paused, b.holds[0])
	} else {
		b.SetState(store.Running, "")
	}
}

// TimeSpent returns a Spent once the run's minutes are up.
func (b *Book) TimeSpent() error {
	if minutes := b.Run.Budget.Minutes; minutes > 0 && b.Now().Minutes() >= minutes {
		return spent("%v minutes", minutes)
	}
	return nil
}

// EvaluationsLeft counts the evaluations that are neither used nor promised.
func (b *Book) EvaluationsLeft() int {
	if b.Run.Budget.Evaluations == 0 {
		return math.MaxInt32
	}
	return max(0, b.Run.Budget.Evaluations-b.Run.Evaluations-b.reserved)
}

// Affordable returns a Spent unless one more evaluation may begin.
func (b *Book) Affordable() error {
	if b.EvaluationsLeft() == 0 {
		return spent("%s evaluations", humanize.Comma(int64(b.Run.Budget.Evaluations)))
	}
	return b.TimeSpent()
}

// Reserve promises an experiment one evaluation, unless it holds one already. The
// promise is saved with the experiment, so a crash neither strands nor repeats it.
func (b *Book) Reserve(e *store.Experiment) error {
	limit := b.Run.Budget.Evaluations // it may have been lowered since the promise
	if e.Reserved && (limit == 0 || e.Evaluation <= limit && b.Run.Evaluations < limit) {
		return nil
	}
	if err := b.Affordable(); err != nil {
		return err
	}
	b.release(e)
	b.reserved++
	e.Reserved, e.Evaluation = true, b.Run.Evaluations+b.reserved
	return nil
}

// Waive gives back the evaluation of an experiment that did not need it.
func (b *Book) Waive(e *store.Experiment) {
	if e.Reserved {
		e.Free, e.Evaluation = true, b.Run.Evaluations
	}
	b.release(e)
}

func (b *Book) release(e *store.Experiment) {
	if e.Reserved {
		b.reserved--
		e.Reserved = false
	}
}

// Spend counts an evaluation of an experiment, whose result is not known.
func (b *Book) Spend(e *store.Experiment) {
	b.release(e)
	b.Run.Evaluations++
}

// Charge counts the evaluation that an experiment has just had.
func (b *Book) Charge(e *store.Experiment) {
	b.Spend(e)
	if e.Free = false; e.Status == store.StatusFailed {
		b.Run.Failures++
		b.Run.Failing++
	} else {
		b.Run.Failing = 0
	}
}

// Allot sets aside up to n evaluations for a caller that records them in bulk,
// and returns how many. Use gives them back.
func (b *Book) Allot(n int) int {
	n = min(n, b.EvaluationsLeft())
	b.reserved += n
	return n
}

// Use counts evaluations out of an allotment, and frees the rest.
func (b *Book) Use(allotted, used, failed int) {
	b.reserved -= allotted
	b.Run.Evaluations += used
	b.Run.Failures += failed
}

// Allowance is what one agent call may spend. Zero is no limit.
type Allowance struct {
	Tokens int
	USD    float64
}

// dollars is what the budget counts: calls of unknown cost, such as those cut short,
// are taken to cost as much for each token as the others.
func (b *Book) dollars() float64 {
	priced := b.Run.Tokens - b.Run.UnpricedTokens
	if priced == 0 {
		return b.Run.USD
	}
	return b.Run.USD * float64(b.Run.Tokens) / float64(priced)
}

// CallsSpent returns a Spent unless an agent may be called.
func (b *Book) CallsSpent() error {
	switch limit := b.Run.Budget; {
	case limit.Tokens > 0 && b.Run.Tokens >= limit.Tokens:
		return spent("%s tokens", humanize.Comma(int64(limit.Tokens)))
	case limit.USD > 0 && b.dollars() >= limit.USD:
		return spent("$%v", limit.USD)
	}
	return b.TimeSpent()
}

// Allow shares what is left among the calls that may yet join those in flight,
// so that together they cannot pass the budget. EndCall must follow.
func (b *Book) Allow(concurrency int) (allowance Allowance, err error) {
	if err := b.CallsSpent(); err != nil {
		return allowance, err
	}
	shares := max(1, concurrency-b.calls)
	if limit := b.Run.Budget.Tokens; limit > 0 {
		allowance.Tokens = max(1, (limit-b.Run.Tokens-b.promised.Tokens)/shares)
	}
	if limit := b.Run.Budget.USD; limit > 0 {
		allowance.USD = max(1e-9, (limit-b.dollars()-b.promised.USD)/float64(shares))
	}
	b.calls++
	b.promised.Tokens += allowance.Tokens
	b.promised.USD += allowance.USD
	return allowance, nil
}

// EndCall frees an allowance.
func (b *Book) EndCall(allowance Allowance) {
	b.calls--
	b.promised.Tokens -= allowance.Tokens
	b.promised.USD -= allowance.USD
}

// RecordCall charges a call to the run and keeps it with an experiment.
func (b *Book) RecordCall(seq int, node string, call store.Call) error {
	b.Run.Calls++
	b.Run.Tokens += call.Tokens
	if call.Error == "" {
		b.Run.Answered++
	}
	if call.USD != nil {
		b.Run.USD += *call.USD
	} else {
		b.Run.Unpriced++
		b.Run.UnpricedTokens += call.Tokens
	}
	return b.Note(seq, store.Note{Node: node, Call: &call})
}
