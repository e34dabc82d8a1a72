package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cultivar/sandbox/paths"
)

// findHidden follows the hidden names that were written as the evaluator sees them,
// from the seed, and finds the repositories that may hold copies of them.
func (p *Project) findHidden() {
	for i, name := range p.Sandbox.Hidden {
		if inSeed := filepath.Join(p.SeedFolder(), name); filepath.IsLocal(name) && !paths.Exists(p.Path(name)) && paths.Exists(inSeed) {
			p.Sandbox.Hidden[i] = inSeed
		}
		p.findRepositories(p.Path(p.Sandbox.Hidden[i]))
	}
}

// findRepositories takes every one around a hidden path, whether or not it tracks
// that now: its history may hold the same contents under any name.
func (p *Project) findRepositories(hidden string) {
	for dir := paths.Real(filepath.Dir(hidden)); dir != "/"; dir = filepath.Dir(dir) {
		git := filepath.Join(dir, ".git")
		if slices.ContainsFunc(p.Sandbox.Readable, func(name string) bool { return paths.Real(p.Path(name)) == git }) {
			continue
		}
		own := followGitFile(git, git)
		repository := followGitFile(filepath.Join(own, "commondir"), own)
		if paths.IsDir(repository) && !slices.Contains(p.HiddenRepositories, repository) {
			p.HiddenRepositories = append(p.HiddenRepositories, repository)
		}
	}
}

// followGitFile returns the folder that a worktree's or a submodule's file points to.
func followGitFile(file, otherwise string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		return otherwise
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}

// CheckHidden refuses a name in the project that hides nothing: a slip in it would
// leave the answers readable. Paths elsewhere may exist only on some machines.
func (p *Project) CheckHidden() error {
	var problems []error
	for i, name := range p.Sandbox.Hidden {
		if path := p.Path(name); strings.HasPrefix(path, p.Root+"/") && !paths.Exists(path) {
			problems = append(problems, p.Problem(fmt.Sprintf("sandbox.hidden[%d]", i),
				"there is no %s, so nothing would be hidden; name a file or folder that exists, without wildcards", path))
		}
	}
	return errors.Join(problems...)
}
