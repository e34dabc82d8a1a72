package files

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// marker is a line that holds a marker, comment signs of any language, and perhaps a label.
var marker = regexp.MustCompile(`^\W*(?i:(?:rem|dnl|c)\s+)?EVOLVE[-_]BLOCK[-_](START|END)(?:\s*[-:(].*)?\W*$`)

// splitBlocks cuts a file into fixed and editable stretches in turn. The first and last
// are fixed, and the marker lines belong to the fixed ones.
func splitBlocks(text string) ([]string, error) {
	var stretches []string
	start, at, number := 0, 0, 0
	for line := range strings.Lines(text) {
		number, at = number+1, at+len(line)
		if !strings.Contains(line, "EVOLVE") {
			continue
		}
		match, inside := marker.FindStringSubmatch(line), len(stretches)%2 == 1
		switch {
		case match == nil:
		case match[1] == "START" && !inside:
			stretches, start = append(stretches, text[start:at]), at
		case match[1] == "END" && inside:
			stretches, start = append(stretches, text[start:at-len(line)]), at-len(line)
		default:
			return nil, fmt.Errorf("line %d: EVOLVE-BLOCK-%s is out of turn; each START needs one END after it", number, match[1])
		}
	}
	if len(stretches)%2 == 1 {
		return nil, fmt.Errorf("the last EVOLVE-BLOCK-START has no EVOLVE-BLOCK-END")
	}
	return append(stretches, text[start:]), nil
}

// keepBlocks returns the original with the edited file's blocks, and whether that
// undid more than changes of spacing.
func keepBlocks(original, edited string) (kept string, undone bool, err error) {
	want, err := splitBlocks(original)
	if err != nil || len(want) == 1 {
		return edited, false, err
	}
	got, err := splitBlocks(edited)
	if err != nil {
		return "", false, err
	}
	if len(got) != len(want) {
		return "", false, fmt.Errorf("it has %d EVOLVE-BLOCKs where the seed has %d; keep the marker lines as they are", len(got)/2, len(want)/2)
	}
	for i := 0; i < len(want); i += 2 {
		undone = undone || !slices.Equal(strings.Fields(got[i]), strings.Fields(want[i]))
		got[i] = want[i]
	}
	return strings.Join(got, ""), undone, nil
}

// Notice tells an agent about the seed's EVOLVE-BLOCK markers. It is empty if there are none.
func (k *Kind) Notice() string {
	marked := slices.DeleteFunc(sortedNames(k.editable), func(name string) bool {
		stretches, _ := splitBlocks(string(k.editable[name].Data)) // Open has checked them
		return len(stretches) < 2
	})
	if len(marked) == 0 {
		return ""
	}
	return "In " + strings.Join(marked, ", ") + ", change only the lines between EVOLVE-BLOCK-START and EVOLVE-BLOCK-END, " +
		"and keep the marker lines. Anything else is undone, so put new imports inside a block."
}
