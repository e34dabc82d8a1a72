package agents

import "strings"

// thoughtMarks open and close the reasoning that models print before their answer.
var thoughtMarks = map[string]string{
	"<think>":       "</think>",
	"<thinking>":    "</thinking>",
	"<thought>":     "</thought>",
	"[THINK]":       "[/THINK]",
	"Thinking...\n": "...done thinking.", // from "ollama run"
}

// withoutThoughts keeps a model's drafts from passing for its edits or its hypothesis.
func withoutThoughts(text string) string {
	text = strings.TrimSpace(text)
	for opening, closing := range thoughtMarks {
		// A command may well say "Thinking..." before it answers, but a tag left open holds no answer.
		if _, rest, closed := strings.Cut(text, closing); strings.HasPrefix(text, opening) && (closed || !strings.HasSuffix(opening, "\n")) {
			return strings.TrimSpace(rest)
		}
	}
	// Where the server's template opens them, only the closing tag is seen, on a line of its own.
	if thoughts, rest, found := strings.Cut("\n"+text, "\n</think>\n"); found && !strings.Contains(thoughts, "<think>") {
		return strings.TrimSpace(rest)
	}
	return text
}
