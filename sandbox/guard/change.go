package guard

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Action is what was done to a path.
type Action string

// The actions. A rename is a deletion and a creation.
const (
	Created     Action = "created"
	Edited      Action = "edited"
	Deleted     Action = "deleted"
	ModeChanged Action = "mode changed"
	// Replaced is a file, folder or link turned into another of these, or a link
	// pointed elsewhere. It is never allowed.
	Replaced Action = "replaced"
)

// Change is one difference in a folder.
type Change struct {
	Path   string `json:"path"` // relative to the folder
	Action Action `json:"action"`
	Folder bool   `json:"folder,omitempty"`
	// Saved is the digest under which the vault kept what a revert took away, if it did.
	Saved string `json:"saved,omitempty"`
}

func (c Change) String() string { return c.Path + " (" + string(c.Action) + ")" }

// Verdict is what to do about a change.
type Verdict int

// The verdicts.
const (
	Allow   Verdict = iota
	Revert          // undo it, keep a copy and report it
	Discard         // undo it quietly
)

// Report says what a process did. Paths are sorted.
type Report struct {
	Changed  []Change `json:"changed,omitempty"`
	Reverted []Change `json:"reverted,omitempty"`
	// Rewritten lists files that were written again with the contents they had.
	Rewritten []string `json:"-"`
}

// Describe lists the first few changes in one line.
func Describe(changes []Change) string {
	const shown = 8
	var texts []string
	for _, change := range changes[:min(len(changes), shown)] {
		texts = append(texts, change.String())
	}
	if len(changes) > shown {
		texts = append(texts, fmt.Sprintf("and %d more", len(changes)-shown))
	}
	return strings.Join(texts, ", ")
}

// difference is a change with both its sides; either may be nil.
type difference struct {
	Change
	was, is *entry
	verdict Verdict
}

// compare lists the differences between two trees, parents first. It reads only
// files whose stamp has changed and whose size has not.
func compare(root string, want, have tree) (differences []*difference, rewritten []string, err error) {
	add := func(name string, action Action, was, is *entry) {
		folder := was.isFolder() || was == nil && is.isFolder()
		differences = append(differences, &difference{Change: Change{Path: name, Action: action, Folder: folder}, was: was, is: is})
	}
	for name, was := range want {
		is := have[name]
		if is == was {
			continue
		}
		if was.isFile() && is.isFile() && was.Stamp.Size == is.Stamp.Size {
			if err := is.read(filepath.Join(root, name)); err != nil {
				return nil, nil, err
			}
		}
		if action := actionBetween(was, is); action != "" {
			add(name, action, was, is)
		} else if is.isFile() && (is.Stamp.Modified != was.Stamp.Modified || is.Stamp.Inode != was.Stamp.Inode) {
			rewritten = append(rewritten, name)
		}
	}
	for name, is := range have {
		if want[name] == nil {
			add(name, Created, nil, is)
		}
	}
	slices.SortFunc(differences, func(a, b *difference) int { return parentsFirst(a.Path, b.Path) })
	slices.Sort(rewritten)
	return differences, rewritten, nil
}

func actionBetween(was, is *entry) Action {
	switch {
	case is == nil:
		return Deleted
	case was.Kind != is.Kind || was.Target != is.Target:
		return Replaced
	case was.Digest != is.Digest:
		return Edited
	case was.Perm != is.Perm && !is.isLink():
		return ModeChanged
	default:
		return ""
	}
}

// decide gives each difference its verdict, overruling the judge where safety or
// the shape of the tree demands it.
func decide(differences []*difference, judge func(Change) Verdict) {
	byPath := make(map[string]*difference, len(differences))
	for _, d := range differences {
		byPath[d.Path] = d
		d.verdict = verdictOn(d, byPath, judge)
	}
	undoRenames(differences)
	for _, d := range slices.Backward(differences) {
		parent := byPath[path.Dir(d.Path)]
		switch {
		case parent == nil || parent == d:
		case parent.Action == Created && d.verdict == Allow:
			parent.verdict = Allow
		case parent.Action == Deleted && d.verdict != Allow && parent.verdict == Allow:
			parent.verdict = d.verdict
		}
	}
}

func verdictOn(d *difference, earlier map[string]*difference, judge func(Change) Verdict) Verdict {
	if IsBytecode(d.Path) {
		return Discard
	}
	for at := d.Path; at != "."; {
		at = path.Dir(at)
		if outer := earlier[at]; outer != nil && outer.Action == Replaced {
			return Discard // the replacement is reported once
		}
	}
	verdict := judge(d.Change)
	madeOddity := d.is != nil && !d.is.isFile() && !d.is.isFolder()
	if verdict == Allow && (d.Action == Replaced || d.Path == "." || madeOddity) {
		return Revert
	}
	return verdict
}

// undoRenames brings back a file that was moved to where it may not stay, which
// would otherwise be lost.
func undoRenames(differences []*difference) {
	identity := func(e *entry) stamp { return stamp{Inode: e.Stamp.Inode, Modified: e.Stamp.Modified} }
	undone := map[stamp]bool{}
	for _, d := range differences {
		if d.verdict != Allow && d.is.isFile() {
			undone[identity(d.is)] = true
		}
	}
	for _, d := range differences {
		if d.verdict == Allow && d.was.isFile() && d.is == nil && undone[identity(d.was)] {
			d.verdict = Revert
		}
	}
}

// report leaves out folders that were only made or removed along with their contents.
func report(differences []*difference) (r Report) {
	implied := map[string]bool{}
	for _, d := range differences {
		implied[path.Dir(d.Path)] = true
	}
	for _, d := range differences {
		switch {
		case implied[d.Path] && (d.Action == Created || d.Action == Deleted):
		case d.verdict == Allow:
			r.Changed = append(r.Changed, d.Change)
		case d.verdict == Revert:
			r.Reverted = append(r.Reverted, d.Change)
		}
	}
	return r
}
