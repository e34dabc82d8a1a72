package files

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cultivar/core/jsonfile"
	"cultivar/sandbox/guard"
	"cultivar/sandbox/paths"
)

var evaluatorLog = regexp.MustCompile(`^(eval|stage\d+)(_score)?_out\.txt$`)

// isRecord reports the files that tell of one experiment. They are neither inherited nor protected.
func isRecord(name string) bool { return name == guard.HistoryFile || evaluatorLog.MatchString(name) }

func isLog(name string) bool { return paths.Within(name, guard.LogsFolder) }

func (k *Kind) readSeed() (err error) {
	if _, inside := paths.Relative(k.seed, k.project.Root); inside {
		return k.project.Problem("candidate.seed", "holds the project itself, so every experiment would contain the earlier ones; move the code into a folder of its own")
	}
	if err := k.findShared(); err != nil {
		return err
	}
	if k.seed, err = filepath.EvalSymlinks(k.seed); err != nil {
		return err
	}
	listed, err := guard.List(k.seed, k.layout)
	if err != nil {
		return k.project.Problem("candidate.seed", "%v", err)
	}
	k.inSeed = map[string]bool{}
	for _, file := range listed {
		k.inSeed[file.Path] = true
	}
	if k.editable, err = readFiles(k.seed, listed, k.isEditable); err != nil {
		return k.project.Problem("candidate.edit", "%v", err)
	}
	k.baseline = k.editable.candidate()
	return k.checkEditable()
}

// findShared also links the hidden paths in the seed, since a copy of one could be read.
func (k *Kind) findShared() error {
	names := slices.Clone(k.options.Shared)
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(k.seed, name)); err != nil || path.Clean(name) == "." {
			return k.project.Problem("candidate.shared", "%q is not a file or folder inside %s", name, k.seed)
		}
	}
	if names == nil {
		names = []string{"data"}
	}
	seed := paths.Real(k.seed)
	for _, hidden := range slices.Concat(k.project.Sandbox.Hidden, k.project.HiddenRepositories) {
		hidden = k.project.Path(hidden)
		if name, inside := paths.Relative(seed, filepath.Join(paths.Real(filepath.Dir(hidden)), filepath.Base(hidden))); inside && name != "." {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	k.layout = guard.Layout{Shared: map[string]string{}, Skip: isRecord}
	for _, name := range names {
		name = path.Clean(name)
		if _, err := os.Lstat(filepath.Join(seed, name)); err == nil && !k.isShared(name) {
			k.layout.Shared[name] = filepath.Join(seed, name)
		}
	}
	return nil
}

func (k *Kind) isShared(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if k.layout.Shared[name] != "" {
			return true
		}
	}
	return false
}

func (k *Kind) isEditable(name string) bool {
	return !isRecord(name) && !isIncidental(name) && k.Rules().Allows(name, true)
}

var scorerName = regexp.MustCompile(`(?i)^(eval|scor|grad(e|ing))`)

func (k *Kind) checkEditable() error {
	for _, name := range k.options.Edit {
		info, err := os.Lstat(filepath.Join(k.seed, name))
		if err == nil && (k.isShared(path.Clean(name)) || !info.IsDir() && !k.editable.has(path.Clean(name))) && k.options.Edit.Match(path.Clean(name)) {
			return k.project.Problem("candidate.edit", `%s cannot be edited: it is a link, a name that the app protects, hidden, or in "candidate.shared", which is ["data"] unless you set it`, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(k.editable)) {
		if _, err := splitBlocks(string(k.editable[name].Data)); err != nil {
			return &jsonfile.Problem{File: filepath.Join(k.seed, name), Message: err.Error()}
		}
		if k.scoresWith(name) && !k.options.Edit.Name(name) {
			return k.project.Problem("candidate.edit", `covers %s, which gives the score, so an agent could rewrite it; add "!%[1]s" to the list, or "%[1]s" if it is the candidate`, name)
		}
	}
	return nil
}

// scoresWith reports whether a file seems to be the program that prints the result.
func (k *Kind) scoresWith(name string) bool {
	e := k.project.Evaluator
	command := e.Score
	// Unless it is all that may be edited, a program that prints the result is taken to be the evaluator.
	prints := len(k.editable) > 1 && bytes.Contains(k.editable[name].Data, []byte("Best metric"))
	if command == "" && (prints || scorerName.MatchString(path.Base(name))) {
		command = e.Command
	}
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool { return path.Clean(strings.Trim(word, `"';`)) == name })
}

// pinnedSeed is the seed as it was when first needed, with what evaluating it showed.
type pinnedSeed struct {
	*guard.Original
	outputs *outputs
}

func (k *Kind) pin() (*pinnedSeed, error) {
	if err := k.needSeed(); err != nil {
		return nil, err
	}
	original, err := k.vault.Pin(k.seed, k.layout)
	if err != nil {
		return nil, fmt.Errorf("cannot read the seed: %w", err)
	}
	e := k.project.Evaluator
	identity := guard.Digest(fmt.Append(nil, original.Digest(isIncidental), e.Command, e.Score))
	outputs, err := loadOutputs(k.project.StatePath("outputs", "seed-"+identity+".json"))
	return &pinnedSeed{original, outputs}, err
}
