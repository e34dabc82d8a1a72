package template

import (
	"fmt"
	"math"

	"github.com/goccy/go-json"
)

// Normalize turns the whole numbers in a decoded JSON value into ints, in place,
// so that arithmetic on a variable is the same before and after a resume.
func Normalize(value any) any {
	switch value := value.(type) {
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return int(value)
		}
	case []any:
		for i, item := range value {
			value[i] = Normalize(item)
		}
	case map[string]any:
		for name, item := range value {
			value[name] = Normalize(item)
		}
	}
	return value
}

// Storable returns a value as it would come back from a checkpoint.
func Storable(value any) (any, error) {
	switch value.(type) {
	case nil, bool, int, string:
		return value, nil
	}
	var stored any
	encoded, err := json.Marshal(value)
	if err != nil || json.Unmarshal(encoded, &stored) != nil {
		return nil, fmt.Errorf("%v cannot be kept in a variable; numbers must be finite", value)
	}
	return Normalize(stored), nil
}
