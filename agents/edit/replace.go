package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var errNotFound = errors.New("the SEARCH text is not in the file; copy it exactly from the file as shown")

// replace changes the one place in content that holds search. It forgives what
// models get wrong without changing the meaning: spaces at the ends of lines, blank
// lines around it, a uniform shift of indentation, and quoting only a part of a line.
func replace(content, search, replacement string) (string, error) {
	if strings.TrimSpace(search) == "" {
		if strings.TrimSpace(content) != "" {
			return "", errors.New("the SEARCH text is empty, but the file is not")
		}
		return replacement, nil
	}
	lines, wanted := splitLines(content), splitLines(search)
	for _, normal := range []func(string) string{func(line string) string { return line }, trimEnd, strings.TrimSpace} {
		at, err := locate(normalised(lines, normal), normalised(wanted, normal))
		if errors.Is(err, errNotFound) {
			continue
		} else if err != nil {
			return "", err
		}
		found := lines[at : at+len(wanted)]
		missing, tooLittle := missingIndent(found, wanted)
		extra, tooMuch := missingIndent(wanted, found)
		if added := slices.Collect(strings.Lines(replacement)); tooLittle || tooMuch && unindent(added, extra) {
			return joinLines(lines[:at]) + indented(added, missing) + joinLines(lines[at+len(wanted):]), nil
		}
	}
	if trimmed := strings.Trim(search, "\n") + "\n"; trimmed != search {
		return replace(content, trimmed, strings.Trim(replacement, "\n")+"\n")
	}
	return replacePart(content, strings.TrimSuffix(search, "\n"), strings.TrimSuffix(replacement, "\n"))
}

// replacePart never cuts a name or a number: "x = 1" is not a part of "max = 1.5".
func replacePart(content, search, replacement string) (string, error) {
	if _, err := locate(content, search); err != nil {
		return "", err
	}
	before, after, _ := strings.Cut(content, search)
	if joined(before, search) || joined(search, after) {
		return "", errNotFound
	}
	return before + replacement + after, nil
}

func joined(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	inWord := func(r rune) bool { return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	return inWord(last) && inWord(first)
}

// locate counts the newlines before the only occurrence of part.
func locate(text, part string) (int, error) {
	first := strings.Index(text, part)
	if first < 0 {
		return 0, errNotFound
	}
	line := strings.Count(text[:first], "\n")
	if strings.Contains(text[first+1:], part) {
		return 0, fmt.Errorf("the SEARCH text matches line %d and a later place; include more lines, so that it matches only one", line+1)
	}
	return line, nil
}

// normalised puts a newline before and after every line, so that only whole lines match.
func normalised(lines []string, normal func(string) string) string {
	var text strings.Builder
	text.WriteByte('\n')
	for _, line := range lines {
		text.WriteString(normal(line))
		text.WriteByte('\n')
	}
	return text.String()
}

// missingIndent returns the indentation that every wanted line lacks.
func missingIndent(lines, wanted []string) (shift string, uniform bool) {
	known := false
	for i, want := range wanted {
		if strings.TrimSpace(want) == "" {
			continue
		}
		margin, found := strings.CutSuffix(trimEnd(lines[i]), trimEnd(want))
		if !found || known && margin != shift {
			return "", false
		}
		shift, known = margin, true
	}
	return shift, true
}

func indented(lines []string, shift string) string {
	var result strings.Builder
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			result.WriteString(shift)
		}
		result.WriteString(line)
	}
	return result.String()
}

func splitLines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

func trimEnd(line string) string { return strings.TrimRight(line, " \t") }
