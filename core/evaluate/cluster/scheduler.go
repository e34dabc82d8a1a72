package cluster

import (
	"regexp"
	"strings"

	"cultivar/core/project"
)

// State is where a job stands.
type State string

// The states. All but the first two are endings.
const (
	Queued      State = "queued"
	Running     State = "running"
	Ended       State = "ended" // for no reason of the scheduler's, as far as is known
	OutOfMemory State = "ran out of memory"
	WallTime    State = "passed its wall time"
	Preempted   State = "was preempted"
	NodeFailed  State = "lost its node"
	Cancelled   State = "was cancelled by someone else"
)

func (s State) active() bool { return s == Queued || s == Running }

// listed is a job as the scheduler shows it.
type listed struct {
	id, name string
	state    State
}

// scheduler words the commands of one batch system and reads their output.
type scheduler struct {
	// submit returns the arguments that go before the job's script.
	submit func(c *project.Cluster, name string) []string
	// list shows at least the jobs whose ids are on its input, or with none, all the
	// user's. It fails unless a job that it leaves out has really ended.
	list string
	// history shows one ended job, if the scheduler still remembers it.
	history func(id string) string
	parse   func(output string) []listed
	cancel  string
}

var schedulers = map[string]scheduler{"slurm": slurm, "pbs": pbs}

// schedulerLog is where the scheduler writes about a job, in the job's folder.
const schedulerLog = "scheduler.log"

var (
	jobID = regexp.MustCompile(`(?m)^\d[\w.@-]*`)
	// passingRefusal matches reasons for refusing a job that go away by themselves.
	passingRefusal = regexp.MustCompile(`(?i)MaxSubmit|would exceed|maximum number of jobs|timed out|temporarily|` +
		`unable to contact|cannot connect|connection refused`)
	// obituaries are what schedulers write in the log of a job that they end.
	obituaries = []struct {
		*regexp.Regexp
		state State
	}{
		{regexp.MustCompile(`(?i)oom[-_]kill|exceeded (job )?memory limit|job killed: v?mem`), OutOfMemory},
		{regexp.MustCompile(`DUE TO TIME LIMIT|job killed: (walltime|cput)`), WallTime},
		{regexp.MustCompile(`DUE TO PREEMPTION`), Preempted},
		{regexp.MustCompile(`DUE TO NODE FAILURE|job killed: node`), NodeFailed},
		{regexp.MustCompile(`\*\*\* JOB .* CANCELLED AT`), Cancelled},
	}
)

func endingIn(log string) State {
	for _, obituary := range obituaries {
		if obituary.MatchString(log) {
			return obituary.state
		}
	}
	return Ended
}

// sequence is the part of an id that PBS never shortens or lengthens.
func sequence(id string) string {
	number, _, _ := strings.Cut(id, ".")
	return number
}

// given returns the words only if the setting that they pass on was given.
func given[T comparable](setting T, words ...string) []string {
	var none T
	if setting == none {
		return nil
	}
	return words
}
