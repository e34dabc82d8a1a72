package files

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"cultivar/agents/edit"
)

const (
	maxShownBytes = 200 << 10 // of all files together, in a prompt
	maxDiffBytes  = 2 << 20   // of one file
)

func sortedNames(all ...contents) []string {
	var names []string
	for _, files := range all {
		names = slices.AppendSeq(names, maps.Keys(files))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

func (k *Kind) readOrSeed(dir string) (contents, error) {
	if dir == "" {
		return k.editable, nil
	}
	return k.read(dir)
}

// Show returns an experiment's editable and new files as Markdown, for a prompt.
// An empty dir is the seed.
func (k *Kind) Show(dir string) (string, error) {
	found, err := k.readOrSeed(dir)
	var sections []string
	room := maxShownBytes
	for _, name := range sortedNames(found) {
		data := found[name].Data
		if len(data) > room || bytes.IndexByte(data, 0) >= 0 {
			sections = append(sections, fmt.Sprintf("%s (%d bytes, not shown)", name, len(data)))
			continue
		}
		room -= len(data)
		sections = append(sections, edit.Listing(name, strings.ToValidUTF8(string(data), "\uFFFD")))
	}
	return strings.Join(sections, "\n\n"), err
}

// Diff returns the unified diff from one experiment's editable and new files to
// another's. An empty folder name is the seed.
func (k *Kind) Diff(from, to string) (string, error) {
	before, err := k.readOrSeed(from)
	if err != nil {
		return "", err
	}
	after, err := k.readOrSeed(to)
	if err != nil {
		return "", err
	}
	var diff strings.Builder
	for _, name := range sortedNames(before, after) {
		was, is := before[name].Data, after[name].Data
		left, right := label(before, "a/", name), label(after, "b/", name)
		switch {
		case bytes.Equal(was, is):
		case !isText(was) || !isText(is) || max(len(was), len(is)) > maxDiffBytes:
			fmt.Fprintf(&diff, "Files %s and %s differ\n", left, right)
		default:
			diff.WriteString(udiff.Unified(left, right, string(was), string(is)))
		}
	}
	return diff.String(), nil
}

func label(files contents, side, name string) string {
	if !files.has(name) {
		return "/dev/null"
	}
	return side + name
}
