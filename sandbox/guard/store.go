package guard

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const partialSuffix = ".partial"

// store is a folder of file contents, each named by its digest.
type store string

func (s store) path(digest string) string { return filepath.Join(string(s), digest) }

// put stores the contents of the file at path, whose entry has been read.
// Durable contents are on disk when it returns.
func (s store) put(path string, e *entry, durable bool) error {
	// The size gives away a copy that a power cut left empty.
	if info, err := os.Lstat(s.path(e.Digest)); err == nil && info.Size() == e.Stamp.Size {
		return nil
	}
	partial := s.path(rand.Text() + partialSuffix)
	write := func() error {
		if e.Inline {
			return copyBytes(bytes.NewReader(e.Data), partial)
		}
		return copyFile(path, partial)
	}
	err := write()
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(string(s), 0o700) == nil {
		err = write()
	}
	if err == nil && durable {
		err = syncPath(partial)
	}
	if err != nil {
		_ = os.Remove(partial) // it may never have been made
		return err
	}
	return os.Rename(partial, s.path(e.Digest))
}

// restore replaces whatever is at path with a file's stored contents.
func (s store) restore(path string, e *entry) error {
	if !e.Inline {
		if err := checkDigest(s.path(e.Digest), e.Digest); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	if e.Inline {
		return copyBytes(bytes.NewReader(e.Data), path)
	}
	return copyFile(s.path(e.Digest), path)
}

func (s store) verify() error {
	files, err := os.ReadDir(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	problems := []error{err}
	for _, file := range files {
		if name := file.Name(); !strings.HasSuffix(name, partialSuffix) && name[0] != '.' {
			problems = append(problems, checkDigest(s.path(name), name))
		}
	}
	return errors.Join(problems...)
}

// holdings is a store whose contents last only while some folder needs them.
type holdings struct {
	store
	mu       sync.Mutex
	holders  map[string]int
	unsynced map[string]bool
}

// hold reads a tree's files and makes sure that each can be restored. held is the
// set of digests that the caller holds, and ends up as those that the tree needs.
func (h *holdings) hold(root string, t tree, held map[string]bool) error {
	room, needed := int64(maxInlineFolder), make(map[string]bool, len(held))
	for name, e := range t {
		if !e.isFile() {
			continue
		}
		if e.Digest == "" {
			if err := e.read(filepath.Join(root, name)); err != nil {
				return err
			}
		}
		if e.Inline && e.Stamp.Size <= room {
			room -= e.Stamp.Size
			continue
		}
		if !held[e.Digest] {
			if err := h.add(filepath.Join(root, name), e); err != nil {
				return err
			}
		}
		held[e.Digest], needed[e.Digest] = true, true
		e.Inline, e.Data = false, nil
	}
	h.release(held, needed)
	return nil
}

func (h *holdings) add(path string, e *entry) error {
	h.mu.Lock()
	h.holders[e.Digest]++
	h.unsynced[e.Digest] = true
	h.mu.Unlock()
	return h.put(path, e, false)
}

// release lets go of the held digests that are not needed.
func (h *holdings) release(held, needed map[string]bool) {
	if len(held) == len(needed) {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for digest := range held {
		if needed[digest] {
			continue
		}
		delete(held, digest)
		if h.holders[digest]--; h.holders[digest] == 0 {
			delete(h.holders, digest)
			delete(h.unsynced, digest)
			_ = os.Remove(h.path(digest)) // at worst it stays until the vault closes
		}
	}
}

// sync flushes held contents to disk until all are there, or stop says to give up.
func (h *holdings) sync(held map[string]bool, stop func() bool) {
	for digest := range held {
		h.mu.Lock()
		unsynced := h.unsynced[digest]
		h.mu.Unlock()
		if stop() {
			return
		}
		if unsynced && syncPath(h.path(digest)) == nil {
			h.mu.Lock()
			delete(h.unsynced, digest)
			h.mu.Unlock()
		}
	}
}
