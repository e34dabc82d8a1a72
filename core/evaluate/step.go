package evaluate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"cultivar/core/project"
	"cultivar/sandbox"
)

// outputKept is how much of a process's output a Result carries.
const outputKept = 16 << 10

// step evaluates with a command, followed by a score if it is sealed.
type step struct {
	*runner
	project.Step
	name     string // begins the names of its logs
	passFail bool   // only the exit status counts
	holdout  bool
}

func (r *runner) newStep(config project.Step, name string) *step {
	return &step{runner: r, Step: config, name: name}
}

func (r *runner) newHoldout() *step {
	s := r.newStep(*r.project.Evaluator.Holdout, "holdout")
	s.holdout = true
	return s
}

func (s *step) Close() error { return nil }

func (s *step) Evaluate(ctx context.Context, job Job) (Result, error) {
	if job.Dir == "" {
		return Result{}, fmt.Errorf("%w: experiment %s has no folder", ErrBroken, job.ID)
	}
	aside := s.asideFor(job.Dir)
	if err := aside.putBack(); err != nil { // a crash may have left some there
		return Result{}, err
	}
	result, err := s.runCandidate(ctx, job)
	if err != nil || result.Failed() || s.Score == "" {
		return result, err
	}
	scored, err := s.runScore(ctx, job, aside)
	scored.Output = result.Output + scored.Output
	scored.Duration += result.Duration
	return scored, errors.Join(err, aside.putBack())
}

func (s *step) runCandidate(ctx context.Context, job Job) (Result, error) {
	sealed := s.Score != ""
	command := s.command(s.Command, job.Dir, job.Dir)
	for _, name := range s.Reads {
		command.Policy.Readable = append(command.Policy.Readable, s.project.Path(name))
	}
	if s.holdout {
		command.Policy.Cache += " holdout"
		if !sealed && len(s.Reads) == 0 {
			s.revealHidden(&command.Policy)
		}
	}
	result, err := s.run(ctx, job, "command", command, s.name+"_out.txt", !sealed)
	result, err = s.inspect(job, result, err)
	result.Unsealed = !sealed && s.CandidateIsCode
	return result, err
}

func (s *step) runScore(ctx context.Context, job Job, aside *aside) (Result, error) {
	if s.CandidateIsCode {
		if err := aside.take(s.Seed); err != nil {
			return failure(CauseTampered, "the experiment's folder cannot be made safe to score: %v", err), nil
		}
	}
	command := s.command(s.Score, job.Dir, job.Dir)
	command.Policy.Cache += " score"
	command.Policy.SecretTemp = true
	s.revealHidden(&command.Policy)
	result, err := s.run(ctx, job, "score", command, s.name+"_score_out.txt", true)
	if result.Failed() {
		result.Error += aside.note()
	}
	return result, err
}

func (s *step) revealHidden(policy *sandbox.Policy) {
	for _, name := range s.project.Sandbox.Hidden {
		policy.Hidden = slices.DeleteFunc(policy.Hidden, func(path string) bool { return path == s.project.Path(name) })
	}
}

// run runs one process, and reads a result from its output if parse is set.
func (s *step) run(ctx context.Context, job Job, role string, command sandbox.Command, logName string, parse bool) (Result, error) {
	log, err := s.createLog(job, logName)
	if err != nil {
		return Result{}, err
	}
	shown := &tee{log: log, console: job.Console}
	command.Stdout, command.Stderr = shown, shown
	var parser *Parser
	if parse && !s.passFail {
		parser = NewParser()
		command.Stdout, command.Stderr = io.MultiWriter(shown, parser.Stdout), io.MultiWriter(shown, parser.Stderr)
	}
	command.Env = append(command.Env, "CULTIVAR_EXPERIMENT="+job.Dir)
	command.Timeout = s.timeout(s.Timeout)

	began := time.Now()
	exit, err := sandbox.Run(ctx, command)
	if err := errors.Join(markBroken(err), log.Close()); err != nil {
		return Result{}, err
	}
	var result Result
	output := log.Tail(outputKept)
	switch {
	case !exit.OK():
		result = exitFailure("the "+role, exit, command, output)
	case parser != nil:
		result = parser.Result()
	}
	result.Output, result.Duration = output, time.Since(began)
	return result, nil
}

func (s *step) createLog(job Job, name string) (*sandbox.Log, error) {
	dir := job.Dir
	if s.holdout {
		dir = s.project.StatePath("holdout")
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, err
		}
	}
	return sandbox.CreateLog(filepath.Join(dir, name), sandbox.LogLimit)
}

func markBroken(err error) error {
	if errors.Is(err, sandbox.ErrUnavailable) {
		return fmt.Errorf("%w: %w", ErrBroken, err)
	}
	return err
}

// exitFailure words a bad ending, with the last thing the process said.
func exitFailure(who string, exit sandbox.Exit, command sandbox.Command, output string) Result {
	switch {
	case exit.TimedOut:
		return failure(CauseTimeout, "%s timed out after %v", who, command.Timeout)
	case exit.OutOfMemory:
		return failure(CauseMemory, "%s %v", who, exit)
	}
	result := failure(CauseExit, "%s %v", who, exit)
	if line := lastLine(output); line != "" {
		result.Error += ": " + line
	}
	if denial := sandbox.Explain(output, command.Policy); denial != "" {
		result.Error += "\n" + denial
	}
	return result
}

func lastLine(output string) string {
	output = strings.TrimSpace(colourCode.ReplaceAllString(output, ""))
	return clip(output[strings.LastIndexAny(output, "\r\n")+1:], 300)
}

func clip(text string, size int) string {
	if len(text) > size {
		text = text[:size] + "…"
	}
	return strings.ToValidUTF8(text, "")
}

// tee sends both streams of a process to a log and a console, one write at a
// time. A console that fails does not fail the process.
type tee struct {
	mu      sync.Mutex
	log     *sandbox.Log
	console io.Writer
}

func (t *tee) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.console != nil {
		_, _ = t.console.Write(data)
	}
	return t.log.Write(data)
}

func (t *tee) redirect(log *sandbox.Log, console io.Writer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log, t.console = log, console
}
