package agents

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/goccy/go-json"
)

// completion reads a chat completion, streamed or not.
type completion struct {
	call        *call
	promptBytes int

	text           strings.Builder
	reasoningBytes int
	pieces         int
	reported       bool // the endpoint has given the true usage
	finish         string
}

type chatContent struct {
	Content          string `json:"content"`
	Reasoning        string `json:"reasoning"`
	ReasoningContent string `json:"reasoning_content"`
}

type chatChunk struct {
	Choices []struct {
		Delta        chatContent `json:"delta"`
		Message      chatContent `json:"message"`
		FinishReason string      `json:"finish_reason"`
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
	Cost *float64 `json:"cost"`
}

func (p *completion) read(body io.Reader) error {
	// Raw is the model's own text: the events around it are fifty times as long.
	defer func() { p.call.keepRaw([]byte(p.text.String())) }()
	lines := bufio.NewScanner(body)
	lines.Buffer(make([]byte, 16<<10), maxAnswerBytes)
	var other []byte // whatever is not an event
	for lines.Scan() {
		data, isEvent := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		switch data = bytes.TrimSpace(data); {
		case !isEvent && p.pieces == 0:
			other = append(other, data...)
		case !isEvent || len(data) == 0:
		case string(data) == "[DONE]":
			p.finish = cmp.Or(p.finish, "stop")
		default:
			if err := p.take(data); err != nil {
				return err
			}
		}
		if len(other)+p.text.Len()+p.reasoningBytes > maxAnswerBytes {
			return errTooLong
		}
	}
	return p.end(lines.Err(), other)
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
		return failed("the reply ended before it was complete")
	}
	return p.take(other)
}

func (p *completion) take(data []byte) error {
	var chunk chatChunk
	if json.Unmarshal(data, &chunk) != nil {
		p.call.keepRaw(data)
		return &Error{Kind: Failed, Message: "the answer is not a chat completion: " + quote(string(data)), Remedy: "check agent.base_url"}
	}
	if chunk.Error != nil {
		return p.call.classify(0, string(data))
	}
	if p.pieces++; p.pieces == 1 {
		p.call.endWait()
	}
	if len(chunk.Choices) > 0 {
		choice := chunk.Choices[0]
		content := cmp.Or(choice.Delta, choice.Message)
		p.text.WriteString(content.Content)
		p.call.stream(content.Content)
		p.reasoningBytes += len(cmp.Or(content.Reasoning, content.ReasoningContent))
		p.finish = cmp.Or(choice.FinishReason, p.finish)
	}
	p.count(chunk.Usage)
	return nil
}

func (p *completion) count(usage *chatUsage) {
	if usage != nil && usage.Prompt+usage.Completion > 0 {
		p.reported = true
		if usage.Cost != nil {
			p.call.bill(*usage.Cost)
		}
		// Some endpoints count reasoning in the total alone.
		output := max(usage.Completion, usage.Total-usage.Prompt)
		p.call.count(Usage{Input: usage.Prompt, Cached: usage.Details.Cached, Output: output})
	} else if !p.reported {
		p.call.count(estimateUsage(p.promptBytes, p.text.Len()+p.reasoningBytes))
	}
}

// answer leaves out the thoughts that local reasoning models put first.
func (p *completion) answer() string {
	text := strings.TrimSpace(p.text.String())
	if strings.HasPrefix(text, "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	return strings.TrimSpace(text)
}
