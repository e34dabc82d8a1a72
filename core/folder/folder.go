// Package folder browses and edits a project's files for a person. No name or
// link leads out of the project, or into the app's own state.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

const stateFolder = ".cultivar"

// ErrOutside refuses a name or link that leaves the project.
var ErrOutside = errors.New("it leads outside the project's files")

// Folder is the absolute path of a project, free of links. Its methods take
// relative names, "." being the project itself.
type Folder string

// Entry is one thing in a folder.
type Entry struct {
	Name      string
	Dir, Link bool
}

// resolve follows the links in a name.
func (f Folder) resolve(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s: %w", name, ErrOutside)
	}
	target, err := filepath.EvalSymlinks(filepath.Join(string(f), name))
	if err != nil {
		return "", err
	}
	resolved, err := filepath.Rel(string(f), target)
	if err != nil || !filepath.IsLocal(resolved) || isState(resolved) {
		return "", fmt.Errorf("%s: %w", name, ErrOutside)
	}
	return resolved, nil
}

func isState(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return strings.EqualFold(first, stateFolder)
}

// locate follows the links in all but the last part of a name, which need not exist.
func (f Folder) locate(name string) (string, error) {
	dir, err := f.resolve(path.Dir(name))
	if err != nil {
		return "", err
	}
	located := path.Join(dir, path.Base(name))
	if !filepath.IsLocal(name) || located == dir || isState(located) {
		return "", fmt.Errorf("%s: %w", name, ErrOutside)
	}
	return located, nil
}

// inside acts through an os.Root, which holds even if a link is swapped in after a name was resolved.
func (f Folder) inside(act func(*os.Root) error) error {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	return errors.Join(act(root), root.Close())
}

// Path returns where a name leads, for other programs.
func (f Folder) Path(name string) (string, error) {
	resolved, err := f.resolve(name)
	return filepath.Join(string(f), resolved), err
}

// Stat describes what a name leads to.
func (f Folder) Stat(name string) (fs.FileInfo, error) {
	target, err := f.Path(name)
	if err != nil {
		return nil, err
	}
	return os.Lstat(target)
}

// Open opens a regular file or a folder for reading. It never waits on a pipe.
func (f Folder) Open(name string) (file *os.File, err error) {
	resolved, err := f.resolve(name)
	if err != nil {
		return nil, err
	}
	err = f.inside(func(root *os.Root) error {
		if info, err := root.Lstat(resolved); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is a pipe, socket or device", name)
		}
		file, err = root.OpenFile(resolved, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		return err
	})
	return file, err
}

// List returns a folder's entries: folders first, and exp1.2 before exp1.10.
func (f Folder) List(name string) ([]Entry, error) {
	dir, err := f.Path(name)
	if err != nil {
		return nil, err
	}
	found, err := os.ReadDir(dir)
	entries := make([]Entry, 0, len(found))
	for _, item := range found {
		entry := Entry{Name: item.Name(), Dir: item.IsDir(), Link: item.Type()&fs.ModeSymlink != 0}
		if entry.Link {
			info, err := f.Stat(path.Join(name, entry.Name))
			entry.Dir = err == nil && info.IsDir()
		}
		if dir != string(f) || !isState(entry.Name) {
			entries = append(entries, entry)
		}
	}
	sortEntries(entries)
	return entries, err
}

var digits = regexp.MustCompile(`[0-9]+`)

func sortEntries(entries []Entry) {
	keys := make(map[string]string, len(entries))
	for _, entry := range entries {
		keys[entry.Name] = digits.ReplaceAllStringFunc(strings.ToLower(entry.Name), func(number string) string { return fmt.Sprintf("%020s", number) })
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		switch {
		case a.Dir == b.Dir:
			return strings.Compare(keys[a.Name], keys[b.Name])
		case a.Dir:
			return -1
		}
		return 1
	})
}
