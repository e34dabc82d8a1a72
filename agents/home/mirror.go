package home

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/agents/secret"
)

// Mirror says what the private folder takes from one of the user's.
type Mirror struct {
	User    string // absolute
	Private string // relative to the Home
	// Shared are patterns for the files to copy, and for the folders whose entries
	// are linked. The sandbox keeps what the links lead to read-only.
	Shared []string
	// Logins are JSON files whose tokens the program may refresh.
	Logins []string
	// Settings names a JSON file to copy with changes. Keys are dotted paths.
	Settings  string
	Defaults  map[string]any // used where the user has set nothing
	Overrides map[string]any
}

// Refresh brings the copies up to date, which also undoes what a program did to them.
func (h *Home) Refresh(ctx context.Context) error {
	return h.locked(ctx, func(m Mirror) error {
		err := errors.Join(h.makeDir(m.Private), h.copySettings(m), h.syncLogins(m))
		for _, pattern := range m.Shared {
			theirs, _ := fs.Glob(os.DirFS(m.User), pattern) // the patterns are constants
			for _, name := range theirs {
				err = errors.Join(err, h.share(filepath.Join(m.User, name), path.Join(m.Private, name)))
			}
			ours, _ := fs.Glob(h.root.FS(), path.Join(m.Private, pattern))
			for _, name := range ours {
				if info, statErr := h.root.Lstat(name); statErr == nil && !info.IsDir() && !slices.Contains(theirs, path.Base(name)) {
					err = errors.Join(err, h.Remove(name))
				}
			}
		}
		return err
	})
}

func (h *Home) share(source, name string) error {
	info, err := os.Stat(source)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return h.Remove(name)
	case err != nil:
		return err
	case info.IsDir():
		return h.linkEntries(source, name)
	case !info.Mode().IsRegular():
		return nil
	}
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	if path.Base(name) == ".env" {
		secret.RememberEnvironment(strings.Split(dotEnvSyntax.Replace(string(data)), "\n"))
	}
	return h.Write(name, data)
}

var dotEnvSyntax = strings.NewReplacer(`"`, "", "'", "", " =", "=")

// linkEntries leaves the folder itself writable, and copies its JSON files, since
// programs keep their own indexes there.
func (h *Home) linkEntries(source, name string) error {
	entries, err := os.ReadDir(source)
	if err = errors.Join(err, h.makeDir(name)); err != nil {
		return err
	}
	for _, entry := range entries {
		target, link := filepath.Join(source, entry.Name()), path.Join(name, entry.Name())
		if current, _ := h.root.Readlink(link); current == target || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if path.Ext(link) == ".json" {
			err = h.share(target, link)
		} else if err = h.Remove(link); err == nil {
			err = h.root.Symlink(target, link)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// stringOrComment lets comments be dropped from settings without touching a "//" in a string.
var stringOrComment = regexp.MustCompile(`("(?:[^"\\]|\\.)*")|//.*|(?s:/\*.*?\*/)|\x{feff}`)

func (h *Home) copySettings(m Mirror) error {
	if m.Settings == "" {
		return nil
	}
	source := filepath.Join(m.User, m.Settings)
	data, err := os.ReadFile(source)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	settings := map[string]any{}
	if data = bytes.TrimSpace(stringOrComment.ReplaceAll(data, []byte("$1"))); len(data) > 0 {
		if err := decode(data, &settings); err != nil || settings == nil {
			return fmt.Errorf("%s is not a JSON object; correct it or move it away", source)
		}
	}
	for key, value := range m.Defaults {
		set(settings, key, value, false)
	}
	for key, value := range m.Overrides {
		set(settings, key, value, true)
	}
	if data, err = json.MarshalIndent(settings, "", "  "); err != nil {
		return err
	}
	return h.Write(path.Join(m.Private, m.Settings), data)
}

func set(settings map[string]any, key string, value any, replace bool) {
	first, rest, nested := strings.Cut(key, ".")
	if settings[first] == nil && nested {
		settings[first] = map[string]any{}
	}
	if inner, ok := settings[first].(map[string]any); ok && nested {
		set(inner, rest, value, replace)
	} else if !nested && (replace || settings[first] == nil) {
		settings[first] = value
	}
}

// decode keeps numbers exactly as they were written.
func decode(data []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(target)
}
