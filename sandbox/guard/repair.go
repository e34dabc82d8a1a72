package guard

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// Bounds on the copies that one repair keeps of what it takes away.
const (
	maxSavedBytes = 16 << 20
	maxSavedFiles = 100
)

// repair makes a folder, found as have, like want, except where changes are allowed.
// It removes from the bottom up and restores from the top down, so every path that
// it touches lies below real folders.
type repair struct {
	root       string
	want, have tree
	from       store // holds the contents of want
	kept       store

	modes map[string]uint32 // the permissions that folders must end with

	savedBytes, savedFiles int64
}

func (r *repair) run(judge func(Change) Verdict) (Report, error) {
	differences, rewritten, err := compare(r.root, r.want, r.have)
	if err != nil {
		return Report{}, err
	}
	decide(differences, judge)
	r.modes = map[string]uint32{}
	var problems []error
	step := func(d *difference, act func(*difference) error) {
		if d.verdict == Allow {
			return
		}
		if err := act(d); err != nil {
			problems = append(problems, fmt.Errorf("cannot undo %s in %s: %w", d.Change, r.root, err))
		}
	}
	for _, d := range slices.Backward(differences) {
		step(d, r.takeAway)
	}
	for _, d := range differences {
		step(d, r.putBack)
	}
	problems = append(problems, r.separateLinks(), r.setModes())
	result := report(differences)
	result.Rewritten = rewritten
	return result, errors.Join(problems...)
}

func (r *repair) takeAway(d *difference) error {
	if d.is == nil {
		return nil
	}
	full := filepath.Join(r.root, d.Path)
	if d.verdict == Revert && d.Action != ModeChanged {
		r.save(d, full)
	}
	if d.was != nil && d.Action != Replaced {
		return nil
	}
	if err := r.makeRoom(d.Path); err != nil {
		return err
	}
	delete(r.have, d.Path)
	delete(r.modes, d.Path)
	return os.RemoveAll(full)
}

// save keeps a copy if it can. A file with other names may be someone else's, so it is not read.
func (r *repair) save(d *difference, full string) {
	if !d.is.isFile() || d.is.links > 1 || r.savedFiles >= maxSavedFiles || r.savedBytes+d.is.Stamp.Size > maxSavedBytes {
		return
	}
	if d.is.read(full) == nil && r.kept.put(full, d.is, true) == nil {
		r.savedBytes, r.savedFiles, d.Saved = r.savedBytes+d.is.Stamp.Size, r.savedFiles+1, d.is.Digest
	}
}

func (r *repair) putBack(d *difference) error {
	if d.was == nil {
		return nil
	}
	if err := r.makeRoom(d.Path); err != nil {
		return err
	}
	full := filepath.Join(r.root, d.Path)
	restored := &entry{Kind: d.was.Kind, Perm: d.was.Perm, Target: d.was.Target}
	var err error
	switch {
	case d.was.isFolder():
		if r.have[d.Path] == nil {
			err = os.Mkdir(full, 0o700)
		} else {
			err = unix.Chmod(full, 0o700)
		}
		if err == nil {
			r.modes[d.Path] = d.was.Perm
		}
	case d.was.isLink():
		err = os.Symlink(d.was.Target, full)
	case d.was.isFile():
		if err = r.from.restore(full, d.was); err == nil {
			err = stampFile(full, d.was)
		}
		restored.Stamp.Size = d.was.Stamp.Size
	}
	if err == nil {
		r.have[d.Path] = restored
	}
	return err
}

// makeRoom checks that a path's parent is a real folder, and makes it writable.
func (r *repair) makeRoom(name string) error {
	if name == "." {
		return nil
	}
	parent := path.Dir(name)
	e := r.have[parent]
	if !e.isFolder() {
		return fmt.Errorf("%s is not a folder", parent)
	}
	if _, opened := r.modes[parent]; opened || e.Perm&unix.S_IWUSR != 0 {
		return nil
	}
	r.modes[parent] = e.Perm
	return unix.Chmod(filepath.Join(r.root, parent), e.Perm|unix.S_IWUSR)
}

// separateLinks turns new hard links into copies, so that a later write to one
// cannot alter a file elsewhere.
func (r *repair) separateLinks() error {
	for name, e := range r.have {
		was := r.want[name]
		if !e.isFile() || e.links < 2 || was != nil && was.Stamp.Inode == e.Stamp.Inode {
			continue
		}
		full := filepath.Join(r.root, name)
		source, err := openUnfollowed(full)
		if err != nil {
			return err
		}
		if err = errors.Join(r.makeRoom(name), os.Remove(full)); err == nil {
			err = errors.Join(duplicate(source, full), stampFile(full, e))
		}
		if err = errors.Join(err, source.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (r *repair) setModes() error {
	var problems []error
	for _, name := range slices.Backward(slices.SortedFunc(maps.Keys(r.modes), parentsFirst)) {
		problems = append(problems, unix.Chmod(filepath.Join(r.root, name), r.modes[name]))
	}
	return errors.Join(problems...)
}
