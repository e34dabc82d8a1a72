package lab

import (
	"fmt"

	"cultivar/agents"
	"cultivar/core/ledger"
)

// How many calls in a row may fail: before the agent's first answer, and after it.
const (
	mutePatience    = 3
	silencePatience = 6
)

// noteSilence returns a Fatal once the agent has failed so often in a row that a
// workflow's error edges would only spend the run's cycles, or never end.
func (c *call) noteSilence(book *ledger.Book, failure error) error {
	if failure == nil {
		c.unanswered = 0
	}
	if agents.KindOf(failure) != agents.Failed || !ledger.Recoverable(failure) {
		return nil
	}
	c.unanswered++
	switch {
	case book.Run.Answered == 0 && c.unanswered >= mutePatience:
		return ledger.Fatal{Err: fmt.Errorf("the agent has never answered: %w", failure)}
	case len(c.answer.Prompts) > 1: // it answered, and was asked again; such calls spend the budget
		if book.Run.Answered > 0 {
			c.unanswered = 0
		}
	case c.unanswered >= max(silencePatience, 2*cap(c.calls)):
		return ledger.Fatal{Err: fmt.Errorf("%d agent calls in a row have failed: %w\nMend the cause, then run again to resume", c.unanswered, failure)}
	}
	return nil
}
