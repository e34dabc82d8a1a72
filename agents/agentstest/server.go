// Package agentstest is a scripted model server for tests. It speaks the protocols
// of all five coding programs and of OpenAI-compatible endpoints.
package agentstest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/goccy/go-json"
)

// The usage that an Answer reports unless it says otherwise.
const (
	InputTokens  = 1000
	OutputTokens = 100
)

// Call is one request to the model. Programs make hidden requests of their own,
// so scripts should go by content and never by count.
type Call struct {
	Model string
	Key   string
	// Prompt is the user's text since the model last spoke.
	Prompt string
	// AfterTool is set if the request brings a tool's result.
	AfterTool bool
	// Body is the whole request, earlier turns included.
	Body string
}

// Answer is what the model does. Set one of Text, Write, Run, Status, Hang and Garbage.
type Answer struct {
	Text string
	// Write and Run call the program's tool for writing a file or running a command.
	Write *File
	Run   string
	// Status fails the request, with Text as the message.
	Status     int
	RetryAfter string
	Hang       bool // never answer
	Garbage    bool // answer with something that is not the protocol

	Input, Output int // tokens
}

// File is a file to write, at an absolute path.
type File struct{ Path, Content string }

// Server is a running model server on the loopback interface.
type Server struct {
	// URL has no path. OpenAI-compatible clients add "/v1".
	URL    string
	script func(Call) Answer
	closed chan struct{}
}

// NewServer starts a server that lasts as long as the test. script may be called concurrently.
func NewServer(t testing.TB, script func(Call) Answer) *Server {
	s := &Server{script: script, closed: make(chan struct{})}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", s.handler(writeChat))
	mux.Handle("POST /v1/responses", s.handler(writeResponse))
	mux.Handle("POST /v1/messages", s.handler(writeMessage))
	mux.Handle("POST /v1beta/models/{model}", s.handler(writeGemini))
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, object{"data": []object{{"id": "fake-small"}, {"id": "fake-large"}}})
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		close(s.closed)
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Say is a script that always gives the same text.
func Say(text string) func(Call) Answer {
	return func(Call) Answer { return Answer{Text: text} }
}

type object = map[string]any

func (s *Server) handler(write func(events, Call, Answer)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		call, err := readCall(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		answer := s.script(call)
		answer.Input, answer.Output = cmp.Or(answer.Input, InputTokens), cmp.Or(answer.Output, OutputTokens)
		switch {
		case answer.Hang:
			select {
			case <-r.Context().Done():
			case <-s.closed:
			}
		case answer.Status != 0:
			if answer.RetryAfter != "" {
				w.Header().Set("Retry-After", answer.RetryAfter)
			}
			message := cmp.Or(answer.Text, http.StatusText(answer.Status))
			writeJSON(w, answer.Status, object{"type": "error", "error": object{"code": answer.Status, "type": "error", "message": message}})
		default:
			w.Header().Set("Content-Type", "text/event-stream")
			if answer.Garbage {
				_, _ = io.WriteString(w, "data: <html>\xff not a model\n\n")
			} else {
				write(events{w}, call, answer)
			}
		}
	}
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, encode(value))
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// events writes server-sent events.
type events struct{ w io.Writer }

func (e events) send(value object) {
	if name, named := value["type"]; named {
		_, _ = fmt.Fprintf(e.w, "event: %s\n", name)
	}
	_, _ = fmt.Fprintf(e.w, "data: %s\n\n", encode(value))
}

// message is what the four protocols' messages have in common.
type message struct {
	Role    string `json:"role"`
	Type    string `json:"type"`
	Content any    `json:"content"`
	Parts   any    `json:"parts"`
}

func readCall(r *http.Request) (Call, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Call{}, err
	}
	var request struct {
		Model    string    `json:"model"`
		Messages []message `json:"messages"`
		Input    []message `json:"input"`
		Contents []message `json:"contents"`
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return Call{}, err
	}
	inPath, _, _ := strings.Cut(r.PathValue("model"), ":")
	call := Call{
		Model: cmp.Or(request.Model, inPath),
		Key:   cmp.Or(r.Header.Get("X-Api-Key"), r.Header.Get("X-Goog-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")),
		Body:  string(body),
	}
	for _, m := range append(append(request.Messages, request.Input...), request.Contents...) {
		switch {
		case m.Role == "assistant" || m.Role == "model":
			call.Prompt, call.AfterTool = "", false
		case m.Role == "tool" || m.Type == "function_call_output":
			call.Prompt, call.AfterTool = "", true
		case m.Role == "user":
			call.read(m.Content)
			call.read(m.Parts)
		}
	}
	return call, nil
}

func (c *Call) read(content any) {
	switch content := content.(type) {
	case string:
		c.Prompt += content
	case []any:
		for _, part := range content {
			c.read(part)
		}
	case object:
		c.AfterTool = c.AfterTool || content["type"] == "tool_result" || content["functionResponse"] != nil
		c.read(content["text"])
	}
}
