package evaluate

import (
	"cmp"
	"io"
	"sync"

	"cultivar/sandbox"
	"cultivar/sandbox/excerpt"
)

// outputKept is how much of a process's output a Result carries.
const outputKept = 16 << 10

// transcript sends what a process prints to a log and a console, one write at a
// time. A console that fails does not fail the process.
type transcript struct {
	log *sandbox.Log
	// stderr also gets that stream if it is read apart, as the log may then be out of order.
	stderr *sandbox.Log

	mu      sync.Mutex
	console io.Writer
}

func newTranscript(log *sandbox.Log, console io.Writer) *transcript {
	return &transcript{log: log, stderr: tailOnly(), console: console}
}

func tailOnly() *sandbox.Log {
	log, _ := sandbox.CreateLog("", 2*outputKept) // with no file it cannot fail
	return log
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.console != nil {
		_, _ = t.console.Write(data)
	}
	return t.log.Write(data)
}

func (t *transcript) setConsole(console io.Writer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.console = console
}

// failure words a bad ending, with the last thing the process said.
func (t *transcript) failure(who string, exit sandbox.Exit, command sandbox.Command) Result {
	switch {
	case exit.TimedOut:
		return failure(CauseTimeout, "%s timed out after %v", who, command.Timeout)
	case exit.OutOfMemory:
		return failure(CauseMemory, "%s %v", who, exit)
	}
	output := t.log.Tail(outputKept)
	result := failure(CauseExit, "%s %v", who, exit)
	if line := cmp.Or(sandbox.LastLine(t.stderr.Tail(outputKept)), sandbox.LastLine(output)); line != "" {
		result.Error += ": " + excerpt.Start(line, 300)
	}
	if denial := sandbox.Explain(output, command.Policy); denial != "" {
		result.Error += "\n" + denial
	}
	return result
}
