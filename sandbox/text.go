package sandbox

import (
	"regexp"
	"strings"
	"unicode"
)

var colourCode = regexp.MustCompile(`\x1b(\[[0-9;:?]*[ -/]*[@-~]|\(B)`)

// WithoutColour removes the codes that a process prints for a terminal.
func WithoutColour(output string) string {
	if !strings.Contains(output, "\x1b") {
		return output
	}
	return colourCode.ReplaceAllString(output, "")
}

// Printable drops the characters with which a text could steer a terminal, or reorder the text around it.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text)
}

// LastLine returns the end of a process's output, which is where it says what went wrong.
func LastLine(output string) string {
	output = strings.TrimSpace(WithoutColour(output))
	return output[strings.LastIndexAny(output, "\r\n")+1:]
}
