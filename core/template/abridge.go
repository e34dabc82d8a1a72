package template

import "strings"

// Abridge keeps both ends of a text that is longer than limit bytes.
func Abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/2], "") + "\n…\n" + strings.ToValidUTF8(text[len(text)-limit/2:], "")
}
