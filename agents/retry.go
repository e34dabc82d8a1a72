package agents

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"cultivar/agents/secret"
)

const (
	firstDelay    = time.Second
	longestDelay  = time.Minute
	quickRetries  = 3
	longestQuick  = 15 * time.Second
	maxRetryAfter = 24 * time.Hour
)

// askPatiently repeats an attempt for as long as the provider is unavailable.
func (c *call) askPatiently(ctx context.Context, prompt string) (string, error) {
	defer c.endWait()
	for retries := 0; ; retries++ {
		answer, err := c.ask(ctx, prompt)
		outage, ok := errors.AsType[*Error](err)
		if !ok || outage.Kind != Unavailable {
			return answer, err
		}
		delay := max(backoff(retries), min(outage.RetryAfter, maxRetryAfter))
		if c.Patience != 0 && c.reply.Waited+delay > c.Patience {
			return answer, err
		}
		c.beginWait(Wait{
			Reason: secret.Redact(c.choice.Label() + ": " + outage.Error()),
			Delay:  delay,
			Paused: retries >= quickRetries || delay > longestQuick,
		})
		began := time.Now()
		if err := c.agent.env.Sleep(ctx, delay); err != nil {
			c.reply.Waited += time.Since(began)
			return "", err
		}
		c.reply.Waited += delay
	}
}

// backoff doubles, with jitter so that workers do not all return at once.
func backoff(retries int) time.Duration {
	delay := min(firstDelay<<min(retries, 16), longestDelay)
	return delay - rand.N(delay/4)
}

func (c *call) beginWait(wait Wait) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.waiting = true
	if c.OnWait != nil {
		c.OnWait(wait)
	}
}

// endWait is also called at the first sign that the provider is back.
func (c *call) endWait() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting && c.OnWait != nil {
		c.OnWait(Wait{Over: true})
	}
	c.waiting = false
}

func sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(delay):
		return nil
	}
}
