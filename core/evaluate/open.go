package evaluate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"cultivar/core/project"
	"cultivar/sandbox"
)

// Options is what an evaluator needs to know besides the project.
type Options struct {
	Env []string // KEY=VALUE, for every process
	// CandidateIsCode says that commands run code which the user did not write.
	CandidateIsCode bool
	// Seed is the folder that such candidates descend from. Code and links that
	// it lacks are set aside while "score" runs.
	Seed string
	// Originals are the seed's files that a candidate replaces. An evaluator that
	// read them would score the seed every time, so it cannot.
	Originals []string
	Maximize  bool
	// AfterCandidate, if set, is called whenever a process that could run
	// candidate code has ended, however it ended, and so before any "score".
	// A failed Result or an error from it becomes the job's.
	AfterCandidate func(Job) (Result, error)
	// Protected lists the files and links, relative to the job's folder, that the
	// candidate must not alter. It stands in for AfterCandidate on a cluster's node.
	Protected func(Job) []string
}

// NeedsDir reports whether the project's jobs must come with a folder.
func NeedsDir(p *project.Project) bool {
	return p.Evaluator.Command != "" || len(p.Evaluator.Stages) > 0
}

// Open returns the project's command or worker evaluator, behind its cheap stages.
func Open(p *project.Project, options Options) (Evaluator, error) {
	r, err := newRunner(p, options)
	if err != nil {
		return nil, err
	}
	switch e := p.Evaluator; {
	case p.Cluster != nil:
		return newRemote(r, false)
	case e.Worker != "":
		return &staged{r, newPool(r)}, nil
	case e.Command != "":
		return &staged{r, r.newStep(project.Step{Command: e.Command, Score: e.Score}, "eval")}, nil
	default:
		return nil, p.Problem("evaluator", `needs a "command" or a "worker"`)
	}
}

// OpenHoldout returns the evaluator for the final best, or nil if there is none.
// Its logs are kept with the record, where agents cannot read them.
func OpenHoldout(p *project.Project, options Options) (Evaluator, error) {
	if p.Evaluator.Holdout == nil {
		return nil, nil
	}
	r, err := newRunner(p, options)
	if err != nil {
		return nil, err
	}
	if p.Cluster != nil {
		return newRemote(r, true)
	}
	return r.newHoldout(), nil
}

// runner holds what all the steps of an evaluation share.
type runner struct {
	Options
	project *project.Project
}

func newRunner(p *project.Project, options Options) (*runner, error) {
	if options.CandidateIsCode && options.Seed == "" {
		return nil, errors.New("evaluate: Options.CandidateIsCode needs Options.Seed")
	}
	return &runner{options, p}, nil
}

// command prepares a script that runs in dir and may write only in writable.
func (r *runner) command(script, dir, writable string) sandbox.Command {
	policy := r.project.Policy(writable)
	policy.Trusted = !r.CandidateIsCode
	return sandbox.Command{
		Args:   sandbox.Shell(script),
		Dir:    dir,
		Env:    append([]string{"CULTIVAR_PROJECT=" + r.project.Root, "PYTHONUNBUFFERED=1"}, r.Env...),
		Policy: policy,
	}
}

// timeout is the given number of seconds, or the evaluator's if that is zero.
func (r *runner) timeout(seconds float64) time.Duration {
	if seconds <= 0 {
		seconds = r.project.Evaluator.Timeout
	}
	const longest = 1e9 // still fits a Duration
	return time.Duration(min(seconds, longest) * float64(time.Second))
}

// inspect lets AfterCandidate overrule the outcome of a process.
func (r *runner) inspect(job Job, result Result, err error) (Result, error) {
	if r.AfterCandidate == nil || job.Dir == "" {
		return result, err
	}
	verdict, inspectErr := r.AfterCandidate(job)
	if verdict.Failed() {
		verdict.Output, verdict.Duration = result.Output, result.Duration
		result = verdict
	}
	return result, errors.Join(err, inspectErr)
}

// staged puts the project's cheap stages before the costly evaluator.
type staged struct {
	*runner
	Evaluator
}

func (s *staged) Evaluate(ctx context.Context, job Job) (Result, error) {
	var spent time.Duration
	for i, stage := range s.project.Evaluator.Stages {
		check := s.newStep(stage.Step, fmt.Sprintf("stage%d", i+1))
		check.passFail = stage.Threshold == nil
		result, err := check.Evaluate(ctx, job)
		if err != nil {
			return Result{}, err
		}
		spent += result.Duration
		if reason := s.objection(stage, result); reason != "" {
			if result.Cause != CauseTampered {
				result.Cause = CauseRejected
			}
			result.Error = fmt.Sprintf("stage %d: %s", i+1, reason)
			result.Fitness, result.Duration = 0, spent
			return result, nil
		}
	}
	result, err := s.Evaluator.Evaluate(ctx, job)
	result.Duration += spent
	return result, err
}

// objection says why a stage stops the candidate, if it does.
func (s *staged) objection(stage project.Stage, result Result) string {
	switch limit := stage.Threshold; {
	case result.Failed():
		return result.Error
	case limit == nil:
		return ""
	case result.Infeasible:
		return "the candidate is infeasible"
	case s.Maximize && result.Fitness < *limit, !s.Maximize && result.Fitness > *limit:
		return fmt.Sprintf("%v is worse than the threshold %v", result.Fitness, *limit)
	default:
		return ""
	}
}
