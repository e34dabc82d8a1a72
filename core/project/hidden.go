package project

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cultivar/sandbox/paths"
)

// findHidden follows the hidden names that were written as the evaluator sees them,
// from the seed, and finds the repositories that hold copies of them.
func (p *Project) findHidden() {
	for i, name := range p.Sandbox.Hidden {
		if inSeed := filepath.Join(p.SeedFolder(), name); filepath.IsLocal(name) && !paths.Exists(p.Path(name)) && paths.Exists(inSeed) {
			p.Sandbox.Hidden[i] = inSeed
		}
		p.findRepositories(p.Path(p.Sandbox.Hidden[i]))
	}
}

// findRepositories goes by the paths in Git's index, each of which ends in a zero.
func (p *Project) findRepositories(hidden string) {
	for dir := filepath.Dir(hidden); dir != "/"; dir = filepath.Dir(dir) {
		repository := filepath.Join(dir, ".git")
		index, _ := os.ReadFile(filepath.Join(repository, "index")) // most folders have none
		name, _ := paths.Relative(dir, hidden)
		tracked := bytes.Contains(index, []byte(name+"\x00")) || bytes.Contains(index, []byte(name+"/"))
		if tracked && !slices.Contains(p.HiddenRepositories, repository) {
			p.HiddenRepositories = append(p.HiddenRepositories, repository)
		}
	}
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
