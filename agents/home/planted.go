package home

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// DisabledSuffix is added to the name of settings that an agent wrote.
const DisabledSuffix = ".disabled"

const maxHashedBytes = 1 << 20

// startupNames are where the programs look, in the folder that they are started in,
// for settings that can run commands.
var startupNames = []string{
	".env", ".mcp.json", "opencode.json", "opencode.jsonc", ".gemini", ".qwen", ".codex", ".claude", ".opencode", ".agents",
}

// Startup holds a fingerprint for each file of settings in a working folder.
type Startup map[string]string

// ReadStartup takes stock of the settings in a working folder.
func ReadStartup(dir string) (Startup, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	found := Startup{}
	for _, name := range startupNames {
		// A folder called .env is a Python environment.
		if info, err := root.Lstat(name); err == nil && (name != ".env" || !info.IsDir()) {
			found.add(root, name)
		}
	}
	return found, nil
}

func (s Startup) add(root *os.Root, name string) {
	info, err := root.Lstat(name)
	switch {
	case strings.HasSuffix(name, DisabledSuffix) && err == nil && !info.IsDir():
	case err != nil:
		s[name] = "unreadable"
	case info.IsDir():
		entries, err := fs.ReadDir(root.FS(), name)
		if err != nil {
			s[name] = "unreadable"
		}
		for _, entry := range entries {
			s.add(root, name+"/"+entry.Name())
		}
	case info.Mode().IsRegular() && info.Size() <= maxHashedBytes:
		data, err := root.ReadFile(name)
		s[name] = fmt.Sprint(sha256.Sum256(data), err)
	default:
		target, _ := root.Readlink(name) // empty unless it is a link
		s[name] = fmt.Sprint(target, info.Size(), info.ModTime().UnixNano())
	}
}

// Names lists the files, sorted.
func (s Startup) Names() []string { return slices.Sorted(maps.Keys(s)) }

// DisableChanges renames the settings that are new or different since s was read.
// They would run unconfined as soon as the user started a program in the folder.
func (s Startup) DisableChanges(dir string) (disabled []string, err error) {
	now, err := ReadStartup(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, name := range now.Names() {
		if now[name] != s[name] {
			disabled = append(disabled, name)
			err = errors.Join(err, root.RemoveAll(name+DisabledSuffix), root.Rename(name, name+DisabledSuffix))
		}
	}
	return disabled, err
}
