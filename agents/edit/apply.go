package edit

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Refusal is a fault in a reply, worded for the model that wrote it.
type Refusal struct{ error }

// Change is a reply's edits, made.
type Change struct {
	// Paths are the files that differ now, sorted.
	Paths  []string
	dir    string
	before map[string]file
}

// Apply makes all of a reply's edits or none. The error is a Refusal unless the disk is at fault.
func (f Folder) Apply(reply string) (Change, error) {
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return Change{}, err
	}
	defer root.Close()
	d := draft{Folder: f, root: root, before: map[string]file{}, after: map[string]string{}}
	if err := d.plan(reply); err != nil {
		return Change{}, Refusal{fmt.Errorf("no file was changed, because %w", err)}
	}
	change := Change{dir: f.Dir, before: d.before}
	for _, name := range slices.Sorted(maps.Keys(d.after)) {
		old := d.before[name]
		change.Paths = append(change.Paths, name)
		if err := write(root, name, file{true, styleOf(old.content).restore(d.after[name]), old.mode}); err != nil {
			return Change{}, errors.Join(err, change.Undo())
		}
	}
	return change, nil
}

// Undo puts the files back as they were.
func (c Change) Undo() error {
	if len(c.Paths) == 0 {
		return nil
	}
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range c.Paths {
		err = errors.Join(err, write(root, name, c.before[name]))
	}
	return err
}

// draft is a reply's edits, in memory.
type draft struct {
	Folder
	root   *os.Root
	before map[string]file
	after  map[string]string // with plain line endings
}

func (d *draft) plan(reply string) error {
	blocks, err := parse(reply, d.Shown)
	if err != nil {
		return err
	}
	blocks = d.edits(blocks)
	for i, b := range blocks {
		if err := d.add(b); err != nil {
			return fmt.Errorf("in edit %d of %d, %w", i+1, len(blocks), err)
		}
	}
	maps.DeleteFunc(d.after, func(name, content string) bool {
		old := d.before[name]
		return old.exists && strings.TrimRight(content, "\n") == strings.TrimRight(styleOf(old.content).strip(old.content), "\n")
	})
	switch {
	case !d.Required || len(d.after) > 0:
		return nil
	case len(blocks) > 0:
		return errors.New("the edits leave every file as it was; make a real change")
	}
	return errors.New("the reply holds no edit. " + instructions)
}

// edits drops the fences that are mere quotations: those that name no file, and those
// that repeat a part of theirs. A lone one without a name is kept when an edit is
// required and there is only one file that it could be, and so is one that follows a
// sentence about a file that nothing else edits.
func (d *draft) edits(blocks []block) []block {
	edits := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool {
		return b.whole && (b.path == "" || len(blocks) > 1 && d.quotes(b) || b.guessed && !d.isOnlyEdit(b, blocks))
	})
	if targets := d.targets(); len(edits) == 0 && d.Required && len(targets) == 1 {
		code := slices.DeleteFunc(blocks, func(b block) bool { return !b.guessed || !couldBe(targets[0], b.language) })
		if len(code) == 1 {
			code[0].path = targets[0]
			return code
		}
	}
	return edits
}

func (d *draft) isOnlyEdit(fence block, blocks []block) bool {
	return d.Required && d.mayWrite(fence.path) && couldBe(fence.path, fence.language) && !d.quotes(fence) && !slices.ContainsFunc(blocks, func(b block) bool {
		if b.guessed {
			return false
		}
		name, _ := d.resolve(b) // a fault is reported when the block is added
		return name == fence.path
	})
}

func (d *draft) quotes(b block) bool {
	name := path.Clean(b.path)
	if !slices.Contains(d.Shown, name) {
		return false
	}
	content, err := d.current(name)
	return err == nil && b.replace != "" && strings.Contains("\n"+content+"\n", "\n"+b.replace)
}

// asides are the languages in which models show commands, data and output, with the
// extensions of the files that such a fence could be all the same.
var asides = map[string]string{"json": ".json", "bash": ".sh", "sh": ".sh", "shell": ".sh", "text": ".txt", "console": "", "output": "", "diff": ""}

func couldBe(name, language string) bool {
	extension, isAside := asides[language]
	return !isAside || extension != "" && extension == path.Ext(name)
}

func (d *draft) targets() []string {
	return slices.DeleteFunc(slices.Clone(d.Shown), func(name string) bool { return !d.mayWrite(name) })
}

var (
	elision = regexp.MustCompile(`(?im)^[ \t]*(#|//|/\*|--|%)[ \t]*(` +
		`(\.\.\.|…)?[ (\[]*(the )?(rest of (the )?\w+|(existing|remaining|previous) code)\b|` +
		`(\.\.\.|…).*\b(unchanged|same|omitted|as before)\b).*$`)
	// patchLine marks a description of changes, in a form that was not understood.
	patchLine = regexp.MustCompile(`(?m)^(@@ |\*\*\* (Begin Patch|Update File)|[ \t]*(<{4,}|-{3,}) *(?i:search)|<{7}|>{7})`)
)

func (d *draft) add(b block) error {
	name, err := d.resolve(b)
	if err != nil {
		return err
	}
	content, err := d.current(name)
	if err != nil {
		return fmt.Errorf("%s cannot be edited: %w", name, err)
	}
	switch _, edited := d.after[name]; {
	case b.whole && path.Ext(name) != ".diff" && (b.language == "diff" || adds(patchLine, content, b.replace)):
		return fmt.Errorf("%s: a unified diff, or any other form of patch, cannot be applied. %s", name, instructions)
	case b.whole && len(b.replace) < len(content) && adds(elision, content, b.replace):
		return fmt.Errorf("%s: a part of the file is left out; give all of it, or use SEARCH/REPLACE blocks", name)
	case b.guessed && 2*len(b.replace) < len(content):
		return fmt.Errorf("%s: the code fence seems to hold only a part of the file; use SEARCH/REPLACE blocks, or if it is the whole file, write its path on the line before", name)
	case b.whole && edited:
		return fmt.Errorf("%s: a code fence would replace the whole file, and undo the edits before it; give the file once, or only SEARCH/REPLACE blocks", name)
	case b.whole:
		content = b.replace
	default:
		if content, err = replace(content, b.search, b.replace); err != nil {
			return fmt.Errorf("%s: %w:\n%.500s", name, err, b.search)
		}
	}
	if len(content) > MaxFileBytes {
		return fmt.Errorf("%s would be larger than %d MiB", name, MaxFileBytes>>20)
	}
	d.after[name] = content
	return nil
}

// adds reports whether a rewritten file has a kind of line that the old one lacks.
func adds(kind *regexp.Regexp, old, rewritten string) bool {
	return slices.ContainsFunc(kind.FindAllString(rewritten, maxBlocks), func(line string) bool { return !strings.Contains(old, line) })
}

// resolve returns the file that a block is for, if that may be written.
func (d *draft) resolve(b block) (string, error) {
	if b.path == "" {
		return d.infer(b)
	}
	name := path.Clean(strings.TrimPrefix(b.path, d.Dir+"/"))
	if !filepath.IsLocal(name) || !d.mayWrite(name) {
		return "", fmt.Errorf("%s may not be changed; the files that may are: %s", b.path, strings.Join(d.targets(), ", "))
	}
	return name, nil
}

// infer finds the file for a search/replace block that names none.
func (d *draft) infer(b block) (string, error) {
	targets := d.targets()
	if len(targets) > 1 {
		targets = slices.DeleteFunc(targets, func(name string) bool {
			content, err := d.current(name)
			return err != nil || !strings.Contains(content, strings.TrimSpace(b.search))
		})
	}
	if len(targets) != 1 {
		return "", errors.New("the file is not named; write its path on the line before the block")
	}
	return targets[0], nil
}

func (d *draft) current(name string) (string, error) {
	if content, edited := d.after[name]; edited {
		return content, nil
	}
	old, known := d.before[name]
	if !known {
		var err error
		if old, err = read(d.root, name); err != nil {
			return "", err
		}
		d.before[name] = old
	}
	return styleOf(old.content).strip(old.content), nil
}
