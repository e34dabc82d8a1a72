// Package excerpt measures and shortens text that may be of any length, without splitting a character.
package excerpt

import "strings"

// Start cuts text to a number of characters, the last of which is then an ellipsis.
func Start(text string, length int) string {
	count, cut := 0, 0
	for at := range text {
		if count++; count == max(length, 2) {
			cut = at
		} else if count > max(length, 2) {
			text = text[:cut] + "…"
			break
		}
	}
	return strings.ToValidUTF8(text, "")
}

// Ends leaves out the middle of a text that is longer than limit bytes.
func Ends(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/2]+"\n…\n"+text[len(text)-limit/2:], "")
}
