package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/project"
	"cultivar/sandbox"
)

var pbs = scheduler{
	submit: func(c *project.Cluster, name string) []string {
		queue := cmp.Or(c.Queue, c.Partition)
		chunk := strings.Join(slices.Concat(
			given(c.CPUs, fmt.Sprint(":ncpus=", c.CPUs)),
			given(c.GPUs, fmt.Sprint(":ngpus=", c.GPUs)),
			given(c.Memory, ":mem="+strings.ToLower(c.Memory)+"b"),
		), "")
		return slices.Concat(
			[]string{"qsub", "-N", name, "-r", "n", "-j", "oe", "-o", schedulerLog},
			given(queue, "-q", queue),
			given(c.Account, "-A", c.Account),
			given(chunk, "-l", "select=1"+chunk),
			given(c.Time, "-l", "walltime="+c.Time),
			c.Options,
		)
	},
	// qstat fails when asked about a job that has ended, which is no fault.
	list: `{ faults=$(qstat -f $(cat) 2>&1 >&3) || { printf '%s\n' "$faults" | grep -iv -e '^$' -e 'unknown job' -e 'job has finished' >&2; ` +
		`test $? = 1; }; } 3>&1`,
	history: func(id string) string { return "qstat -x -f " + sandbox.Quote(id) },
	parse:   parsePBS,
	cancel:  "qdel",
}

var pbsStates = map[string]State{"Q": Queued, "H": Queued, "W": Queued, "T": Queued, "M": Queued, "F": Ended, "C": Ended, "X": Ended}

// parsePBS reads the long format of qstat.
func parsePBS(output string) (jobs []listed) {
	for _, record := range strings.Split("\n"+output, "\nJob Id:")[1:] {
		id, attributes, _ := strings.Cut(record, "\n")
		fields := map[string]string{}
		for line := range strings.Lines(attributes) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), " = ")
			fields[strings.ToLower(name)] = value
		}
		state := cmp.Or(pbsStates[fields["job_state"]], Running)
		if state == Ended {
			state = pbsEnding(fields["exit_status"], fields["comment"])
		}
		jobs = append(jobs, listed{strings.TrimSpace(id), fields["job_name"], state})
	}
	return jobs
}

// pbsEnding reads an exit status: negative ones are the scheduler's, and those
// above 256 are signals.
func pbsEnding(exitStatus, comment string) State {
	const terminated = 256 + 15
	switch status, _ := strconv.Atoi(exitStatus); {
	case status == -26 || status == -27:
		return OutOfMemory
	case status == -28 || status == -29:
		return WallTime
	case status == -24 || status == -25: // it used more CPUs than it asked for
		return Ended
	case status < 0:
		return NodeFailed
	case strings.Contains(strings.ToLower(comment), "preempt"):
		return Preempted
	case status == terminated, exitStatus == "" && strings.Contains(comment, "terminated"):
		return Cancelled
	default:
		return Ended
	}
}
