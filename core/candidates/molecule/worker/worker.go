// Package worker does chemistry with RDKit, in one long-lived Python process.
package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"cultivar/core/candidates/molecule/gene"
	"cultivar/core/evaluate"
	"cultivar/core/project"
	"cultivar/core/python"
	"cultivar/sandbox"
)

const (
	patience      = 2 * time.Minute
	complaintKept = 600
)

// Worker starts its process when first needed, and again if that has ended. It is
// safe for concurrent use.
type Worker struct {
	project *project.Project
	turn    chan struct{} // a place in it is the right to use current
	current *process
}

// New starts no process.
func New(p *project.Project) *Worker { return &Worker{project: p, turn: make(chan struct{}, 1)} }

// Command prepares one of the Python programs, confined as the project asks.
func Command(p *project.Project, script string, args ...string) (sandbox.Command, error) {
	interpreter, err := python.Find(p)
	if err != nil {
		return sandbox.Command{}, err
	}
	path, err := Script(script)
	policy := p.Policy()
	policy.Trusted = true
	return sandbox.Command{Args: append([]string{interpreter, path}, args...), Dir: "/", Env: python.Env(p), Policy: policy}, err
}

// Close ends the process.
func (w *Worker) Close() error {
	w.turn <- struct{}{}
	defer func() { <-w.turn }()
	w.stop()
	return nil
}

func (w *Worker) stop() {
	if c := w.current; c != nil {
		c.Kill()
		<-c.Done()
		_, w.current = errors.Join(c.requests.Close(), c.answers.Close(), c.log.Close()), nil // nothing is left to save
	}
}

// call returns a *gene.Fault for whatever is the molecule's doing.
func (w *Worker) call(ctx context.Context, request map[string]any, value any) error {
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	line, err := w.exchange(ctx, request)
	if ended := new(gene.Fault); errors.As(err, &ended) { // something else may have ended it
		line, err = w.exchange(ctx, request)
	}
	if err != nil {
		return err
	}
	var reply struct {
		Value json.RawMessage `json:"value"`
		Fault *gene.Fault     `json:"fault"`
	}
	if err := json.Unmarshal(line, &reply); err != nil {
		w.stop()
		return fmt.Errorf("%w: the chemistry worker printed %.200q", evaluate.ErrBroken, line)
	} else if reply.Fault != nil {
		return reply.Fault
	}
	return json.Unmarshal(reply.Value, value)
}

func (w *Worker) exchange(ctx context.Context, request map[string]any) (line []byte, err error) {
	if w.current == nil {
		if w.current, err = start(w.project); err != nil {
			return nil, fmt.Errorf("%w: %w", evaluate.ErrBroken, err)
		}
	}
	c := w.current
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer context.AfterFunc(limited, c.Kill)()
	if err = json.NewEncoder(c.requests).Encode(request); err == nil {
		if line, err = c.lines.ReadBytes('\n'); err == nil {
			return line, nil
		}
	}
	exit, _ := c.Wait()
	complaint := strings.TrimSpace(c.log.Tail(complaintKept))
	w.stop()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case exit.Code > 0: // Python itself gave up, as over a missing package
		return nil, fmt.Errorf("%w: the chemistry worker %v: %s", evaluate.ErrBroken, exit, complaint)
	}
	return nil, &gene.Fault{Code: "CHEMISTRY_ERROR", Message: fmt.Sprint("the chemistry worker ", exit)}
}

type process struct {
	*sandbox.Process
	requests, answers *os.File
	lines             *bufio.Reader
	log               *sandbox.Log
}

func start(p *project.Project) (_ *process, err error) {
	command, err := Command(p, "serve.py")
	if err != nil {
		return nil, err
	}
	c := &process{}
	var stdin, stdout *os.File
	var problems [3]error
	stdin, c.requests, problems[0] = os.Pipe()
	c.answers, stdout, problems[1] = os.Pipe()
	c.log, problems[2] = sandbox.CreateLog("", sandbox.LogLimit)
	defer stdin.Close()
	defer stdout.Close()
	if err = errors.Join(problems[:]...); err == nil {
		command.Stdin, command.Stdout, command.Stderr = stdin, stdout, c.log
		// The matrices are tiny, and one thread makes every figure repeatable.
		command.Env = append(command.Env, "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
		c.Process, err = sandbox.Start(context.Background(), command)
	}
	if err != nil {
		return nil, errors.Join(err, c.requests.Close(), c.answers.Close())
	}
	c.lines = bufio.NewReader(c.answers)
	return c, nil
}
