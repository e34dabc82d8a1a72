package files

import (
	"cmp"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/sandbox/guard"
)

// CloneCandidate is Clone from a candidate that Prepare has seen.
func (k *Kind) CloneCandidate(encoded []byte, dir string) error {
	candidate, err := k.load(Candidate(encoded))
	if err != nil {
		return err
	}
	return k.cloneWith(candidate, dir)
}

// Copy is Clone for a workflow whose scripts decide what an experiment is: it
// keeps all of the parent's files but its history and logs.
func (k *Kind) Copy(parent, dir string) error {
	if parent == "" {
		return k.Clone("", dir)
	}
	layout := k.layout
	layout.Skip = func(name string) bool { return isRecord(name) || path.Dir(name) == guard.LogsFolder && !k.inSeed[name] }
	leftovers, err := loadWritten(k.leftoversFile(parent))
	return cmp.Or(err, k.noteLeftovers(dir, leftovers), guard.Clone(parent, dir, layout))
}

// NoteOutputs remembers the files that a script's evaluation has created in a folder.
func (k *Kind) NoteOutputs(dir string, report guard.Report) error {
	created := written{}
	for _, change := range report.Changed {
		if change.Action == guard.Created && !change.Folder && !isRecord(change.Path) && !k.options.Keep.Match(change.Path) {
			created[change.Path] = guard.Created
		}
	}
	return k.noteLeftovers(dir, created)
}

// RemoveOutputs removes those files from the folder or a Copy of it, with others that
// are named, so that a script cannot read them as the next evaluation's.
func (k *Kind) RemoveOutputs(dir string, others ...string) error {
	leftovers, err := loadWritten(k.leftoversFile(dir))
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range slices.AppendSeq(others, maps.Keys(leftovers)) {
		err = cmp.Or(err, root.RemoveAll(name))
	}
	return err
}

// Digests returns what the vault calls each file of an encoded candidate, by its name.
func Digests(encoded []byte) (digests map[string]string) {
	_ = json.Unmarshal(encoded, &digests) // an experiment without a candidate has no files
	for name, marked := range digests {
		digests[name] = strings.TrimSuffix(marked, executableMark)
	}
	return digests
}

// AllowNew makes new files part of a candidate, as candidate.allow_new_files does.
// It must be called before the kind is used.
func (k *Kind) AllowNew() { k.options.AllowNew = true }
