package agents_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cultivar/agents"
	"cultivar/agents/agentstest"
)

// canned serves one body to every request.
func canned(t testing.TB, body string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestEndpointDialects(t *testing.T) {
	const hi = `data: {"choices":[{"delta":{"content":"hi"}}]}` + "\r\n\r\n"
	for _, c := range []struct {
		body  string
		kind  agents.Kind
		usage agents.Usage
	}{
		{
			body:  "{\n" + `"choices": [{"message": {"content": "<think>hm</think> hi"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 5, "completion_tokens": 2, "total_tokens": 9}}`,
			usage: agents.Usage{Input: 5, Output: 4},
		},
		{body: ": keep-alive\n\n" + hi + "data:[DONE]", usage: agents.Usage{Input: 1, Output: 1, Estimated: true}},
		{
			body:  hi + `data: {"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":-4,"prompt_tokens_details":{"cached_tokens":99}}}` + "\n\ndata: [DONE]\n",
			usage: agents.Usage{Input: 9, Cached: 9},
		},
		{body: hi, kind: agents.Failed},
		{body: hi + `data: {"choices":[{"finish_reason":"length"}]}`, kind: agents.Failed},
		{body: hi + `data: {"error":{"code":502,"message":"upstream"}}`, kind: agents.Unavailable},
		{body: "<html>a web page</html>", kind: agents.Failed},
		{body: "", kind: agents.Failed},
	} {
		f := newFixture(t, func(*fixture, string) agents.Config { return agents.Config{BaseURL: canned(t, c.body)} })
		reply, err := f.call(agents.Request{Prompt: "x", Patience: -1})
		if agents.KindOf(err) != c.kind || err == nil && (reply.Text != "hi" || reply.Usage != c.usage || reply.USD != nil) {
			t.Errorf("%s\ngave %+v, %v", c.body, reply, err)
		}
	}
}

func TestRefusedFieldsAreLeftOutFromThenOn(t *testing.T) {
	f := newFixture(t, func(_ *fixture, url string) agents.Config {
		return agents.Config{BaseURL: url + "/v1/chat/completions/", MaxOutputTokens: 500}
	})
	f.serve(func(call agentstest.Call) agentstest.Answer {
		switch {
		case strings.Contains(call.Body, `"max_tokens"`):
			return agentstest.Answer{Status: http.StatusBadRequest, Text: "max_tokens is not supported; use max_completion_tokens"}
		case strings.Contains(call.Body, "response_format"):
			return agentstest.Answer{Status: http.StatusBadRequest, Text: "this response_format type is unavailable"}
		}
		return agentstest.Answer{Text: `{"size": 1}`}
	})
	for range 2 {
		f.succeed(agents.Request{Prompt: "hi", Schema: []byte(sizeSchema)})
	}
	if len(f.seen()) != 4 || !strings.Contains(f.lastCall().Body, `"max_completion_tokens":500`) {
		t.Errorf("sent %v", f.seen())
	}
	if models, err := f.agent.Models(t.Context(), "openai"); err != nil || !slices.Equal(models, []string{"fake-large", "fake-small"}) {
		t.Errorf("listed %v, %v", models, err)
	}
}

func TestImagesAreAttachedButLinksAreNot(t *testing.T) {
	f := newFixture(t, endpoint)
	dir, other := t.TempDir(), t.TempDir()
	f.write(filepath.Join(dir, "plot.png"), "\x89PNG\r\n\x1a\n")
	f.write(filepath.Join(other, "decoy.png"), "\x89PNG\r\n\x1a\n")
	f.write(filepath.Join(dir, "text.png"), "text")
	f.must(os.Symlink(filepath.Join(other, "decoy.png"), filepath.Join(dir, "link.png")))
	f.must(os.Symlink(other, filepath.Join(dir, "plots")))
	f.succeed(agents.Request{Prompt: "look", Dir: dir, Images: []string{"plot.png"}})
	if !strings.Contains(f.lastCall().Body, "data:image/png;base64,iVBORw0KGgo=") {
		t.Errorf("sent %s", f.lastCall().Body)
	}
	for _, name := range []string{"link.png", "plots/decoy.png", "text.png", "missing.png"} {
		f.fail(agents.Request{Prompt: "look", Dir: dir, Images: []string{name}}, agents.Failed, name)
	}
}
