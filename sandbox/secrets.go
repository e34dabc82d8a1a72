package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// personalStores hold credentials that no process of a run needs. They are
// relative to the home folder.
var personalStores = []string{
	".ssh", ".gnupg", ".password-store", ".netrc", ".git-credentials", ".pgpass", ".pypirc", ".vault-token",
	".Xauthority", ".bash_history", ".zsh_history",
	".aws", ".azure", ".kube", ".docker", ".oci", ".s3cfg", ".boto", ".terraform.d", ".cargo/credentials.toml",
	".config/gcloud", ".config/gh", ".config/git/credentials", ".config/rclone", ".config/op", ".config/cultivar",
	".local/share/keyrings", ".local/share/kwalletd", ".pki",
	".mozilla", ".thunderbird", ".config/mozilla", ".config/google-chrome", ".config/chromium", ".config/BraveSoftware",
	".config/microsoft-edge", ".config/vivaldi", ".config/opera", "snap/firefox", "snap/chromium", ".var/app",
	"Library/Keychains", "Library/Cookies", "Library/Safari", "Library/Containers/com.apple.Safari",
	"Library/Application Support/Google/Chrome", "Library/Application Support/Chromium",
	"Library/Application Support/Firefox", "Library/Application Support/BraveSoftware",
	"Library/Application Support/Microsoft Edge", "Library/Application Support/cultivar",
}

// modelStores hold the logins of coding agents, which only agents may read.
var modelStores = []string{
	".claude", ".claude.json", ".codex", ".gemini", ".qwen", ".config/opencode", ".local/share/opencode",
	".cache/huggingface/token", ".cache/huggingface/stored_tokens",
}

var secretName = regexp.MustCompile(`(?i)(^|_)(API_?KEYS?|KEY|KEY_ID|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|BEARER)$|` +
	`(^|_)(API_?KEY|SECRET|BEARER_TOKEN)_`)

// sessionVariables lead to the user's desktop and key agents.
var sessionVariables = []string{"SSH_AUTH_SOCK", "GPG_AGENT_INFO", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"}

func credentialStores(policy Policy) []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	names := personalStores
	if !policy.KeepKeys {
		names = append(names[:len(names):len(names)], modelStores...)
	}
	stores := make([]string, len(names))
	for i, name := range names {
		stores[i] = filepath.Join(home, name)
	}
	return stores
}

func isSecret(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return secretName.MatchString(name)
}
