package core_test

import (
	"os"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"cultivar/core/coretest"
	"cultivar/core/store"
)

func TestMain(m *testing.M) {
	cleanup := coretest.Isolate()
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		cleanup()
		os.Exit(code)
	}), goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func lacks(t testing.TB, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%q should not be in:\n%s", part, text)
	}
}

// tree lists each experiment with its first parent, as in "exp1.1.1<exp1.0.0".
func tree(s *store.Snapshot) string {
	var links []string
	for _, e := range s.Experiments {
		if links = append(links, e.ID); len(e.Parents) > 0 {
			links[len(links)-1] += "<" + s.At(e.Parents[0]).ID
		}
	}
	return strings.Join(links, " ")
}
