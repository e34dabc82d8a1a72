package agents

import (
	"time"

	"github.com/goccy/go-json"
)

// Request is one thing asked of an agent. Only Prompt is required.
type Request struct {
	Prompt string
	// Dir is the absolute folder that the agent works in. If it is empty, the
	// agent gets an empty folder that it cannot write.
	Dir string
	// ReadOnly keeps the agent from writing Dir. Without it, put Dir under a folder
	// guard, which undoes settings that would later run outside the sandbox.
	ReadOnly bool
	// Writable adds to the paths that the Environment's policy lets a program write.
	Writable []string
	// Backend and Model override the config, as Config.Resolve says.
	Backend, Model string
	// Timeout bounds each attempt, but not the waits for a provider. The default is ten minutes.
	Timeout time.Duration

	// Conversation is the one to continue, or nil for a new one. It is forked if
	// Fork is set, if it was last used in another folder, or if another call is using it.
	Conversation *Conversation
	Fork         bool
	// Earlier returns the recorded turns of Conversation, oldest first. It is called
	// at most once, if the back end has no memory or has lost the conversation.
	Earlier func() ([]Turn, error)

	// Schema is a JSON Schema that the reply must meet.
	Schema json.RawMessage
	// Check may refuse a reply, after its edits were made. The error is sent back
	// to the agent, as for a reply that fails its Schema.
	Check func(Reply) error
	// Images are PNG, JPEG, GIF or WebP files, absolute or relative to Dir.
	Images []string

	// Files, MayWrite and NeedEdit serve back ends that have no tools. Files are
	// shown to the model. MayWrite says which files it may change or create; if it
	// is nil, none. NeedEdit sends back a reply that changes nothing. Paths are
	// relative to Dir, with forward slashes.
	Files    []string
	MayWrite func(path string) bool
	NeedEdit bool

	// Allowance ends the call, with a Spent error, as soon as it is used up.
	Allowance Allowance
	// Patience is how long to wait for a provider that is unavailable. Zero is
	// until the context ends, and a negative value is not at all.
	Patience time.Duration

	// OnEvent and OnWait are called one at a time, from any goroutine, and never
	// after Call returns. They must not block.
	OnEvent func(Event)
	OnWait  func(Wait)
}

// Allowance is what one call may spend. Zero is no limit.
type Allowance struct {
	Tokens int
	USD    float64
}

// Conversation identifies what an agent remembers. Store it as JSON and hand it back.
type Conversation struct {
	Backend string `json:"backend"`
	ID      string `json:"id"`
	Dir     string `json:"dir,omitempty"`
	// Home names the private folder in which a program keeps it.
	Home string `json:"home,omitempty"`
	// Model is the Label of the choice that a program last used for it.
	Model string `json:"model,omitempty"`
	// Tokens is its length, as far as a program has shown it.
	Tokens int `json:"tokens,omitempty"`
}

// Turn is a prompt and its answer.
type Turn struct {
	Prompt string `json:"prompt"`
	Reply  string `json:"reply"`
}

// Reply is the outcome of a call. It is filled in as far as the call got even
// when there is an error, since failed calls cost too. Keys are redacted from it.
type Reply struct {
	Text string `json:"text"`
	// Value is the JSON in Text, if the request had a Schema.
	Value json.RawMessage `json:"value,omitempty"`
	// Raw is the back end's own output, of every attempt.
	Raw string `json:"raw,omitempty"`
	// Prompts are the exact texts sent, one for each attempt.
	Prompts []string `json:"prompts"`
	// Edited lists the files changed on behalf of a back end that has no tools.
	Edited []string `json:"edited,omitempty"`
	// Model is the Label of the choice that answered.
	Model string `json:"model"`
	// Conversation is nil if none was started.
	Conversation *Conversation `json:"conversation,omitempty"`
	// Usage and USD count this call alone. USD is nil if the cost is unknown.
	Usage Usage    `json:"usage"`
	USD   *float64 `json:"usd"`
	// Duration leaves out Waited, the time spent waiting for the provider.
	Duration time.Duration `json:"duration"`
	Waited   time.Duration `json:"waited,omitempty"`
}

// EventKind says what an Event reports.
type EventKind string

// The kinds of Event.
const (
	EventText   EventKind = "text"   // whole lines of the agent's answer
	EventTool   EventKind = "tool"   // a tool's name and arguments
	EventResult EventKind = "result" // the start of what a tool returned
	EventNotice EventKind = "notice" // a warning, or a reply that was sent back
)

// Event is progress for the console. Text has no final newline.
type Event struct {
	Kind EventKind
	Text string
}

// Wait reports that a call is waiting for its provider, or has stopped waiting.
type Wait struct {
	Reason string
	Delay  time.Duration // until the next try
	// Paused is set once quick retries have failed or the delay is long.
	Paused bool
	// Over is set, alone, on the last report: the provider is back or the call has ended.
	Over bool
}
