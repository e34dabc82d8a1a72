package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cultivar/core/project"
	"cultivar/sandbox"
)

var slurm = scheduler{
	submit: func(c *project.Cluster, name string) []string {
		partition := cmp.Or(c.Partition, c.Queue)
		return slices.Concat(
			[]string{"sbatch", "--parsable", "--no-requeue", "--job-name=" + name, "--output=" + schedulerLog},
			given(partition, "--partition="+partition),
			given(c.Account, "--account="+c.Account),
			given(c.CPUs, fmt.Sprint("--cpus-per-task=", c.CPUs)),
			given(c.GPUs, fmt.Sprint("--gres=gpu:", c.GPUs)),
			given(c.Memory, "--mem="+c.Memory),
			given(c.Time, "--time="+c.Time),
			c.Options,
		)
	},
	// SQUEUE_PARTITION and its like in the user's profile would hide jobs.
	list: `unset SQUEUE_PARTITION SQUEUE_ACCOUNT SQUEUE_NAMES SQUEUE_QOS; ` +
		`squeue --noheader --all --user="$(id -u)" --states=all --format='%i|%T|%j'`,
	history: func(id string) string {
		return "sacct --noheader --parsable2 --allocations --format=JobID,State,JobName --jobs=" + sandbox.Quote(id)
	},
	parse:  parseSlurm,
	cancel: "scancel",
}

var slurmStates = map[string]State{
	"PENDING": Queued, "CONFIGURING": Queued, "REQUEUED": Queued, "REQUEUE_HOLD": Queued, "REQUEUE_FED": Queued, "RESV_DEL_HOLD": Queued,
	"COMPLETED": Ended, "FAILED": Ended, "CANCELLED": Cancelled, "OUT_OF_MEMORY": OutOfMemory,
	"TIMEOUT": WallTime, "DEADLINE": WallTime, "PREEMPTED": Preempted, "NODE_FAIL": NodeFailed, "BOOT_FAIL": NodeFailed,
}

func parseSlurm(output string) (jobs []listed) {
	for line := range strings.Lines(output) {
		if fields := strings.SplitN(strings.TrimSpace(line), "|", 3); len(fields) == 3 {
			state, _, _ := strings.Cut(fields[1], " ") // "CANCELLED by 1000"
			jobs = append(jobs, listed{fields[0], fields[2], cmp.Or(slurmStates[state], Running)})
		}
	}
	return jobs
}
