package jsonfile

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the name that word is probably a misspelling of, or "".
func Closest(word string, names []string) string {
	word = strings.ToLower(word)
	closest, least := "", min(3, 1+len(word)/4)
	for _, name := range names {
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(word, lower)
		if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(word))), slices.Sorted(slices.Values([]byte(lower)))) {
			distance = 1 // two letters swapped are one slip
		}
		if distance < least {
			closest, least = name, distance
		}
	}
	return closest
}
