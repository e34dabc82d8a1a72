// Package sandbox confines and supervises the processes of a run.
package sandbox

import (
	"io"
	"time"
)

// Policy says what a process may touch. Paths are absolute.
type Policy struct {
	Off       bool     // the user turned confinement off; supervision stays
	Writable  []string // besides private temporary and cache folders
	Hidden    []string // unreadable, besides the usual credential stores
	NoNetwork bool
	MemoryMB  int // 0 is no cap
	// KeepKeys leaves model keys in the environment. Only agents get them.
	KeepKeys bool
	// Trusted marks code that the user wrote, which may run on a machine with no
	// kernel sandbox. Anything else is refused there unless Off is set.
	Trusted bool
}

// Command is a process to run.
type Command struct {
	Args           []string
	Dir            string
	Env            []string // KEY=VALUE, added to the app's environment
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Timeout        time.Duration // 0 is none
	Policy         Policy
}

// Exit says how a process ended.
type Exit struct {
	Code     int    // -1 if a signal ended it
	Signal   string // empty unless a signal ended it
	TimedOut bool
}
