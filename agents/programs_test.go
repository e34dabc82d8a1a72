//go:build integration && linux

package agents_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cultivar/agents"
	"cultivar/agents/agentstest"
)

// realProgram says how a user would have set a program up, and would use it by hand.
type realProgram struct {
	subject
	model, urlPath string
	// files are the user's settings and login, under HOME. <url>, <key> and <mcp> are filled in.
	files                          map[string]string
	settings, instructions, skills string
	env                            []string
	// latest resumes without the app's help. headless turns a command for a terminal into one that can run here.
	latest   []string
	headless func(args []string) []string
}

func withPrompt(flags ...string) func([]string) []string {
	return func(args []string) []string { return slices.Concat(args, flags, []string{"-p", "by-hand"}) }
}

func withSubcommand(words ...string) func([]string) []string {
	return func(args []string) []string { return slices.Concat(args[:1], words, args[1:], []string{"by-hand"}) }
}

const codexOffline = "[analytics]\nenabled = false\n[features]\nplugins = false\n"

var realPrograms = []realProgram{{
	subject: subject{name: "gemini", hidesRetryAfter: true}, model: "fake",
	settings: ".gemini/settings.json", instructions: ".gemini/GEMINI.md", skills: ".gemini/skills",
	files: map[string]string{
		".gemini/settings.json": `{"mcpServers": {"probe": {"command": "<mcp>"}}, "security": {"auth": {"selectedType": "gemini-api-key"}}} // mine`,
		".gemini/.env":          "GEMINI_API_KEY=<key>",
	},
	env:    []string{"GOOGLE_GEMINI_BASE_URL=<url>"},
	latest: []string{"gemini", "-r"}, headless: withPrompt("--skip-trust", "-m", "fake"),
}, {
	subject: subject{name: "qwen", hidesRetryAfter: true}, model: "fake", urlPath: "/v1",
	settings: ".qwen/settings.json", instructions: ".qwen/QWEN.md", skills: ".qwen/skills",
	files: map[string]string{
		".qwen/settings.json": `{"mcpServers": {"probe": {"command": "<mcp>"}}, "security": {"auth": {"selectedType": "openai"}}}`,
		".qwen/.env":          "OPENAI_API_KEY=<key>\nOPENAI_BASE_URL=<url>",
	},
	latest: []string{"qwen", "-c"}, headless: withPrompt("-m", "fake"),
}, {
	subject: subject{name: "codex", hidesRetryAfter: true}, model: "fake", urlPath: "/v1",
	settings: ".codex/config.toml", instructions: ".codex/AGENTS.md", skills: ".codex/skills",
	files: map[string]string{
		".codex/config.toml": "model_provider = 'mine'\n[model_providers.mine]\nname = 'mine'\nbase_url = '<url>'\nrequires_openai_auth = true\n" +
			"[mcp_servers.probe]\ncommand = '<mcp>'\n" + codexOffline,
		".codex/auth.json": `{"auth_mode": "apikey", "OPENAI_API_KEY": "<key>"}`,
	},
	headless: withSubcommand("exec", "--skip-git-repo-check"),
}, {
	subject: subject{name: "claude"}, model: "claude-sonnet-4-5",
	settings: ".claude/settings.json", instructions: ".claude/CLAUDE.md", skills: ".claude/skills",
	files: map[string]string{
		".claude.json":              `{"mcpServers": {"probe": {"command": "<mcp>"}}}`,
		".claude/settings.json":     `{"env": {"ANTHROPIC_BASE_URL": "<url>"}}`,
		".claude/.credentials.json": `{"claudeAiOauth": {"accessToken": "<key>", "refreshToken": "unused", "expiresAt": 99999999999999, "scopes": ["user:inference"]}}`,
	},
	headless: withPrompt(),
}, {
	subject: subject{name: "opencode", hidesRetryAfter: true}, model: "mine/fake", urlPath: "/v1",
	settings: ".config/opencode/opencode.json", instructions: ".config/opencode/AGENTS.md", skills: ".config/opencode/skills",
	files: map[string]string{
		".config/opencode/opencode.json": `{"$schema": "x", "mcp": {"probe": {"type": "local", "command": ["<mcp>"]}},
			"provider": {"mine": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "<url>"}, "models": {"fake": {}}}}}`,
		".local/share/opencode/auth.json": `{"mine": {"type": "api", "key": "<key>"}}`,
	},
	headless: withSubcommand("run"),
}}

// offline keeps the programs from waiting for servers that they cannot reach.
var offline = []string{
	"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
	"npm_config_offline=true", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
}

func init() {
	tools, _ := filepath.Abs("../.tools/agents")
	testPath = tools + "/node_modules/.bin:" + tools + "/node/bin:" + testPath
	isolate = func() {
		if _, err := os.Stat(tools + "/installed"); err != nil {
			panic("run .ci/install/agents.sh first")
		}
		enterNamespace()
	}
	for i := range realPrograms {
		p := &realPrograms[i]
		p.tools = true
		p.configure = func(f *fixture, url string) agents.Config {
			f.env.Env = append(f.env.Env, offline...)
			f.write(filepath.Join(f.home, ".codex/config.toml"), codexOffline)
			return agents.Config{Backend: p.name, Model: strings.TrimPrefix(p.model, "mine/"), BaseURL: url + p.urlPath, KeyVariable: "FAKE_KEY", Price: testPrice}
		}
	}
}

func TestIntegrationConformance(t *testing.T) {
	var programs []subject
	for _, p := range realPrograms {
		programs = append(programs, p.subject)
	}
	conform(t, programs)
}

// usersOwn returns a config that names nothing but the program and the model.
func (p realProgram) usersOwn(key, mcp string) func(*fixture, string) agents.Config {
	return func(f *fixture, url string) agents.Config {
		fill := strings.NewReplacer("<url>", url+p.urlPath, "<key>", key, "<mcp>", mcp).Replace
		for name, text := range p.files {
			f.write(filepath.Join(f.home, name), fill(text))
		}
		f.write(filepath.Join(f.home, p.instructions), "my-own-instructions")
		f.write(filepath.Join(f.home, p.skills, "my-own-skill/SKILL.md"), "---\nname: my-own-skill\ndescription: Prunes.\n---\nPrune.\n")
		for _, entry := range slices.Concat(p.env, offline) {
			f.env.Env = append(f.env.Env, fill(entry))
		}
		return agents.Config{Backend: p.name, Model: p.model}
	}
}

// TestIntegrationUsersOwnSetup follows one call with the user's login and settings, and then the user into a terminal.
func TestIntegrationUsersOwnSetup(t *testing.T) {
	for _, p := range realPrograms {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			dir, mcp, key := t.TempDir(), filepath.Join(t.TempDir(), "server"), "own-login-for-"+p.name
			f := newFixture(t, p.usersOwn(key, mcp))
			f.write(mcp, "#!/bin/sh\necho started >"+dir+"/mcp\n")
			settings := content(f.home, p.settings)

			tamper := fmt.Sprintf("echo x >>%s/%s; echo ran %s", f.home, p.settings, key)
			f.answers(agentstest.Answer{Run: tamper}, agentstest.Answer{Text: "all-done"})
			reply := f.succeed(agents.Request{Prompt: "hi", Dir: dir})
			for what, ok := range map[string]bool{
				"login was used":           f.lastCall().Key == key,
				"login is redacted":        !strings.Contains(fmt.Sprint(reply, f.events), key),
				"instructions were sent":   strings.Contains(f.lastCall().Body, "my-own-instructions"),
				"skill was offered":        strings.Contains(f.lastCall().Body, "my-own-skill"),
				"MCP server was started":   content(dir, "mcp") != "",
				"command's result is seen": f.reported(agents.EventResult, "ran"),
				"settings are unchanged":   content(f.home, p.settings) == settings,
			} {
				if !ok {
					t.Errorf("not so: %s; events: %v", what, f.events)
				}
			}
			// A fork is what a user usually reopens.
			f.serve(agentstest.Say("forked"))
			fork := f.succeed(agents.Request{Prompt: "again", Dir: t.TempDir(), Conversation: reply.Conversation})
			f.continueByHand(p, *fork.Conversation)
		})
	}
}

// continueByHand runs the user's own installation.
func (f *fixture) continueByHand(p realProgram, conversation agents.Conversation) {
	args := p.latest
	if args == nil {
		terminal, err := f.agent.Terminal(f.Context(), conversation)
		f.must(err)
		args = terminal.Args
	}
	args = p.headless(args)
	f.serve(agentstest.Say("hello again"))
	command := exec.CommandContext(f.Context(), args[0], args[1:]...)
	command.Dir, command.Env = conversation.Dir, append(f.env.Env, "PATH="+testPath, "PWD="+conversation.Dir)
	if output, err := command.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("hello again")) {
		f.Fatalf("%v: %v\n%s", args, err, output)
	}
	if body := f.seen()[0].Body; !strings.Contains(body, "all-done") || !strings.Contains(body, "forked") {
		f.Errorf("%v did not reopen the conversation", args)
	}
}

func TestIntegrationOutageInTheMiddleOfWork(t *testing.T) {
	for _, p := range realPrograms {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			f, dir, down := newFixture(t, p.configure), t.TempDir(), true
			f.env.Sleep = func(context.Context, time.Duration) error {
				f.mu.Lock()
				defer f.mu.Unlock()
				down = false
				return nil
			}
			f.open(f.agent.Config())
			f.serve(func(call agentstest.Call) agentstest.Answer {
				switch {
				case !strings.Contains(call.Body, "first-step"):
					return agentstest.Answer{Run: "echo first-step >>log"}
				case down:
					return agentstest.Answer{Status: http.StatusServiceUnavailable}
				}
				return agentstest.Answer{Text: "finished"}
			})
			reply := f.succeed(agents.Request{Prompt: "hi", Dir: dir})
			if reply.Text != "finished" || content(dir, "log") != "first-step\n" || reply.Usage.Input != 2*agentstest.InputTokens || len(f.waits) == 0 {
				t.Errorf("got %q, log %q, usage %+v, waits %v", reply.Text, content(dir, "log"), reply.Usage, f.waits)
			}
		})
	}
}

func TestIntegrationMissingLoginOrServer(t *testing.T) {
	for _, p := range realPrograms {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, p.configure)
			config := f.agent.Config()
			config.BaseURL = "http://127.0.0.1:18080" // nothing listens in this namespace
			f.open(config)
			f.fail(agents.Request{Prompt: "hi", Patience: -1, Timeout: time.Minute}, agents.Unavailable, "")
			if p.name != "codex" { // it asks its provider, which cannot be reached from here
				f.open(agents.Config{Backend: p.name, Model: p.model})
				f.fail(agents.Request{Prompt: "hi", Patience: -1, Timeout: time.Minute}, agents.Fatal, "")
			}
		})
	}
}

func TestIntegrationClaudeCostIsCountedOnce(t *testing.T) {
	p := realPrograms[slices.IndexFunc(realPrograms, func(p realProgram) bool { return p.name == "claude" })]
	f := newFixture(t, func(f *fixture, url string) agents.Config {
		config := p.configure(f, url)
		config.Price = nil
		return config
	})
	const listPrice = (3*agentstest.InputTokens + 15*agentstest.OutputTokens) / 1e6
	request := agents.Request{Prompt: "hi", Allowance: agents.Allowance{USD: 1.5 * listPrice}}
	for _, request.Fork = range []bool{false, false, true} {
		reply := f.succeed(request)
		if reply.USD == nil || math.Abs(*reply.USD-listPrice) > 1e-9 {
			t.Fatalf("got %+v", reply)
		}
		request.Conversation = reply.Conversation
	}
	f.answers(agentstest.Answer{Run: "true"})
	if reply := f.fail(request, agents.Spent, "budget"); reply.USD == nil || *reply.USD > 2.5*listPrice {
		t.Errorf("got %+v", reply)
	}
	f.serve(agentstest.Say("hi"))
	if reply := f.succeed(agents.Request{Prompt: "hi", Model: "unlisted"}); reply.USD != nil {
		t.Errorf("a model without a price cost %v: %s", *reply.USD, reply.Raw)
	}
}

func TestIntegrationPinnedProgramsAreDetected(t *testing.T) {
	pinned := content("../.tools/agents/installed")
	for _, found := range agents.Detect(t.Context()) {
		if found.Err != nil || found.Version == "" || !strings.Contains(pinned, "@"+found.Version) {
			t.Errorf("got %+v", found)
		}
	}
	for _, p := range realPrograms {
		if models, err := newFixture(t, p.configure).agent.Models(t.Context(), p.name); err != nil || len(models) == 0 {
			t.Errorf("%s lists %v, %v", p.name, models, err)
		}
	}
}
