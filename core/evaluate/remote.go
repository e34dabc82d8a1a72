package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/evaluate/cluster"
	"cultivar/core/project"
	"cultivar/sandbox/excerpt"
	"cultivar/sandbox/paths"
)

// maxSubmissions is how often a job is run when the cluster keeps losing it.
const maxSubmissions = 4

// remote evaluates each candidate, cheap stages and all, as one job on a cluster.
type remote struct {
	*runner
	cluster *cluster.Cluster
	holdout bool
}

func newRemote(r *runner, holdout bool) (Evaluator, error) {
	if r.project.Cluster.Host != "" && filepath.IsAbs(r.portable(r.Seed)) {
		return nil, r.project.Problem("candidate.seed", "must be inside the project to be copied to the cluster")
	}
	return &remote{r, cluster.Open(r.project), holdout}, nil
}

func (r *remote) Close() error {
	r.cluster.Close()
	return nil
}

func (r *remote) Evaluate(ctx context.Context, job Job) (Result, error) {
	task, err := r.task(job)
	if err != nil {
		return Result{}, err
	}
	for submissions := 1; ; submissions++ {
		report, err := r.cluster.Run(ctx, task)
		if errors.Is(err, cluster.ErrSetUp) {
			err = fmt.Errorf("%w: %w", ErrBroken, err)
		}
		if err != nil {
			return Result{}, err
		}
		result, err := r.judge(report)
		if lost := report.State == cluster.Preempted || report.State == cluster.NodeFailed; lost && err != nil && submissions < maxSubmissions {
			fmt.Fprintf(task.Console, "The %v; submitting it again.\n", err)
			continue
		}
		_, _ = io.WriteString(task.Console, result.Output)
		return r.inspect(job, result, err)
	}
}

// judge blames the candidate only for what the scheduler did not do: a job that
// is being ended may live long enough to report that its command was killed.
func (r *remote) judge(report cluster.Report) (result Result, err error) {
	if report.Answer != nil {
		if err := json.Unmarshal(report.Answer, &result); err != nil {
			return result, err
		}
		result.Output += report.Log
		if report.State == cluster.Ended || !result.Failed() || result.Cause == CauseTampered {
			return result, nil
		}
	}
	ended := fmt.Sprintf("cluster job %s %s", report.ID, report.State)
	result.Output = cmp.Or(result.Output, report.Log)
	switch report.State {
	case cluster.OutOfMemory:
		result.Cause, result.Error = CauseMemory, ended+`; "cluster.memory" sets the limit`
	case cluster.WallTime:
		result.Cause, result.Error = CauseWallTime, ended+`; "cluster.time" sets the limit`
	case cluster.Ended:
		err = fmt.Errorf("%w: %s before it could evaluate anything: %s", ErrBroken, ended, excerpt.Start(strings.TrimSpace(report.Log), 2000))
	default:
		err = errors.New(ended)
	}
	return result, err
}

func (r *remote) task(job Job) (cluster.Task, error) {
	t := r.ticket(job)
	identity, identityErr := json.Marshal([]any{job.ID, job.Dir, job.Candidate, t.Holdout, t.Evaluator})
	data, err := json.Marshal(t)
	task := cluster.Task{
		Key: digest(string(identity)), Dir: job.Dir, Ticket: data,
		Handle: job.Handle, Submitted: job.Submitted, Waiting: job.Waiting, Console: job.Console,
	}
	if task.Submitted == nil {
		task.Submitted = func(string) error { return nil }
	}
	if task.Waiting == nil {
		task.Waiting = func(bool) {}
	}
	if task.Console == nil {
		task.Console = io.Discard
	}
	return task, errors.Join(identityErr, err)
}

func (r *remote) ticket(job Job) ticket {
	t := ticket{
		ID: job.ID, Evaluator: r.project.Evaluator, Sandbox: r.project.Sandbox, Holdout: r.holdout,
		CandidateIsCode: r.CandidateIsCode, Maximize: r.Maximize, Seed: r.portable(r.Seed), Originals: r.Originals,
	}
	t.Sandbox.Hidden = slices.Concat(t.Sandbox.Hidden, r.project.HiddenRepositories)
	for _, paths := range []*[]string{&t.Sandbox.Hidden, &t.Sandbox.Writable, &t.Sandbox.Readable, &t.Originals} {
		*paths = slices.Clone(*paths)
		for i, path := range *paths {
			(*paths)[i] = r.portable(path)
		}
	}
	if r.Protected != nil {
		t.Protected = r.Protected(job)
	}
	if r.project.Cluster.Host == "" { // this machine's Python environment is the nodes' too
		t.Env, t.Path = splitPath(r.Env)
	}
	return t
}

// portable makes a path inside the project relative to it.
func (r *runner) portable(path string) string {
	if root := r.project.Root; paths.Within(path, root) {
		return "." + strings.TrimPrefix(path, root)
	}
	return path
}

// splitPath takes PATH out of env and returns the folders that it adds to the
// app's, so that they can go before whatever the set-up lines put there.
func splitPath(env []string) (rest, added []string) {
	usual := filepath.SplitList(os.Getenv("PATH"))
	for _, variable := range env {
		if path, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			added = slices.DeleteFunc(filepath.SplitList(path), func(folder string) bool { return slices.Contains(usual, folder) })
		} else {
			rest = append(rest, variable)
		}
	}
	return rest, added
}

// ticket tells a node how to evaluate.
type ticket struct {
	ID                        string
	Evaluator                 project.Evaluator
	Sandbox                   project.Sandbox
	Holdout                   bool
	CandidateIsCode, Maximize bool
	Seed                      string
	Originals, Protected      []string
	Env, Path                 []string
}
