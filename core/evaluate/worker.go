package evaluate

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/goccy/go-json"
	"golang.org/x/sys/unix"

	"cultivar/sandbox"
)

const (
	// startUpAllowance is the least time that a worker gets to read its first job.
	startUpAllowance = 30 * time.Second
	// grace is how long a worker has to correct a faulty answer, or to leave.
	grace = 2 * time.Second
)

// A worker that buffers its output looks like a slow one, and the timeout may be hours away.
var firstHint = startUpAllowance

const silenceHint = "The worker has not answered yet. It must read one line at a time, and flush each answer.\n"

// progress says how far a job got.
type progress int

const (
	unread progress = iota // the candidate is not to blame
	unanswered
	answered
)

// worker is one long-lived process. It serves one job at a time.
type worker struct {
	command sandbox.Command
	timeout time.Duration
	process *sandbox.Process
	// The reading end stays open here too, to see whether a request was taken.
	requests, input *os.File
	output          atomic.Pointer[transcript] // of the current or next job
	known           []os.DirEntry              // the project's folder when it started
	lastID          string
	undelivered     bool // it ended or stalled before a request could be written

	pending atomic.Pointer[request]
	// Only the goroutine that reads its output uses given, the latest answer.
	given    map[string]any
	recanted atomic.Pointer[error]
}

func startWorker(ctx context.Context, command sandbox.Command, timeout time.Duration) (*worker, error) {
	input, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	w := &worker{command: command, timeout: timeout, requests: requests, input: input}
	w.output.Store(newTranscript(tailOnly(), nil))
	w.known, _ = os.ReadDir(command.Dir)
	command.Stdin, command.Stderr = input, w
	command.Stdout = &lineWriter{line: w.readLine, overflow: w.readOverflow}
	if w.process, err = sandbox.Start(ctx, command); err != nil {
		requests.Close()
		input.Close()
		return nil, err
	}
	go func() {
		<-w.process.Done()
		_ = requests.SetWriteDeadline(time.Now()) // frees a blocked write
	}()
	return w, nil
}

// canRead reports whether dir is in a part of the project that the worker can
// read. Landlock hides what appears beside the record after a process starts.
func (w *worker) canRead(dir string) bool {
	name, inside := strings.CutPrefix(dir, w.command.Dir+"/")
	top, _, _ := strings.Cut(name, "/")
	return !inside || slices.ContainsFunc(w.known, func(entry os.DirEntry) bool { return entry.Name() == top })
}

// Write takes the worker's standard error.
func (w *worker) Write(data []byte) (int, error) {
	output := w.output.Load()
	return io.MultiWriter(output, output.stderr).Write(data)
}

// ask has the worker score a job. Unless it answered, it must not be used again.
func (w *worker) ask(ctx context.Context, job Job, proven bool) (Result, progress, error) {
	line, err := json.Marshal(struct {
		ID     string          `json:"id"`
		Params json.RawMessage `json:"params,omitempty"`
		Dir    string          `json:"dir,omitempty"`
	}{job.ID, job.Candidate, job.Dir})
	if err != nil {
		return Result{}, unread, err
	}
	r := &request{id: job.ID, previousID: w.lastID, proven: proven, answer: make(chan map[string]any, 1), complaint: make(chan string, 1)}
	w.pending.Store(r)
	output := w.output.Load()
	output.setConsole(job.Console)
	defer output.setConsole(nil)
	defer w.output.Store(newTranscript(tailOnly(), nil))
	defer context.AfterFunc(ctx, w.process.Kill)()

	if !proven {
		defer time.AfterFunc(firstHint, func() { _, _ = io.WriteString(output, silenceHint) }).Stop()
	}
	w.deliver(append(line, '\n'), r)
	began := time.Now()
	result, state, err := w.await(r)
	if state != answered && ctx.Err() != nil {
		err = ctx.Err()
	} else if recanted := w.recanted.Load(); recanted != nil {
		state, err = unanswered, *recanted
	}
	w.lastID = job.ID
	result.Output, result.Duration = output.log.Tail(outputKept), time.Since(began)
	return result, state, err
}

// deliver writes a request. For a new worker it also waits until that is read,
// so that loading libraries does not count against the first candidate.
func (w *worker) deliver(line []byte, r *request) {
	deadline := time.Now().Add(max(w.timeout, startUpAllowance))
	stalled := time.AfterFunc(time.Until(deadline), w.process.Kill)
	_, err := w.requests.Write(line)
	stalled.Stop()
	w.undelivered = err != nil
	for w.lastID == "" && len(r.answer) == 0 && w.hasUnread() && time.Now().Before(deadline) {
		select {
		case <-w.process.Done():
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (w *worker) await(r *request) (Result, progress, error) {
	timeout := time.NewTimer(w.timeout)
	defer timeout.Stop()
	var complaint string
	var patience <-chan time.Time
	for complaints := r.complaint; ; {
		select {
		case object := <-r.answer:
			result, _ := readObject(object)
			return result, answered, nil
		case complaint = <-complaints:
			complaints, patience = nil, time.After(min(grace, w.timeout/2))
		case <-patience:
			return failure(CauseNoResult, "%s", complaint), unanswered, nil
		case <-timeout.C:
			return failure(CauseTimeout, "the worker timed out after %v; it must answer each line with one, and flush it", w.timeout), w.reached(), nil
		case <-w.process.Done():
			if len(r.answer) == 0 {
				return w.postMortem()
			}
		}
	}
}

func (w *worker) postMortem() (Result, progress, error) {
	exit, err := w.process.Wait()
	if err != nil {
		return Result{}, unread, err
	}
	return w.output.Load().failure("the worker", exit, w.command), w.reached(), nil
}

func (w *worker) reached() progress {
	if w.undelivered || w.hasUnread() {
		return unread
	}
	return unanswered
}

func (w *worker) hasUnread() bool {
	input := []unix.PollFd{{Fd: int32(w.input.Fd()), Events: unix.POLLIN}}
	_, err := unix.Poll(input, 0)
	return errors.Is(err, unix.EINTR) && w.hasUnread() || input[0].Revents&unix.POLLIN != 0
}

// dismiss closes the worker's input and gives it a moment to finish its files.
func (w *worker) dismiss() {
	w.requests.Close()
	select {
	case <-w.process.Done():
	case <-time.After(grace):
	}
	w.kill()
}

func (w *worker) kill() {
	w.process.Kill()
	w.requests.Close()
	w.input.Close()
}
