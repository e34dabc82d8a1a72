package agents

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/goccy/go-json"

	"cultivar/agents/home"
)

func init() {
	registerProgram(Backend{
		Name: "gemini", Title: "Gemini CLI", Install: "npm install -g @google/gemini-cli", KeyVariable: "GEMINI_API_KEY",
		login: `log in by running "gemini"`, models: suggest("auto", "pro", "flash", "flash-lite"),
	}, &program{
		mirrors: geminiMirrors,
		environment: func(s *session) []string {
			// Its own sandbox cannot start inside ours.
			return []string{"GEMINI_CLI_HOME=" + s.home.Dir, "GEMINI_SANDBOX=false", "NO_BROWSER=true"}
		},
		provider: func(s *session) (flags, env []string) {
			return s.modelFlags(), s.endpoint("GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL")
		},
		arguments:      geminiArguments,
		readEvent:      readGeminiEvent,
		readLog:        readGeminiLog,
		transcript:     func(id string) string { return ".gemini/tmp/*/chats/session-*-" + id[:8] + ".jsonl" },
		readTranscript: readGeminiTranscript,
		reopen:         func(id string) []string { return []string{"gemini", "--resume", id} },
		handOver:       handOverGemini,
		handOverAlways: true,
	})
}

const authSetting = "security.auth.selectedType"

func geminiMirrors(s *session) []home.Mirror {
	mirror := home.Mirror{
		User: filepath.Join(s.userFolder("GEMINI_CLI_HOME", ""), ".gemini"), Private: ".gemini",
		Shared: []string{
			"*.md", ".env", "google_accounts.json", "gemini-credentials.json", "mcp-server-enablement.json",
			"agents", "commands", "extensions", "policies", "skills",
		},
		Logins:    []string{"oauth_creds.json", "mcp-oauth-tokens.json"},
		Settings:  "settings.json",
		Defaults:  object{},
		Overrides: object{"general.maxAttempts": 1, "general.enableAutoUpdate": false},
	}
	if s.ownEndpoint() {
		mirror.Overrides[authSetting] = "gemini-api-key"
	} else if s.key != "" {
		mirror.Defaults[authSetting] = "gemini-api-key"
	}
	return []home.Mirror{mirror}
}

func geminiArguments(_ context.Context, s *session) ([]string, error) {
	args := s.withProvider("gemini", "--skip-trust", "--approval-mode", "yolo", "--output-format", "stream-json")
	switch {
	case s.resumes == nil:
		return args, nil
	case s.Fork:
		return append(args, "--session-file", s.home.Path(s.transcriptOf(s.resumes.ID))), nil
	}
	return append(args, "--resume", s.resumes.ID), nil
}

type geminiEvent struct {
	Type, Role, Content, Status, Output, Message string

	SessionID  string `json:"session_id"`
	ToolName   string `json:"tool_name"`
	Parameters json.RawMessage
	Error      struct{ Message string }
	Stats      struct {
		Total  int `json:"total_tokens"`
		Input  int `json:"input_tokens"`
		Cached int
	}
}

func readGeminiEvent(s *session, line []byte) {
	switch event := decodeLine[geminiEvent](line); event.Type {
	case "init":
		s.identify(event.SessionID)
	case "message":
		if event.Role == "assistant" {
			s.say(event.Content)
		}
	case "tool_use":
		s.useTool(event.ToolName, event.Parameters)
	case "tool_result":
		s.emit(EventResult, cmp.Or(event.Output, event.Error.Message))
	case "error":
		s.emit(EventNotice, event.Message)
	case "result":
		s.finished = true
		s.total = Usage{Input: event.Stats.Input, Cached: event.Stats.Cached, Output: event.Stats.Total - event.Stats.Input}
		if event.Status != "success" {
			s.failure = s.classify(0, cmp.Or(event.Error.Message, "the model's answer could not be read"))
		}
	}
}

var geminiStatus = regexp.MustCompile(`^\s+(?:status|code): ([45]\d\d),?\s*$`)

// readGeminiLog finds the HTTP status, which its result leaves out.
func readGeminiLog(s *session, line []byte) {
	if match := geminiStatus.FindSubmatch(line); match != nil {
		s.status, _ = strconv.Atoi(string(match[1]))
	}
}

func readGeminiTranscript(s *session, line []byte) {
	message := decodeLine[struct {
		ID     string
		Tokens struct{ Input, Cached, Total int }
	}](line)
	if tokens := message.Tokens; tokens.Total > 0 {
		s.logged[message.ID] = Usage{Input: tokens.Input, Cached: tokens.Cached, Output: tokens.Total - tokens.Input}
	}
}

// handOverGemini files the conversation under the short name that Gemini has for the
// folder. If it has none, it adopts any whose marker names the folder.
func handOverGemini(_ context.Context, s *session) error {
	user := geminiMirrors(s)[0].User
	registry, _ := os.ReadFile(filepath.Join(user, "projects.json")) // absent before its first use
	short := decodeLine[struct{ Projects map[string]string }](registry).Projects[s.dir]
	folder := filepath.Join(user, "tmp", cmp.Or(short, "cultivar-"+shortDigest(s.dir)))
	if err := writePrivate(filepath.Join(folder, ".project_root"), []byte(s.dir)); err != nil {
		return err
	}
	name := s.transcriptOf(s.id)
	return s.copyTranscript(name, filepath.Join(folder, "chats", filepath.Base(name)))
}
