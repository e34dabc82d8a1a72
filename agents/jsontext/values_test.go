package jsontext

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestValues(t *testing.T) {
	for text, want := range map[string][]string{
		` 42 `:                                   {`42`},
		"Sure:\n```json\n{\"a\": [1]}\n```\nBye": {`{"a": [1]}`},
		`see [W0] and {x} then {"a":"}"} [2]`:    {`{"a":"}"}`, `[2]`},
		`{"outer": {"a": 1}, oops}`:              nil,
		`{"outer": {"a": 1}`:                     nil,
		strings.Repeat("[", 1<<20):               nil,
	} {
		if got, _ := Values(text); !slices.Equal(got, want) {
			t.Errorf("Values(%.50q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzValues(f *testing.F) {
	f.Add(`a {"b": [1, {"c": 2}]} [ {`)
	f.Fuzz(func(t *testing.T, text string) {
		values, _ := Values(text)
		for _, value := range values {
			if !json.Valid([]byte(value)) || !strings.Contains(text, value) {
				t.Fatalf("%q is not JSON from the text", value)
			}
		}
	})
}
