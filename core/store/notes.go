package store

import (
	"time"

	"cultivar/core/evaluate"
)

// Note is one piece of an experiment's evidence. Notes are only ever added.
// Exactly one of the fields after Node is set.
type Note struct {
	Time time.Time `json:"time"`
	Node string    `json:"node,omitempty"` // the title of the node that wrote it

	Evaluation *Evaluation `json:"evaluation,omitempty"`
	Call       *Call       `json:"call,omitempty"`
	Prediction *Prediction `json:"prediction,omitempty"`
	Verdict    *Verdict    `json:"verdict,omitempty"`
	Reflection string      `json:"reflection,omitempty"`
	Passages   []Passage   `json:"passages,omitempty"`
	Reverted   []Reverted  `json:"reverted,omitempty"`
	Comment    string      `json:"comment,omitempty"` // by a person
	Hint       string      `json:"hint,omitempty"`    // by a person, for the next step
}

// Purpose says why an experiment was evaluated.
type Purpose string

// The purposes of an evaluation.
const (
	ForScore   Purpose = "score"
	FromCache  Purpose = "cache"
	ForRepeat  Purpose = "repeat"
	ForHoldout Purpose = "holdout"
	ForCheck   Purpose = "check"
)

// Apart reports whether such an evaluation has no part in the experiment's score.
func (p Purpose) Apart() bool { return p == ForHoldout || p == ForCheck }

// The metrics that a second-stage check adds: its own behind a prefix, its method's
// name, and what it had to say.
const (
	CheckPrefix = "check_"
	CheckedBy   = CheckPrefix + "method"
	CheckRemark = CheckPrefix + "remark"
)

// Evaluation is one verdict of an evaluator.
type Evaluation struct {
	Purpose Purpose         `json:"purpose"`
	Result  evaluate.Result `json:"result"`
}

// Call is one exchange with an agent.
type Call struct {
	Backend  string        `json:"backend"`
	Model    string        `json:"model,omitempty"`
	Prompt   string        `json:"prompt"`
	Reply    string        `json:"reply"`
	Raw      string        `json:"raw,omitempty"`
	Error    string        `json:"error,omitempty"`
	Tokens   int           `json:"tokens"`
	USD      *float64      `json:"usd"` // nil if unknown
	Duration time.Duration `json:"duration"`
	// Asked is what a later turn recalls of Prompt, if that holds more, such as files or earlier turns.
	Asked string `json:"asked,omitempty"`
	// Conversation is what the back end needs to go on from this reply.
	Conversation string `json:"conversation,omitempty"`
	// Continues is the Conversation of the call that it went on from.
	Continues string `json:"continues,omitempty"`
}

// Prediction is a hypothesis, as declared before the evaluation.
type Prediction struct {
	Text      string   `json:"text"`
	Metric    string   `json:"metric,omitempty"`    // empty for the fitness
	Direction string   `json:"direction,omitempty"` // empty if it names none
	Size      float64  `json:"size,omitempty"`
	Percent   bool     `json:"percent,omitempty"` // Size is a percentage of the parent's value
	Cites     []string `json:"cites,omitempty"`   // passage ids
}

// Verdict is the arithmetic on a Prediction.
type Verdict struct {
	Outcome string   `json:"outcome"` // supported, refuted, inconclusive or not tested
	Change  *float64 `json:"change,omitempty"`
	Reason  string   `json:"reason,omitempty"`
}

// Passage is a piece of the wiki that an agent was shown.
type Passage struct {
	ID      string `json:"id"`
	File    string `json:"file"`
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

// Reverted is a forbidden change that was undone.
type Reverted struct {
	Path   string `json:"path"`
	Change string `json:"change"`
}
