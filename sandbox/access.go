package sandbox

import (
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
