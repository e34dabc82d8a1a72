package agents

import "context"

func init() {
	for _, name := range []string{"gemini", "qwen", "codex", "claude", "opencode"} {
		register(Backend{Name: name, Title: name, ask: func(context.Context, *call, string) (string, error) {
			return "", fatal("", "this back end is not built yet")
		}})
	}
}
