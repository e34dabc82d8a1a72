package agents

import (
	"bytes"
	"fmt"
	"strings"

	"cultivar/agents/secret"
	"cultivar/sandbox/excerpt"
)

const (
	maxAnswerBytes = 8 << 20
	maxRawBytes    = 1 << 20
	maxEventBytes  = 2 << 10 // of a tool's arguments or result, and of a quoted error
)

var errTooLong = failed("the reply is longer than %d MiB", maxAnswerBytes>>20)

// writerFunc adapts a function to io.Writer.
type writerFunc func(data []byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}

// capture keeps the start and the end of what is written to it.
type capture struct {
	head, tail []byte
	dropped    bool
}

func (b *capture) add(data []byte) {
	const half = maxRawBytes / 2
	room := min(half-len(b.head), len(data))
	b.head = append(b.head, data[:room]...)
	b.tail = append(b.tail, data[room:]...)
	if len(b.tail) > 2*half {
		b.tail = append(b.tail[:0], b.tail[len(b.tail)-half:]...)
		b.dropped = true
	}
}

func (b *capture) Write(data []byte) (int, error) {
	b.add(data)
	return len(data), nil
}

func (b *capture) String() string {
	if b.dropped {
		return string(b.head) + omission + string(b.tail)
	}
	return string(b.head) + string(b.tail)
}

const omission = "\n[...]\n"

// clip shortens text to about limit bytes by leaving out its middle. It redacts
// first, since a key that was cut would no longer be recognised.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return excerpt.Ends(secret.Redact(text), limit)
}

// quote shows the start of something unexpected.
func quote(text string) string { return fmt.Sprintf("%.200q", secret.Redact(text)) }

// keepRaw adds to the reply's Raw.
func (c *call) keepRaw(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.raw.add(data)
}

// stream passes on a piece of the answer. Only whole lines leave, so that a key
// that arrives in pieces is still redacted.
func (c *call) stream(text string) {
	if c.OnEvent == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if end := strings.LastIndexByte(text, '\n'); end >= 0 {
		c.partial = append(c.partial, text[:end]...)
		c.sendPartial()
		text = text[end+1:]
	}
	c.partial = append(c.partial, text...)
}

func (c *call) flushText() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sendPartial()
}

func (c *call) sendPartial() {
	if len(bytes.TrimSpace(c.partial)) > 0 {
		c.OnEvent(Event{EventText, secret.Redact(string(c.partial))})
	}
	c.partial = c.partial[:0]
}

// emit reports anything but the answer's text.
func (c *call) emit(kind EventKind, text string) {
	if text = strings.TrimSpace(text); c.OnEvent == nil || text == "" {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sendPartial()
	c.OnEvent(Event{kind, secret.Redact(clip(text, maxEventBytes))})
}
