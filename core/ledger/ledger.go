// Package ledger holds a run's state: its record, budget, cache and best. Workers
// hand it functions, which it applies one at a time.
package ledger

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"cultivar/core/store"
)

const (
	commitInterval    = 100 * time.Millisecond // how stale a reader's view may get
	heartbeatInterval = 10 * time.Second       // how much elapsed time a crash may forget
)

// Ledger applies changes to a Book one at a time. Each change is atomic: a crash
// leaves all of it or none.
type Ledger struct {
	// Deadline ends, with a Spent as its cause, when the run's minutes are up.
	Deadline context.Context
	timeUp   context.CancelCauseFunc

	published atomic.Pointer[store.Run]
	queued    atomic.Int32 // the callers of Commit that wait for the mutex

	mutex      sync.Mutex
	book       *Book
	ticker     *time.Timer
	commits    int
	committed  sync.Cond
	lastCommit time.Time
	failure    error // once the record cannot be written, nothing more is tried
}

var (
	errEnded    = Fatal{errors.New("the run has ended")}
	errPanicked = Fatal{errors.New("a change to the record was left half made; run again to resume")}
)

// Fatal is a failure that no node can handle. The run fails, and can be resumed
// once the cause is gone.
type Fatal struct{ Err error }

func (f Fatal) Error() string { return f.Err.Error() }
func (f Fatal) Unwrap() error { return f.Err }

// Open takes over a journal.
func Open(journal *store.Journal) (*Ledger, error) {
	book, err := openBook(journal)
	if err != nil {
		return nil, err
	}
	l := &Ledger{book: book, lastCommit: time.Now()}
	l.Deadline, l.timeUp = context.WithCancelCause(context.Background())
	l.committed.L = &l.mutex
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.publish()
	l.ticker = time.AfterFunc(commitInterval, l.tick)
	return l, nil
}

// Do applies a change, which is committed soon after. A change that fails with
// Spent or store.ErrNotFound must leave the book sound; any other error is Fatal.
func (l *Ledger) Do(change func(*Book) error) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.apply(change)
}

// Commit is Do, but returns only when the change is on disk.
func (l *Ledger) Commit(change func(*Book) error) error {
	l.queued.Add(1)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	lastInLine, commits := l.queued.Add(-1) == 0, l.commits
	err := l.apply(change)
	if lastInLine { // it commits for all who came before
		l.commit()
	}
	for l.commits == commits {
		l.committed.Wait()
	}
	return cmp.Or(l.failure, err)
}

// Read returns something from the book.
func Read[T any](l *Ledger, read func(*Book) (T, error)) (value T, err error) {
	err = l.Do(func(b *Book) (err error) {
		value, err = read(b)
		return err
	})
	return value, err
}

// Get returns a copy of an experiment.
func (l *Ledger) Get(seq int) (*store.Experiment, error) {
	return Read(l, func(b *Book) (*store.Experiment, error) { return b.Get(seq) })
}

// Run returns the run as of the last commit or tick. It never waits.
func (l *Ledger) Run() store.Run { return *l.published.Load() }

// Close commits what is left, and refuses all later changes. The journal stays open.
func (l *Ledger) Close() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.ticker.Stop()
	l.commit()
	l.timeUp(nil)
	failure := l.failure
	l.failure = errEnded
	return failure
}

func (l *Ledger) apply(change func(*Book) error) error {
	if l.failure != nil {
		return l.failure
	}
	l.failure = errPanicked // unless the change returns
	err := change(l.book)
	if l.failure = nil; err != nil && !IsSpent(err) && !errors.Is(err, store.ErrNotFound) {
		l.failure = Fatal{err}
	}
	return cmp.Or(l.failure, err)
}

func (l *Ledger) tick() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if errors.Is(l.failure, errEnded) {
		return
	}
	if spent := l.book.TimeSpent(); spent != nil {
		l.timeUp(spent)
	}
	if l.failure != nil || l.book.Dirty() || l.book.Run.State == store.Running && time.Since(l.lastCommit) > l.heartbeat() {
		l.commit()
	}
	l.book.Now()
	l.publish()
	l.ticker.Reset(commitInterval)
}

// heartbeat is shorter where a crash would otherwise forget much of a budget of minutes.
func (l *Ledger) heartbeat() time.Duration {
	if minutes := l.book.Run.Budget.Minutes; minutes > 0 {
		return time.Duration(min(float64(heartbeatInterval), minutes*float64(time.Minute)/100))
	}
	return heartbeatInterval
}

// commit wakes those who wait for it, also when it fails.
func (l *Ledger) commit() {
	l.commits++
	defer l.committed.Broadcast()
	if l.failure != nil {
		return
	}
	l.book.Now()
	if err := l.book.Commit(); err != nil {
		l.failure = Fatal{err}
	}
	l.lastCommit = time.Now()
	l.publish()
}

func (l *Ledger) publish() { l.published.Store(new(l.book.Run)) }

// Recoverable reports whether a workflow may work around an error.
func Recoverable(err error) bool { return !IsSpent(err) && !errors.As(err, new(Fatal)) }
