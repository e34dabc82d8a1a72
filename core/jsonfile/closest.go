package jsonfile

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the name that word is probably a misspelling of, or "".
func Closest(word string, names []string) string {
	closest, least := "", min(3, 1+len(word)/4)
	for _, name := range names {
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name)); distance < least {
			closest, least = name, distance
		}
	}
	return closest
}
