package files

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"cultivar/sandbox/guard"
)

const (
	maxCandidateBytes = 256 << 20
	maxCandidateFiles = 20_000
	executableMark    = "+x"
)

var errTooLarge = fmt.Errorf("the candidate is larger than the limit of %d MiB or %d files", maxCandidateBytes>>20, maxCandidateFiles)

// Candidate is a JSON object of the digests of an experiment's editable and new
// files, by name. Equal candidates are identical code.
type Candidate string

// contents are a candidate's files, by name.
type contents map[string]guard.Content

func (c contents) has(name string) bool {
	_, ok := c[name]
	return ok
}

func (c contents) candidate() Candidate {
	digests := map[string]string{}
	for name, content := range c {
		if digests[name] = guard.Digest(content.Data); content.Executable {
			digests[name] += executableMark
		}
	}
	encoded, _ := json.Marshal(digests) // sorts the names, and cannot fail
	return Candidate(encoded)
}

// load brings a candidate's files back from the vault.
func (k *Kind) load(candidate Candidate) (contents, error) {
	if candidate == k.baseline {
		return k.editable, nil
	}
	var digests map[string]string
	if err := json.Unmarshal([]byte(candidate), &digests); err != nil {
		return nil, fmt.Errorf("not a candidate of the files kind: %w", err)
	}
	loaded := contents{}
	for name, marked := range digests {
		digest, executable := strings.CutSuffix(marked, executableMark)
		data, err := k.vault.Contents(digest)
		if err != nil {
			return nil, fmt.Errorf("cannot restore %s: %w", name, err)
		}
		loaded[name] = guard.Content{Data: data, Executable: executable}
	}
	return loaded, nil
}

// Read returns the candidate that a folder holds, and changes nothing.
func (k *Kind) Read(dir string) (Candidate, error) {
	found, err := k.read(dir)
	return found.candidate(), err
}

func (k *Kind) read(dir string) (contents, error) {
	listed, err := guard.List(dir, k.layout)
	if err != nil {
		return nil, err
	}
	isLeftover, err := k.leftoversIn(dir)
	if err != nil {
		return nil, err
	}
	return readFiles(dir, listed, func(name string) bool {
		return k.editable.has(name) || !isLeftover(name) && k.mayAdd(name)
	})
}

// mayAdd reports whether a file that the seed lacks may be part of a candidate.
func (k *Kind) mayAdd(name string) bool {
	return !k.inSeed[name] && !isRecord(name) && !isIncidental(name) && utf8.ValidString(name) && k.Rules().Allows(name, false) &&
		(k.options.Edit.Name(name) || !k.shadows(name))
}

func readFiles(dir string, listed []guard.File, wanted func(name string) bool) (contents, error) {
	found, room := contents{}, int64(maxCandidateBytes)
	for _, file := range listed {
		if !wanted(file.Path) {
			continue
		}
		if room -= file.Size; room < 0 || len(found) >= maxCandidateFiles {
			return nil, fmt.Errorf(`%w, at %s; leave outputs out of "candidate.edit", as with "!**/*.pt"`, errTooLarge, file.Path)
		}
		data, err := readFile(dir, file)
		if err != nil {
			return nil, err
		}
		found[file.Path] = guard.Content{Data: data, Executable: file.Executable}
	}
	return found, nil
}

func readFile(dir string, file guard.File) ([]byte, error) {
	source, err := guard.OpenFile(dir, file.Path)
	if err != nil {
		return nil, err
	}
	data := make([]byte, file.Size)
	_, err = io.ReadFull(source, data)
	return data, errors.Join(err, source.Close())
}
