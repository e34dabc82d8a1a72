package agents

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
)

// maxRecalledBytes bounds the earlier turns that are sent again, so that a call
// costs the same however long its conversation has gone on.
const maxRecalledBytes = 48 << 10

// claimConversation decides whether the call may append to the requested
// conversation, or must fork it.
func (c *call) claimConversation() (release func()) {
	c.conversation = c.Conversation
	if c.Conversation == nil {
		return func() {}
	}
	if !c.Fork && c.Conversation.Dir == c.Dir {
		id := c.Conversation.ID
		if _, busy := c.agent.inUse.LoadOrStore(id, true); !busy {
			return func() { c.agent.inUse.Delete(id) }
		}
	}
	c.Fork = true
	return func() {}
}

// join records the conversation that the back end is now writing.
func (c *call) join(id string) {
	c.conversation = &Conversation{Backend: c.backend.Name, ID: id, Dir: c.Dir}
	c.Fork = false
}

// joinRecorded starts or continues a conversation that exists only in the record.
func (c *call) joinRecorded() {
	if c.conversation == nil || c.Fork || c.conversation.Backend != c.backend.Name {
		c.join(rand.Text())
	}
}

// history returns the latest recorded turns, then this call's own.
func (c *call) history() ([]Turn, error) {
	if c.earlier == nil && c.Conversation != nil && c.Earlier != nil {
		turns, err := c.Earlier()
		if err != nil {
			return nil, fmt.Errorf("cannot read the earlier conversation: %w", err)
		}
		c.earlier = latestTurns(turns)
	}
	return slices.Concat(c.earlier, c.refused), nil
}

func latestTurns(turns []Turn) []Turn {
	kept := []Turn{}
	room := maxRecalledBytes
	for _, turn := range slices.Backward(turns) {
		turn = Turn{clip(turn.Prompt, maxRecalledBytes/3), clip(turn.Reply, maxRecalledBytes/3)}
		if room -= len(turn.Prompt) + len(turn.Reply) + len(turnFormat); room < 0 {
			break
		}
		kept = append(kept, turn)
	}
	slices.Reverse(kept)
	return kept
}

const turnFormat = "<user>\n%s\n</user>\n<you>\n%s\n</you>\n"

// withHistory puts the conversation so far before a prompt.
func (c *call) withHistory(prompt string) (string, error) {
	turns, err := c.history()
	if len(turns) == 0 {
		return prompt, err
	}
	var text strings.Builder
	text.WriteString("Our conversation so far:\n\n")
	for _, turn := range turns {
		fmt.Fprintf(&text, turnFormat, turn.Prompt, turn.Reply)
	}
	return text.String() + "\nNow:\n\n" + prompt, nil
}
