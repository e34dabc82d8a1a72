package agents_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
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

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func benchmarkCalls(b *testing.B, config agents.Config, request agents.Request, prepare func()) {
	agent, err := agents.Open(config, agents.Environment{})
	if err != nil {
		b.Fatal(err)
	}
	request.OnEvent = func(agents.Event) {}
	b.ReportAllocs()
	before := cpuTime()
	for b.Loop() {
		prepare()
		if _, err := agent.Call(b.Context(), request); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64((cpuTime()-before).Microseconds())/float64(b.N), "cpu-µs/op")
}

// BenchmarkEndpointEdit shows a file of 4 KB and applies a reply of 250 tokens, streamed
// one by one. Its CPU time includes the server's, and the rewriting of the file.
func BenchmarkEndpointEdit(b *testing.B) {
	reply := strings.Repeat("Some thought.\n", 66) + "a.py\n<<<<<<< SEARCH\nrate = 1\n=======\nrate = 2\n>>>>>>> REPLACE\n"
	var stream strings.Builder
	for token := range slices.Chunk([]byte(reply), 4) {
		fmt.Fprintf(&stream, `data: {"id":"chatcmpl-0123456789","object":"chat.completion.chunk","created":1,"model":"fake","choices":[{"index":0,"delta":{"content":%q},"finish_reason":null}]}`+"\n\n", token)
	}
	request := editing(b.TempDir(), strings.Repeat("Improve it. ", 200), nil)
	request.Files, request.NeedEdit = []string{"a.py"}, true
	source := []byte(strings.Repeat("value = compute(1)\n", 215) + "rate = 1\n")
	benchmarkCalls(b, agents.Config{BaseURL: canned(b, stream.String()+"data: [DONE]\n\n")}, request, func() {
		if err := os.WriteFile(filepath.Join(request.Dir, "a.py"), source, 0o644); err != nil {
			b.Fatal(err)
		}
	})
}

// BenchmarkCommand counts the app's CPU time, with the sandbox's, and not the command's.
func BenchmarkCommand(b *testing.B) {
	benchmarkCalls(b, agents.Config{Command: "echo done"}, agents.Request{Prompt: strings.Repeat("Improve it. ", 200), Dir: b.TempDir()}, func() {})
}
