package workflow

import (
	"math"
	"strconv"
	"strings"

	"cultivar/core/jsonfile"
)

// Config holds a node's settings as JSON values. Its readers are lenient, since
// other editors store numbers and lists as text; Validate reports what they cannot read.
type Config map[string]any

// Text returns a setting as text.
func (c Config) Text(key string) string { return text(c[key]) }

// Number returns a setting as a number, or 0.
func (c Config) Number(key string) float64 {
	value, _ := number(c[key])
	return value
}

// Int returns a setting as a whole number, or 0.
func (c Config) Int(key string) int { return int(c.Number(key)) }

// Bool reports whether a setting is true.
func (c Config) Bool(key string) bool { return strings.EqualFold(c.Text(key), "true") }

// List returns a setting that is a list, or text with commas between its items.
func (c Config) List(key string) []string {
	var parts, items []string
	switch value := c[key].(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, text(item))
		}
	case []string:
		parts = value
	default:
		parts = splitOutsideBraces(text(value))
	}
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			items = append(items, part)
		}
	}
	return items
}

// splitOutsideBraces keeps a glob such as *.{c,h} whole.
func splitOutsideBraces(list string) []string {
	depth := 0
	return strings.FieldsFunc(list, func(r rune) bool {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
		}
		return r == '\n' || r == ',' && depth <= 0
	})
}

func text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	default:
		encoded, _ := jsonfile.Marshal(value) // it was decoded from JSON
		return string(encoded)
	}
}

func number(value any) (float64, bool) {
	if value, ok := value.(float64); ok {
		return value, true
	}
	parsed, err := strconv.ParseFloat(strings.TrimSpace(text(value)), 64)
	if err != nil || math.IsNaN(parsed) || math.IsInf(parsed, 0) {
		return 0, false
	}
	return parsed, true
}
