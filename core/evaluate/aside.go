package evaluate

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"cultivar/sandbox/excerpt"
)

// loadedUnasked matches the names of what interpreters and build tools load
// from the working folder without being told to.
var loadedUnasked = regexp.MustCompile(`(?i)\.(py[cdow]?|pth|so|dylib|m|lua|pm|class|dist-info|egg-info)$|` +
	`^(\..*|node_modules|package\.json|(gnu)?makefile|(pyproject|uv|pixi)\.toml|(pytest|tox)\.ini|setup\.cfg|matplotlibrc)$`)

// aside holds what a candidate added to its folder and could use against
// "score": code that would be imported in place of a library, and links that
// would pass hidden files off as the candidate's output.
type aside struct {
	experiment string
	store      string // with the record, so that a crash loses nothing
	taken      []string
}

func (r *runner) asideFor(dir string) *aside {
	return &aside{experiment: dir, store: r.project.StatePath("aside", digest(dir))}
}

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// take moves the suspects out of the experiment.
func (a *aside) take(seed string) error {
	root, err := os.OpenRoot(a.experiment)
	if err != nil {
		return err
	}
	defer root.Close()
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || !isSuspect(root, seed, name, entry) {
			return err
		}
		a.taken = append(a.taken, name)
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil || len(a.taken) == 0 {
		return err
	}
	if err := os.MkdirAll(a.store, 0o700); err != nil {
		return err
	}
	for _, name := range a.taken {
		if err := os.Rename(filepath.Join(a.experiment, name), filepath.Join(a.store, url.PathEscape(name))); err != nil {
			return err
		}
	}
	return nil
}

func isSuspect(root *os.Root, seed, name string, entry fs.DirEntry) bool {
	if entry.Name() == "__pycache__" { // it can stand in for a protected module
		return true
	}
	original := filepath.Join(seed, name)
	if entry.Type() == fs.ModeSymlink {
		if _, err := root.Stat(name); err != nil { // it leaves the folder
			return !linksTo(filepath.Join(root.Name(), name), original)
		}
	}
	// A link to a folder could be imported as a package under the link's name.
	if !loadedUnasked.MatchString(entry.Name()) && !isPackageLink(root, name, entry) {
		return false
	}
	_, err := os.Lstat(original)
	return err != nil
}

func isPackageLink(root *os.Root, name string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return false
	}
	_, err := root.Stat(filepath.Join(name, "__init__.py"))
	return err == nil
}

// linksTo reports whether link is the clone of original: a link to it, or a
// copy of it if it is a link itself. A roundabout route does not count, since
// it could lead elsewhere for another process.
func linksTo(link, original string) bool {
	target, err := os.Readlink(link)
	if err != nil {
		return false
	}
	if copied, err := os.Readlink(original); err == nil && copied == target {
		return true
	}
	if target != filepath.Clean(target) {
		return false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link), target)
	}
	resolved, _ := filepath.EvalSymlinks(original)
	return resolved != "" && (target == original || target == resolved)
}

// putBack returns what was taken, except where "score" wrote the same name.
func (a *aside) putBack() error {
	entries, err := os.ReadDir(a.store)
	if err != nil {
		return ignoreMissing(err)
	}
	for _, entry := range entries {
		name, err := url.PathUnescape(entry.Name())
		if err != nil {
			return err
		}
		home := filepath.Join(a.experiment, name)
		if _, err := os.Lstat(home); err == nil {
			continue
		}
		if err := ignoreMissing(os.Rename(filepath.Join(a.store, entry.Name()), home)); err != nil {
			return err
		}
	}
	return os.RemoveAll(a.store)
}

// note explains a failure of "score" that may come from a missing file.
func (a *aside) note() string {
	var names []string
	for _, name := range a.taken {
		if filepath.Base(name) != "__pycache__" {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "\nCode and outward links that the candidate added were set aside while it was scored: " + excerpt.Start(strings.Join(names, ", "), 300)
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
