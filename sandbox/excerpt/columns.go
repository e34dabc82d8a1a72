package excerpt

import (
	"unicode"

	"golang.org/x/text/width"
)

// Columns is the room that a character takes, in Latin letters, for layouts that ask no font.
func Columns(r rune) int {
	if r > unicode.MaxLatin1 {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			return 2
		}
	}
	return 1
}
