package guard

import (
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"
)

// parents counts the watches that have locked each parent folder: siblings share one.
var parents = struct {
	sync.Mutex
	locks map[string]*parentLock
}{locks: map[string]*parentLock{}}

type parentLock struct {
	perm    uint32 // before it was locked
	holders int
}

// lockParent makes a folder's parent read-only, once note has recorded how it was.
func lockParent(folder string, note func(perm uint32) error) error {
	parents.Lock()
	defer parents.Unlock()
	parent := filepath.Dir(folder)
	lock := parents.locks[parent]
	if lock == nil {
		var stat unix.Stat_t
		if err := unix.Stat(parent, &stat); err != nil {
			return err
		}
		lock = &parentLock{perm: uint32(stat.Mode) &^ unix.S_IFMT} //nolint:unconvert // narrower on macOS
		parents.locks[parent] = lock
	}
	lock.holders++
	if err := note(lock.perm); err != nil {
		return err
	}
	return unix.Chmod(parent, lock.perm&^unix.S_IWUSR)
}

func unlockParent(folder string, perm uint32) error {
	parents.Lock()
	defer parents.Unlock()
	parent := filepath.Dir(folder)
	if lock := parents.locks[parent]; lock != nil && lock.holders > 1 {
		lock.holders--
		return nil
	}
	delete(parents.locks, parent)
	return unix.Chmod(parent, perm)
}

// inParent lets the app itself add to a folder that watches may have locked.
func inParent(parent string, write func() error) error {
	parents.Lock()
	defer parents.Unlock()
	if lock := parents.locks[parent]; lock != nil {
		if err := unix.Chmod(parent, lock.perm); err != nil {
			return err
		}
		defer unix.Chmod(parent, lock.perm&^unix.S_IWUSR) //nolint:errcheck // the same call has just worked
	}
	return write()
}
