package importer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"cultivar/core/jsonfile"
)

const maxSettingsBytes = 4 << 20

// settings holds a task's settings by dotted name. Taking one removes it, so that
// what is left at the end is what was not carried over.
type settings struct {
	file   string
	values map[string]any
	err    error // the first value of the wrong type
}

func readSettings(file string) (*settings, error) {
	text, cut, err := jsonfile.ReadText(file, maxSettingsBytes)
	if err != nil {
		return nil, err
	} else if cut {
		return nil, &jsonfile.Problem{File: file, Message: fmt.Sprintf("it is larger than the limit of %d MiB", maxSettingsBytes>>20)}
	}
	var document map[string]any
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, &jsonfile.Problem{File: file, Message: err.Error()}
	}
	s := &settings{file: file, values: map[string]any{}}
	s.add("", document)
	return s, nil
}

func (s *settings) add(prefix string, section map[string]any) {
	for key, value := range section {
		if inner, ok := value.(map[string]any); ok {
			s.add(prefix+key+".", inner)
		} else if _, known := s.values[prefix+key]; value != nil && (value != computed || !known) {
			s.values[prefix+key] = value
		}
	}
}

// under lists the names in a section, or the one name.
func (s *settings) under(section string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.values)), func(name string) bool { return !strings.HasPrefix(name+".", section+".") })
}

func (s *settings) has(section string) bool { return len(s.under(section)) > 0 }

// take returns nil for a setting that is missing or that only running the task would reveal.
func (s *settings) take(name string) any {
	value := s.values[name]
	if value == computed {
		return nil
	}
	delete(s.values, name)
	return value
}

func (s *settings) text(name string) string {
	if value := s.take(name); value != nil {
		return strings.TrimSpace(fmt.Sprint(value))
	}
	return ""
}

// flag is true unless the setting turns it off.
func (s *settings) flag(name string) bool {
	return !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(s.text(name)))
}

func (s *settings) number(name string) float64 { return s.toNumber(name, s.take(name)) }

func (s *settings) count(name string) int { return int(min(s.number(name), math.MaxInt32)) }

func (s *settings) toNumber(name string, value any) float64 {
	if value == nil {
		return 0
	}
	number, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		s.refuse(name, "must be a number, not %v", value)
		return 0
	}
	return number
}

func (s *settings) refuse(name, format string, args ...any) {
	s.err = cmp.Or[error](s.err, &jsonfile.Problem{File: s.file, Place: name, Message: fmt.Sprintf(format, args...)})
}

func (s *settings) list(name string) []any {
	switch value := s.take(name).(type) {
	case nil:
		return nil
	case []any:
		return value
	default:
		return []any{value}
	}
}
