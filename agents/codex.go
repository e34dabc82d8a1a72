package agents

import (
	"bytes"
	"context"
	"fmt"

	"github.com/goccy/go-json"

	"cultivar/agents/home"
)

func init() {
	registerProgram(Backend{
		Name: "codex", Title: "Codex", Install: "npm install -g @openai/codex", KeyVariable: "CODEX_API_KEY",
		login: `run "codex login"`, models: codexModels,
	}, &program{
		mirrors: func(s *session) []home.Mirror {
			return []home.Mirror{{
				User: s.userFolder("CODEX_HOME", ".codex"), Private: ".",
				Shared: []string{"*.md", "*.toml", ".env", "hooks.json", "agents", "plugins", "prompts", "rules", "skills"},
				Logins: []string{"auth.json", ".credentials.json"},
			}}
		},
		environment:    func(s *session) []string { return []string{"CODEX_HOME=" + s.home.Dir} },
		provider:       codexProvider,
		arguments:      codexArguments,
		readEvent:      readCodexEvent,
		transcript:     func(id string) string { return "sessions/*/*/*/rollout-*-" + id + ".jsonl" },
		readTranscript: readCodexTranscript,
		reopen:         func(id string) []string { return []string{"codex", "resume", id} },
		handOver:       handOverCodex,
	})
}

func codexProvider(s *session) (flags, env []string) {
	if flags = s.modelFlags(); s.choice.BaseURL != "" {
		provider := fmt.Sprintf(`{name="cultivar",base_url=%q,env_key="CODEX_API_KEY",wire_api="responses"}`, s.choice.BaseURL)
		flags = append(flags, "-c", "model_providers.cultivar="+provider, "-c", "model_provider=cultivar")
	}
	return flags, s.endpoint("CODEX_API_KEY", "")
}

func codexArguments(_ context.Context, s *session) ([]string, error) {
	// Its own sandbox cannot start inside ours. Without --cd it would resume in the old folder.
	args := s.withProvider("codex", "exec", "--json", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox", "--cd", s.dir)
	switch {
	case s.resumes == nil:
	case s.Fork:
		args = append(args, "fork", s.resumes.ID)
	default:
		args = append(args, "resume", s.resumes.ID)
	}
	return append(args, "-"), nil
}

type codexUsage struct {
	Input  int `json:"input_tokens"`
	Cached int `json:"cached_input_tokens"`
	Output int `json:"output_tokens"`
}

func (u codexUsage) usage() Usage { return Usage{Input: u.Input, Cached: u.Cached, Output: u.Output} }

type codexEvent struct {
	Type, Message string
	ThreadID      string `json:"thread_id"`
	Item          struct {
		Type, Text, Message, Command, Server, Tool, Query string

		Output             string `json:"aggregated_output"`
		Changes, Arguments json.RawMessage
	}
	Usage codexUsage
	Error struct{ Message string }
}

func readCodexEvent(s *session, line []byte) {
	event := decodeLine[codexEvent](line)
	switch item := event.Item; event.Type + " " + item.Type {
	case "thread.started ":
		s.identify(event.ThreadID)
	case "item.completed agent_message":
		s.answer.Reset()
		s.say(item.Text + "\n")
	case "item.started command_execution":
		s.useTool("shell", []byte(item.Command))
	case "item.completed command_execution":
		s.emit(EventResult, item.Output)
	case "item.completed file_change":
		s.useTool("apply_patch", item.Changes)
	case "item.started mcp_tool_call":
		s.useTool(item.Server+"."+item.Tool, item.Arguments)
	case "item.completed web_search":
		s.useTool("web_search", []byte(item.Query))
	case "item.completed error":
		s.emit(EventNotice, item.Message)
	case "error ":
		s.giveUpIfUnavailable(s.classify(0, event.Message))
	case "turn.failed ":
		s.failure = s.classify(0, event.Error.Message)
	case "turn.completed ":
		if s.finished = true; s.resumes == nil { // or else it includes earlier runs
			s.total = event.Usage.usage()
		}
	}
}

func readCodexTranscript(s *session, line []byte) {
	record := decodeLine[struct {
		Payload struct {
			Type string
			Info struct {
				Total codexUsage `json:"total_token_usage"`
				Last  codexUsage `json:"last_token_usage"`
			}
		}
	}](line)
	if info := record.Payload.Info; record.Payload.Type == "token_count" {
		s.logged[fmt.Sprint(info.Total)] = info.Last.usage()
	}
}

// handOverCodex copies the ancestors too, since a fork only points to the turns before it.
func handOverCodex(_ context.Context, s *session) error {
	copied := map[string]bool{}
	for id := s.id; conversationID.MatchString(id) && !copied[id]; {
		name := s.transcriptOf(id)
		if err := s.mirrorTranscript(name); err != nil {
			return err
		}
		data, _ := s.home.Read(name, 0) // it was read just now
		first, _, _ := bytes.Cut(data, []byte("\n"))
		copied[id], id = true, decodeLine[codexHeader](first).Payload.Base.ThreadID
	}
	return nil
}

type codexHeader struct {
	Payload struct {
		Base struct {
			ThreadID string `json:"thread_id"`
		} `json:"history_base"`
	}
}

func codexModels(ctx context.Context, c *call) ([]string, error) {
	output, err := c.programOutput(ctx, "codex", "debug", "models")
	var models []string
	for _, model := range decodeLine[struct {
		Models []struct{ Slug, Visibility string }
	}](output).Models {
		if model.Visibility == "list" {
			models = append(models, model.Slug)
		}
	}
	return models, err
}
