// Package styletest gives tests of views a themed app and a UI goroutine: the test's own.
package styletest

import (
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"cultivar/ui/style"
)

const patience = 60 * time.Second

// Loop holds dispatched updates until the test runs them.
type Loop struct {
	tb      testing.TB
	mu      sync.Mutex
	updates []func()
	// Longest is the time that the slowest update took.
	Longest time.Duration
}

// New starts a test app in the light theme.
func New(tb testing.TB) *Loop {
	test.NewTempApp(tb).Settings().SetTheme(style.LightTheme)
	return &Loop{tb: tb}
}

// Do is a style.Dispatcher.
func (l *Loop) Do(update func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.updates = append(l.updates, update)
}

// Drain runs the updates that wait, and returns how many there were.
func (l *Loop) Drain() int {
	l.mu.Lock()
	updates := l.updates
	l.updates = nil
	l.mu.Unlock()
	for _, update := range updates {
		start := time.Now()
		update()
		l.Longest = max(l.Longest, time.Since(start))
	}
	return len(updates)
}

// Until runs updates until a condition holds, and fails the test if it never does.
func (l *Loop) Until(what string, holds func() bool) {
	l.tb.Helper()
	if !l.wait(holds) {
		l.tb.Fatalf("gave up waiting until %s", what)
	}
}

func (l *Loop) wait(holds func() bool) bool {
	deadline := time.Now().Add(patience)
	for l.Drain(); !holds(); l.Drain() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(2 * time.Millisecond)
	}
	return true
}
