package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestLogKeepsHeadAndTail(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	rapid.Check(t, func(t *rapid.T) {
		const limit = 40
		log, err := CreateLog(path, limit)
		if err != nil {
			t.Fatal(err)
		}
		pieces := rapid.SliceOf(rapid.StringMatching(`[a-z]{0,50}`)).Draw(t, "pieces")
		for _, piece := range pieces {
			fmt.Fprint(log, piece)
		}
		all := strings.Join(pieces, "")
		want := all
		if len(all) > limit {
			want = fmt.Sprintf("%s\n[%d bytes of output left out]\n%s", all[:limit/2], len(all)-limit, all[len(all)-limit/2:])
		}
		err = log.Close()
		if got, _ := os.ReadFile(path); err != nil || string(got) != want || log.Tail(5) != all[max(0, len(all)-5):] {
			t.Fatalf("got %q, want %q; %v", got, want, err)
		}
	})
}

func TestLogIgnoresAPlantedLink(t *testing.T) {
	s := newScene(t, nil)
	path := filepath.Join(s.dir, "log")
	s.must(os.Symlink("../config.json", path))
	before := s.outside()
	log, err := CreateLog(path, LogLimit)
	s.must(err)
	fmt.Fprint(log, "output")
	s.must(log.Close())
	if got, _ := os.ReadFile(path); string(got) != "output" || s.outside() != before {
		t.Error("the log was written through the link")
	}
}
