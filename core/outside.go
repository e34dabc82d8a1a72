package core

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/goccy/go-json"
	"github.com/sirupsen/logrus"

	"cultivar/agents"
	"cultivar/core/lab"
	"cultivar/core/project"
)

// outsideFile lists the calls that belong to no run. It is not in the record, which
// a run may have locked.
const outsideFile = "other-calls.jsonl"

// outsideCall is a line of outsideFile. USD is nil if the cost is unknown.
type outsideCall struct {
	Time   time.Time `json:"time"`
	Model  string    `json:"model"`
	Tokens int       `json:"tokens"`
	USD    *float64  `json:"usd"`
}

// OpenAgent returns the project's agent for calls outside a run, which OutsideSpending counts.
func OpenAgent(p *project.Project) (*agents.Agent, error) {
	agent, err := lab.OpenAgent(p)
	if err == nil {
		agent.OnCall = func(reply agents.Reply) {
			noteOutside(p, outsideCall{Model: reply.Model, Tokens: reply.Usage.Tokens(), USD: reply.USD})
		}
	}
	return agent, err
}

// noteOutside only warns of a failure, so that a reply that was paid for is not lost to it.
func noteOutside(p *project.Project, call outsideCall) {
	call.Time = time.Now()
	_ = os.MkdirAll(p.StatePath(), 0o755) // opening the file says what is wrong
	file, err := os.OpenFile(p.StatePath(outsideFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(call), file.Close())
	}
	if err != nil {
		logrus.Warnf("The cost of a call was not noted: %v", err)
	}
}

// Spending sums up agent calls. USD leaves out the Unpriced ones.
type Spending struct {
	Calls    int     `json:"calls"`
	Tokens   int     `json:"tokens"`
	USD      float64 `json:"usd"`
	Unpriced int     `json:"unpriced"`
}

// OutsideSpending sums up the project's chats, drafts and test calls.
func OutsideSpending(p *project.Project) (sum Spending, err error) {
	data, err := os.ReadFile(p.StatePath(outsideFile))
	if errors.Is(err, fs.ErrNotExist) {
		return sum, nil
	}
	for line := range bytes.Lines(data) {
		var call outsideCall
		_ = json.Unmarshal(line, &call) // one that a full disk cut short is a call of unknown cost
		sum.Calls, sum.Tokens = sum.Calls+1, sum.Tokens+call.Tokens
		if call.USD == nil {
			sum.Unpriced++
		} else {
			sum.USD += *call.USD
		}
	}
	return sum, err
}
