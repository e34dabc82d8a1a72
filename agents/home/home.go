// Package home gives a confined program a private copy of the user's settings and
// logins. The program may write anything there, so nothing in it is trusted: links
// out of it are never followed, and only refreshed tokens are copied back.
package home

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	maxFileBytes = 256 << 20
	lockRetry    = 10 * time.Millisecond
)

// Home is a private folder. Any number of calls and processes may share one.
type Home struct {
	Dir     string
	root    *os.Root
	mirrors []Mirror
}

// Open creates the folder if need be. Its lock and its notes lie beside it, out of
// the program's reach.
func Open(dir string, mirrors []Mirror) (*Home, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Home{dir, root, mirrors}, nil
}

// Close releases the folder, which stays on disk.
func (h *Home) Close() error { return h.root.Close() }

// Path makes a name in the folder absolute.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// Find returns the last name that matches a pattern, or nothing.
func (h *Home) Find(pattern string) string {
	names, _ := fs.Glob(h.root.FS(), pattern) // a bad pattern matches nothing
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}

// Read returns an ordinary file's content from an offset on.
func (h *Home) Read(name string, offset int64) ([]byte, error) {
	file, err := h.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it might be a pipe
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is not an ordinary file of at most %d MiB", h.Path(name), maxFileBytes>>20)
	}
	return io.ReadAll(io.NewSectionReader(file, offset, max(0, info.Size()-offset)))
}

// Write replaces whatever is at name, so that a running program never sees half a file.
func (h *Home) Write(name string, data []byte) error {
	if old, err := h.Read(name, 0); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := h.makeDir(path.Dir(name)); err != nil {
		return err
	}
	if info, err := h.root.Lstat(name); err == nil && info.IsDir() {
		if err := h.Remove(name); err != nil {
			return err
		}
	}
	temporary := name + "." + rand.Text()
	if err := h.root.WriteFile(temporary, data, 0o600); err != nil {
		return errors.Join(err, h.Remove(temporary))
	}
	return h.root.Rename(temporary, name)
}

// Remove deletes a name, if it exists.
func (h *Home) Remove(name string) error { return h.root.RemoveAll(name) }

// makeDir clears away any link or file that stands where a folder belongs.
func (h *Home) makeDir(name string) error {
	if name == "." {
		return nil
	}
	if err := h.makeDir(path.Dir(name)); err != nil {
		return err
	}
	if info, err := h.root.Lstat(name); err == nil && !info.IsDir() {
		if err := h.Remove(name); err != nil {
			return err
		}
	}
	return h.root.MkdirAll(name, 0o700)
}

func (h *Home) locked(ctx context.Context, action func(Mirror) error) error {
	lock := flock.New(h.Dir + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	defer lock.Close()
	for _, mirror := range h.mirrors {
		if err := action(mirror); err != nil {
			return err
		}
	}
	return nil
}
