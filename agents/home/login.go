package home

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"

	"github.com/goccy/go-json"
	"github.com/google/renameio/v2"

	"cultivar/agents/secret"
)

var (
	tokenField  = regexp.MustCompile(`(?i)token$|^access$|^refresh$`)
	expiryField = regexp.MustCompile(`(?i)^expir|^last_refresh$`)
)

// SaveLogins gives the user the tokens that the program has refreshed. Providers
// revoke the old ones, so without this a run would log the user out.
func (h *Home) SaveLogins(ctx context.Context) error { return h.locked(ctx, h.syncLogins) }

func (h *Home) syncLogins(m Mirror) (err error) {
	for _, name := range m.Logins {
		err = errors.Join(err, h.syncLogin(filepath.Join(m.User, name), path.Join(m.Private, name)))
	}
	return err
}

// syncLogin lets the user's file win whenever it has changed since it was copied.
func (h *Home) syncLogin(source, name string) error {
	source, err := filepath.EvalSymlinks(source)
	if errors.Is(err, fs.ErrNotExist) {
		return h.Remove(name)
	}
	theirs, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	note := h.Dir + "." + path.Base(name) + ".sha256"
	copied, _ := os.ReadFile(note) // without one, the user's file wins
	ours, err := h.Read(name, 0)
	if digest := sha256.Sum256(theirs); err == nil && bytes.Equal(copied, digest[:]) {
		if bytes.Equal(ours, theirs) {
			rememberSecrets(theirs)
			return nil
		}
		if refreshed, changed := withTokens(theirs, ours); changed {
			if err := renameio.WriteFile(source, refreshed, 0o600); err != nil {
				return err
			}
			theirs = refreshed
		}
	}
	rememberSecrets(theirs)
	digest := sha256.Sum256(theirs)
	if err := h.Write(name, theirs); err != nil {
		return err
	}
	return renameio.WriteFile(note, digest[:], 0o600)
}

// withTokens takes from ours only new values for the tokens and expiry times that
// theirs has already. Other fields may name servers or commands.
func withTokens(theirs, ours []byte) (merged []byte, changed bool) {
	var old, fresh any
	if decode(theirs, &old) != nil || decode(ours, &fresh) != nil || !takeTokens(old, fresh) {
		return nil, false
	}
	merged, err := json.MarshalIndent(old, "", "  ")
	return merged, err == nil
}

func takeTokens(old, fresh any) (changed bool) {
	switch old := old.(type) {
	case []any:
		list, _ := fresh.([]any)
		for i := range min(len(old), len(list)) {
			changed = takeTokens(old[i], list[i]) || changed
		}
	case map[string]any:
		fields, _ := fresh.(map[string]any)
		for key, value := range old {
			switch next := fields[key]; value.(type) {
			case string, json.Number:
				refreshable := tokenField.MatchString(key) || expiryField.MatchString(key)
				if refreshable && reflect.TypeOf(next) == reflect.TypeOf(value) && next != value && next != "" {
					old[key], changed = next, true
				}
			default:
				changed = takeTokens(value, next) || changed
			}
		}
	}
	return changed
}

var secretField = regexp.MustCompile(`(?i)"(?:\w*token|access|refresh|\w*key|\w*secret)"\s*:\s*"([^"\\]+)"`)

// rememberSecrets keeps a login out of the record, should the agent print it.
func rememberSecrets(login []byte) {
	for _, match := range secretField.FindAllSubmatch(login, -1) {
		secret.Remember(string(match[1]))
	}
}
