package cluster

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

const queryTimeout = 2 * time.Minute

// sighting is the news of one poll about one job.
type sighting struct {
	state State // empty if the scheduler no longer lists it
	err   error
}

// poller asks about all the jobs in flight with one query.
type poller struct {
	list     func(ctx context.Context, ids []string) ([]listed, error)
	interval time.Duration

	mu      sync.Mutex
	watched map[string]chan sighting
}

// watch returns a channel that holds the latest news of a job, until forget.
func (p *poller) watch(id string) (news <-chan sighting, forget func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	latest := make(chan sighting, 1)
	p.watched[id] = latest
	return latest, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.watched, id)
	}
}

func (p *poller) run(ctx context.Context) {
	for sleep(ctx, p.interval) == nil {
		// A job submitted during the query may be missing from it, so it waits for the next.
		p.mu.Lock()
		asked := maps.Clone(p.watched)
		p.mu.Unlock()
		if len(asked) > 0 {
			p.poll(ctx, asked)
		}
	}
}

func (p *poller) poll(ctx context.Context, asked map[string]chan sighting) {
	jobs, err := p.list(ctx, slices.Collect(maps.Keys(asked)))
	states := make(map[string]State, len(jobs))
	for _, job := range jobs {
		states[sequence(job.id)] = job.state
	}
	for id, latest := range asked {
		select {
		case <-latest:
		default:
		}
		latest <- sighting{states[sequence(id)], err}
	}
}

// list makes one query about the given jobs, or all of the user's.
func (c *Cluster) list(ctx context.Context, ids []string) ([]listed, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	output, err := c.host.output(ctx, c.scheduler.list, strings.Join(ids, "\n"))
	return c.scheduler.parse(output), err
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
