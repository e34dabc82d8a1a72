package sandbox

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// idleSuffix marks an empty temporary folder that waits for its next process.
const idleSuffix = ".idle"

// folders are those that a process has to itself.
type folders struct {
	temp  string // lasts as long as the process; a link if it is secret
	cache string // lasts
}

// idleTemps holds folders to use again, since making one can cost as much as
// confining a process. Only processes that share a cache share them.
var idleTemps = struct {
	sync.Mutex
	byCache map[string][]string
}{byCache: map[string][]string{}}

func makeFolders(policy Policy, temp string) (private folders, err error) {
	private.temp = temp
	if !policy.Off {
		if private.cache, err = makeCache(policy.Cache, filepath.Dir(temp)); err != nil {
			return private, err
		}
	}
	if policy.Off || !policy.SecretTemp {
		return private, private.makeTemp()
	}
	secret, err := os.MkdirTemp(private.cache, "tmp")
	if err != nil {
		return private, err
	}
	return private, errors.Join(os.MkdirAll(filepath.Dir(temp), 0o700), os.Symlink(secret, temp))
}

// makeCache makes the named cache in the user's cache folder or, for a user with
// no home to write in, among the app's temporary files.
func makeCache(name, spare string) (string, error) {
	name = fmt.Sprintf("%.8x", sha256.Sum256([]byte(name)))
	if base, err := os.UserCacheDir(); err == nil {
		if cache := filepath.Join(base, "cultivar", "sandbox", name); os.MkdirAll(cache, 0o700) == nil {
			return cache, nil
		}
	}
	cache := filepath.Join(spare, "caches", name)
	return cache, os.MkdirAll(cache, 0o700)
}

func (f folders) makeTemp() error {
	idleTemps.Lock()
	defer idleTemps.Unlock()
	if idle := idleTemps.byCache[f.cache]; len(idle) > 0 {
		idleTemps.byCache[f.cache] = idle[:len(idle)-1]
		if os.Rename(idle[len(idle)-1], f.temp) == nil {
			return nil
		}
	}
	return os.MkdirAll(f.temp, 0o700)
}

// releaseTemp ends a temporary folder's use, once its processes have ended.
func (f folders) releaseTemp() {
	if !isUntouched(f.temp) || os.Rename(f.temp, f.temp+idleSuffix) != nil {
		removeTemp(f.temp)
		return
	}
	idleTemps.Lock()
	defer idleTemps.Unlock()
	idleTemps.byCache[f.cache] = append(idleTemps.byCache[f.cache], f.temp+idleSuffix)
}

func isUntouched(temp string) bool {
	if info, err := os.Lstat(temp); err != nil || info.Mode() != fs.ModeDir|0o700 {
		return false
	}
	folder, err := os.Open(temp)
	if err != nil {
		return false
	}
	defer folder.Close()
	_, err = folder.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

// removeTemp removes a temporary folder, and the secret one that it may link to.
func removeTemp(temp string) {
	if secret, err := os.Readlink(temp); err == nil {
		_ = RemoveAll(secret)
	}
	_ = RemoveAll(temp)
}

// RemoveAll removes a tree even if confined code took away its folders' permissions.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry os.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
