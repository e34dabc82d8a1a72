package agents

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/agents/home"
	"cultivar/sandbox"
)

func init() {
	registerProgram(Backend{
		Name: "opencode", Title: "OpenCode", Install: "npm install -g opencode-ai",
		login: `run "opencode auth login"`, anyVendor: true,
		models: func(ctx context.Context, c *call) ([]string, error) {
			output, err := c.programOutput(ctx, "opencode", "models")
			return strings.Fields(string(output)), err
		},
	}, &program{
		mirrors:     openCodeMirrors,
		environment: openCodeEnvironment,
		provider:    openCodeProvider,
		arguments:   openCodeArguments,
		readEvent:   readOpenCodeEvent,
		readLog:     readOpenCodeLog,
		reopen:      func(id string) []string { return []string{"opencode", "--session", id} },
		handOver:    handOverOpenCode,
	})
}

func openCodeMirrors(s *session) []home.Mirror {
	return []home.Mirror{{
		User: filepath.Join(s.userFolder("XDG_CONFIG_HOME", ".config"), "opencode"), Private: "config/opencode",
		Shared: []string{"*.md", "*.txt", "opencode.json*", "config.json", "agent*", "command*", "mode*", "plugin*", "prompt*", "skill*", "tool*"},
	}, {
		User: filepath.Join(s.userFolder("XDG_DATA_HOME", ".local/share"), "opencode"), Private: "data/opencode",
		Logins: []string{"auth.json", "mcp-auth.json"},
	}, {
		User: filepath.Join(s.userFolder("XDG_STATE_HOME", ".local/state"), "opencode"), Private: "state/opencode",
		Shared: []string{"model.json"},
	}}
}

func openCodeEnvironment(s *session) []string {
	env := []string{"OPENCODE_DISABLE_AUTOUPDATE=1"}
	for _, kind := range []string{"config", "data", "state", "cache"} {
		env = append(env, "XDG_"+strings.ToUpper(kind)+"_HOME="+s.home.Path(kind))
	}
	return env
}

func openCodeProvider(s *session) (flags, env []string) {
	if s.choice.BaseURL == "" {
		return s.modelFlags(), s.endpoint(s.keyVariable(), "")
	}
	config, _ := json.Marshal(object{"provider": object{"cultivar": object{ // plain values cannot fail
		"npm":     "@ai-sdk/openai-compatible",
		"options": object{"baseURL": s.choice.BaseURL, "apiKey": "{env:CULTIVAR_API_KEY}"},
		"models":  object{s.choice.Model: object{}},
	}}})
	return []string{"--model", "cultivar/" + s.choice.Model}, []string{"OPENCODE_CONFIG_CONTENT=" + string(config), "CULTIVAR_API_KEY=" + s.key}
}

func openCodeArguments(ctx context.Context, s *session) ([]string, error) {
	if err := s.prepareOpenCode(ctx); err != nil {
		return nil, err
	}
	// A title spares a paid call for one.
	args := s.withProvider("opencode", "run", "--format", "json", "--auto", "--title", filepath.Base(s.dir), "--dir", s.dir, "--print-logs", "--log-level", "ERROR")
	if s.resumes == nil {
		return args, nil
	}
	id, err := s.resumes.ID, error(nil)
	if s.Fork {
		id, err = forkOpenCode(ctx, s)
	}
	return append(args, "--session", id), err
}

// prepareOpenCode has one process create or upgrade the database. Several that start
// at once would collide in doing so.
func (s *session) prepareOpenCode(ctx context.Context) error {
	select {
	case s.agent.preparing <- struct{}{}:
		defer func() { <-s.agent.preparing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.agent.prepared[s.home.Dir] {
		return nil
	}
	_, err := s.output(ctx, s.command("opencode", "session", "list", "--max-count", "1"))
	if err != nil && KindOf(err) != Failed { // the run itself will explain any other fault
		return err
	}
	s.agent.prepared[s.home.Dir] = true
	return nil
}

// openCodeID is a kind, a time that orders the messages, and a random part.
var openCodeID = regexp.MustCompile(`\b((?:ses|msg|prt)_[0-9a-f]{12})[0-9A-Za-z]{14}\b`)

// forkOpenCode imports a copy under new ids, since its own fork goes on writing in the old folder.
func forkOpenCode(ctx context.Context, s *session) (string, error) {
	data, err := exportOpenCode(ctx, s, s.resumes.ID)
	if err != nil {
		return "", err
	}
	salt := rand.Text()
	renew := func(id []byte) []byte {
		digest := sha256.Sum256(append([]byte(salt), id...))
		return fmt.Appendf(nil, "%s%x", openCodeID.ReplaceAll(id, []byte("$1")), digest[:7])
	}
	name := "fork-" + salt + ".json"
	if err := s.home.Write(name, openCodeID.ReplaceAllFunc(data, renew)); err != nil {
		return "", err
	}
	defer func() { s.warn("cannot remove a temporary file", s.home.Remove(name)) }()
	if _, err = s.output(ctx, s.command("opencode", "import", s.home.Path(name))); KindOf(err) == Failed {
		err = errLost
	}
	return string(renew([]byte(s.resumes.ID))), err
}

// exportOpenCode returns a conversation, moved to the session's folder.
func exportOpenCode(ctx context.Context, s *session, id string) ([]byte, error) {
	data, err := s.output(ctx, s.command("opencode", "export", id))
	if err != nil && KindOf(err) != Failed {
		return nil, err
	}
	exported := decodeLine[struct {
		Info     object          `json:"info"`
		Messages json.RawMessage `json:"messages"`
	}](data)
	if exported.Info["id"] != id {
		return nil, errLost
	}
	exported.Info["directory"] = s.dir
	delete(exported.Info, "permission") // the agent could have granted itself any
	return json.Marshal(exported)
}

func handOverOpenCode(ctx context.Context, s *session) error {
	data, err := exportOpenCode(ctx, s, s.id)
	if err != nil {
		return err
	}
	path := s.home.Dir + "." + rand.Text() + ".json"
	if err := writePrivate(path, data); err != nil {
		return err
	}
	defer os.Remove(path)
	command := s.call.command("opencode", "import", path)
	command.Env = append(command.Env, "PWD="+s.dir, "OPENCODE_DISABLE_PROJECT_CONFIG=1")
	command.Policy = sandbox.Policy{Off: true, KeepKeys: true}
	_, err = s.output(ctx, command)
	return err
}

type openCodeEvent struct {
	Type, SessionID string
	Part            struct {
		ID, Text, Tool, Reason string

		State struct {
			Input         json.RawMessage
			Output, Error string
		}
		Tokens struct {
			Input, Output, Reasoning int
			Cache                    struct{ Read, Write int }
		}
		Cost float64
	}
	Error struct {
		Name string
		Data struct {
			Message    string
			StatusCode int
		}
	}
}

func readOpenCodeEvent(s *session, line []byte) {
	event := decodeLine[openCodeEvent](line)
	s.identify(event.SessionID)
	switch part := event.Part; event.Type {
	case "text":
		s.say(part.Text + "\n")
	case "tool_use":
		s.useTool(part.Tool, part.State.Input)
		s.emit(EventResult, cmp.Or(part.State.Output, part.State.Error))
	case "step_finish":
		tokens := part.Tokens
		s.streamed[part.ID] = Usage{Input: tokens.Input + tokens.Cache.Read + tokens.Cache.Write, Cached: tokens.Cache.Read, Output: tokens.Output + tokens.Reasoning}
		s.cost += part.Cost // 0 also stands for unknown
		s.finished = part.Reason == "stop"
	case "error":
		if s.failure == nil {
			s.failure = s.classify(event.Error.Data.StatusCode, cmp.Or(event.Error.Data.Message, event.Error.Name))
		}
	}
}

var openCodeLogError = regexp.MustCompile(`(message="stream error" .*small=false|message=failed) .*?error="((?:[^"\\]|\\.)*)"`)

// readOpenCodeLog finds the failures that it retries in silence, or reports as unknown.
func readOpenCodeLog(s *session, line []byte) {
	match := openCodeLogError.FindSubmatch(line)
	if match == nil {
		return
	}
	if failure := s.classify(0, string(match[2])); failure.Kind == Fatal && bytes.HasSuffix(match[1], []byte("failed")) {
		s.failure = failure
	} else {
		s.giveUpIfUnavailable(failure)
	}
}
