package sandbox

import (
	"path/filepath"
	"slices"

	"cultivar/sandbox/paths"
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
	if caches := filepath.Dir(private.cache); !paths.Within(caches, policy.Writable...) {
		a.hidden = append(a.hidden, caches)
	}
	for _, path := range policy.Readable {
		a.exceptions = append(a.exceptions, paths.Real(path))
	}
	for _, path := range append([]string{private.cache, private.temp}, policy.Writable...) {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil {
			continue
		}
		a.writable = append(a.writable, resolved)
		if paths.Within(path, a.hidden...) && !slices.Contains(policy.Hidden, path) {
			a.exceptions = append(a.exceptions, resolved)
		}
	}
	return a
}
