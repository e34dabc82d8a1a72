package guard

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// entry is one path as a scan found it. The exported fields go into journals.
type entry struct {
	Kind   uint32 // S_IFREG, S_IFDIR or S_IFLNK; anything else cannot be stored
	Perm   uint32
	Stamp  stamp
	Target string // of a link
	Digest string // of a file; empty until it is read
	Inline bool   // Data holds the contents, so the store does not
	Data   []byte

	links uint64
	// settled is set if the file was read so long after its last change that
	// another would alter Stamp.
	settled bool
}

// stamp tells whether a file has changed. No process can set Changed, the ctime, back.
type stamp struct {
	Inode                   uint64
	Size, Modified, Changed int64
}

func (e *entry) isFile() bool   { return e != nil && e.Kind == unix.S_IFREG }
func (e *entry) isFolder() bool { return e != nil && e.Kind == unix.S_IFDIR }
func (e *entry) isLink() bool   { return e != nil && e.Kind == unix.S_IFLNK }

// tree holds a folder's entries by relative path, with the folder itself as ".".
type tree map[string]*entry

// paths lists folders before what is in them.
func (t tree) paths() []string { return slices.SortedFunc(maps.Keys(t), parentsFirst) }

// scanner lists a folder without reading files or following links.
type scanner struct {
	root   string
	known  tree                   // an earlier scan, whose digests carry over
	skip   func(name string) bool // may be nil
	unlock bool                   // give the owner back the right to read
	found  tree
}

func (s scanner) scan() (tree, error) {
	s.found = make(tree, len(s.known))
	return s.found, s.visit(unix.AT_FDCWD, s.root, ".")
}

func (s *scanner) visit(parent int, base, name string) error {
	e, err := s.describe(parent, base, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return &fs.PathError{Op: "examine", Path: filepath.Join(s.root, name), Err: err}
	}
	if s.found[name] = e; !e.isFolder() {
		return nil
	}
	fd, err := unix.Openat(parent, base, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return &fs.PathError{Op: "open", Path: filepath.Join(s.root, name), Err: err}
	}
	folder := os.NewFile(uintptr(fd), filepath.Join(s.root, name))
	defer folder.Close()
	children, err := folder.Readdirnames(-1)
	for i := 0; err == nil && i < len(children); i++ {
		child := children[i]
		if name != "." {
			child = name + "/" + child
		}
		if s.skip == nil || !s.skip(child) {
			err = s.visit(fd, children[i], child)
		}
	}
	return err
}

func (s *scanner) describe(parent int, base, name string) (*entry, error) {
	var stat unix.Stat_t
	if err := unix.Fstatat(parent, base, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return nil, err
	}
	now := stamp{stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}
	if known := s.known[name]; known != nil && known.settled && known.Stamp == now {
		return known, nil
	}
	mode := uint32(stat.Mode) //nolint:unconvert // narrower on macOS
	e := &entry{Kind: mode & unix.S_IFMT, Perm: mode &^ unix.S_IFMT, Stamp: now}
	e.links = uint64(stat.Nlink) //nolint:unconvert // narrower on macOS
	var needed uint32
	switch {
	case e.isLink():
		var err error
		e.Target, err = os.Readlink(filepath.Join(s.root, name))
		return e, err
	case e.isFile():
		needed = unix.S_IRUSR
	case e.isFolder() && len(s.root)+len(name)+unix.NAME_MAX+2 >= unix.PathMax:
		e.Kind = 0 // its contents could not be named
	case e.isFolder():
		needed = unix.S_IRUSR | unix.S_IXUSR
	}
	if s.unlock && e.Perm&needed != needed {
		e.Perm |= needed
		return e, unix.Fchmodat(parent, base, e.Perm, 0)
	}
	return e, nil
}

func parentsFirst(a, b string) int {
	switch {
	case a == b:
		return 0
	case a == "." || b != "." && a < b:
		return -1
	default:
		return 1
	}
}
