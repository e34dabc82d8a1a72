package agents

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/goccy/go-json"
	"github.com/google/uuid"

	"cultivar/agents/home"
)

func init() {
	registerProgram(Backend{
		Name: "qwen", Title: "Qwen Code", Install: "npm install -g @qwen-code/qwen-code", KeyVariable: "OPENAI_API_KEY",
		login: `log in by running "qwen"`, anyVendor: true, models: suggest("qwen3-coder-plus", "qwen3-coder-flash"),
	}, &program{
		mirrors: qwenMirrors,
		environment: func(s *session) []string {
			return []string{"QWEN_HOME=" + s.home.Dir, "QWEN_RUNTIME_DIR=" + s.home.Dir, "QWEN_SANDBOX=false", "QWEN_CODE_SUPPRESS_YOLO_WARNING=1", "NO_BROWSER=true"}
		},
		provider:       qwenProvider,
		arguments:      qwenArguments,
		readEvent:      readQwenEvent,
		transcript:     func(id string) string { return "projects/*/chats/" + id + ".jsonl" },
		readTranscript: readQwenTranscript,
		reopen:         func(id string) []string { return []string{"qwen", "--resume", id} },
		handOverAlways: true,
	})
}

func qwenMirrors(s *session) []home.Mirror {
	mirror := home.Mirror{
		User: s.userFolder("QWEN_HOME", ".qwen"), Private: ".",
		Shared:   []string{"*.md", ".env", "agents", "commands", "extensions", "rules", "skills"},
		Logins:   []string{"oauth_creds.json", "mcp-oauth-tokens.json"},
		Settings: "settings.json",
		Defaults: object{},
		Overrides: object{
			"general.enableAutoUpdate": false, "general.chatRecording": true, "model.generationConfig.maxRetries": 0,
			// These make further paid calls, with tools, after the answer.
			"memory.enableManagedAutoMemory": false, "memory.enableManagedAutoDream": false, "memory.enableAutoSkill": false,
		},
	}
	if s.key != "" && s.agent.env.getenv("OPENAI_BASE_URL") != "" {
		mirror.Defaults[authSetting] = "openai"
	}
	return []home.Mirror{mirror}
}

func qwenProvider(s *session) (flags, env []string) {
	if flags = s.modelFlags(); s.ownEndpoint() {
		flags = append(flags, "--auth-type", "openai")
	}
	return flags, s.endpoint("OPENAI_API_KEY", "OPENAI_BASE_URL")
}

func qwenArguments(_ context.Context, s *session) ([]string, error) {
	args := s.withProvider("qwen", "--approval-mode", "yolo", "--output-format", "stream-json")
	if s.resumes == nil {
		return args, nil
	}
	id, err := s.resumes.ID, error(nil)
	if s.Fork {
		id, err = forkQwen(s)
	}
	return append(args, "--resume", id), err
}

var qwenFolderField = regexp.MustCompile(`"cwd":"(?:[^"\\]|\\.)*"`)

// forkQwen copies the transcript, since Qwen resumes only what was held in the same folder.
func forkQwen(s *session) (string, error) {
	data, err := s.home.Read(s.transcriptOf(s.resumes.ID), 0)
	if err != nil {
		return "", errLost
	}
	id := uuid.NewString()
	folder, err := json.Marshal(s.dir)
	if err != nil {
		return "", err
	}
	data = bytes.ReplaceAll(data, []byte(s.resumes.ID), []byte(id))
	data = qwenFolderField.ReplaceAllLiteral(data, append([]byte(`"cwd":`), folder...))
	return id, s.home.Write("projects/"+qwenFolderName(s.dir)+"/chats/"+id+".jsonl", data)
}

// qwenFolderName has a dash for every UTF-16 unit that is not an ASCII letter or digit.
func qwenFolderName(dir string) string {
	var name strings.Builder
	for _, r := range dir {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			name.WriteRune(r)
		} else {
			name.WriteString(strings.Repeat("-", utf16.RuneLen(r)))
		}
	}
	return name.String()
}

// readQwenEvent leaves out the closing total, which includes earlier runs.
func readQwenEvent(s *session, line []byte) {
	event := decodeLine[messageEvent](line)
	s.readMessage(event)
	if usage := event.Message.Usage; event.Type == "assistant" {
		s.streamed[event.Message.ID] = Usage{Input: usage.Input, Cached: usage.CacheRead, Output: usage.Output}
	}
}

type qwenRecord struct {
	UUID          string
	SystemPayload struct {
		UIEvent struct {
			Name   string `json:"event.name"`
			Status int    `json:"status_code"`
			Error  string `json:"error_message"`
			Input  int    `json:"input_token_count"`
			Cached int    `json:"cached_content_token_count"`
			Total  int    `json:"total_token_count"`
		}
	}
}

// readQwenTranscript also finds the failures that Qwen retries in silence for minutes.
func readQwenTranscript(s *session, line []byte) {
	record := decodeLine[qwenRecord](line)
	switch event := record.SystemPayload.UIEvent; event.Name {
	case "qwen-code.api_response":
		s.logged[record.UUID] = Usage{Input: event.Input, Cached: event.Cached, Output: event.Total - event.Input}
	case "qwen-code.api_error":
		if !s.finished {
			s.giveUpIfUnavailable(s.classify(event.Status, cmp.Or(event.Error, "the request failed")))
		}
	}
}
