package style

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"fyne.io/fyne/v2"
)

// Dispatcher runs a function on the UI goroutine, later, without waiting for it.
// Views are given one, so that tests can supply their own.
type Dispatcher func(func())

// Panic is a fault in a view, caught so that it cannot end a run.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprint("internal error: ", p.Value) }

// Catch calls work, and returns a *Panic if it panics.
func Catch(work func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Panic{value, debug.Stack()}
		}
	}()
	work()
	return nil
}

// NewDispatcher dispatches through fyne.Do. An update that panics is reported, on the UI goroutine.
func NewDispatcher(report func(error)) Dispatcher {
	return func(update func()) {
		fyne.Do(func() {
			if err := Catch(update); err != nil {
				report(err)
			}
		})
	}
}

// Latest returns a function, for any goroutine, that has apply called on the UI
// goroutine with the newest value. At most one call is ever pending.
func Latest[T any](do Dispatcher, apply func(T)) func(T) {
	var pending atomic.Pointer[T]
	return func(value T) {
		if pending.Swap(&value) == nil {
			do(func() { apply(*pending.Swap(nil)) })
		}
	}
}

// Go runs work on a new goroutine, then done on the UI's. A panic becomes the error.
func Go[T any](do Dispatcher, work func() (T, error), done func(T, error)) {
	go func() {
		var value T
		var err error
		if caught := Catch(func() { value, err = work() }); caught != nil {
			err = caught
		}
		do(func() { done(value, err) })
	}()
}

// Try is Go for work that has no result.
func Try(do Dispatcher, work func() error, done func(error)) {
	Go(do, func() (any, error) { return nil, work() }, func(_ any, err error) { done(err) })
}

// Loader runs one background job at a time, for the UI goroutine: a new job
// cancels the one before, whose result is dropped.
type Loader[T any] struct {
	Do     Dispatcher
	cancel context.CancelFunc
}

// Load is like Go, except that done is not called once the job is cancelled.
func (l *Loader[T]) Load(work func(context.Context) (T, error), done func(T, error)) {
	l.Cancel()
	ctx, cancel := context.WithCancel(context.Background())
	l.cancel = cancel
	Go(l.Do, func() (T, error) { return work(ctx) }, func(value T, err error) {
		if ctx.Err() == nil {
			done(value, err)
		}
	})
}

// Cancel abandons the job in hand, if any.
func (l *Loader[T]) Cancel() {
	if l.cancel != nil {
		l.cancel()
	}
}
