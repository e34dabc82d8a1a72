package agents_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/goccy/go-json"
	"github.com/zalando/go-keyring"

	"cultivar/agents"
)

func parseConfig(t *testing.T, text string) (config agents.Config) {
	if err := json.Unmarshal([]byte(text), &config); err != nil {
		t.Fatal(err)
	}
	return config
}

func TestParseModel(t *testing.T) {
	for _, c := range [][4]string{ // name, usual back end; back end, model
		{"auto-gemini-3", "", "gemini", "auto-gemini-3"},
		{"auto-gemini-3", "command", "command", ""},
		{"gemini", "claude", "gemini", ""},
		{"gemini-2.5-pro", "claude", "gemini", "gemini-2.5-pro"},
		{"gemini-2.5-pro", "openai", "openai", "gemini-2.5-pro"},
		{"anything", "", "gemini", "anything"},
		{"sonnet", "claude", "claude", "sonnet"},
		{"claude-cli", "", "claude", ""},
		{"custom:claude-cli:opus", "qwen", "claude", "opus"},
		{"custom:qwen:coder:7b", "openai", "qwen", "coder:7b"},
		{"qwen", "", "qwen", ""},
		{" qwen:qwen3-coder ", "", "qwen", "qwen3-coder"},
		{"qwen:7b", "openai", "openai", "qwen:7b"},
		{"opencode/big-pickle", "", "opencode", "opencode/big-pickle"},
		{"", "codex", "codex", ""},
	} {
		if backend, model := agents.ParseModel(c[0], c[1]); backend != c[2] || model != c[3] {
			t.Errorf("%q with %q gave %q, %q", c[0], c[1], backend, model)
		}
	}
}

func TestChoicesInheritOnlyFromTheirOwnProvider(t *testing.T) {
	config := parseConfig(t, `{"base_url": "http://localhost:1/v1", "key_variable": "MINE", "prices": {"large": {"input": 3, "output": 4}},
		"models": ["small", {"model": "large", "weight": 3}, {"model": "far", "base_url": "http://localhost:2"}, "claude:opus"]}`)
	choices := config.Choices()
	if c := choices[1]; c.Label() != "openai:large" || c.KeyVariable != "MINE" || c.Weight != 3 || c.Price.Output != 4 || choices[0].Priced() {
		t.Errorf("got %+v", choices)
	}
	if choices[2].KeyVariable != "" || choices[3].KeyVariable != "" || choices[3].BaseURL != "" {
		t.Errorf("a key or an address reached another provider: %+v", choices)
	}
	for _, arm := range config.Arms() {
		if got := config.Resolve("", arm.Name).Label(); got != arm.Name {
			t.Errorf("%s resolves to %s", arm.Name, got)
		}
	}
	for request, want := range map[[2]string]string{
		{"", ""}: "openai:small", {"", "auto-gemini-3"}: "openai:small", {"", "other"}: "openai:other",
		{"Claude", ""}: "claude:opus", {"codex", "auto-gemini-3"}: "codex",
	} {
		if got := config.Resolve(request[0], request[1]).Label(); got != want {
			t.Errorf("%q resolves to %s", request, got)
		}
	}
}

func TestValidateNamesTheField(t *testing.T) {
	for text, field := range map[string]string{
		`{}`:                               "",
		`{"backend": "OpenAI "}`:           "",
		`{"backend": "gemeni"}`:            "backend",
		`{"backend": "command"}`:           "command",
		`{"base_url": "localhost:11434"}`:  "base_url",
		`{"base_url": "http://me:sk-@h"}`:  "base_url",
		`{"key_variable": "sk-123"}`:       "key_variable",
		`{"model": "--help"}`:              "model",
		`{"models": ["a", "a"]}`:           "models[1]",
		`{"models": [{"weight": -1}]}`:     "models[0].weight",
		`{"prices": {"m": {"input": -1}}}`: "prices.m",
		`{"price": {"output": 1.5e-5}}`:    "price",
	} {
		err := parseConfig(t, text).Validate()
		fault, _ := errors.AsType[*agents.ConfigError](err)
		if (err == nil) != (field == "") || err != nil && (fault.Field != field || strings.Contains(err.Error(), "sk-")) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func TestHalfAPriceIsNone(t *testing.T) {
	for price, want := range map[agents.Price]bool{{Input: 3}: false, {Input: 3, Output: 15}: true, {}: true} {
		if got := (agents.Choice{Price: &price}).Priced(); got != want {
			t.Errorf("%+v: %v", price, got)
		}
	}
}

func ownSettings(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	keyring.MockInit()
}

func TestSettingsCompleteAProject(t *testing.T) {
	ownSettings(t)
	usual := parseConfig(t, `{"backend": "openai", "base_url": "http://localhost:1", "key_variable": "MINE", "model": "usual", "prices": {"usual": {"input": 1}}}`)
	if err := agents.SaveDefault(usual); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		`{}`:                                 "openai:usual http://localhost:1 MINE",
		`{"model": "other"}`:                 "openai:other http://localhost:1 MINE",
		`{"model": "claude-cli"}`:            "claude",
		`{"backend": "codex"}`:               "codex",
		`{"base_url": "http://localhost:2"}`: "openai http://localhost:2",
	} {
		agent, err := agents.Open(parseConfig(t, text), agents.Environment{})
		if err != nil {
			t.Fatal(err)
		}
		c := agent.Config().Choices()[0]
		if got := strings.TrimSpace(c.Label() + " " + c.BaseURL + " " + c.KeyVariable); got != want || (c.Price != nil) != (c.Model == "usual") {
			t.Errorf("%s gave %q, price %v", text, got, c.Price)
		}
	}
	if err := os.WriteFile(agents.SettingsFile(), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := agents.SaveDefault(usual); err == nil || !strings.Contains(err.Error(), agents.SettingsFile()) || content(agents.SettingsFile()) != "{" {
		t.Errorf("a damaged file gave %v", err)
	}
}

func TestKeyComesFromTheKeyring(t *testing.T) {
	ownSettings(t)
	const key = "kept-in-the-keyring"
	f := newFixture(t, func(f *fixture, url string) agents.Config {
		f.must(agents.SaveKey("STORED", key+"\n"))
		return agents.Config{BaseURL: url, KeyVariable: "STORED"}
	})
	reply := f.succeed(agents.Request{Prompt: "is it " + key + "?"})
	if f.lastCall().Key != key || strings.Contains(content(agents.SettingsFile())+reply.Prompts[0], key) {
		t.Errorf("sent %q, recorded %q", f.lastCall().Key, reply.Prompts)
	}
	f.must(agents.SaveKey("STORED", ""))
	f.fail(agents.Request{Prompt: "hi"}, agents.Fatal, "put a valid key in STORED")
}
