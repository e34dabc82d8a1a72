package evaluate

import (
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
)

const (
	// workerFolder, in the project, is where workers may write.
	workerFolder = "worker_out"
	// maxStarts is how often a job is offered to a worker that ends without reading it.
	maxStarts = 3
	// maxUnanswered is how many jobs may fail before the first answer of any worker.
	maxUnanswered = 10
)

// pool evaluates with long-lived workers, started as they are needed.
type pool struct {
	*runner
	slots      chan struct{}
	life       context.Context
	end        context.CancelFunc
	answered   atomic.Bool
	unanswered atomic.Int64

	mu   sync.Mutex
	idle []*worker
}

func newPool(r *runner) *pool {
	p := &pool{runner: r, slots: make(chan struct{}, r.project.Parallelism())}
	p.life, p.end = context.WithCancel(context.Background())
	return p
}

func (p *pool) Evaluate(ctx context.Context, job Job) (Result, error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	result, err := p.offer(ctx, job)
	result, err = p.inspect(job, result, err)
	result.Unsealed = p.CandidateIsCode
	return result, err
}

func (p *pool) offer(ctx context.Context, job Job) (Result, error) {
	for starts := 0; ; {
		w, err := p.acquire()
		if err != nil {
			return Result{}, markBroken(err)
		}
		if w.lastID != "" && !w.canRead(job.Dir) {
			w.dismiss()
			continue
		}
		if w.lastID == "" {
			starts++
		}
		result, state, err := w.ask(ctx, job, p.answered.Load())
		if state == answered {
			p.answered.Store(true)
			p.release(w)
			return result, nil
		}
		w.kill()
		switch {
		case err != nil:
			return Result{}, err
		case state == unread && (starts == maxStarts || starts > 0 && result.Cause == CauseTimeout):
			return Result{}, fmt.Errorf("%w: it never read its input: %s", ErrBroken, result.Error)
		case state == unread:
			continue
		case !p.answered.Load() && p.unanswered.Add(1) >= maxUnanswered:
			return Result{}, fmt.Errorf("%w: it answered none of %d candidates: %s", ErrBroken, maxUnanswered, result.Error)
		}
		return result, nil
	}
}

func (p *pool) acquire() (*worker, error) {
	if err := p.life.Err(); err != nil {
		return nil, err
	}
	if w := p.takeIdle(); w != nil {
		return w, nil
	}
	output := p.project.Path(workerFolder)
	if err := os.MkdirAll(output, 0o777); err != nil {
		return nil, err
	}
	command := p.command(p.project.Evaluator.Worker, p.project.Root, output)
	command.Env = append(command.Env, "CULTIVAR_OUTPUT="+output)
	return startWorker(p.life, command, p.timeout(0))
}

func (p *pool) takeIdle() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return w
}

func (p *pool) release(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

// Close lets idle workers see the end of their input, then kills all that remain.
func (p *pool) Close() error {
	var leaving sync.WaitGroup
	for w := p.takeIdle(); w != nil; w = p.takeIdle() {
		leaving.Go(w.dismiss)
	}
	leaving.Wait()
	p.end()
	return nil
}
