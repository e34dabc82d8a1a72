package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"cultivar/sandbox/paths"
)

// Layout says how a copy of a folder differs from it.
type Layout struct {
	// Shared maps relative paths to the absolute ones that they link to. The targets
	// lie outside the copy, where a confined process cannot write.
	Shared map[string]string
	// Skip reports the relative paths to leave out, with all below them. It may be nil.
	Skip func(name string) bool
	// Add holds files to write into a clone as well, by relative path.
	Add map[string]Content
}

func (l Layout) skips(name string) bool {
	return l.Shared[name] != "" || IsBytecode(name) || l.Skip != nil && l.Skip(name)
}

// placed returns the tree of source as it should be in a copy at target.
func (l Layout) placed(t tree, source, target string) tree {
	copied := make(tree, len(t)+len(l.Shared))
	link := func(name, to string) {
		relative, _ := filepath.Rel(filepath.Join(target, path.Dir(name)), to) // both are absolute
		copied[name] = &entry{Kind: unix.S_IFLNK, Target: relative}
	}
	for name, e := range t {
		switch inside := path.Join(path.Dir(name), e.Target); {
		case e.isLink() && !path.IsAbs(e.Target) && !filepath.IsLocal(inside):
			link(name, filepath.Join(source, inside))
		case e.isLink() && paths.Within(e.Target, source): // or the copy would lead back into the original
			link(name, target+strings.TrimPrefix(e.Target, source))
		case e.isLink():
			copied[name] = e
		case e.isFile() || e.isFolder():
			writable := *e // a seed kept read-only must still give experiments that can change
			writable.Perm |= unix.S_IWUSR
			copied[name] = &writable
		}
	}
	for name, to := range l.Shared {
		link(name, to)
		for at := path.Dir(name); !copied[at].isFolder(); at = path.Dir(at) {
			copied[at] = &entry{Kind: unix.S_IFDIR, Perm: 0o755}
		}
	}
	return copied
}

// cloning holds the targets of the clones under way.
var cloning sync.Map

// Clone copies a folder to a path that must not exist, by reflink where the file
// system can. The copy appears whole or not at all. Links are copied as links.
func Clone(source, target string, layout Layout) (err error) {
	if source, err = resolve(source); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	parent, err := resolve(filepath.Dir(target))
	if err != nil {
		return err
	}
	target = filepath.Join(parent, filepath.Base(target))
	exists := &fs.PathError{Op: "clone to", Path: target, Err: fs.ErrExist}
	if _, taken := cloning.LoadOrStore(target, true); taken {
		return exists
	}
	defer cloning.Delete(target)
	if _, err := os.Lstat(target); err == nil {
		return exists
	}
	found, err := scanner{root: source, skip: layout.skips}.scan()
	if err != nil {
		return err
	}
	if !found["."].isFolder() {
		return fmt.Errorf("cannot clone %s: it is not a folder", source)
	}
	return build(source, target, layout.placed(found, source, target), layout.Add)
}

func build(source, target string, t tree, add map[string]Content) error {
	parent := filepath.Dir(target)
	partial := filepath.Join(parent, "."+filepath.Base(target)+partialSuffix)
	err := inParent(parent, func() error { return errors.Join(os.RemoveAll(partial), os.Mkdir(partial, 0o700)) })
	for _, name := range t.paths() {
		if err == nil {
			err = place(filepath.Join(source, name), filepath.Join(partial, name), t[name], name == ".")
		}
	}
	for name, content := range add {
		if err == nil {
			err = WriteFile(partial, name, content)
		}
	}
	return inParent(parent, func() error {
		if err == nil {
			err = os.Rename(partial, target)
		}
		if err != nil {
			return errors.Join(err, os.RemoveAll(partial))
		}
		return nil
	})
}

func place(from, to string, e *entry, made bool) error {
	switch {
	case e.isLink():
		return os.Symlink(e.Target, to)
	case e.isFile():
		if err := copyFile(from, to); err != nil {
			return err
		}
		return stampFile(to, e)
	case !made:
		if err := os.Mkdir(to, 0o700); err != nil {
			return err
		}
	}
	return unix.Chmod(to, e.Perm)
}
