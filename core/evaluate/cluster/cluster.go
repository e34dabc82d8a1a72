// Package cluster runs tasks as jobs of Slurm or PBS, on this machine or through ssh.
//
// A task has two folders under the project's folder on the cluster: a copy of its
// experiment, and a ticket, which confined code cannot reach. Making the ticket's
// folder claims the task, so however often it is asked for, one job runs it.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"sync"
	"time"

	"cultivar/core/project"
)

const (
	ticketsFolder = ".cultivar/cluster"
	// workFolder is as deep as a branch, so relative paths in commands still hold.
	workFolder = "cluster_jobs"

	ticketFile  = "ticket.json"
	scriptFile  = "job.sh"
	outcomeFile = "outcome.tar"
	logFile     = "job.log"

	cancelTimeout = 30 * time.Second
)

// ErrSetUp marks a fault in the settings or on the cluster that waiting will not cure.
var ErrSetUp = errors.New("the cluster is not usable")

// Cluster runs the tasks of one project.
type Cluster struct {
	project   *project.Project
	config    *project.Cluster
	scheduler scheduler
	host      *host
	poller    *poller
	close     func()

	connecting sync.Mutex
	site       *site

	abandoned struct {
		sync.Mutex
		keys []string
	}
	abandoning sync.Mutex
}

// Open prepares to use the project's cluster. It is first contacted by Run.
func Open(p *project.Project) *Cluster {
	c := &Cluster{project: p, config: p.Cluster, scheduler: schedulers[p.Cluster.Scheduler], host: newHost(p.Cluster.Host)}
	c.poller = &poller{list: c.list, interval: time.Duration(c.config.Poll * float64(time.Second)), watched: map[string]chan sighting{}}
	life, end := context.WithCancel(context.Background())
	var polling sync.WaitGroup
	polling.Go(func() { c.poller.run(life) })
	c.close = func() { end(); polling.Wait() }
	return c
}

// Close stops polling. Every Run must have returned.
func (c *Cluster) Close() { c.close() }

// Task is work for a node.
type Task struct {
	// Key names the task: at least 13 hex digits, the same after a restart.
	Key    string
	Dir    string // copied to the cluster; the files that change there come back
	Ticket []byte // what Serve's function is given
	// Handle, Submitted and Waiting are as in an evaluator's job, but never nil.
	Handle    string
	Submitted func(handle string) error
	Waiting   func(queued bool)
	Console   io.Writer // is told of progress
}

func (t *Task) say(format string, args ...any) { fmt.Fprintf(t.Console, format+"\n", args...) }

// Report says how a task's job ended.
type Report struct {
	ID     string
	State  State
	Answer []byte // from Serve's function; nil if the job did not get that far
	Log    string // the end of what the job and the scheduler printed
}

// Run submits the task, or finds the job that already has it, and waits for the
// end. If ctx ends, the job is cancelled.
func (c *Cluster) Run(ctx context.Context, task Task) (report Report, err error) {
	site, err := c.connect(ctx)
	if err != nil {
		return report, err
	}
	if _, key, _ := strings.Cut(task.Handle, " "); key != task.Key && isKey(key) {
		c.abandon(site, key) // it was asked to do something else
	}
	j := &job{Cluster: c, site: site, Task: task}
	if report, err = j.run(ctx); err == nil {
		_, _ = c.host.output(ctx, site.enter+j.removal(), "") // at worst, it is left to be found again
	} else if ctx.Err() != nil {
		c.abandon(site, task.Key)
	}
	return report, err
}

func isKey(text string) bool { return text != "" && strings.Trim(text, "0123456789abcdef") == "" }

// abandon cancels a task's job and removes its folders. Tasks that are abandoned
// together, as on a stop, share one command. If that fails, a later run finds them.
func (c *Cluster) abandon(site *site, key string) {
	c.abandoned.Lock()
	c.abandoned.keys = append(c.abandoned.keys, key)
	c.abandoned.Unlock()

	c.abandoning.Lock()
	defer c.abandoning.Unlock()
	c.abandoned.Lock()
	keys := c.abandoned.keys
	c.abandoned.keys = nil
	c.abandoned.Unlock()
	if len(keys) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), cancelTimeout)
	defer cancel()
	_, _ = c.host.output(ctx, site.enter+fmt.Sprintf(
		`keys=$(cat); ids=$(cd %[1]s && sed -n '/^[0-9]/s/;.*//; /^[0-9]/p' $(printf '%%s/id ' $keys)); test -z "$ids" || %[3]s $ids; `+
			`rm -rf $(printf '%[1]s/%%s ' $keys) $(printf '%[2]s/%%s ' $keys)`,
		ticketsFolder, workFolder, c.scheduler.cancel), strings.Join(keys, "\n"))
}

func ticketFolder(key string) string { return path.Join(ticketsFolder, key) }
func workCopy(key string) string     { return path.Join(workFolder, key) }
