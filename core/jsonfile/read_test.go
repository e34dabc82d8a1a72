package jsonfile

import (
	"strings"
	"testing"
)

func TestPastedTextGetsARemedy(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": NaN}`:         "only finite numbers",
		`{"a": -Infinity}`:   "only finite numbers",
		"```json\n{}\n```\n": "remove the Markdown fence",
	} {
		if err := CheckSyntax("c.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
