package workflow

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"cultivar/core/jsonfile"
	"cultivar/core/template"
)

func (v *validator) node(path Path, node *Node, spec *Spec) {
	settings := spec.Settings(node)
	keys := make([]string, len(spec.Fields))
	sound := true
	for i, field := range spec.Fields {
		keys[i] = field.Key
		names, err := field.check(settings)
		if err != nil {
			v.refuse(path, field.Key, "%v", err)
			sound = false
		}
		v.reads(path, field.Key, names)
	}
	for _, key := range slices.Sorted(maps.Keys(node.Config)) {
		if meant := jsonfile.Closest(key, keys); meant != "" && meant != key {
			v.refuse(path, key, "unknown field; did you mean %q?", meant)
		}
	}
	if spec.Check != nil && sound {
		if field, err := spec.Check(settings); err != nil {
			v.refuse(path, field, "%v", err)
		}
	}
	if spec.NewBody != nil && node.Body != nil {
		v.graph(path, node.Body)
	}
}

func (v *validator) reads(path Path, field string, names []string) {
	for _, name := range names {
		if _, set := slices.BinarySearch(v.variables, name); set {
			continue
		}
		remedy := "; set it in global_vars or an earlier node, unless it is meant as plain text"
		if meant := jsonfile.Closest(name, v.variables); meant != "" {
			remedy = fmt.Sprintf("; did you mean %q?", meant)
		}
		v.warn(path, field, "nothing sets %q%s", name, remedy)
	}
}

// Reads lists the variables that a node's settings name.
func (s *Spec) Reads(node *Node) (names []string) {
	settings := s.Settings(node)
	for _, field := range s.Fields {
		read, _ := field.check(settings) // Validate reports the faults
		names = append(names, read...)
	}
	return names
}

// check returns the variables that a field reads.
func (f Field) check(settings Config) (names []string, err error) {
	value := settings.Text(f.Key)
	if strings.TrimSpace(value) == "" {
		if f.Required {
			return nil, errors.New("is empty; " + strings.ToLower(f.Help[:1]) + f.Help[1:])
		}
		return nil, nil
	}
	switch f.Kind {
	case Integer, Number:
		return nil, f.checkNumber(settings[f.Key])
	case Bool:
		if value = strings.ToLower(value); value != "true" && value != "false" {
			return nil, fmt.Errorf("must be true or false, not %q", value)
		}
	case Choice:
		if !slices.Contains(f.Choices, value) {
			return nil, fmt.Errorf("%q is not a choice%s", value, suggest(value, f.Choices))
		}
	case Variable, Variables:
		for _, name := range settings.List(f.Key) {
			if strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				return nil, fmt.Errorf("%q cannot name a variable; use letters, digits and _", name)
			}
		}
	case Reference:
		return []string{value}, nil
	case Template, Shell:
		return template.Names(value)
	case Expression:
		return ExpressionNames(value)
	case Script:
		return scriptNames(value)
	case JSON:
		return nil, jsonfile.CheckSyntax("", []byte(value))
	}
	return nil, nil
}

func (f Field) checkNumber(setting any) error {
	value, ok := number(setting)
	switch {
	case !ok:
		return fmt.Errorf("must be a number, not %q", text(setting))
	case f.Kind == Integer && value != math.Trunc(value):
		return fmt.Errorf("must be a whole number, not %v", value)
	case value < f.Min:
		return fmt.Errorf("must be at least %v, not %v", f.Min, value)
	case f.Max != 0 && value > f.Max:
		return fmt.Errorf("must be at most %v, not %v", f.Max, value)
	}
	return nil
}
