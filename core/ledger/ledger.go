// Package ledger holds a run's state: its record, budget, cache and best. One
// goroutine owns it all, and workers hand it functions to apply.
package ledger

import (
	"cmp"
	"context"
	"errors"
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
	book     *Book
	requests chan request
	closing  chan struct{}
	closed   chan struct{}

	// Deadline ends, with a Spent as its cause, when the run's minutes are up.
	Deadline context.Context
	timeUp   context.CancelCauseFunc

	published  atomic.Pointer[store.Run]
	lastCommit time.Time
	failure    error // once the record cannot be written, nothing more is tried
}

type request struct {
	change  func(*Book) error
	durable bool
	done    chan error
}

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
	l := &Ledger{
		book: book, requests: make(chan request), closing: make(chan struct{}), closed: make(chan struct{}),
		lastCommit: time.Now(),
	}
	l.Deadline, l.timeUp = context.WithCancelCause(context.Background())
	l.publish()
	go l.serve()
	return l, nil
}

// Do applies a change, which is committed soon after. A change that fails with
// Spent or store.ErrNotFound must leave the book sound; any other error is Fatal.
func (l *Ledger) Do(change func(*Book) error) error { return l.send(change, false) }

// Commit is Do, but returns only when the change is on disk.
func (l *Ledger) Commit(change func(*Book) error) error { return l.send(change, true) }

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

// Close commits what is left and ends the goroutine. The journal stays open.
func (l *Ledger) Close() error {
	close(l.closing)
	<-l.closed
	l.timeUp(nil)
	return l.failure
}

func (l *Ledger) send(change func(*Book) error, durable bool) error {
	done := make(chan error, 1)
	select {
	case l.requests <- request{change, durable, done}:
		return <-done
	case <-l.closed:
		return Fatal{errors.New("the run has ended")}
	}
}

func (l *Ledger) serve() {
	defer close(l.closed)
	ticker := time.NewTicker(commitInterval)
	defer ticker.Stop()
	for {
		select {
		case first := <-l.requests:
			l.serveBatch(first)
		case <-ticker.C:
			l.tick()
		case <-l.closing:
			l.commit()
			return
		}
	}
}

// serveBatch lets the workers that are already waiting share one commit.
func (l *Ledger) serveBatch(first request) {
	batch := []request{first}
	for more := first.durable; more; {
		select {
		case next := <-l.requests:
			batch = append(batch, next)
		default:
			more = false
		}
	}
	results := make([]error, len(batch))
	for i, r := range batch {
		results[i] = l.apply(r.change)
	}
	if first.durable {
		l.commit()
	}
	for i, r := range batch {
		r.done <- cmp.Or(l.failure, results[i])
	}
}

func (l *Ledger) apply(change func(*Book) error) error {
	if l.failure != nil {
		return l.failure
	}
	err := change(l.book)
	if err != nil && !IsSpent(err) && !errors.Is(err, store.ErrNotFound) {
		l.failure = Fatal{err}
		return l.failure
	}
	return err
}

func (l *Ledger) tick() {
	if spent := l.book.TimeSpent(); spent != nil {
		l.timeUp(spent)
	}
	if l.book.Dirty() || l.book.Run.State == store.Running && time.Since(l.lastCommit) > heartbeatInterval {
		l.commit()
	}
	l.book.Now()
	l.publish()
}

func (l *Ledger) commit() {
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
