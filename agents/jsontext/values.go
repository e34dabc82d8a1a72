// Package jsontext finds JSON in a model's prose.
package jsontext

import (
	"encoding/json" // its decoder is strict, and says how far it read
	"errors"
	"fmt"
	"strings"
)

// maxScanFactor bounds the search to a few passes over the text.
const maxScanFactor = 4

// Values finds the outermost JSON values among prose and code fences. The
// error says why there might be none.
func Values(text string) ([]string, error) {
	fault := errors.New("it holds no JSON value")
	if text = strings.TrimSpace(text); json.Valid([]byte(text)) {
		return []string{text}, fault
	}
	var values []string
	furthest := int64(1)
	for work := maxScanFactor * len(text); work > 0; {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			break
		}
		text = text[start:]
		var value json.RawMessage
		err := json.NewDecoder(strings.NewReader(text)).Decode(&value)
		if err == nil {
			values, text = append(values, string(value)), text[len(value):]
			continue
		}
		reached := int64(len(text))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			reached = syntax.Offset
		}
		if reached > furthest {
			furthest, fault = reached, fmt.Errorf("its JSON is malformed: %w", err)
		}
		// What lies inside a broken value is not the reply, even if it is valid.
		skip := 1
		if strings.Contains(text[:reached], `":`) {
			skip = max(1, int(reached)-1)
		}
		text, work = text[skip:], work-int(reached)
	}
	return values, fault
}
