// Package ladder is the Branch/Level/Step rule, and the folders that it names.
package ladder

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// Position is an experiment's place. Level 0 is a branch's baseline.
type Position struct {
	Branch int `json:"b"`
	Level  int `json:"l"`
	Step   int `json:"s"`
}

// Name is the experiment's id and folder name.
func (p Position) Name() string { return fmt.Sprintf("exp%d.%d.%d", p.Branch, p.Level, p.Step) }

// Dir is its folder, relative to the project.
func (p Position) Dir() string { return filepath.Join(BranchName(p.Branch), p.Name()) }

// BranchName is a branch's folder, relative to the project.
func BranchName(branch int) string { return "Branch" + strconv.Itoa(branch) }

// Next returns the position after the last attempt: an improvement opens the next
// Level, and a failure takes the next Step. With no attempt it is the first.
func Next(last Position, improved bool) Position {
	if improved || last.Level == 0 {
		return Position{last.Branch, last.Level + 1, 1}
	}
	return Position{last.Branch, last.Level, last.Step + 1}
}

// Free returns p, or the first Step after it that has no folder in a branch's.
func Free(branchDir string, p Position) Position {
	for {
		if _, err := os.Lstat(filepath.Join(branchDir, p.Name())); err != nil {
			return p
		}
		p.Step++
	}
}

var (
	experimentName = regexp.MustCompile(`^exp(\d{1,9})\.(\d{1,9})\.(\d{1,9})$`)
	branchName     = regexp.MustCompile(`^Branch(\d{1,9})$`)
)

// Parse reads a position from a folder's name.
func Parse(name string) (p Position, ok bool) {
	parts := experimentName.FindStringSubmatch(name)
	if parts == nil {
		return p, false
	}
	for i, number := range []*int{&p.Branch, &p.Level, &p.Step} {
		*number, _ = strconv.Atoi(parts[i+1]) // the pattern allows only small numbers
	}
	return p, true
}

// Compare orders positions as they were made.
func Compare(a, b Position) int {
	return cmp.Or(a.Branch-b.Branch, a.Level-b.Level, a.Step-b.Step)
}

// Attempt is an experiment folder in a branch.
type Attempt struct {
	Position
	Name     string `json:"name"`
	Path     string `json:"path"`
	Improved bool   `json:"is_improved"`
}

// Scan lists the attempts in a branch's folder, in order.
func Scan(branchDir string) []Attempt {
	var attempts []Attempt
	entries, _ := os.ReadDir(branchDir) // a branch without a folder has no attempts
	for _, entry := range entries {
		if position, ok := Parse(entry.Name()); ok && entry.IsDir() {
			path := filepath.Join(branchDir, entry.Name())
			attempts = append(attempts, Attempt{position, entry.Name(), path, LoadHistory(path).Improved()})
		}
	}
	slices.SortFunc(attempts, func(a, b Attempt) int { return Compare(a.Position, b.Position) })
	return attempts
}

// Tip returns the last attempt that improved and the last of all. Either may be nil.
func Tip(attempts []Attempt) (improved, last *Attempt) {
	for i := range attempts {
		if last = &attempts[i]; last.Improved {
			improved = last
		}
	}
	return improved, last
}

// HighestBranch returns the highest branch number in a project, or 0.
func HighestBranch(root string) (highest int) {
	entries, _ := os.ReadDir(root) // the project was readable when it was opened
	for _, entry := range entries {
		if parts := branchName.FindStringSubmatch(entry.Name()); parts != nil {
			number, _ := strconv.Atoi(parts[1])
			highest = max(highest, number)
		}
	}
	return highest
}
