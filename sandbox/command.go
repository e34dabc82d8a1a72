// Package sandbox confines and supervises the processes of a run.
package sandbox

import (
	"fmt"
	"io"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"
)

// Policy says what a process may touch. Paths are absolute.
type Policy struct {
	Off       bool     // the user turned confinement off; supervision stays
	Writable  []string // besides private temporary and cache folders
	Hidden    []string // unreadable, besides the usual credential stores
	Readable  []string // exceptions inside hidden folders, as Writable ones are
	NoNetwork bool
	MemoryMB  int // 0 is no cap
	// Cache names the private cache folder. Processes with the same name share
	// it, and no others can reach it.
	Cache string
	// SecretTemp keeps temporary files with the cache, where others cannot read them.
	SecretTemp bool
	// KeepEnv names variables that are passed on although they look like secrets.
	KeepEnv []string
	// KeepKeys leaves model keys in the environment. Only agents get them.
	KeepKeys bool
	// Trusted marks code that the user wrote, which may run on a machine with no
	// kernel sandbox. Anything else is refused there unless Off is set.
	Trusted bool
}

// Command is a process to run.
type Command struct {
	Args           []string // Args[0] is looked up in the process's own PATH
	Dir            string
	Env            []string // KEY=VALUE, added to the app's environment; a bare KEY removes it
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
	// OutOfMemory says that it was killed for passing Policy.MemoryMB.
	OutOfMemory bool
}

// OK reports whether the process ended by itself with status 0.
func (e Exit) OK() bool { return e == Exit{} }

// String completes a sentence that begins with the process's name.
func (e Exit) String() string {
	switch {
	case e.TimedOut:
		return "timed out"
	case e.OutOfMemory:
		return "was killed for using more memory than sandbox.memory_mb allows"
	case e.Signal != "":
		return "was ended by " + e.Signal
	default:
		return fmt.Sprintf("exited with status %d", e.Code)
	}
}

// Shell returns the arguments that run a script in the system's POSIX shell.
func Shell(script string) []string { return []string{"/bin/sh", "-c", script} }

// Quote makes one word of each argument. Where that takes quotes they are single ones,
// which hold any character, and which sh and csh both read.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i], _ = syntax.Quote(word, syntax.LangBash); quoted[i] != word || strings.Contains(word, "!") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
