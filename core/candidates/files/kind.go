// Package files is the candidate kind whose candidates are edits to a folder, the seed.
// It makes experiments from the seed and sees that only their editable files count.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cultivar/core/candidates"
	"cultivar/core/project"
	"cultivar/optimizers"
	"cultivar/sandbox/guard"
	"cultivar/sandbox/paths"
)

func init() {
	candidates.Register("files", func(p *project.Project) (candidates.Kind, error) {
		k, err := Open(p)
		if err != nil {
			return nil, err
		}
		return k, nil
	})
}

// Options is the candidate section of config.json.
type Options struct {
	Seed string         `json:"seed"`
	Edit guard.Patterns `json:"edit"`
	// AllowNew makes any new file part of a candidate, not only those that Edit matches.
	AllowNew bool     `json:"allow_new_files"`
	Shared   []string `json:"shared"`
	// Keep lists files of the seed that the evaluator both reads and writes. Before an
	// evaluation they are reset, where other outputs are removed.
	Keep guard.Patterns `json:"keep"`
}

// Kind is the files kind of one project. Opening it writes nothing.
type Kind struct {
	options Options
	project *project.Project
	seed    string
	vault   *guard.Vault
	layout  guard.Layout

	inSeed   map[string]bool // the files that a clone gets
	editable contents        // those of them that may change
	baseline Candidate

	pinned   func() (*pinnedSeed, error)
	imported func() map[string]bool
	running  sync.Map // *evaluation, by folder
}

// Open sets the kind up for a project. A missing default seed is no error until
// something needs it, since a workflow may make its own folders.
func Open(p *project.Project) (*Kind, error) {
	var options Options
	if err := p.DecodeCandidate(&options); err != nil {
		return nil, err
	}
	k := &Kind{options: options, project: p, seed: p.SeedFolder(), vault: guard.New(p.StatePath())}
	k.pinned, k.imported = sync.OnceValues(k.pin), sync.OnceValue(k.findImports)
	if options.Edit == nil {
		k.options.Edit = guard.Patterns{"strategy.py"}
	}
	for field, patterns := range map[string]guard.Patterns{"edit": options.Edit, "shared": options.Shared, "keep": options.Keep} {
		if err := patterns.Validate(); err != nil {
			return nil, p.Problem("candidate."+field, "%v", err)
		}
	}
	if err := k.needSeed(); err != nil && options.Seed == "" {
		return k, nil
	} else if err != nil {
		return nil, err
	}
	return k, k.readSeed()
}

func (k *Kind) needSeed() error {
	if !paths.IsDir(k.seed) {
		return k.project.Problem("candidate.seed", "there is no folder %s; put the code to improve and its evaluator there", k.seed)
	}
	return nil
}

// Check reports what would leave agents nothing to improve.
func (k *Kind) Check() error {
	if err := k.needSeed(); err != nil || len(k.editable) > 0 || k.options.AllowNew {
		return err
	}
	return k.project.Problem("candidate.edit", "%s matches no file in %s; list the files that agents may change", k.options.Edit, k.seed)
}

// Seed is the seed's folder.
func (k *Kind) Seed() string { return k.seed }

// Vault guards the project's folders. Close it when the run is over.
func (k *Kind) Vault() *guard.Vault { return k.vault }

// Rules let an agent change the candidate and nothing else.
func (k *Kind) Rules() guard.Rules {
	return guard.Rules{Mode: guard.Whitelist, Files: k.options.Edit, AllowNew: k.options.AllowNew}
}

// Search refuses: no operator but an agent can vary code.
func (k *Kind) Search(optimizers.Settings) (optimizers.Strategy[candidates.Candidate], error) {
	return nil, errors.New("files are changed by agents, not by built-in operators; use a workflow with agent nodes, such as builtin:ladder")
}

// Baseline is the seed.
func (k *Kind) Baseline() (candidates.Candidate, bool) { return k.baseline, k.baseline != "" }

// Encode returns the JSON object of a candidate's file names and digests.
func (k *Kind) Encode(candidate candidates.Candidate) []byte { return []byte(candidate.(Candidate)) }

// Inputs lists the seed's files, with those that it shares and the project hides.
func (k *Kind) Inputs() []string {
	var inputs []string
	for name := range k.inSeed {
		if !isIncidental(name) {
			inputs = append(inputs, filepath.Join(k.seed, name))
		}
	}
	for _, root := range k.linkedInputs() {
		inputs = append(inputs, filesUnder(root)...)
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

// Copies reports whether a file is part of the pinned seed.
func (k *Kind) Copies(path string) bool {
	name, _ := paths.Relative(k.seed, path)
	return k.inSeed[name]
}

// linkedInputs leaves out what processes may write, and hidden paths outside the
// project, which are someone's secrets rather than the task's data.
func (k *Kind) linkedInputs() (roots []string) {
	for _, target := range k.layout.Shared {
		if !isIncidental(filepath.Base(target)) {
			roots = append(roots, target)
		}
	}
	for _, name := range k.project.Sandbox.Hidden {
		if paths.Within(k.project.Path(name), k.project.Root) {
			roots = append(roots, k.project.Path(name))
		}
	}
	return slices.DeleteFunc(roots, k.project.MayWrite)
}

func filesUnder(root string) (paths []string) {
	root, _ = filepath.EvalSymlinks(root)
	_ = filepath.WalkDir(root, func(path string, item fs.DirEntry, err error) error { // what cannot be read defines no score
		if err == nil && item.Type().IsRegular() && !isIncidental(strings.TrimPrefix(path, root)) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// isIncidental reports files that tools leave in a folder, which no score depends on.
func isIncidental(name string) bool {
	return guard.IsBytecode(name) || strings.Contains("/"+name+"/", "/.git/") || filepath.Base(name) == ".DS_Store"
}

// Clone makes a new experiment's folder, which must not exist: the seed with the
// parent's candidate in it, and none of the parent's outputs, logs or history. An
// empty parent is the seed.
func (k *Kind) Clone(parent, dir string) error {
	if parent == "" {
		return k.cloneWith(k.editable, dir)
	}
	inherited, err := k.read(parent)
	if err != nil {
		return fmt.Errorf("cannot continue from %s: %w", parent, err)
	}
	return k.cloneWith(inherited, dir)
}

func (k *Kind) cloneWith(candidate contents, dir string) error {
	if err := k.needSeed(); err != nil {
		return err
	}
	layout := k.layout
	layout.Add = candidate
	layout.Skip = func(name string) bool { return isRecord(name) || k.editable.has(name) }
	if err := guard.Clone(k.seed, dir, layout); err != nil {
		return err
	}
	return k.noteLeftovers(dir, nil)
}

// Write fills a folder with the seed and a candidate that Prepare has seen. The seed's
// shared paths are linked, not copied.
func (k *Kind) Write(encoded []byte, dir string) error {
	candidate, err := k.load(Candidate(encoded))
	if err != nil {
		return err
	}
	seed, err := k.pinned()
	if err != nil {
		return err
	}
	_, err = seed.Conform(dir, isRecord, func(change guard.Change) guard.Verdict {
		if change.Action == guard.Created || change.Action == guard.Deleted && k.editable.has(change.Path) {
			return guard.Allow
		}
		return guard.Discard
	})
	for name, content := range candidate {
		err = errors.Join(err, guard.WriteFile(dir, name, content))
	}
	return err
}
