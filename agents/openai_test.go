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
	"time"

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
	guessed := agents.Usage{Input: 1, Output: 1, Estimated: true}
	for _, c := range []struct {
		body  string
		kind  agents.Kind
		usage agents.Usage
	}{
		{
			body:  "{\n" + `"choices": [{"message": {"content": "<think>hm</think> hi"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 5, "completion_tokens": 2, "total_tokens": 9}}`,
			usage: agents.Usage{Input: 5, Output: 4},
		},
		{body: ": keep-alive\n\n" + hi + "data:[DONE]", usage: guessed},
		{
			body:  hi + `data: {"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":-4,"prompt_tokens_details":{"cached_tokens":99}}}` + "\n\ndata: [DONE]\n",
			usage: agents.Usage{Input: 9, Cached: 9},
		},
		{body: `data: {"choices":[{"delta":{"content":[{"type":"thinking","thinking":[]},{"type":"text","text":"hi"}],"reasoning":{}}}]}` + "\ndata: [DONE]", usage: guessed},
		{body: hi + `data: {"usage":{"prompt_tokens":5,"cost":{"total_cost":1}}}` + "\ndata: [DONE]", usage: agents.Usage{Input: 5}},
		{body: ": waiting\n" + `{"choices":[{"message":{"content":"a draft\n</think>\nhi"}}], "usage": {"prompt_tokens": 5}}`, usage: agents.Usage{Input: 5}},
		{body: `data: {"usage":{"prompt_tokens":5}}` + "\n" + hi + "data: [DONE]", usage: agents.Usage{Input: 5, Output: 1, Estimated: true}},
		{body: `data: {"usage":{"prompt_tokens":5}}` + "\n" + hi + `data: {"usage":{"completion_tokens":7}}` + "\ndata: [DONE]", usage: agents.Usage{Input: 5, Output: 7}},
		{body: hi, kind: agents.Unavailable},
		{body: hi + `data: {"choi`, kind: agents.Unavailable},
		{body: hi + `data: {"choices":[{"finish_reason":"error"}]}` + "\ndata: [DONE]", kind: agents.Unavailable},
		{body: hi + `data: {"choices":[{"finish_reason":"content_filter"}]}`, kind: agents.Failed},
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

func TestBrokenRepliesAreNotPaidForWithoutEnd(t *testing.T) {
	const opening, outage = `data: {"choices":[{"delta":{"role":"assistant"}}]}` + "\n", `data: {"error":{"code":503}}`
	const some = `data: {"choices":[{"delta":{"content":"some"}}]}` + "\n"
	const counted = `data: {"usage":{"prompt_tokens":1}}` + "\n"
	for body, paid := range map[string]int{some: 3, counted + some: 3, some + outage: 3, opening: 0, opening + outage: 0} {
		f := newFixture(t, func(*fixture, string) agents.Config { return agents.Config{BaseURL: canned(t, body)} })
		reply, err := f.call(agents.Request{Prompt: "x"})
		if reply.Usage.Input != paid || (agents.KindOf(err) == agents.Failed) != (paid > 0) {
			t.Errorf("%s\ngave %+v, %v", body, reply.Usage, err)
		}
	}
	reply := shell(t, "echo try later; exit 75").fail(agents.Request{Prompt: "hi"}, agents.Unavailable, "75")
	if reply.Usage.Tokens() > 0 {
		t.Errorf("waiting for a command cost %+v", reply.Usage)
	}
}

func TestRefusalIsQuoted(t *testing.T) {
	const body = `data: {"choices":[{"delta":{"content":null,"refusal":"I cannot help."},"finish_reason":"stop"}]}`
	f := newFixture(t, func(*fixture, string) agents.Config { return agents.Config{BaseURL: canned(t, body)} })
	f.fail(agents.Request{Prompt: "x"}, agents.Failed, `refused: "I cannot help."`)
}

func TestThoughtsAreNoPartOfTheAnswer(t *testing.T) {
	for _, f := range []*fixture{newFixture(t, endpoint), shell(t, "cat")} {
		for said, want := range map[string]string{
			"<think>draft</think>hi":                       "hi",
			"<thought>\ndraft\n</thought>\nhi":             "hi",
			"Thinking...\ndraft\n...done thinking.\n\nhi":  "hi",
			"Thinking...\nhi":                              "Thinking...\nhi",
			"Strip them:\n<think>\ndraft\n</think>\nhello": "Strip them:\n<think>\ndraft\n</think>\nhello",
		} {
			f.serve(agentstest.Say(said))
			if reply := f.succeed(agents.Request{Prompt: said}); reply.Text != want {
				t.Errorf("%s read %q as %q", reply.Model, said, reply.Text)
			}
		}
	}
}

func TestStreamLeftOpenAfterItsEnd(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"hi"}}]}`+"\n\ndata: [DONE]\n\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	f := newFixture(t, func(*fixture, string) agents.Config { return agents.Config{BaseURL: server.URL} })
	if reply := f.succeed(agents.Request{Prompt: "x", Timeout: time.Minute}); reply.Duration >= time.Minute {
		t.Error("it waited for the timeout")
	}
}

func TestEndpointIsToldTheAllowanceUnlessItRefuses(t *testing.T) {
	f := newFixture(t, endpoint)
	request := agents.Request{Prompt: "hi", Allowance: agents.Allowance{Tokens: 50_001}}
	f.answers(agentstest.Answer{Status: http.StatusBadRequest, Text: "max_tokens is too large: 50000"}, agentstest.Answer{Text: "hi"})
	f.succeed(request)
	f.succeed(request)
	for i, capped := range []bool{true, false, true} {
		if body := f.seen()[i].Body; strings.Contains(body, `"max_tokens":50000`) != capped {
			t.Errorf("request %d is %s", i, body)
		}
	}
	ownLimit := canned(t, `data: {"choices":[{"delta":{"content":"hi"},"finish_reason":"length"}]}`)
	f.open(agents.Config{BaseURL: ownLimit})
	f.fail(request, agents.Failed, "length limit")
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
