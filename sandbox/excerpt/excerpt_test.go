package excerpt_test

import (
	"testing"

	"cultivar/sandbox/excerpt"
)

func TestCharactersStayWhole(t *testing.T) {
	for got, want := range map[string]string{
		excerpt.Start("学习率很高", 3):  "学习…",
		excerpt.Start("abc", 3):    "abc",
		excerpt.Start("a\xffb", 9): "ab",
		excerpt.Ends("学习率很高", 8):   "学\n…\n高",
		excerpt.Ends("abcd", 4):    "abcd",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
