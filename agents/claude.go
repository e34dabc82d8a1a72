package agents

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"cultivar/agents/home"
)

func init() {
	registerProgram(Backend{
		Name: "claude", Title: "Claude Code", Install: "npm install -g @anthropic-ai/claude-code", KeyVariable: "ANTHROPIC_API_KEY",
		login:       `log in by running "claude"; on macOS, use the token from "claude setup-token" as the key`,
		reportsCost: true, models: suggest("sonnet", "opus", "haiku"),
	}, &program{
		mirrors:        claudeMirrors,
		environment:    claudeEnvironment,
		provider:       claudeProvider,
		arguments:      claudeArguments,
		readEvent:      readClaudeEvent,
		transcript:     func(id string) string { return "projects/*/" + id + ".jsonl" },
		readTranscript: func(s *session, line []byte) { s.logged.addClaudeMessage(decodeLine[messageEvent](line)) },
		reopen:         func(id string) []string { return []string{"claude", "--resume", id} },
	})
}

func claudeMirrors(s *session) []home.Mirror {
	return []home.Mirror{{
		User: s.userFolder("CLAUDE_CONFIG_DIR", ".claude"), Private: ".",
		Shared: []string{"*.md", "settings.json", "agents", "commands", "output-styles", "plugins", "rules", "skills"},
		Logins: []string{".credentials.json"},
	}, {
		User: s.userFolder("CLAUDE_CONFIG_DIR", ""), Private: ".", Shared: []string{".claude.json"},
	}}
}

// subscriptionPrefix marks a token from "claude setup-token". On macOS that is how a
// subscription is used, since the usual login is in the keychain, which stays closed.
const subscriptionPrefix = "sk-ant-oat"

func claudeEnvironment(s *session) []string {
	// Two retries leave it room to refresh a login.
	env := []string{"CLAUDE_CONFIG_DIR=" + s.home.Dir, "CLAUDE_CODE_TMPDIR=" + s.home.Dir, "CLAUDE_CODE_MAX_RETRIES=2", "DISABLE_AUTOUPDATER=1"}
	if s.ownEndpoint() {
		env = append(env, "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
	}
	return env
}

func claudeProvider(s *session) (flags, env []string) {
	if strings.HasPrefix(s.key, subscriptionPrefix) {
		return s.modelFlags(), append(s.endpoint("CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_BASE_URL"), "ANTHROPIC_API_KEY=")
	}
	return s.modelFlags(), s.endpoint("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL")
}

func claudeArguments(_ context.Context, s *session) ([]string, error) {
	args := s.withProvider("claude", "--print", "--output-format", "stream-json", "--verbose")
	if os.Geteuid() == 0 { // root may allow tools only by name
		args = append(args, "--permission-mode", "dontAsk", "--allowedTools", "Bash,Edit,Glob,Grep,NotebookEdit,Read,Skill,Task,WebFetch,WebSearch,Write")
	} else {
		args = append(args, "--permission-mode", "bypassPermissions")
	}
	if s.resumes != nil {
		s.before = claudeTotalsBefore(s)
		if args = append(args, "--resume", s.resumes.ID); s.Fork {
			args = append(args, "--fork-session")
		}
	}
	if s.Allowance.USD > 0 && s.choice.Price == nil { // only the program knows its prices
		left := s.Allowance.USD - s.meter.billed
		args = append(args, "--max-budget-usd", strconv.FormatFloat(left, 'f', -1, 64))
	}
	return args, nil
}

// claudeTotals cover a whole conversation, with its sub-agents and its earlier runs.
type claudeTotals struct {
	ModelUsage map[string]struct {
		InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int

		CostUSD   float64
		CostBasis string
	}
}

func (t claudeTotals) sum() (usage Usage, usd float64, guessed bool) {
	for _, model := range t.ModelUsage {
		usage = usage.Add(claudeUsage(messageUsage{model.InputTokens, model.CacheReadInputTokens, model.CacheCreationInputTokens, model.OutputTokens}))
		usd += model.CostUSD
		guessed = guessed || model.CostBasis == "unknown"
	}
	return usage, usd, guessed
}

// claudeTotalsBefore returns the totals that a resumed run starts from.
func claudeTotalsBefore(s *session) (totals claudeTotals) {
	data, _ := s.home.Read(s.transcriptOf(s.resumes.ID), 0) // what we cannot read, it cannot either
	for line := range bytes.Lines(data) {
		if bytes.HasPrefix(line, []byte(`{"type":"cost-state"`)) {
			totals = decodeLine[claudeTotals](line)
		}
	}
	return totals
}

func claudeUsage(usage messageUsage) Usage {
	return Usage{Input: usage.Input + usage.CacheRead + usage.CacheWrite, Cached: usage.CacheRead, Output: usage.Output}
}

func (t tally) addClaudeMessage(event messageEvent) {
	if event.Type == "assistant" {
		t[event.Message.ID] = claudeUsage(event.Message.Usage)
	}
}

func readClaudeEvent(s *session, line []byte) {
	event := decodeLine[messageEvent](line)
	s.readMessage(event)
	s.streamed.addClaudeMessage(event)
	switch {
	case event.Subtype == "api_retry":
		readClaudeRetry(s, line)
	case event.Type == "result":
		now, usd, guessed := decodeLine[claudeTotals](line).sum()
		before, usdBefore, _ := s.before.sum()
		s.total = Usage{Input: now.Input - before.Input, Cached: now.Cached - before.Cached, Output: now.Output - before.Output}
		if !guessed {
			s.cost = usd - usdBefore
		}
		if event.Subtype == "error_max_budget_usd" {
			s.failure = allowanceSpent()
		}
	}
}

// readClaudeRetry lets a run that has done paid work retry briefly by itself, since
// it names its cost only if it is left to end.
func readClaudeRetry(s *session, line []byte) {
	retry := decodeLine[struct {
		Status  int     `json:"error_status"`
		DelayMS float64 `json:"retry_delay_ms"`
		Error   string
	}](line)
	failure := s.classify(retry.Status, fmt.Sprintf("the provider answered %d (%s)", retry.Status, retry.Error))
	failure.RetryAfter = time.Duration(retry.DelayMS) * time.Millisecond
	if s.usage().Tokens() == 0 || failure.RetryAfter > longestQuick {
		s.giveUpIfUnavailable(failure)
	}
}
