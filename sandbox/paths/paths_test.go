package paths_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cultivar/sandbox/paths"
)

func TestWithinAgreesWithRelative(t *testing.T) {
	names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ab", "a b", "..a"}), 0, 3)
	path := rapid.Map(names, func(names []string) string { return "/" + strings.Join(names, "/") })
	rapid.Check(t, func(t *rapid.T) {
		folder, file := path.Draw(t, "folder"), path.Draw(t, "file")
		if _, inside := paths.Relative(folder, file); paths.Within(file, folder) != inside {
			t.Fatalf("Relative says %v", inside)
		}
	})
}

func TestRealFollowsLinksOnTheWayToAMissingFile(t *testing.T) {
	dir := paths.Real(t.TempDir())
	if err := os.Symlink(".", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	if real := paths.Real(filepath.Join(dir, "link/missing/file")); real != filepath.Join(dir, "missing/file") {
		t.Errorf("it is %s", real)
	}
}
