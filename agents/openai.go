package agents

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-json"
)

const (
	defaultBaseURL = "https://api.openai.com/v1"
	maxIdlePerHost = 64
	// A prompt is admitted at the most that it is likely to cost: digits and Chinese take many tokens.
	fewestBytesPerToken = 2
	imageTokens         = 3000
	// longestOutput is more tokens than models write in one reply.
	longestOutput = 256_000
)

func init() {
	register(Backend{
		Name: openAIBackend, Title: "OpenAI-compatible endpoint", KeyVariable: "OPENAI_API_KEY",
		anyVendor: true, noTools: true, ask: askEndpoint, models: endpointModels,
	})
}

var httpClient = sync.OnceValue(func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = maxIdlePerHost
	return &http.Client{Transport: transport}
})

// optionalFields improve a request, but some endpoints refuse them by name. Such a
// field is then left out, or sent under the name given here.
var optionalFields = map[string]string{
	"response_format": "",
	"stream_options":  "",
	"temperature":     "",
	"max_tokens":      "max_completion_tokens",
}

// refusedField is the key of a field that one model is known to refuse.
type refusedField struct{ baseURL, model, field string }

func askEndpoint(ctx context.Context, c *call, prompt string) (string, error) {
	messages, promptBytes, err := c.chatMessages(prompt)
	if err != nil {
		return "", err
	}
	room := c.meter.room(c.Allowance, Usage{Input: promptBytes/fewestBytesPerToken + len(c.Images)*imageTokens})
	if room <= 0 {
		return "", allowanceSpent()
	}
	c.sent(prompt)
	completion := completion{call: c, promptBytes: promptBytes}
	response, err := c.postWithin(ctx, messages, room)
	if err == nil {
		defer response.Body.Close()
		err = completion.read(response.Body)
	}
	if ctx.Err() != nil && c.meter.current.Tokens() == 0 {
		c.count(estimateUsage(promptBytes, 0)) // the provider may bill for what it was sent
	}
	answer := withoutThoughts(completion.text.String())
	if err != nil {
		return answer, c.limitBreaks(err)
	}
	if refusal := completion.refusal.String(); answer == "" && refusal != "" {
		return "", failed("the model refused: %s", quote(refusal))
	}
	return answer, c.judgeEnding(answer, completion.finish, room)
}

// limitBreaks gives up on replies that keep breaking off, as long ones do behind some
// proxies. Each is paid for, so waiting them out like an outage would cost without end.
func (c *call) limitBreaks(err error) error {
	if KindOf(err) != Unavailable || c.meter.current.Output == 0 {
		return err
	}
	if c.breaks++; c.breaks < maxAttempts {
		return err
	}
	return failed("%d replies in a row were cut short: %v", c.breaks, err)
}

func (c *call) judgeEnding(answer, finish string, room int) error {
	switch {
	case finish == "length" && c.meter.current.Output >= room/2: // the count may be an estimate
		return allowanceSpent()
	case finish == "length":
		return &Error{Kind: Failed, Message: "the reply was cut off at its length limit", Remedy: "raise agent.max_output_tokens, or the model's context size"}
	case finish == "content_filter":
		return failed("the provider's content filter ended the reply")
	case answer == "":
		return failed("the reply is empty (it ended with %q)", finish)
	}
	c.joinRecorded()
	return nil
}

// postWithin has the endpoint itself keep to the room that the allowance leaves, since
// reasoning that is not streamed cannot be counted here until it has been paid for.
func (c *call) postWithin(ctx context.Context, messages []chatMessage, room int) (*http.Response, error) {
	configured := c.agent.config.MaxOutputTokens
	if room < cmp.Or(configured, longestOutput) {
		response, err := c.postChat(ctx, c.chatFields(messages, room))
		// Endpoints refuse a cap above the model's own, and such a cap is not needed.
		if err == nil || KindOf(err) == Unavailable || configured > 0 || !capRefused.MatchString(err.Error()) {
			return response, err
		}
	}
	return c.postChat(ctx, c.chatFields(messages, configured))
}

var capRefused = regexp.MustCompile(`(?i)max.{0,12}tokens|context|too large`)

type object = map[string]any

func (c *call) chatFields(messages []chatMessage, limit int) object {
	fields := object{"model": c.choice.Model, "messages": messages, "stream": true, "stream_options": object{"include_usage": true}}
	if limit > 0 {
		fields["max_tokens"] = limit
	}
	if temperature := c.agent.config.Temperature; temperature != nil {
		fields["temperature"] = *temperature
	}
	if len(c.Schema) > 0 && !c.editsByText() {
		fields["response_format"] = object{"type": "json_schema", "json_schema": object{"name": "reply", "schema": c.Schema}}
	}
	return fields
}

// postChat sends a request, again without any optional field that the endpoint refuses.
func (c *call) postChat(ctx context.Context, fields object) (*http.Response, error) {
	for {
		for field, otherName := range optionalFields {
			if _, refused := c.agent.refusedFields.Load(refusedField{c.choice.BaseURL, c.choice.Model, field}); refused {
				if otherName != "" && fields[field] != nil {
					fields[otherName] = fields[field]
				}
				delete(fields, field)
			}
		}
		body, err := json.Marshal(fields)
		if err != nil {
			return nil, err
		}
		response, err := c.send(ctx, http.MethodPost, "chat/completions", body)
		if KindOf(err) != Failed || !c.noteRefusedField(fields, err.Error()) {
			return response, err
		}
	}
}

func (c *call) noteRefusedField(fields object, message string) bool {
	for field, otherName := range optionalFields {
		if fields[field] != nil && strings.Contains(message, field) && strings.Contains(message, otherName) {
			c.agent.refusedFields.Store(refusedField{c.choice.BaseURL, c.choice.Model, field}, true)
			c.emit(EventNotice, "the endpoint does not take "+field)
			return true
		}
	}
	return false
}

// send returns a successful response, or a classified error.
func (c *call) send(ctx context.Context, method, path string, body []byte) (*http.Response, error) {
	key, err := c.agent.key(ctx, c.keyVariable())
	if err != nil {
		return nil, err
	}
	if key == "" && (c.choice.BaseURL == "" || c.choice.KeyVariable != "") || strings.ContainsAny(key, "\r\n") {
		return nil, fatal(c.keyRemedy(), "there is no usable key")
	}
	request, err := http.NewRequestWithContext(ctx, method, endpointURL(c.choice.BaseURL, path), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := httpClient().Do(request)
	if err != nil {
		return nil, connectionFailure(err)
	}
	if response.StatusCode == http.StatusOK {
		return response, nil
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, maxRawBytes)) // the status is enough
	oneLine := strings.Join(strings.Fields(string(text)), " ")
	failure := c.classify(response.StatusCode, fmt.Sprintf("%s answered %s: %s", request.URL.Host, response.Status, oneLine))
	failure.RetryAfter = max(failure.RetryAfter, parseRetryAfter(response.Header.Get("Retry-After")))
	return nil, failure
}

// endpointURL also accepts a bare host, and the full address of the chat endpoint.
func endpointURL(base, path string) string {
	address, _ := url.Parse(cmp.Or(base, defaultBaseURL)) // validated already
	address.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions"), "/v1")
	return address.JoinPath(path).String()
}

func connectionFailure(err error) *Error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return fatal("check agent.base_url", "%v", err)
	}
	return &Error{Kind: Unavailable, Message: err.Error(), Remedy: "check the network, and that the server is running"}
}

type chatMessage struct {
	Role    string `json:"role"`
	Content any    `json:"content"`
}

// chatMessages returns the conversation and the length of its text.
func (c *call) chatMessages(prompt string) (messages []chatMessage, length int, err error) {
	turns, err := c.history()
	if err != nil {
		return nil, 0, err
	}
	for _, turn := range turns {
		messages = append(messages, chatMessage{"user", turn.Prompt}, chatMessage{"assistant", turn.Reply})
		length += len(turn.Prompt) + len(turn.Reply)
	}
	messages = append(messages, chatMessage{"user", prompt})
	if len(c.Images) > 0 {
		first := &messages[2*len(c.earlier)]
		parts := []object{{"type": "text", "text": first.Content}}
		for _, path := range c.imagePaths() {
			address, err := c.imageURL(path)
			if err != nil {
				return nil, 0, failed("cannot attach %s: %v", path, err)
			}
			parts = append(parts, object{"type": "image_url", "image_url": object{"url": address}})
		}
		first.Content = parts
	}
	return messages, length + len(prompt), nil
}

func endpointModels(ctx context.Context, c *call) ([]string, error) {
	response, err := c.send(ctx, http.MethodGet, "models", nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var list struct{ Data []struct{ ID string } }
	if err := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&list); err != nil {
		return nil, fatal("check agent.base_url", "the answer is not a list of models: %v", err)
	}
	var models []string
	for _, model := range list.Data {
		models = append(models, model.ID)
	}
	slices.Sort(models)
	return models, nil
}
