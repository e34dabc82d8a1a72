package guard

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// What the app writes into an experiment, which no watched process may.
const (
	HistoryFile = "history.json"
	LogsFolder  = "logs"
)

// Mode says how Rules.Files is read.
type Mode string

// The permission modes. The zero Mode is Forbid.
const (
	Forbid    Mode = "forbid"    // nothing may change
	Whitelist Mode = "whitelist" // only the listed files may
	Blacklist Mode = "blacklist" // all but the listed files may
	Open      Mode = "open"      // anything may, and be created
)

// Rules say what a process may do to a folder.
type Rules struct {
	Mode     Mode
	Files    Patterns
	AllowNew bool
	// NoExec lists files that lose their execute bits during the watch.
	NoExec Patterns
	// LockParent takes the owner's write bit from the parent folder during the watch.
	LockParent bool
	// Logs opens the logs folder, for when output is streamed there during the watch.
	Logs bool
}

// Validate reports an unknown mode or a malformed pattern.
func (r Rules) Validate() error {
	if !slices.Contains([]Mode{"", Forbid, Whitelist, Blacklist, Open}, r.Mode) {
		return fmt.Errorf("%q is not a permission mode; use forbid, whitelist, blacklist or open", r.Mode)
	}
	return slices.Concat(r.Files, r.NoExec).Validate()
}

// Allows reports whether a file, named relative to the folder, may be changed or
// deleted if it exists, or created if not.
func (r Rules) Allows(name string, exists bool) bool {
	if name = path.Clean(name); !filepath.IsLocal(name) || name == "." || runsLater(name) {
		return false
	}
	switch top, _, _ := strings.Cut(strings.ToLower(name), "/"); top {
	case HistoryFile:
		return false
	case LogsFolder:
		return r.Logs
	}
	switch r.Mode {
	case Open:
		return true
	case Whitelist:
		return r.Files.Match(name) || !exists && r.AllowNew
	case Blacklist:
		return !r.Files.Match(name) && (exists || r.AllowNew)
	default:
		return !exists && r.AllowNew
	}
}

// Judge is the rules' verdict on one change.
func (r Rules) Judge(change Change) Verdict {
	if r.Allows(change.Path, change.Action != Created) {
		return Allow
	}
	return Revert
}

// Notice states the rules, for the end of a prompt.
func (r Rules) Notice() string {
	files := r.Files.String()
	change, create := "Do not change or delete any file.", "Do not create files."
	if r.AllowNew || r.Mode == Open {
		create = "You may create files."
	}
	switch {
	case r.Mode == Open || r.Mode == Blacklist && files == "":
		change = "You may change any file in the working folder."
	case r.Mode == Blacklist:
		change = "You may change any file in the working folder except: " + files + "."
	case r.Mode == Whitelist && files != "":
		change = "You may change only: " + files + "."
		create = strings.Replace(create, "files", "other files", 1)
	}
	lines := []string{"File rules (whatever breaks them is undone when you finish):", change, create}
	if len(r.NoExec) > 0 {
		lines = append(lines, "Do not run: "+r.NoExec.String()+".")
	}
	lines = append(lines, "Never make links, or write history.json, logs/, settings or hooks of agents, editors or git, or anything outside the working folder.")
	return strings.Join(lines, "\n- ")
}

// Patterns are files, folders and globs, relative to a folder. A pattern that
// matches a folder matches all that is in it, and one that starts with "!" takes
// back what earlier ones matched.
type Patterns []string

// Match reports whether the patterns cover a clean relative path.
func (p Patterns) Match(name string) bool {
	for _, written := range slices.Backward(p) {
		pattern, excludes := strings.CutPrefix(strings.TrimSpace(written), "!")
		pattern = path.Clean(pattern)
		for at := name; at != "." && at != "/"; at = path.Dir(at) {
			if at == pattern || pattern == "." || doublestar.MatchUnvalidated(pattern, at) {
				return !excludes
			}
		}
	}
	return false
}

// Name reports whether one of the patterns is the path itself, not a glob or folder.
func (p Patterns) Name(name string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool { return path.Clean(strings.TrimSpace(pattern)) == name })
}

// String lists the patterns for a reader.
func (p Patterns) String() string {
	return strings.ReplaceAll(strings.Join(p, ", "), ", !", ", but not ")
}

// Validate reports the first pattern that could never match.
func (p Patterns) Validate() error {
	for _, pattern := range p {
		if !filepath.IsLocal(strings.TrimPrefix(strings.TrimSpace(pattern), "!")) {
			return fmt.Errorf("%q must be a path inside the experiment's folder, relative to it", pattern)
		}
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a valid glob; close its brackets", pattern)
		}
	}
	return nil
}
