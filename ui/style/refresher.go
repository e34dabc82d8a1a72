package style

import "time"

// Refresher keeps something up to date in the background, for the UI goroutine.
// Unlike a Loader it lets the job in hand finish, so a stream of requests cannot
// starve it; of those that came meanwhile, only the newest is run.
type Refresher[T any] struct {
	Do Dispatcher
	// Rest is the least time from the end of one job to the start of the next.
	Rest time.Duration

	busy    bool
	next    func()
	ready   time.Time
	rest    *time.Timer
	hurried bool
}

// Run is like Go, except that the job may be dropped for a newer one before it starts.
func (r *Refresher[T]) Run(work func() (T, error), done func(T, error)) {
	if r.busy {
		r.next = func() { r.Run(work, done) }
		return
	}
	r.busy = true
	rest := time.NewTimer(time.Until(r.ready))
	r.rest = rest
	Go(r.Do, func() (T, error) {
		<-rest.C
		return work()
	}, func(value T, err error) {
		next := r.next
		if r.busy, r.next, r.ready = false, nil, time.Now().Add(r.Rest); r.hurried {
			r.ready, r.hurried = time.Time{}, false
		}
		if next != nil {
			next()
		}
		done(value, err)
	})
}

// Hurry skips the rests before the next job, for when the user is waiting on it.
func (r *Refresher[T]) Hurry() {
	r.ready, r.hurried = time.Time{}, r.busy
	if r.busy {
		r.rest.Reset(0)
	}
}

// Idle reports whether every job has been delivered.
func (r *Refresher[T]) Idle() bool { return !r.busy }
