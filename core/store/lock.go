package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked means that another controller has the project.
var ErrLocked = errors.New(`another Cultivar is running this project; stop it first, or watch it with "cultivar status"`)

func lockPath(root string) string { return filepath.Join(root, ".cultivar", "lock") }

func acquire(root string) (*flock.Flock, error) {
	// A reader that asks whether the lock is held takes it for an instant.
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	lock := flock.New(lockPath(root), flock.SetPermissions(0o644))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrLocked
	} else if err != nil {
		return nil, err
	}
	host, _ := os.Hostname()
	_ = os.WriteFile(lockPath(root), []byte(host), 0o644) // a full disk is reported by the record
	return lock, nil
}

// controlledElsewhere reports whether the controller is on another machine that shares the folder.
func controlledElsewhere(root string) bool {
	theirs, _ := os.ReadFile(lockPath(root))
	ours, _ := os.Hostname()
	return len(theirs) > 0 && string(theirs) != ours && Controlled(root)
}

// Controlled reports whether a controller, in any process, has the project at root.
func Controlled(root string) bool {
	lock := flock.New(lockPath(root), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
