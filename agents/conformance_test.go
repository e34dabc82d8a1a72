package agents_test

import (
	"context"
	"errors"
	"fmt"
	"math"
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

// subject is a back end under test.
type subject struct {
	name      string
	configure func(f *fixture, url string) agents.Config
	tools     bool
	estimates bool // it cannot know its usage
	// hidesRetryAfter is set for programs that do not pass the header on.
	hidesRetryAfter bool
}

var testPrice = &agents.Price{Input: 2, Output: 10}

func endpoint(_ *fixture, url string) agents.Config {
	return agents.Config{Backend: "openai", BaseURL: url + "/v1", Model: "fake", KeyVariable: "FAKE_KEY", Price: testPrice}
}

var subjects = []subject{
	{name: "openai", configure: endpoint},
	{name: "command", estimates: true, configure: func(f *fixture, url string) agents.Config {
		self, err := os.Executable()
		f.must(err)
		return agents.Config{Command: fmt.Sprintf("%s=%s '%s'", relayVariable, url, self), Price: testPrice}
	}},
}

func TestConformance(t *testing.T) { conform(t, subjects) }

func conform(t *testing.T, subjects []subject) {
	for _, s := range subjects {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			for _, c := range []struct {
				name string
				test func(*fixture, subject)
			}{
				{"writes, resumes and forks", testConversation},
				{"restarts a lost conversation", testLostConversation},
				{"serves calls side by side", testConcurrency},
				{"corrects a structured reply", testStructure},
				{"stops at a bad key", refusal(agentstest.Answer{Status: http.StatusUnauthorized, Text: "bad key " + fakeKey}, "put a valid key")},
				{"stops at an unknown model", refusal(agentstest.Answer{Status: http.StatusNotFound}, "model's name")},
				{"waits out a rate limit", testRateLimit},
				{"stops while the model hangs", testHang},
				{"fails on garbage", testGarbage},
				{"keeps to its allowance", testAllowance},
			} {
				t.Run(c.name, func(t *testing.T) { c.test(newFixture(t, s.configure), s) })
			}
		})
	}
}

// writes is a script that writes one file, and then says so.
func (s subject) writes(dir, name, text string) func(agentstest.Call) agentstest.Answer {
	return func(call agentstest.Call) agentstest.Answer {
		switch {
		case !s.tools:
			return agentstest.Answer{Text: name + "\n```\n" + text + "\n```\nwrote " + text}
		case call.AfterTool:
			return agentstest.Answer{Text: "wrote " + text}
		case dir == "": // wherever the program believes that it is
			return agentstest.Answer{Run: "echo " + text + " >" + name}
		}
		return agentstest.Answer{Write: &agentstest.File{Path: filepath.Join(dir, name), Content: text + "\n"}}
	}
}

func editing(dir, prompt string, conversation *agents.Conversation, earlier ...agents.Turn) agents.Request {
	return agents.Request{
		Prompt: prompt, Dir: dir, Conversation: conversation, MayWrite: func(string) bool { return true },
		Earlier: func() ([]agents.Turn, error) { return earlier, nil },
	}
}

func (f *fixture) checkCountedOnce(s subject, reply agents.Reply) {
	f.Helper()
	calls := len(f.seen())
	want := agents.Usage{Input: calls * agentstest.InputTokens, Output: calls * agentstest.OutputTokens}
	if s.estimates && (!reply.Usage.Estimated || reply.Usage.Tokens() == 0) || !s.estimates && reply.Usage != want {
		f.Errorf("usage is %+v after %d requests", reply.Usage, calls)
	}
	if reply.USD == nil || math.Abs(*reply.USD-testPrice.Of(reply.Usage)) > 1e-12 {
		f.Errorf("cost is %v for %+v", reply.USD, reply.Usage)
	}
}

func testConversation(f *fixture, s subject) {
	parent, clone := filepath.Join(f.TempDir(), "exp1.1 é"), filepath.Join(f.TempDir(), "exp1.2 é")
	f.must(errors.Join(os.Mkdir(parent, 0o755), os.Mkdir(clone, 0o755)))

	f.serve(s.writes(parent, "a.txt", "apple"))
	first := f.succeed(editing(parent, "first-prompt \"é\" $HOME\n@staticmethod\ndef f(): return a @ b  # @a.txt", nil))
	f.checkCountedOnce(s, first)
	if content(parent, "a.txt") != "apple\n" || !strings.HasSuffix(first.Text, "wrote apple") || first.Raw == "" || f.lastCall().Key != fakeKey {
		f.Fatalf("file %q, key %q, reply %+v", content(parent, "a.txt"), f.lastCall().Key, first)
	}
	if !f.reported(agents.EventText, "wrote apple") || s.tools && !f.reported(agents.EventTool, "a.txt") {
		f.Errorf("events: %v", f.events)
	}
	// Qwen puts a space before a word that begins with @.
	if len(first.Prompts) != 1 || !strings.Contains(strings.ReplaceAll(f.seen()[0].Prompt, "\n @", "\n@"), first.Prompts[0]) {
		f.Errorf("recorded %q, but sent %q", first.Prompts, f.seen()[0].Prompt)
	}

	var earlier []agents.Turn // programs must remember by themselves
	if !s.tools {
		earlier = []agents.Turn{{Prompt: "first-prompt", Reply: first.Text}}
	}
	var stored *agents.Conversation
	data, err := json.Marshal(first.Conversation)
	f.must(errors.Join(err, json.Unmarshal(data, &stored)))

	// The parent is writable here, so that only a true fork keeps the agent out of it.
	f.serve(s.writes("", "b.txt", "banana"))
	request := editing(clone, "fork-prompt", stored, earlier...)
	request.Writable = []string{parent}
	fork := f.succeed(request)
	f.checkCountedOnce(s, fork)
	if content(clone, "b.txt") != "banana\n" || content(parent, "b.txt") != "" {
		f.Errorf("the fork wrote %q in the clone and %q in the parent: %v", content(clone, "b.txt"), content(parent, "b.txt"), f.events)
	}
	if !strings.Contains(f.lastCall().Body, "wrote apple") || fork.Conversation.ID == stored.ID || fork.Conversation.Dir != clone {
		f.Errorf("the fork %+v of %+v has forgotten it, or is the same", fork.Conversation, stored)
	}

	f.serve(agentstest.Say("resumed"))
	resumed := f.succeed(editing(parent, "resume-prompt", stored, earlier...))
	f.checkCountedOnce(s, resumed)
	if body := f.lastCall().Body; !strings.Contains(body, "wrote apple") || strings.Contains(body, "fork-prompt") || *resumed.Conversation != *stored {
		f.Errorf("resuming %+v gave %+v, or the wrong history", stored, resumed.Conversation)
	}
}

func testLostConversation(f *fixture, s subject) {
	dir := f.TempDir()
	lost := &agents.Conversation{Backend: s.name, Home: s.name + "-key", ID: "00000000-0000-4000-8000-000000000000", Dir: dir}
	reply := f.succeed(editing(dir, "go on", lost, agents.Turn{Prompt: "old-prompt", Reply: "old-reply"}))
	if body := f.lastCall().Body; !strings.Contains(body, "old-prompt") || !strings.Contains(body, "old-reply") || reply.Conversation == nil {
		f.Errorf("the record was not sent; got %+v", reply)
	}
}

func testConcurrency(f *fixture, _ subject) {
	f.serve(func(call agentstest.Call) agentstest.Answer {
		_, name, _ := strings.Cut(call.Prompt, "my name is ")
		return agentstest.Answer{Text: name[:3]}
	})
	var group sync.WaitGroup
	for _, name := range []string{"ada", "bob", "cyd"} {
		group.Go(func() {
			reply, err := f.agent.Call(f.Context(), agents.Request{Prompt: "my name is " + name, Dir: f.TempDir(), Patience: time.Hour})
			if err != nil || reply.Text != name {
				f.Errorf("%s got %q, %v", name, reply.Text, err)
			}
		})
	}
	group.Wait()
}

const sizeSchema = `{"type": "object", "properties": {"size": {"type": "integer"}}, "required": ["size"]}`

func testStructure(f *fixture, s subject) {
	f.answers(agentstest.Answer{Text: `{"size": "big"}`}, agentstest.Answer{Text: "Here:\n```json\n{\"size\": 3}\n```"})
	reply := f.succeed(agents.Request{Prompt: "how big?", Schema: []byte(sizeSchema)})
	f.checkCountedOnce(s, reply)
	if string(reply.Value) != `{"size": 3}` || len(reply.Prompts) != 2 {
		f.Errorf("got %+v", reply)
	}
	if call := f.lastCall(); !strings.Contains(call.Prompt, "want integer") || !strings.Contains(call.Body, "how big?") {
		f.Errorf("the correction was %q", call.Prompt)
	}
}

func refusal(answer agentstest.Answer, remedy string) func(*fixture, subject) {
	return func(f *fixture, _ subject) {
		f.answers(answer)
		reply, err := f.call(agents.Request{Prompt: "hi"})
		if agents.KindOf(err) != agents.Fatal || !strings.Contains(err.Error(), remedy) || len(f.waits) > 0 || reply.Usage.Tokens() > 0 {
			f.Errorf("got %s error %v, waits %v, usage %+v", agents.KindOf(err), err, f.waits, reply.Usage)
		}
		if all := fmt.Sprint(err, reply, f.events); strings.Contains(all, fakeKey) {
			f.Errorf("the key leaked: %s", all)
		}
	}
}

func testRateLimit(f *fixture, s subject) {
	limited := true
	f.serve(func(agentstest.Call) agentstest.Answer {
		if limited {
			return agentstest.Answer{Status: http.StatusTooManyRequests, RetryAfter: "40"}
		}
		return agentstest.Answer{Text: "back"}
	})
	f.env.Sleep = func(context.Context, time.Duration) error {
		f.mu.Lock()
		defer f.mu.Unlock()
		limited, f.calls = false, nil
		return nil
	}
	f.open(f.agent.Config())
	reply := f.succeed(agents.Request{Prompt: "hi", Timeout: 2 * time.Minute})
	f.checkCountedOnce(s, reply)
	if reply.Text != "back" || len(f.waits) != 2 || !f.waits[1].Over || len(reply.Prompts) != 1 {
		f.Fatalf("waits %+v, reply %+v", f.waits, reply)
	}
	if wait := f.waits[0]; !s.hidesRetryAfter && (wait.Delay < 40*time.Second || !wait.Paused) {
		f.Errorf("Retry-After was not honoured: %+v", wait)
	}
}

func testHang(f *fixture, _ subject) {
	ctx, cancel := context.WithCancel(f.Context())
	defer cancel()
	stopped := make(chan time.Time, 1)
	f.serve(func(agentstest.Call) agentstest.Answer {
		if ctx.Err() == nil {
			stopped <- time.Now()
			cancel()
		}
		return agentstest.Answer{Hang: true}
	})
	if _, err := f.callUntil(ctx, agents.Request{Prompt: "hi"}); !errors.Is(err, context.Canceled) {
		f.Fatalf("got %v", err)
	}
	f.Logf("stopped in %v", time.Since(<-stopped))
	f.fail(agents.Request{Prompt: "hi", Timeout: 200 * time.Millisecond}, agents.Failed, "timeout of 200ms")
}

func testGarbage(f *fixture, _ subject) {
	f.answers(agentstest.Answer{Garbage: true})
	f.fail(agents.Request{Prompt: "hi", Timeout: 2 * time.Minute}, agents.Failed, "")
}

// testAllowance has a model that would go on spending for ever.
func testAllowance(f *fixture, s subject) {
	const allowed = 3000
	f.serve(func(agentstest.Call) agentstest.Answer {
		if s.tools {
			return agentstest.Answer{Run: fmt.Sprint("sleep 1; echo ", len(f.calls))}
		}
		return agentstest.Answer{Text: strings.Repeat("more words\n", 20_000)}
	})
	request := agents.Request{Prompt: "hi", Dir: f.TempDir(), Allowance: agents.Allowance{Tokens: allowed}}
	reply := f.fail(request, agents.Spent, "budget")
	// The server ignores the cap that an endpoint is sent, and a command cannot be told of one.
	if tokens := reply.Usage.Tokens(); tokens < allowed/2 || s.tools && tokens > allowed || !s.estimates && tokens > 20*allowed || reply.USD == nil {
		f.Errorf("it used %+v in %d requests", reply.Usage, len(f.seen()))
	}
	if !s.tools {
		return
	}
	f.serve(agentstest.Say("hi"))
	request.Allowance.Tokens = agentstest.InputTokens
	for _, request.Conversation = range []*agents.Conversation{nil, reply.Conversation} {
		if f.fail(request, agents.Spent, "budget"); len(f.seen()) > 0 {
			f.Errorf("a request was sent that the allowance did not cover")
		}
	}
}
