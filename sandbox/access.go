package sandbox

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// access is a Policy completed with the private folders and credential stores.
type access struct {
	writable   []string // these exist and are free of links
	hidden     []string
	exceptions []string // readable although they lie in a hidden folder
	noNetwork  bool
}

func newAccess(policy Policy, private folders) *access {
	a := &access{hidden: append(credentialStores(policy.KeepKeys), policy.Hidden...), noNetwork: policy.NoNetwork}
	// A process cannot read what it creates beside a hidden path, which would
	// spoil a writable ~/.cache.
	if caches := filepath.Dir(private.cache); !WithinAny(caches, policy.Writable) {
		a.hidden = append(a.hidden, caches)
	}
	for _, path := range policy.Readable {
		a.exceptions = append(a.exceptions, resolve(path))
	}
	for _, path := range append([]string{private.cache, private.temp}, policy.Writable...) {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil {
			continue
		}
		a.writable = append(a.writable, resolved)
		if WithinAny(path, a.hidden) && !slices.Contains(policy.Hidden, path) {
			a.exceptions = append(a.exceptions, resolved)
		}
	}
	return a
}

// resolve follows the links in as much of path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// within reports whether path is folder or lies in it.
func within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/' || folder == "/")
}

// WithinAny reports whether path is one of the folders or lies in one. All are clean.
func WithinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
}

// folders are those that a process has to itself.
type folders struct {
	temp  string // lasts as long as the process; a link if it is secret
	cache string // lasts
}

func makeFolders(policy Policy, temp string) (folders, error) {
	private := folders{temp: temp}
	if err := os.MkdirAll(filepath.Dir(temp), 0o700); err != nil {
		return private, err
	}
	if policy.Off {
		return private, os.Mkdir(temp, 0o700)
	}
	var err error
	if private.cache, err = makeCache(policy.Cache, filepath.Dir(temp)); err != nil {
		return private, err
	}
	if !policy.SecretTemp {
		return private, os.Mkdir(temp, 0o700)
	}
	secret, err := os.MkdirTemp(private.cache, "tmp")
	if err != nil {
		return private, err
	}
	return private, os.Symlink(secret, temp)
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
