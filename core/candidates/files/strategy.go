package files

import (
	"fmt"
	"regexp"
	"strings"
)

// The parts of a swarm's strategy vector for code, each from 0 to 1, and their number.
const (
	Size      = iota // the share of lines to change
	Structure        // how much of that is not the tuning of numbers
	Borrowing        // how much is taken from the best
	Dimensions
)

// Instruct puts a strategy vector into words, and reports whether they ask to borrow
// from a better program, if there is one.
func Instruct(position []float64, betterExists bool) (words string, borrows bool) {
	pick := func(x float64, words ...string) string { return words[min(int(x*float64(len(words))), len(words)-1)] }
	words = fmt.Sprintf("Size: %s, in up to about %.0f%% of the lines.\nKind: %s",
		pick(position[Size], "a small change", "a moderate change", "a large change"), max(1, 100*position[Size]),
		pick(position[Structure], "tune the numbers and keep the structure.", "mix new structure with tuning.", "change the method or structure, not only numbers."))
	borrowing := pick(position[Borrowing], "", "take one idea from the best program.", "take as much from the best program as helps.")
	if borrowing == "" || !betterExists {
		return words, false
	}
	return words + "\nBorrowing: " + borrowing, true
}

var number = regexp.MustCompile(`\d+\.?\d*(?:[eE][-+]?\d+)?`)

// Realize measures the strategy vector that led from an encoded parent to its child.
func (k *Kind) Realize(parent, child, best []byte) []float64 {
	before, after, model := k.lines(string(parent)), k.lines(string(child)), k.lines(string(best))
	shapes := map[string]bool{}
	for line := range before {
		shapes[number.ReplaceAllString(line, "0")] = true
	}
	var added, structural, borrowed float64
	for line := range after {
		if before[line] {
			continue
		}
		added++
		if !shapes[number.ReplaceAllString(line, "0")] {
			structural++
		}
		if model[line] {
			borrowed++
		}
	}
	if added == 0 { // it only removed or moved lines
		return []float64{distance(before, after), 1, 0}
	}
	kept := float64(len(after)) - added
	return []float64{1 - kept/float64(max(len(before), len(after))), structural / added, borrowed / added}
}

// Distance is the share of lines that two encoded candidates do not have in common.
func (k *Kind) Distance(a, b string) float64 { return distance(k.lines(a), k.lines(b)) }

func distance(a, b map[string]bool) float64 {
	common := 0
	for line := range a {
		if b[line] {
			common++
		}
	}
	return 1 - float64(common+1)/float64(len(a)+len(b)-common+1)
}

// lines is the set of a candidate's lines. One that cannot be loaded has none.
func (k *Kind) lines(encoded string) map[string]bool {
	found, _ := k.load(Candidate(encoded))
	lines := map[string]bool{}
	for _, content := range found {
		for line := range strings.Lines(string(content.Data)) {
			if line = strings.TrimSpace(line); line != "" {
				lines[line] = true
			}
		}
	}
	return lines
}
