package agents_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cultivar/agents"
	"cultivar/agents/agentstest"
)

func shell(t *testing.T, script string) *fixture {
	return newFixture(t, func(*fixture, string) agents.Config { return agents.Config{Command: script} })
}

func TestOutageBacksOffThenPauses(t *testing.T) {
	f := newFixture(t, endpoint)
	f.answers(append(slices.Repeat([]agentstest.Answer{{Status: http.StatusServiceUnavailable}}, 9), agentstest.Answer{Text: "back"})...)
	reply := f.succeed(agents.Request{Prompt: "hi"})
	if len(f.waits) != 10 || !f.waits[9].Over || reply.Usage.Input != agentstest.InputTokens {
		t.Fatalf("waits %+v, reply %+v", f.waits, reply)
	}
	for i, wait := range f.waits[:9] {
		if most := min(time.Second<<i, time.Minute); wait.Paused != (i >= 3) || wait.Delay > most || wait.Delay < most/2 {
			t.Errorf("wait %d is %+v", i, wait)
		}
	}
	f.answers(agentstest.Answer{Status: http.StatusTooManyRequests, RetryAfter: time.Now().Add(3 * time.Hour).UTC().Format(http.TimeFormat)})
	_, err := f.call(agents.Request{Prompt: "hi"})
	if failure, _ := errors.AsType[*agents.Error](err); agents.KindOf(err) != agents.Unavailable || failure.RetryAfter < 2*time.Hour {
		t.Errorf("a wait beyond the patience gave %v", err)
	}
}

func TestStopEndsAWait(t *testing.T) {
	f := newFixture(t, endpoint)
	f.env.Sleep = nil
	f.open(f.agent.Config())
	f.answers(agentstest.Answer{Status: http.StatusTooManyRequests, RetryAfter: "3600"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := f.agent.Call(ctx, agents.Request{Prompt: "hi", OnWait: func(agents.Wait) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFailuresAreClassified(t *testing.T) {
	f := newFixture(t, endpoint)
	for answer, kind := range map[agentstest.Answer]agents.Kind{
		{Status: 400, Text: "API key not valid. Please pass a valid API key."}:   agents.Fatal,
		{Status: 400, Text: "x/y is not a valid model ID"}:                       agents.Fatal,
		{Status: 429, Text: "insufficient_quota"}:                                agents.Fatal,
		{Status: 429, Text: "switch to another auth method, or try again in 2s"}: agents.Unavailable,
		{Status: 529}: agents.Unavailable,
		{Status: 429, Text: "the context window is unknown; slow down"}: agents.Unavailable,
		{Status: 501}: agents.Fatal,
		{Status: 413, Text: "rate_limit_exceeded"}:                             agents.Failed,
		{Status: 429, Text: "Request too large: limit 30000, requested 41000"}: agents.Failed,
		{Status: 500, Text: "the request exceeds the available context size"}:  agents.Failed,
		{Status: 400, Text: "maximum context length is 401 tokens"}:            agents.Failed,
	} {
		f.answers(answer)
		f.fail(agents.Request{Prompt: "hi", Patience: -1}, kind, answer.Text)
	}
	for script, kind := range map[string]agents.Kind{
		"no-such-program": agents.Fatal,
		"exit 75":         agents.Unavailable,
		"printf 'in rate_limit\\nKeyError' >&2; exit 1": agents.Failed,
		"kill -9 $$": agents.Failed,
		"yes":        agents.Failed,
	} {
		shell(t, script).fail(agents.Request{Prompt: "hi", Patience: -1}, kind, "command")
	}
}

func TestThreeBadRepliesFailAndAreCharged(t *testing.T) {
	f := newFixture(t, endpoint)
	reply := f.fail(agents.Request{Prompt: "hi", Schema: []byte(sizeSchema)}, agents.Failed, "3 attempts: it holds no JSON")
	if reply.Usage.Input != 3*agentstest.InputTokens || reply.Value != nil || len(reply.Prompts) != 3 {
		t.Errorf("got %+v", reply)
	}
	for _, schema := range []string{`{"type": "text"}`, `{"$ref": "file:///schema.json"}`, `{`} {
		f.fail(agents.Request{Prompt: "hi", Schema: []byte(schema)}, agents.Fatal, "Schema is invalid")
	}
}

func TestEditsAreSentBackUntilOneIsGood(t *testing.T) {
	f := newFixture(t, endpoint)
	dir := t.TempDir()
	f.write(filepath.Join(dir, "a.py"), "rate = 1\n")
	change := func(from, to string) agentstest.Answer {
		return agentstest.Answer{Text: fmt.Sprintf("a.py\n<<<<<<< SEARCH\nrate = %s\n=======\nrate = %s\n>>>>>>> REPLACE", from, to)}
	}
	f.answers(change("7", "2"), change("1", "-1"), change("1", "3"))
	request := editing(dir, "improve", nil)
	request.Files, request.NeedEdit = []string{"a.py"}, true
	request.Check = func(agents.Reply) error {
		if strings.Contains(content(dir, "a.py"), "-") {
			return errors.New("the rate is negative")
		}
		return nil
	}
	reply := f.succeed(request)
	if content(dir, "a.py") != "rate = 3\n" || !slices.Equal(reply.Edited, []string{"a.py"}) {
		t.Errorf("file %q, reply %+v", content(dir, "a.py"), reply)
	}
	for i, want := range []string{"rate = 1", "not in the file", "the rate is negative"} {
		if !strings.Contains(f.seen()[i].Prompt, want) {
			t.Errorf("prompt %d is %q", i, f.seen()[i].Prompt)
		}
	}
	f.answers(change("3", "3"))
	f.fail(request, agents.Failed, "as it was")
}

func TestNothingIsPaidForAnEditThatCannotBeMade(t *testing.T) {
	f, dir := newFixture(t, endpoint), t.TempDir()
	f.write(filepath.Join(dir, "a.c"), "/* caf\xe9 */\n")
	request := agents.Request{Prompt: "edit", Dir: dir, Files: []string{"a.c"}, MayWrite: func(string) bool { return true }, NeedEdit: true}
	if f.fail(request, agents.Fatal, "a.c: it is not UTF-8"); len(f.seen()) > 0 {
		t.Errorf("sent %v", f.seen())
	}
}

func TestNothingIsSentBeyondTheAllowance(t *testing.T) {
	f := newFixture(t, endpoint)
	for _, allowance := range []agents.Allowance{{Tokens: 900}, {USD: 0.001}} {
		if f.fail(agents.Request{Prompt: strings.Repeat("word", 1000), Allowance: allowance}, agents.Spent, "budget"); len(f.seen()) > 0 {
			t.Errorf("%+v let a request through", allowance)
		}
	}
	f.succeed(agents.Request{Prompt: "word", Allowance: agents.Allowance{Tokens: 2002}})
	if !strings.Contains(f.lastCall().Body, `"max_tokens":2000`) {
		t.Errorf("sent %s", f.lastCall().Body)
	}
}

func TestKeySplitOverChunksIsRedacted(t *testing.T) {
	f := newFixture(t, endpoint)
	f.serve(agentstest.Say("the key is " + fakeKey + "\nand that is all"))
	reply := f.succeed(agents.Request{Prompt: "hi"})
	want := []agents.Event{{Kind: agents.EventText, Text: "the key is [redacted]"}, {Kind: agents.EventText, Text: "and that is all"}}
	if !slices.Equal(f.events, want) || strings.Contains(reply.Text+reply.Raw, fakeKey) {
		t.Errorf("events %v, reply %+v", f.events, reply)
	}
}

func TestKeysThatAnAgentWritesAreBlanked(t *testing.T) {
	const key = "fake-key-of-a-realistic-length"
	f, dir := shell(t, `mkdir -p lib; echo "a $OPENAI_API_KEY b" >lib/new.py; echo more >>own.py`), t.TempDir()
	f.env.Env = append(f.env.Env, "OPENAI_API_KEY="+key)
	f.open(f.agent.Config())
	f.succeed(agents.Request{Prompt: "hi", Dir: dir})
	if got := content(dir, "lib/new.py"); got != "a "+strings.Repeat("x", len(key))+" b\n" || !f.reported(agents.EventNotice, "lib/new.py") {
		t.Errorf("got %q and %v", got, f.events)
	}
	f.write(filepath.Join(dir, "own.py"), key)
	f.must(os.Chtimes(filepath.Join(dir, "own.py"), time.Time{}, time.Now().Add(-time.Hour)))
	f.succeed(agents.Request{Prompt: "hi", Dir: dir, Files: []string{"own.py"}})
	if got := content(dir, "own.py"); got != key+"more\n" {
		t.Errorf("the user's own key became %q", got)
	}
}

func TestRecalledHistoryIsBounded(t *testing.T) {
	f := shell(t, "cat")
	first := f.succeed(agents.Request{Prompt: "hi"})
	turns := append(slices.Repeat([]agents.Turn{{Prompt: strings.Repeat("old ", 1000)}}, 1000), agents.Turn{Reply: "latest"})
	reply := f.succeed(editing("", "now", first.Conversation, turns...))
	if len(reply.Text) > 50<<10 || !strings.Contains(reply.Text, "latest") || first.USD != nil {
		t.Errorf("sent %d bytes; cost %v", len(reply.Text), first.USD)
	}
}

func TestBusyConversationIsForked(t *testing.T) {
	f := newFixture(t, endpoint)
	shared := f.succeed(agents.Request{Prompt: "hi"}).Conversation
	var inner agents.Reply
	outer := f.succeed(agents.Request{Prompt: "one", Conversation: shared, Check: func(agents.Reply) error {
		inner = f.succeed(agents.Request{Prompt: "two", Conversation: shared})
		return nil
	}})
	if outer.Conversation.ID != shared.ID || inner.Conversation.ID == shared.ID {
		t.Errorf("%v continued as %v and %v", shared, outer.Conversation, inner.Conversation)
	}
}

func TestCommandWritesOnlyItsFolder(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	f := shell(t, "echo x >mine; echo x >"+other+"/decoy; true")
	f.succeed(agents.Request{Prompt: "hi", Dir: dir, ReadOnly: true})
	if content(dir, "mine") != "" {
		t.Error("it wrote a read-only folder")
	}
	f.succeed(agents.Request{Prompt: "hi", Dir: dir})
	if content(dir, "mine") == "" || content(other, "decoy") != "" {
		t.Errorf("events: %v", f.events)
	}
}

func TestProgramsAreFoundOnTheLoginPath(t *testing.T) {
	f := shell(t, "true")
	bin := t.TempDir()
	t.Setenv("PATH", t.TempDir())
	f.fail(agents.Request{Prompt: "hi", Model: "codex"}, agents.Fatal, "npm install -g @openai/codex")

	f.write(filepath.Join(bin, "codex"), "#!/bin/sh\necho codex-cli 1.2.3\n")
	f.write(filepath.Join(bin, "qwen"), "#!/bin/sh\necho needs Node 22 >&2; exit 1\n")
	f.write(filepath.Join(bin, "login"), "#!/bin/sh\necho Welcome\nPATH="+bin+" exec /bin/sh -c \"$4\"\n")
	t.Setenv("SHELL", filepath.Join(bin, "login"))
	f.must(agents.AdoptLoginPath(t.Context()))
	if path := filepath.SplitList(os.Getenv("PATH")); len(path) != 2 || path[0] != bin {
		t.Fatalf("PATH is %v", path)
	}
	for _, found := range agents.Detect(t.Context()) {
		broken := found.Err != nil && strings.Contains(found.Err.Error(), "needs Node 22")
		if (found.Version == "1.2.3") != (found.Name == "codex") || broken != (found.Name == "qwen") {
			t.Errorf("got %+v", found)
		}
	}
	f.fail(agents.Request{Prompt: "hi", Model: "qwen"}, agents.Fatal, "needs Node 22")
}
