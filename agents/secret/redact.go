// Package secret keeps keys in the OS keyring and out of everything that is shown or stored.
package secret

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mask stands where a key was.
const Mask = "[redacted]"

// minLength spares placeholders such as "ollama", which also occur in ordinary text.
const minLength = 8

var secretName = regexp.MustCompile(`(?i)(API_?KEY|(^|_)(KEY|TOKEN|SECRET|PASSWORD))$`)

var (
	mu    sync.RWMutex
	known []string // longest first, since one key may contain another

	rememberOwn = sync.OnceFunc(func() { RememberEnvironment(os.Environ()) })
)

// Remember makes Redact hide a key from now on.
func Remember(key string) {
	if key = strings.TrimSpace(key); len(key) < minLength {
		return
	}
	mu.Lock()
	defer mu.Unlock()
	if !slices.Contains(known, key) {
		known = append(known, key)
		slices.SortFunc(known, func(a, b string) int { return len(b) - len(a) })
	}
}

// RememberEnvironment remembers the values of the KEY=VALUE entries that are named like keys.
func RememberEnvironment(entries []string) {
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		if secretName.MatchString(name) && !strings.HasPrefix(value, "/") {
			Remember(value)
		}
	}
}

// Redact hides the keys of the app's environment and all that were remembered.
// It is safe for concurrent use, and allocates nothing for text without a key.
func Redact(text string) string {
	rememberOwn()
	mu.RLock()
	defer mu.RUnlock()
	for _, key := range known {
		text = strings.ReplaceAll(text, key, Mask)
	}
	return text
}
