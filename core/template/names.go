package template

import (
	"regexp"
	"slices"
	"strings"
)

const identifier = `[\pL_][\pL\pN_]*`

var (
	token   = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*|[=!<>]=|(` + identifier + `)|\S`)
	keyword = []string{"and", "or", "not", "in", "is", "if", "else", "loop", "range", "dict", "namespace"}
)

func isConstant(word string) bool {
	return slices.Contains([]string{"true", "false", "none", "True", "False", "None"}, word)
}

// expressionNames returns the variables that a Jinja expression reads, leaving out
// attributes, filters and tests, and those that it gives a value.
func expressionNames(source string) (read, assigned []string) {
	tokens := token.FindAllStringSubmatch(source, -1)
	at := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return tokens[i][0]
	}
	for i, t := range tokens {
		switch name, before := t[1], at(i-1); {
		case name == "" || isConstant(name) || slices.Contains(keyword, name):
		case before == "." || before == "|" || before == "is" || before == "not" && at(i-2) == "is":
		case at(i+1) == "=":
			assigned = append(assigned, name)
		default:
			read = append(read, name)
		}
	}
	return read, assigned
}

// statementNames returns the variables that a Jinja statement reads and sets.
func statementNames(word, arguments string) (read, set []string) {
	separator := map[string]string{"for": " in ", "set": "="}[word]
	if targets, source, ok := strings.Cut(arguments, separator); ok && separator != "" {
		set, _ = expressionNames(targets)
		read, _ = expressionNames(source)
		return read, set
	}
	if read, set = expressionNames(arguments); word == "with" {
		return read, set
	}
	return read, nil
}
