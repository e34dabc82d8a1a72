package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
)

// personalStores hold credentials that no process of a run needs. They are
// relative to the home folder.
var personalStores = []string{
	".ssh", ".gnupg", ".password-store", ".netrc", ".git-credentials", ".pgpass", ".pypirc", ".vault-token",
	".Xauthority", ".bash_history", ".zsh_history",
	".aws", ".azure", ".kube", ".docker", ".oci", ".s3cfg", ".boto", ".terraform.d", ".cargo/credentials.toml",
	".config/gcloud", ".config/gh", ".config/git/credentials", ".config/rclone", ".config/op",
	".local/share/keyrings", ".local/share/kwalletd", ".pki",
	".mozilla", ".thunderbird", ".config/mozilla", ".config/google-chrome", ".config/chromium", ".config/BraveSoftware",
	".config/microsoft-edge", ".config/vivaldi", ".config/opera", "snap/firefox", "snap/chromium", ".var/app",
	"Library/Keychains", "Library/Cookies", "Library/Safari", "Library/Containers/com.apple.Safari",
	"Library/Application Support/Google/Chrome", "Library/Application Support/Chromium",
	"Library/Application Support/Firefox", "Library/Application Support/BraveSoftware",
	"Library/Application Support/Microsoft Edge",
	// An agent is given a copy of its own login.
	".gemini/oauth_creds.json", ".qwen/oauth_creds.json", ".codex/auth.json", ".claude/.credentials.json",
	".claude.json", ".local/share/opencode/auth.json",
}

// agentFolders hold skills that agents read, among settings that may hold keys.
var agentFolders = []string{".claude", ".codex", ".gemini", ".qwen", ".config/opencode", ".local/share/opencode"}

// sessionVariables lead to the user's desktop and key agents.
var sessionVariables = []string{"SSH_AUTH_SOCK", "GPG_AGENT_INFO", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"}

var secretName = regexp.MustCompile(`(?i)(^|_)(API_?KEYS?|KEY|KEY_ID|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$|` +
	`(^|_)(API_?KEY|SECRET|BEARER_TOKEN)_`)

func credentialStores(forAgent bool) []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	stores := slices.Clone(personalStores)
	if !forAgent {
		stores = append(stores, agentFolders...)
	}
	for i, name := range stores {
		stores[i] = filepath.Join(home, name)
	}
	if config, err := os.UserConfigDir(); err == nil {
		stores = append(stores, filepath.Join(config, "cultivar"))
	}
	return stores
}

// secretNames remembers verdicts, as matching a whole environment costs a good
// part of starting a process.
var secretNames sync.Map

func isSecret(name string) bool {
	verdict, known := secretNames.Load(name)
	if !known {
		verdict = secretName.MatchString(name)
		secretNames.Store(name, verdict)
	}
	return verdict.(bool)
}
