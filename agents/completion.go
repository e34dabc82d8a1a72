package agents

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/goccy/go-json"
)

// lingering is how long a stream may stay open after its last event.
const lingering = time.Second

var errBrokenOff = &Error{Kind: Unavailable, Message: "the reply broke off"}

// completion reads a chat completion, streamed or not.
type completion struct {
	call        *call
	promptBytes int

	text, refusal  strings.Builder
	reasoningBytes int
	pieces         int
	reported       Usage // the latest that the endpoint has given
	reportedBytes  int   // of the output, when it did
	finish         string
}

// chatContent's fields are text for most endpoints, and lists of parts for some.
type chatContent struct {
	Content          any `json:"content"`
	Reasoning        any `json:"reasoning"`
	ReasoningContent any `json:"reasoning_content"`
	Refusal          any `json:"refusal"`
}

type chatChunk struct {
	Choices []struct {
		Delta        *chatContent `json:"delta"`
		Message      chatContent  `json:"message"`
		FinishReason string       `json:"finish_reason"`
	} `json:"choices"`
	Usage *chatUsage `json:"usage"`
	Error any        `json:"error"`
}

type chatUsage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
	Details    struct {
		Cached int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
	Cost any `json:"cost"` // believed only if it is a number
}

func (p *completion) read(body io.Reader) error {
	// Raw is the model's own text: the events around it are fifty times as long.
	defer func() { p.call.keepRaw([]byte(p.text.String())) }()
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxAnswerBytes)
	var other []byte // whatever is not an event
	for lines.Scan() {
		data, isEvent := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		switch data = bytes.TrimSpace(data); {
		case len(data) == 0 || data[0] == ':':
		case !isEvent:
			other = append(other, data...)
		case string(data) == "[DONE]":
			p.finish = cmp.Or(p.finish, "stop")
			p.drain(body)
			return nil
		default:
			if err := p.take(data); err != nil {
				return err
			}
		}
		if len(other)+p.outputBytes() > maxAnswerBytes {
			return errTooLong
		}
	}
	return p.end(lines.Err(), other)
}

// drain frees the connection for the next request, unless the server keeps it open.
func (p *completion) drain(body io.Reader) {
	abort := p.call.abort
	defer time.AfterFunc(lingering, func() { abort(nil) }).Stop()
	_, _ = io.Copy(io.Discard, body)
}

func (p *completion) end(err error, other []byte) error {
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return errTooLong
	case p.finish != "":
		return nil
	case err != nil:
		return connectionFailure(err)
	case p.pieces > 0:
		return errBrokenOff
	}
	return p.take(other)
}

func (p *completion) take(data []byte) error {
	var chunk chatChunk
	if json.Unmarshal(data, &chunk) != nil {
		if p.pieces > 0 {
			return errBrokenOff
		}
		p.call.keepRaw(data)
		return &Error{Kind: Failed, Message: "the answer is not a chat completion: " + quote(string(data)), Remedy: "check agent.base_url"}
	}
	if chunk.Error != nil {
		return p.call.classify(0, string(data))
	}
	if p.pieces++; len(chunk.Choices) > 0 {
		choice := &chunk.Choices[0]
		p.add(cmp.Or(choice.Delta, &choice.Message))
		if p.finish = cmp.Or(choice.FinishReason, p.finish); p.finish == "error" {
			return errBrokenOff
		}
	}
	if p.count(chunk.Usage); p.outputBytes() > 0 {
		p.call.endWait()
	}
	return nil
}

func (p *completion) add(content *chatContent) {
	text := textOf(content.Content)
	p.text.WriteString(text)
	p.call.stream(text)
	p.refusal.WriteString(textOf(content.Refusal))
	p.reasoningBytes += max(len(textOf(content.Reasoning)), len(textOf(content.ReasoningContent)))
}

func textOf(content any) string {
	text, _ := content.(string)
	parts, _ := content.([]any)
	for _, part := range parts {
		fields, _ := part.(object)
		text += textOf(fields["text"])
	}
	return text
}

func (p *completion) outputBytes() int { return p.text.Len() + p.refusal.Len() + p.reasoningBytes }

// count charges nothing until the model has written, since an outage may begin a stream too.
func (p *completion) count(usage *chatUsage) {
	switch {
	case usage != nil && usage.Prompt+usage.Completion > 0:
		if usd, isNumber := usage.Cost.(float64); isNumber {
			p.call.bill(usd)
		}
		// Some endpoints count reasoning in the total alone.
		output := max(usage.Completion, usage.Total-usage.Prompt)
		p.reported = Usage{Input: cmp.Or(usage.Prompt, p.reported.Input), Cached: cmp.Or(usage.Details.Cached, p.reported.Cached), Output: output}
		p.reportedBytes = p.outputBytes()
		p.call.count(p.reported)
	case p.reported != Usage{}: // some endpoints report as the stream begins, and it may break off before they do again
		if since := p.outputBytes() - p.reportedBytes; since > 0 {
			p.call.count(p.reported.Add(estimateUsage(0, since)))
		}
	case p.outputBytes() > 0 || p.finish != "":
		p.call.count(estimateUsage(p.promptBytes, p.outputBytes()))
	}
}
