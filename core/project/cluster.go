package project

import (
	"regexp"
	"strings"
)

// Cluster moves evaluations to a batch scheduler. Zero values leave the choice to it.
type Cluster struct {
	Scheduler string `json:"scheduler"` // slurm or pbs
	// Host is an ssh destination. Without one, the scheduler is on this machine.
	Host string `json:"host"`
	// Dir is where projects are copied on Host.
	Dir string `json:"dir"`
	// Binary is this program's path on the cluster, if this copy cannot run there.
	Binary    string `json:"binary"`
	Partition string `json:"partition"`
	Queue     string `json:"queue"` // another name for Partition
	Account   string `json:"account"`
	CPUs      int    `json:"cpus"`
	GPUs      int    `json:"gpus"`
	Memory    string `json:"memory"` // such as 8G
	Time      string `json:"time"`   // hours:minutes:seconds
	// Setup holds shell lines that run on the node first.
	Setup []string `json:"setup"`
	// Options are further arguments for sbatch or qsub.
	Options []string `json:"options"`
	// Poll is the number of seconds between queries.
	Poll float64 `json:"poll"`
}

const (
	defaultPollSeconds = 10
	leastPollSeconds   = 0.2
)

var (
	memorySize = regexp.MustCompile(`^([1-9]\d*) ?([MGT])I?B?$`)
	wallTime   = regexp.MustCompile(`^\d+:[0-5]\d:[0-5]\d$`)
)

func (p *Project) validateCluster() error {
	c := p.Cluster
	if c == nil {
		return nil
	}
	c.Scheduler = strings.ToLower(strings.TrimSpace(c.Scheduler))
	if c.Poll == 0 {
		c.Poll = defaultPollSeconds
	}
	memory := memorySize.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(c.Memory)))
	switch {
	case c.Scheduler != "slurm" && c.Scheduler != "pbs":
		return p.Problem("cluster.scheduler", `must be "slurm" or "pbs", not %q`, c.Scheduler)
	case p.Evaluator.Command == "":
		return p.Problem("cluster", `needs an evaluator "command"; workers and built-in evaluators run only on this machine`)
	case c.Partition != "" && c.Queue != "":
		return p.Problem("cluster.queue", `means the same as "partition"; give one of them`)
	case c.CPUs < 0 || c.GPUs < 0:
		return p.Problem("cluster", `"cpus" and "gpus" must not be negative`)
	case c.Memory != "" && memory == nil:
		return p.Problem("cluster.memory", `must be a whole number with a unit, such as "500M" or "8G", not %q`, c.Memory)
	case c.Time != "" && !wallTime.MatchString(c.Time):
		return p.Problem("cluster.time", `must be hours:minutes:seconds, such as "1:30:00", not %q`, c.Time)
	case c.Poll < leastPollSeconds || c.Poll > 3600:
		return p.Problem("cluster.poll", "must be between %v and 3600 seconds", leastPollSeconds)
	case memory != nil:
		c.Memory = memory[1] + memory[2]
	}
	return nil
}
