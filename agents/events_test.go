package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzProgramOutput feeds every reader of every program, since an agent can forge their output.
func FuzzProgramOutput(f *testing.F) {
	f.Add(`{"type":"init","session_id":"../../elsewhere"}`)
	f.Add(`{"type":"result","status":"success","stats":{"total_tokens":1,"input_tokens":90},"modelUsage":{"m":{"costUSD":-1}}}`)
	f.Add(`{"type":"assistant","message":{"id":"a","content":[{"type":"text","text":"x"}],"usage":{"input_tokens":-5,"output_tokens":9}}}`)
	f.Add(`{"type":"step_finish","sessionID":"--flag-like","part":{"tokens":{"input":9223372036854775807,"output":9}}}`)
	f.Fuzz(func(t *testing.T, output string) {
		for _, backend := range backends {
			p := backend.program
			if p == nil {
				continue
			}
			c := &call{agent: new(Agent), backend: backend, abort: func(error) {}}
			s := &session{call: c, program: p, streamed: tally{}, logged: tally{}, stop: func() {}}
			for _, read := range []func(*session, []byte){p.readEvent, p.readLog, p.readTranscript} {
				_, _ = s.lines(read, s.keepRaw).Write([]byte(output + "\n"))
			}
			usage, usd := c.meter.total()
			if usage.Input < usage.Cached || usage.Cached < 0 || usage.Output < 0 || usd != nil && *usd < 0 || strings.ContainsAny(s.id, "/.*") || strings.HasPrefix(s.id, "-") {
				t.Fatalf("%s: usage %+v, id %q", backend.Name, usage, s.id)
			}
		}
	})
}

func FuzzCompletion(f *testing.F) {
	f.Add(`data: {"choices":[{"delta":{"content":[{"text":"<think>"}]},"finish_reason":"stop"}],"usage":{"prompt_tokens":1,"cost":-1}}` + "\ndata: [DONE]")
	f.Add(`{"choices":[{"message":{"content":"a"}}],"error":{"code":429}}`)
	f.Fuzz(func(t *testing.T, body string) {
		c := &call{agent: new(Agent), abort: func(error) {}}
		err := (&completion{call: c}).read(strings.NewReader(body))
		if usage, usd := c.meter.total(); err != nil && KindOf(err) == "" || usage != usage.sane() || usd != nil && *usd < 0 {
			t.Fatalf("got %+v, %v", usage, err)
		}
	})
}

func TestTerminalKeepsWhatTheUserAdded(t *testing.T) {
	const id, name = "0123456789", "projects/x/chats/0123456789.jsonl"
	user, state, dir := t.TempDir(), t.TempDir(), t.TempDir()
	agent, _ := Open(Config{}, Environment{StateDir: state, Env: []string{"QWEN_HOME=" + user}})
	conversation := Conversation{Backend: "qwen", Home: "qwen", ID: id, Dir: dir}
	if _, err := agent.Terminal(t.Context(), conversation); KindOf(err) != Fatal {
		t.Errorf("a lost conversation gave %v", err)
	}
	for _, step := range []struct{ ours, theirs, want, backup string }{
		{"a", "", "a", ""},
		{"a", "a, by hand", "a, by hand", ""},
		{"a, by the run", "a, by hand", "a, by the run", "a, by hand"},
	} {
		for path, text := range map[string]string{filepath.Join(state, "qwen", name): step.ours, filepath.Join(user, name): step.theirs, filepath.Join(dir, ".mcp.json"): "{}"} {
			if err := writePrivate(path, []byte(text)); err != nil {
				t.Fatal(err)
			}
		}
		terminal, err := agent.Terminal(t.Context(), conversation)
		got, _ := os.ReadFile(filepath.Join(user, name))
		backup, _ := os.ReadFile(filepath.Join(user, name+".bak"))
		if err != nil || string(got) != step.want || string(backup) != step.backup || !strings.Contains(terminal.Warning, ".mcp.json") {
			t.Errorf("%+v gave %q, %q, %+v, %v", step, got, backup, terminal, err)
		}
	}
}
