package files

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"cultivar/sandbox/guard"
)

// OutsideBlock is the action of an edit outside a file's EVOLVE-BLOCK markers.
const OutsideBlock guard.Action = "edited outside its EVOLVE-BLOCK"

// Prepared is an experiment that is ready to be scored.
type Prepared struct {
	Candidate Candidate
	Baseline  bool           // it is identical to the seed
	Reverted  []guard.Change // what differed from the seed and may not
	Rejection string         // if not empty, why it cannot be scored
}

// Prepare makes sure that only the candidate differs from the seed, and removes the
// outputs of earlier evaluations. It keeps the candidate's files, for Write.
func (k *Kind) Prepare(dir string) (prepared Prepared, err error) {
	seed, err := k.pinned()
	if err != nil {
		return prepared, err
	}
	if prepared.Reverted, err = k.conform(seed, dir); err != nil {
		return prepared, err
	}
	found, err := k.read(dir)
	if errors.Is(err, errTooLarge) {
		prepared.Candidate, prepared.Rejection = "null", err.Error()
		return prepared, nil
	} else if err != nil {
		return prepared, err
	}
	if err := k.enforceBlocks(dir, found, &prepared); err != nil {
		return prepared, err
	}
	for _, content := range found {
		if _, err := k.vault.Keep(content.Data); err != nil {
			return prepared, err
		}
	}
	prepared.Candidate = found.candidate()
	if prepared.Baseline = prepared.Candidate == k.baseline; prepared.Baseline {
		return prepared, nil // it is what shows which files are outputs
	}
	for _, name := range k.staleOutputs(seed) {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	return prepared, err
}

func (k *Kind) conform(seed *pinnedSeed, dir string) ([]guard.Change, error) {
	isLeftover, err := k.leftoversIn(dir)
	if err != nil {
		return nil, err
	}
	outputs := seed.outputs.get()
	skip := func(name string) bool { return isRecord(name) || k.holdsOwnCopy(dir, name) }
	report, err := seed.Conform(dir, skip, func(change guard.Change) guard.Verdict {
		switch name, created := change.Path, change.Action == guard.Created; {
		case k.editable.has(name):
			return guard.Allow
		case isLeftover(name) || outputs[name] != "" && !k.options.Edit.Name(name):
			return guard.Discard
		case created && (isLog(name) || k.mayAdd(name)):
			return guard.Allow
		case isIncidental(name) || change.Folder && created:
			return guard.Discard
		default:
			return guard.Revert
		}
	})
	return report.Reverted, errors.Join(err, k.noteLeftovers(dir, nil))
}

// holdsOwnCopy reports a shared path that a script copied instead of linking, which
// is too costly to compare and not the app's to delete.
func (k *Kind) holdsOwnCopy(dir, name string) bool {
	if k.layout.Shared[name] == "" {
		return false
	}
	info, err := os.Lstat(filepath.Join(dir, name))
	return err == nil && (info.IsDir() || info.Mode().IsRegular())
}

// staleOutputs lists the results that the seed came with. Left in place, they could be
// read as those of a candidate that wrote none.
func (k *Kind) staleOutputs(seed *pinnedSeed) (names []string) {
	for name, action := range seed.outputs.get() {
		isScript := path.Ext(name) == ".py" || path.Ext(name) == ".sh"
		if action == guard.Edited && k.inSeed[name] && !isScript && !k.editable.has(name) && !k.options.Keep.Match(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (k *Kind) enforceBlocks(dir string, found contents, prepared *Prepared) error {
	for _, name := range sortedNames(k.editable) {
		original, edited := k.editable[name].Data, found[name]
		if !bytes.Contains(original, []byte("EVOLVE")) {
			continue
		}
		kept, undone, err := keepBlocks(string(original), string(edited.Data))
		if err != nil {
			prepared.Rejection = fmt.Sprintf("%s: %v", name, err)
			return nil
		}
		if kept == string(edited.Data) {
			continue
		}
		if undone {
			saved, err := k.vault.Keep(edited.Data)
			if err != nil {
				return err
			}
			prepared.Reverted = append(prepared.Reverted, guard.Change{Path: name, Action: OutsideBlock, Saved: saved})
		}
		found[name] = guard.Content{Data: []byte(kept), Executable: edited.Executable}
		if err := guard.WriteFile(dir, name, found[name]); err != nil {
			return err
		}
	}
	return nil
}
