package layout

import (
	"cmp"
	"strings"
	"unicode"

	"cultivar/sandbox/excerpt"
)

// The most text that a note shows.
const noteColumns, noteRows = 42, 40

func columnsOf(text string) (columns int) {
	for _, r := range text {
		columns += excerpt.Columns(r)
	}
	return columns
}

// wrap breaks a note's text into lines.
func wrap(text string) (lines []string) {
	for paragraph := range strings.Lines(strings.TrimSpace(text)) {
		line, rest := firstLine(strings.TrimRight(paragraph, "\r\n"))
		for lines = append(lines, line); rest != "" && len(lines) <= noteRows; lines = append(lines, line) {
			line, rest = firstLine(rest)
		}
		if len(lines) > noteRows {
			return append(lines[:noteRows], "…")
		}
	}
	return lines
}

// firstLine ends at a space or before a wide character, since Chinese has no spaces; or else where it is full.
func firstLine(text string) (line, rest string) {
	used, end := 0, 0
	for at, r := range text {
		if r == ' ' || excerpt.Columns(r) > 1 && !unicode.IsPunct(r) {
			end = at
		}
		if used += excerpt.Columns(r); used > noteColumns {
			end = cmp.Or(end, at)
			return text[:end], strings.TrimPrefix(text[end:], " ")
		}
	}
	return text, ""
}
