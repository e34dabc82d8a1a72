package agents

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"
)

// messageEvent is a line of the stream that Claude Code defined and Qwen Code follows.
type messageEvent struct {
	Type, Subtype string
	SessionID     string `json:"session_id"`
	Parent        string `json:"parent_tool_use_id"` // set for a sub-agent
	Message       struct {
		ID      string
		Content json.RawMessage
		Usage   messageUsage
	}
	// The rest belong to the result.
	Result  string
	IsError bool `json:"is_error"`
	Status  int  `json:"api_error_status"`
	Error   json.RawMessage
	Errors  []string
}

type messageUsage struct {
	Input      int `json:"input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Output     int `json:"output_tokens"`
}

type contentBlock struct {
	Type, Text, Name string
	Input, Content   json.RawMessage
}

func (s *session) readMessage(event messageEvent) {
	switch event.Type {
	case "system":
		if event.Subtype == "init" {
			s.identify(event.SessionID)
		}
	case "assistant", "user":
		for _, block := range decodeLine[[]contentBlock](event.Message.Content) {
			switch {
			case block.Type == "text" && event.Type == "assistant" && event.Parent == "":
				s.say(block.Text + "\n")
			case block.Type == "tool_use":
				s.useTool(block.Name, block.Input)
			case block.Type == "tool_result":
				s.emit(EventResult, cmp.Or(decodeLine[string](block.Content), string(block.Content)))
			}
		}
	case "result":
		s.finished = true
		if event.IsError {
			reason := cmp.Or(decodeLine[struct{ Message string }](event.Error).Message, event.Result, strings.Join(event.Errors, "; "), event.Subtype)
			s.failure = s.classify(event.Status, reason)
			s.answer.Reset() // it was only the error
		}
	}
}
