package template

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"
)

// Text prints a value as Python's str does, but whole numbers have no ".0": JSON
// does not keep them apart from integers.
func Text(value any) string {
	if text, ok := simplify(value).(string); ok {
		return text
	}
	return repr(value)
}

func repr(value any) string {
	var items []string
	switch v := simplify(value).(type) {
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[v]
	case float64:
		return reprFloat(v)
	case string:
		quoted := strconv.Quote(v)
		if strings.Contains(v, "'") && !strings.Contains(v, `"`) {
			return quoted
		}
		return "'" + requote.Replace(quoted[1:len(quoted)-1]) + "'"
	case []any:
		for _, item := range v {
			items = append(items, repr(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			items = append(items, repr(key)+": "+repr(v[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	default:
		return fmt.Sprint(v)
	}
}

var requote = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`)

func reprFloat(number float64) string {
	switch size := math.Abs(number); {
	case math.IsNaN(number) || math.IsInf(number, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(number), "+"))
	case size < 1e-4 || size >= 1e16:
		return strconv.FormatFloat(number, 'e', -1, 64)
	default:
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
}

func isWhole(number float64) bool { return number == math.Trunc(number) && math.Abs(number) < 1<<53 }

// simplify turns the outermost layer of a value into one of JSON's types, or an int.
func simplify(value any) any {
	switch v := value.(type) {
	case nil, bool, int, int64, string, []any, map[string]any:
		return value
	case float64:
		if isWhole(v) {
			return int(v)
		}
		return v
	}
	var plain any
	if data, err := json.Marshal(value); err != nil || json.Unmarshal(data, &plain) != nil {
		return fmt.Sprint(value)
	}
	return simplify(plain)
}

// normalize simplifies every layer, in a copy that Jinja's methods are free to change.
func normalize(value any) any {
	switch v := simplify(value).(type) {
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = normalize(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			object[key] = normalize(item)
		}
		return object
	default:
		return v
	}
}
