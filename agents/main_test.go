package agents_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"cultivar/agents"
	"cultivar/agents/agentstest"
)

const (
	fakeKey       = "fake-key-0123456789"
	relayVariable = "AGENTS_TEST_RELAY"
)

// testPath is the tests' whole PATH. isolate is set by the integration tests.
var (
	testPath = "/usr/bin:/bin"
	isolate  = func() {}
)

// TestMain gives the tests an empty environment and a home of their own.
func TestMain(m *testing.M) {
	if url := os.Getenv(relayVariable); url != "" {
		if err := relay(url); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	isolate()
	home, err := os.MkdirTemp("", "agents")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	os.Clearenv()
	_, _ = os.Setenv("HOME", home), os.Setenv("PATH", testPath)
	m.Run()
}

// relay is a minimal agent for the command back end: it asks the model, and writes a file if told to.
func relay(url string) error {
	prompt, _ := io.ReadAll(os.Stdin)
	earlier, now, found := strings.Cut(string(prompt), "\nNow:\n")
	if !found {
		earlier, now = "", earlier
	}
	body, _ := json.Marshal(map[string]any{"messages": []map[string]string{{"role": "assistant", "content": earlier}, {"role": "user", "content": now}}})
	request, _ := http.NewRequestWithContext(context.Background(), http.MethodPost, url+"/v1/chat/completions", bytes.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+os.Getenv("FAKE_KEY"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("HTTP %s, retry after %s", response.Status, response.Header.Get("Retry-After"))
	}
	events, _ := io.ReadAll(response.Body)
	var reply strings.Builder
	for event := range strings.SplitSeq(strings.TrimSuffix(string(events), "\n\ndata: [DONE]\n\n"), "\n\n") {
		var chunk struct {
			Choices []struct{ Delta struct{ Content string } }
		}
		if err := json.Unmarshal([]byte(strings.TrimPrefix(event, "data: ")), &chunk); err != nil {
			return err
		}
		reply.WriteString(chunk.Choices[0].Delta.Content)
	}
	fmt.Print(reply.String())
	if parts := strings.Split(reply.String(), "\n```"); len(parts) == 3 && strings.HasSuffix(parts[0], ".txt") {
		return os.WriteFile(parts[0], []byte(parts[1][1:]+"\n"), 0o644)
	}
	return nil
}

// fixture is an agent, the model server behind it, and what they have seen.
type fixture struct {
	*testing.T
	agent *agents.Agent
	env   agents.Environment
	home  string

	mu     sync.Mutex
	script func(agentstest.Call) agentstest.Answer
	calls  []agentstest.Call
	events []agents.Event
	waits  []agents.Wait
}

// newFixture's agent does not really wait between tries.
func newFixture(t *testing.T, configure func(f *fixture, url string) agents.Config) *fixture {
	f := &fixture{T: t, home: t.TempDir(), script: agentstest.Say("hello")}
	server := agentstest.NewServer(t, func(call agentstest.Call) agentstest.Answer {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.calls = append(f.calls, call)
		return f.script(call)
	})
	f.env = agents.Environment{
		StateDir: t.TempDir(),
		Env:      []string{"HOME=" + f.home, "FAKE_KEY=" + fakeKey},
		Sleep:    func(ctx context.Context, _ time.Duration) error { return ctx.Err() },
	}
	f.open(configure(f, server.URL))
	return f
}

func (f *fixture) open(config agents.Config) {
	var err error
	f.agent, err = agents.Open(config, f.env)
	f.must(err)
}

// serve sets the script, and forgets what was seen.
func (f *fixture) serve(script func(agentstest.Call) agentstest.Answer) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.script, f.calls, f.events, f.waits = script, nil, nil, nil
}

// answers serves the given answers in turn, and the last for ever.
func (f *fixture) answers(answers ...agentstest.Answer) {
	f.serve(func(agentstest.Call) agentstest.Answer { return answers[min(len(f.calls), len(answers))-1] })
}

func (f *fixture) seen() []agentstest.Call {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.calls
}

func (f *fixture) lastCall() agentstest.Call { return f.seen()[len(f.seen())-1] }

func (f *fixture) call(request agents.Request) (agents.Reply, error) {
	return f.callUntil(f.Context(), request)
}

func (f *fixture) callUntil(ctx context.Context, request agents.Request) (agents.Reply, error) {
	request.OnEvent = func(event agents.Event) { f.events = append(f.events, event) }
	request.OnWait = func(wait agents.Wait) { f.waits = append(f.waits, wait) }
	if request.Patience == 0 {
		request.Patience = time.Hour // so that a fault ends the test
	}
	return f.agent.Call(ctx, request)
}

func (f *fixture) succeed(request agents.Request) agents.Reply {
	f.Helper()
	reply, err := f.call(request)
	if err != nil {
		f.Fatalf("%v\n%v\n%.3000s", err, f.events, reply.Raw)
	}
	return reply
}

func (f *fixture) fail(request agents.Request, kind agents.Kind, mention string) agents.Reply {
	f.Helper()
	reply, err := f.call(request)
	if agents.KindOf(err) != kind || !strings.Contains(err.Error(), mention) {
		f.Fatalf("got %s error %v and text %.200q, want %s mentioning %q", agents.KindOf(err), err, reply.Text, kind, mention)
	}
	return reply
}

func (f *fixture) reported(kind agents.EventKind, text string) bool {
	for _, event := range f.events {
		if event.Kind == kind && strings.Contains(event.Text, text) {
			return true
		}
	}
	return false
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(path, content string) {
	f.must(os.MkdirAll(filepath.Dir(path), 0o755))
	f.must(os.WriteFile(path, []byte(content), 0o755))
}

// content is empty for a missing file.
func content(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return string(data)
}
