package jsonfile

import (
	"bytes"
	"math"
	"strings"

	"github.com/goccy/go-json"
)

// Value decodes JSON of no fixed type. A whole number that a float64 would round,
// such as a 64-bit seed, becomes text and so keeps its digits.
func Value(data []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	return settleNumbers(value)
}

func settleNumbers(value any) (_ any, err error) {
	switch value := value.(type) {
	case json.Number:
		number, err := value.Float64()
		if math.Abs(number) >= 1<<53 && !strings.ContainsAny(string(value), ".eE") {
			return string(value), nil
		}
		return number, err
	case []any:
		for i := range value {
			if value[i], err = settleNumbers(value[i]); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for key := range value {
			if value[key], err = settleNumbers(value[key]); err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}
