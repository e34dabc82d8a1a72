package agents

import (
	"math"
)

// Usage counts tokens.
type Usage struct {
	Input  int `json:"input"`            // including Cached
	Cached int `json:"cached,omitempty"` // input read from the provider's cache
	Output int `json:"output"`           // including reasoning
	// Estimated is set if some of it was reckoned from the length of the text.
	Estimated bool `json:"estimated,omitempty"`
}

// Tokens is what a token budget counts.
func (u Usage) Tokens() int { return u.Input + u.Output }

// Add returns the sum of two usages.
func (u Usage) Add(other Usage) Usage {
	return Usage{u.Input + other.Input, u.Cached + other.Cached, u.Output + other.Output, u.Estimated || other.Estimated}
}

// sane keeps a faulty report from paying money back into the budget.
func (u Usage) sane() Usage {
	const most = math.MaxInt32
	u.Input, u.Output = min(max(u.Input, 0), most), min(max(u.Output, 0), most)
	u.Cached = min(max(u.Cached, 0), u.Input)
	return u
}

const bytesPerToken = 4

func estimateTokens(bytes int) int { return (bytes + bytesPerToken - 1) / bytesPerToken }

func estimateUsage(promptBytes, answerBytes int) Usage {
	return Usage{Input: estimateTokens(promptBytes), Output: estimateTokens(answerBytes), Estimated: true}
}

// meter adds up the attempts of a call.
type meter struct {
	price            *Price
	settled, current Usage
	// billed is what the back end said the attempts cost. The user's price overrides it.
	billed        float64
	currentBilled *float64
	unbilled      bool // some attempt used tokens and named no cost
}

func (m *meter) settle() {
	m.settled = m.settled.Add(m.current)
	if m.currentBilled != nil {
		m.billed += *m.currentBilled
	} else if m.current.Tokens() > 0 {
		m.unbilled = true
	}
	m.current, m.currentBilled = Usage{}, nil
}

// total returns the usage so far, and its cost if that is known.
func (m *meter) total() (Usage, *float64) {
	usage := m.settled.Add(m.current)
	if m.price == nil && m.unbilled {
		return usage, nil
	}
	return usage, new(m.knownCost(usage))
}

func (m *meter) knownCost(usage Usage) float64 {
	switch {
	case m.price != nil:
		return m.price.Of(usage)
	case m.currentBilled != nil:
		return m.billed + *m.currentBilled
	}
	return m.billed
}

// admit returns a Spent error unless the allowance has room to spare after more usage.
func (m *meter) admit(allowance Allowance, more Usage) error {
	if m.room(allowance, more) > 0 {
		return nil
	}
	return allowanceSpent()
}

func allowanceSpent() *Error {
	return &Error{
		Kind:    Spent,
		Message: "the budget left for this call ran out",
		Remedy:  "raise the budget to go on",
	}
}

// room is how many output tokens the allowance still pays for, after more usage.
func (m *meter) room(allowance Allowance, more Usage) int {
	usage := m.settled.Add(m.current).Add(more)
	room := math.MaxInt32
	if allowance.Tokens > 0 {
		room = allowance.Tokens - usage.Tokens()
	}
	if allowance.USD > 0 {
		left := allowance.USD - m.knownCost(usage)
		if left <= 0 {
			return 0
		}
		if m.price != nil && m.price.Output > 0 {
			room = int(min(float64(room), left*1e6/m.price.Output))
		}
	}
	return room
}

// count reports what the current attempt has used so far, and ends it if that is too much.
func (c *call) count(usage Usage) { c.countAhead(usage, Usage{}) }

// countAhead also ends the attempt if the allowance does not cover what it will use next.
func (c *call) countAhead(usage, next Usage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.meter.current = usage.sane()
	if err := c.meter.admit(c.Allowance, next); err != nil {
		c.abort(err)
	}
}

// bill reports what the back end says that the current attempt has cost so far.
func (c *call) bill(usd float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.meter.currentBilled = new(max(usd, 0))
}
