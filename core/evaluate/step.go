package evaluate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"cultivar/core/project"
	"cultivar/sandbox"
)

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
	command.Policy.Hidden = append(command.Policy.Hidden, s.Originals...)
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
	for _, name := range slices.Concat(s.project.Sandbox.Hidden, s.project.HiddenRepositories) {
		policy.Hidden = slices.DeleteFunc(policy.Hidden, func(path string) bool { return path == s.project.Path(name) })
	}
}

// run runs one process, and reads a result from its output if parse is set.
func (s *step) run(ctx context.Context, job Job, role string, command sandbox.Command, logName string, parse bool) (Result, error) {
	log, err := s.createLog(job, logName)
	if err != nil {
		return Result{}, err
	}
	shown := newTranscript(log, job.Console)
	command.Stdout, command.Stderr = shown, shown
	var parser *Parser
	if parse && !s.passFail {
		parser = NewParser()
		command.Stdout, command.Stderr = io.MultiWriter(shown, parser.Stdout), io.MultiWriter(shown, shown.stderr, parser.Stderr)
	}
	command.Env = append(command.Env, "CULTIVAR_EXPERIMENT="+job.Dir)
	command.Timeout = s.timeout(s.Timeout)

	began := time.Now()
	exit, err := sandbox.Run(ctx, command)
	if err := errors.Join(markBroken(err), log.Close()); err != nil {
		return Result{}, err
	}
	var result Result
	switch {
	case !exit.OK():
		result = shown.failure("the "+role, exit, command)
	case parser != nil:
		result = parser.Result()
	}
	result.Output, result.Duration = log.Tail(outputKept), time.Since(began)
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
