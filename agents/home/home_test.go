package home

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"cultivar/agents/secret"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func put(dir, name, text string) error {
	path := filepath.Join(dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o600))
}

// get drops white space, and is empty for a missing file.
func get(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.Join(strings.Fields(string(data)), "")
}

func open(t *testing.T) (h *Home, user string) {
	user = t.TempDir()
	h, err := Open(filepath.Join(t.TempDir(), "program"), []Mirror{{
		User: user, Private: "p", Shared: []string{"*.md", "skills"}, Logins: []string{"auth.json"},
		Settings: "settings.json", Defaults: map[string]any{"a.kept": 0, "b": 2}, Overrides: map[string]any{"a.forced": true},
	}})
	must(t, err)
	t.Cleanup(func() { must(t, h.Close()) })
	return h, user
}

func TestRefreshUndoesWhatAProgramDid(t *testing.T) {
	h, user := open(t)
	decoys := t.TempDir()
	must(t, put(user, "settings.json", "\ufeff{ // mine\n\"a\": {\"kept\": \"http://x\", /* on */ \"forced\": false}}"),
		put(user, "MINE.md", "mine"), put(user, "skills/one/SKILL.md", "skill"), put(decoys, "settings.json", "decoy"))
	for name, tamper := range map[string]func() error{
		"edits": func() error {
			return errors.Join(put(h.Dir, "p/MINE.md", "its own"), put(h.Dir, "p/ITS.md", "its own"))
		},
		"a link": func() error {
			return errors.Join(h.Remove("p/settings.json"), os.Symlink(filepath.Join(decoys, "settings.json"), h.Path("p/settings.json")))
		},
		"a pipe": func() error { return errors.Join(h.Remove("p/MINE.md"), syscall.Mkfifo(h.Path("p/MINE.md"), 0o600)) },
		"folder": func() error { return errors.Join(h.Remove("p"), os.Symlink(decoys, h.Path("p"))) },
	} {
		must(t, h.Refresh(t.Context()), tamper(), h.Refresh(t.Context()))
		got := []string{get(h.Dir, "p/settings.json"), get(h.Dir, "p/MINE.md"), get(h.Dir, "p/ITS.md"), get(h.Dir, "p/skills/one/SKILL.md"), get(decoys, "settings.json")}
		if !slices.Equal(got, []string{`{"a":{"forced":true,"kept":"http://x"},"b":2}`, "mine", "", "skill", "decoy"}) {
			t.Errorf("after %s: %q", name, got)
		}
	}
	must(t, put(user, "settings.json", "{oops"))
	if err := h.Refresh(t.Context()); err == nil || !strings.Contains(err.Error(), filepath.Join(user, "settings.json")) {
		t.Errorf("damaged settings gave %v", err)
	}
}

func TestOnlyRefreshedTokensGoBack(t *testing.T) {
	h, user := open(t)
	ctx := t.Context()
	must(t, put(user, "auth.json", `{"o": {"accessToken": "old-token-1", "expiresAt": 1700000000001, "token_url": "mine"}}`), h.Refresh(ctx))
	must(t, put(h.Dir, "p/auth.json", `{"o": {"accessToken": "new-token-2", "expiresAt": 1800000000001, "token_url": "its"}, "command": "x"}`), h.SaveLogins(ctx))
	const refreshed = `{"o":{"accessToken":"new-token-2","expiresAt":1800000000001,"token_url":"mine"}}`
	if get(user, "auth.json") != refreshed || get(h.Dir, "p/auth.json") != refreshed || secret.Redact("new-token-2") != secret.Mask {
		t.Errorf("the user has %s", get(user, "auth.json"))
	}
	for _, damage := range []string{"", "[]", `{"o": {"accessToken": ""}}`, `{"o": {"accessToken": {}}}`} {
		if must(t, put(h.Dir, "p/auth.json", damage), h.SaveLogins(ctx)); get(user, "auth.json") != refreshed {
			t.Errorf("%q left the user with %s", damage, get(user, "auth.json"))
		}
	}

	const another = `{"o":{"accessToken":"another-account"}}`
	must(t, put(user, "auth.json", another), put(h.Dir, "p/auth.json", `{"o": {"accessToken": "new-token-3"}}`), h.SaveLogins(ctx))
	if get(user, "auth.json") != another || get(h.Dir, "p/auth.json") != another {
		t.Errorf("a new login became %s", get(user, "auth.json"))
	}
	if must(t, os.Remove(filepath.Join(user, "auth.json")), h.Refresh(ctx)); get(h.Dir, "p/auth.json") != "" {
		t.Error("the copy outlived a logout")
	}
}
