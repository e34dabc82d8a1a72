// Package agents talks to coding programs and models.
package agents

// Config is the "agent" section of config.json.
type Config struct {
	Backend string `json:"backend,omitempty"`
	Model   string `json:"model,omitempty"`
	BaseURL string `json:"base_url,omitempty"`
	Command string `json:"command,omitempty"`
}
