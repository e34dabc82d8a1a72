// Package jsonfile reads and writes the JSON files that people edit, with errors
// that name the file, the place and the remedy.
package jsonfile

import (
	"errors"
	"strings"
)

// Problem is a fault in the user's input, as opposed to one met while running.
type Problem struct {
	File    string
	Place   string // a field, a node or a line
	Message string
}

func (p *Problem) Error() string {
	var parts []string
	for _, part := range []string{p.File, p.Place, p.Message} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ": ")
}

// IsProblem reports whether err is, or wraps, a Problem.
func IsProblem(err error) bool {
	var problem *Problem
	return errors.As(err, &problem)
}
