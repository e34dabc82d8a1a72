// Package idle lets a window that is left alone sleep. Fyne looks for input 60 times
// a second, which takes 1 to 2% of a core; while nothing is drawn, this waits
// for input instead.
package idle

import (
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

const (
	// nap is the longest sleep. What Fyne queues for itself, such as a change of the system's theme, may wait that long.
	nap = 500 * time.Millisecond
	// How long the window stays awake: to draw a frame, to draw an update even on a busy machine, and for the timers that input starts.
	frameTime, updateTime, inputTime = 20 * time.Millisecond, 100 * time.Millisecond, time.Second
)

// sleeper decides when the UI goroutine sleeps.
type sleeper struct {
	// wait returns at the first input, or when interrupt is called.
	wait      func(longest time.Duration)
	interrupt func()

	mutex  sync.Mutex
	until  time.Time // it stays awake
	asleep bool
}

var shared sleeper

// Wake has the window draw what was just queued or changed. It suits any goroutine.
func Wake() { shared.stayAwake(updateTime) }

func (s *sleeper) stayAwake(span time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if until := time.Now().Add(span); until.After(s.until) {
		s.until = until
	}
	if s.asleep {
		s.interrupt()
	}
}

// fallAsleep returns how long it is too early for that, if it is.
func (s *sleeper) fallAsleep() (early time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	early = time.Until(s.until)
	s.asleep = early <= 0
	return early
}

// sleep waits for input unless the window is in use, and returns when to try again.
func (s *sleeper) sleep() (again time.Duration) {
	if early := s.fallAsleep(); early > 0 {
		return early
	}
	began := time.Now()
	s.wait(nap)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.asleep = false; time.Since(began) < nap {
		return updateTime
	}
	return frameTime
}

// Sensor returns an invisible object to put in a window. Fyne asks whether it is
// visible whenever it draws or follows the pointer, which keeps the window awake.
func Sensor() fyne.CanvasObject { return &sensor{} }

type sensor struct{ canvas.Rectangle }

func (*sensor) Visible() bool {
	shared.stayAwake(inputTime)
	return false
}
