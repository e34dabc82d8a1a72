// Package pyhost runs the code of Python nodes in one long-lived interpreter.
package pyhost

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/goccy/go-json"

	"cultivar/assets"
	"cultivar/sandbox"
)

// ErrInterrupted means that a script was cut short through no fault of its own.
var ErrInterrupted = errors.New("the interpreter was ended for another node's timeout")

// Host starts its interpreter when first needed, and again if it has ended. It is
// safe for concurrent use.
type Host struct {
	Find    func() (string, error) // the interpreter
	Root    string                 // the project's folder, where scripts run
	Env     []string
	Console io.Writer // takes what scripts print

	mutex   sync.Mutex
	current *interpreter
}

// Script is a node's code and the variables it runs on.
type Script struct {
	Node    string            `json:"node"`
	Thread  string            `json:"thread"`
	Code    string            `json:"code"`
	Context map[string]any    `json:"context"`
	Objects map[string]string `json:"objects"`
	// Serve answers the script's calls to service, logger and json_history.
	Serve func(method string, arguments json.RawMessage) (any, error) `json:"-"`
}

// Outcome is what a script left. Its Context is nil if the variables were lost.
type Outcome struct {
	Context map[string]any    `json:"context"`
	Objects map[string]string `json:"objects"`
	Result  any               `json:"result"`
	Error   string            `json:"error"` // a traceback
}

type message struct {
	ID        int             `json:"id"`
	Call      string          `json:"call"`
	Arguments json.RawMessage `json:"arguments"`
	Outcome
}

// Run executes a script. If ctx ends first the interpreter is killed, since
// nothing else stops Python code; the scripts of other threads then end with ErrInterrupted.
func (h *Host) Run(ctx context.Context, script Script) (Outcome, error) {
	python, err := h.running()
	if err != nil {
		return Outcome{}, err
	}
	id, inbox := python.open()
	defer python.inboxes.Delete(id)
	defer context.AfterFunc(ctx, func() {
		python.interrupted.Store(true)
		python.process.Kill()
	})()
	python.send(struct {
		ID int `json:"id"`
		Script
	}{id, script})
	for {
		select {
		case heard := <-inbox:
			if heard.Call == "" {
				return heard.Outcome, nil
			}
			value, err := script.Serve(heard.Call, heard.Arguments)
			reply := map[string]any{"id": id, "value": value}
			if err != nil {
				reply["error"] = err.Error()
			}
			python.send(reply)
		case <-python.process.Done():
			if python.interrupted.Load() && ctx.Err() == nil {
				return Outcome{}, ErrInterrupted
			}
			exit, _ := python.process.Wait()
			return Outcome{}, errors.Join(context.Cause(ctx), fmt.Errorf("the Python interpreter %s; see the log for what it printed", exit))
		}
	}
}

// Close ends the interpreter.
func (h *Host) Close() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.current != nil {
		h.current.process.Kill()
		<-h.current.ended
	}
}

func (h *Host) running() (python *interpreter, err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.current != nil {
		select {
		case <-h.current.process.Done():
		default:
			return h.current, nil
		}
	}
	if python, err = h.start(); err != nil {
		return nil, fmt.Errorf("cannot start Python: %w", err)
	}
	h.current = python
	return python, nil
}

type interpreter struct {
	process *sandbox.Process
	ended   chan struct{}
	inboxes sync.Map // request id to chan message
	// interrupted says that it was killed to end one script.
	interrupted atomic.Bool

	mutex  sync.Mutex
	input  *os.File
	lastID int
}

func (h *Host) start() (*interpreter, error) {
	source, err := assets.Python.ReadFile("python/script_host.py")
	if err != nil {
		return nil, err
	}
	program, err := h.Find()
	if err != nil {
		return nil, err
	}
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	defer stdout.Close()
	// Scripts are the user's own code, and make experiment folders themselves.
	process, err := sandbox.Start(context.Background(), sandbox.Command{
		Args: []string{program, "-c", string(source), h.Root}, Dir: h.Root, Env: h.Env,
		Stdin: stdin, Stdout: stdout, Stderr: h.Console, Policy: sandbox.Policy{Off: true, KeepKeys: true},
	})
	if err != nil {
		return nil, errors.Join(err, input.Close(), output.Close())
	}
	python := &interpreter{process: process, input: input, ended: make(chan struct{})}
	go python.listen(output)
	return python, nil
}

func (i *interpreter) listen(output *os.File) {
	defer close(i.ended)
	defer i.input.Close()
	defer output.Close()
	lines := bufio.NewReader(output)
	for {
		var heard message
		if line, err := lines.ReadBytes('\n'); err != nil || json.Unmarshal(line, &heard) != nil {
			break
		}
		if inbox, waiting := i.inboxes.Load(heard.ID); waiting {
			inbox.(chan message) <- heard
		}
	}
	i.process.Kill()
	<-i.process.Done()
}

func (i *interpreter) open() (int, chan message) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.lastID++
	inbox := make(chan message, 1) // a script waits for each reply
	i.inboxes.Store(i.lastID, inbox)
	return i.lastID, inbox
}

// send kills an interpreter that cannot be reached, which its callers then report.
func (i *interpreter) send(value any) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if json.NewEncoder(i.input).Encode(value) != nil {
		i.process.Kill()
	}
}
