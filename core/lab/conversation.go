package lab

import (
	"cmp"
	"errors"
	"slices"

	"github.com/goccy/go-json"

	"cultivar/agents"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

// LatestConversation asks for the one last held in the request's experiment, if any.
const LatestConversation = "AUTO_RESUME"

// turnsRecalled bounds what a back end without memory is told again.
const turnsRecalled = 8

// conversation is what a variable holds of one: the back end's handle, and where
// the record keeps its last turn.
type conversation struct {
	Handle *agents.Conversation `json:"handle,omitempty"`
	Run    int                  `json:"run"`
	Seq    int                  `json:"seq"`
	Call   int                  `json:"call"`
}

func (c conversation) token() string {
	token, _ := json.Marshal(c) // it holds only text and numbers
	return string(token)
}

// LastConversation returns the token of the last conversation among an experiment's notes.
func LastConversation(notes []store.Note) string {
	for _, note := range slices.Backward(notes) {
		if note.Call != nil && note.Call.Conversation != "" {
			return note.Call.Conversation
		}
	}
	return ""
}

// Handle returns what a back end needs to reopen the conversation of a token, or nil.
func Handle(token string) *agents.Conversation {
	var held conversation
	if json.Unmarshal([]byte(token), &held) != nil {
		return nil
	}
	return held.Handle
}

func (c *call) findConversation(book *ledger.Book) error {
	if c.Conversation == LatestConversation {
		notes, err := book.NotesOf(c.Seq)
		if err != nil {
			return err
		}
		c.Conversation = LastConversation(notes)
	}
	if c.Conversation == "" {
		return nil
	}
	// A bare session id from AgentCommander names nothing that a confined program
	// can reach, so it begins a new conversation.
	c.outgoing.Conversation = Handle(c.Conversation)
	c.outgoing.Earlier = func() ([]agents.Turn, error) {
		return ledger.Read(c.Ledger, func(book *ledger.Book) ([]agents.Turn, error) { return recall(book, c.Conversation) })
	}
	return nil
}

// recall returns the latest turns of a conversation from the record, oldest first.
func recall(book *ledger.Book, token string) (turns []agents.Turn, err error) {
	var notes []store.Note
	for held, loaded := (conversation{}), (conversation{}); len(turns) < turnsRecalled && json.Unmarshal([]byte(token), &held) == nil; loaded = held {
		if held.Run != loaded.Run || held.Seq != loaded.Seq {
			notes, err = book.Notes(held.Run, held.Seq)
			if err != nil && !errors.Is(err, store.ErrNotFound) { // a token may be from a record that has been replaced
				return nil, err
			}
		}
		at := slices.IndexFunc(notes, func(note store.Note) bool { return note.Call != nil && note.Call.Conversation == token })
		if at < 0 {
			break
		}
		call := notes[at].Call
		turns, token = append(turns, agents.Turn{Prompt: cmp.Or(call.Asked, call.Prompt), Reply: call.Reply}), call.Continues
	}
	slices.Reverse(turns)
	return turns, nil
}
