// Package guard undoes what a process was not allowed to do to a folder, and clones
// folders. It compares a folder with a stat index and restores it from stored
// contents, so nothing is copied or read twice. It follows no link.
package guard

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"
)

// maxIdleFolders is how many folders stay indexed after their watch.
const maxIdleFolders = 16

// Vault stores file contents and the journals of watches. It is safe for concurrent
// use, and several vaults, in one process or many, may share a directory.
type Vault struct {
	dir  string
	kept store // contents kept for good
	// The journals and held contents lie in a folder of this vault's own, locked
	// while it lives, which is how Recover tells what a crash left.
	private string
	held    *holdings
	sheets  chan *os.File // empty journal files

	mu   sync.Mutex
	lock *flock.Flock
	idle []*index        // least recently used first
	busy map[string]bool // by folder
}

// index is what the vault remembers of one folder. Whoever checked it out owns it.
type index struct {
	folder string
	tree   tree
	held   map[string]bool
}

// New returns a vault that keeps its files in dir, an absolute path free of links.
// It writes nothing until it is used.
func New(dir string) *Vault {
	private := filepath.Join(dir, "watches", rand.Text())
	return &Vault{
		dir: dir, kept: store(filepath.Join(dir, "contents")), private: private,
		held: &holdings{store: heldIn(private), holders: map[string]int{}, unsynced: map[string]bool{}},
		busy: map[string]bool{}, sheets: make(chan *os.File, 64),
	}
}

func heldIn(private string) store { return store(filepath.Join(private, "held")) }

func lockOf(private string) *flock.Flock { return flock.New(filepath.Join(private, "lock")) }

// checkOut gives the caller sole use of a folder's index until checkIn.
func (v *Vault) checkOut(folder string) (*index, error) {
	folder, err := resolve(folder)
	if err != nil {
		return nil, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.claimPrivate(); err != nil {
		return nil, err
	}
	if v.busy[folder] {
		return nil, fmt.Errorf("two steps are working in %s at once; give each its own experiment", folder)
	}
	v.busy[folder] = true
	at := slices.IndexFunc(v.idle, func(i *index) bool { return i.folder == folder })
	if at < 0 {
		return &index{folder: folder, held: map[string]bool{}}, nil
	}
	found := v.idle[at]
	v.idle = slices.Delete(v.idle, at, at+1)
	return found, nil
}

func (v *Vault) checkIn(i *index) {
	v.mu.Lock()
	defer v.mu.Unlock()
	delete(v.busy, i.folder)
	if v.idle = append(v.idle, i); len(v.idle) > maxIdleFolders {
		v.held.release(v.idle[0].held, nil)
		v.idle = slices.Delete(v.idle, 0, 1)
	}
}

func resolve(folder string) (string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(folder)
}

func (v *Vault) claimPrivate() error {
	if v.lock != nil {
		return nil
	}
	if err := os.MkdirAll(v.private, 0o700); err != nil {
		return err
	}
	lock := lockOf(v.private)
	if err := lock.Lock(); err != nil {
		return err
	}
	v.lock = lock
	return nil
}

// scan brings an index up to date. The vault's own directory is never part of a folder.
func (v *Vault) scan(i *index, unlock bool, skip func(string) bool) (tree, error) {
	own, _ := filepath.Rel(i.folder, v.dir) // both are absolute
	found, err := scanner{root: i.folder, known: i.tree, unlock: unlock, skip: func(name string) bool {
		return name == own || skip != nil && skip(name)
	}}.scan()
	if err == nil {
		i.tree = found
	}
	return found, err
}

// Verify checks that the contents kept for good still match their digests.
func (v *Vault) Verify() error { return v.kept.verify() }

// Close frees the contents held for watches and originals. A watch that is still
// open is left for Recover.
func (v *Vault) Close() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.lock == nil {
		return nil
	}
	for len(v.sheets) > 0 {
		sheet := <-v.sheets
		_, _ = sheet.Close(), os.Remove(sheet.Name()) // one that stays is blank, and harmless
	}
	err := removeIfDone(v.private)
	lock := v.lock
	v.lock, v.idle = nil, nil
	return errors.Join(err, lock.Unlock())
}
