package style

import "time"

// Refresher keeps something up to date in the background, for the UI goroutine.
// Unlike a Loader it lets the job in hand finish, so a stream of requests cannot
// starve it; of those that came meanwhile, only the newest is run.
type Refresher[T any] struct {
	Do Dispatcher
	// Rest is the least time from the end of one job to the start of the next.
	Rest time.Duration

	busy  bool
	next  func()
	ready time.Time
}

// Run is like Go, except that the job may be dropped for a newer one before it starts.
func (r *Refresher[T]) Run(work func() (T, error), done func(T, error)) {
	if r.busy {
		r.next = func() { r.Run(work, done) }
		return
	}
	r.busy = true
	wait := time.Until(r.ready)
	Go(r.Do, func() (T, error) {
		time.Sleep(wait)
		return work()
	}, func(value T, err error) {
		next := r.next
		r.busy, r.next, r.ready = false, nil, time.Now().Add(r.Rest)
		if next != nil {
			next()
		}
		done(value, err)
	})
}

// Idle reports whether every job has been delivered.
func (r *Refresher[T]) Idle() bool { return !r.busy }
