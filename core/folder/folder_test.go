package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"
)

func must(t interface{ Fatal(...any) }, errs ...error) {
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newFolder(t *testing.T, names ...string) Folder {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range names {
		file := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(name), 0o644))
	}
	return Folder(dir)
}

func (f Folder) at(name string) string { return filepath.Join(string(f), name) }

func (f Folder) text(name string) string {
	data, _ := os.ReadFile(f.at(name))
	return string(data)
}

func names(t *testing.T, f Folder, dir string) (names []string) {
	t.Helper()
	entries, err := f.List(dir)
	must(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

func TestListPutsFoldersFirstAndNumbersInOrder(t *testing.T) {
	f := newFolder(t, "b.py", "A.py", "exp1.1.10/x", "exp1.1.2/x", "exp1.0.0/x", ".cultivar/record")
	if got, want := names(t, f, "."), []string{"exp1.0.0", "exp1.1.2", "exp1.1.10", "A.py", "b.py"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNothingReachesOutside(t *testing.T) {
	f, outside := newFolder(t, "own", ".cultivar/decoy"), newFolder(t, "decoy")
	must(t, os.Symlink(string(outside), f.at("out")), os.Symlink(".cultivar", f.at("state")))
	for _, dir := range []string{"out", "state", ".cultivar", "../" + filepath.Base(string(outside)), string(outside)} {
		decoy, fresh := dir+"/decoy", dir+"/new"
		for action, try := range map[string]func() error{
			"list":      func() error { _, err := f.List(dir); return err },
			"open":      func() error { _, err := f.Open(decoy); return err },
			"save":      func() error { _, err := f.Save(decoy, "changed", nil); return err },
			"save new":  func() error { _, err := f.Save(fresh, "changed", nil); return err },
			"create":    func() error { return f.Create(fresh, false) },
			"move out":  func() error { return f.Rename("own", fresh) },
			"move in":   func() error { return f.Rename(decoy, "taken") },
			"copy out":  func() error { _, err := f.Copy("own", dir); return err },
			"copy in":   func() error { _, err := f.Copy(decoy, "."); return err },
			"delete it": func() error { _, err := f.Delete(decoy); return err },
		} {
			if err := try(); !errors.Is(err, ErrOutside) {
				t.Errorf("%s through %s gave %v", action, dir, err)
			}
		}
	}
	_, err := f.Delete("out") // the link itself is the project's
	must(t, err)
	if got := names(t, outside, "."); len(got) != 1 || outside.text("decoy") != "decoy" || f.text(".cultivar/decoy") != ".cultivar/decoy" {
		t.Errorf("a decoy was touched: %v", got)
	}
}

func TestLinksInsideAreFollowedAndPipesRefused(t *testing.T) {
	f := newFolder(t, "seed/data/x.csv", "exp/a")
	must(t, os.Symlink(f.at("seed/data"), f.at("exp/data")), syscall.Mkfifo(f.at("pipe"), 0o644))
	if got := names(t, f, "exp/data"); !slices.Equal(got, []string{"x.csv"}) {
		t.Errorf("through the link: %v", got)
	}
	if _, err := f.Open("pipe"); err == nil {
		t.Error("a pipe was opened")
	}
}

func TestEditsLoseNothing(t *testing.T) {
	f := newFolder(t, "a.py", "b.py", "dir/c")
	if err := f.Rename("a.py", "b.py"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("renaming over a file gave %v", err)
	}
	for _, want := range []string{"a copy.py", "a copy 2.py"} {
		if name, err := f.Copy("a.py", "."); name != want || f.text(name) != "a.py" {
			t.Errorf("the copy is %q (%v), want %q", name, err, want)
		}
	}
	if _, err := f.Copy("dir", "dir"); err == nil {
		t.Error("a folder was copied into itself")
	}
	deleted, err := f.Delete("dir")
	must(t, err, f.Create("dir", false))
	if err := f.Restore(deleted); !errors.Is(err, fs.ErrExist) {
		t.Errorf("restoring over a file gave %v", err)
	}
	must(t, os.Remove(f.at("dir")), f.Restore(deleted))
	if f.text("dir/c") != "dir/c" {
		t.Error("the folder did not come back")
	}
	for _, typed := range []string{"", "..", "../x", "a/b"} {
		if _, err := Child("dir", typed); err == nil {
			t.Errorf("%q was taken as a name", typed)
		}
	}
}

func TestSaveKeepsTheModeAndSeesAnotherWriter(t *testing.T) {
	f := newFolder(t, "run.sh")
	must(t, os.Chmod(f.at("run.sh"), 0o700))
	seen, err := f.Stat("run.sh")
	must(t, err)
	_, err = f.Save("run.sh", "first", seen)
	must(t, err)
	if _, err := f.Save("run.sh", "second", seen); !errors.Is(err, ErrChanged) {
		t.Errorf("a stale save gave %v", err)
	}
	if info, _ := f.Stat("run.sh"); info.Mode().Perm() != 0o700 || f.text("run.sh") != "first" || len(names(t, f, ".")) != 1 {
		t.Errorf("mode %v, text %q", info.Mode(), f.text("run.sh"))
	}
}

func TestLinesFollowAFileAsItGrowsOrIsReplaced(t *testing.T) {
	f := newFolder(t)
	rapid.Check(t, func(rt *rapid.T) {
		must(rt, os.WriteFile(f.at("log"), nil, 0o644))
		lines, text := f.Lines("log"), ""
		for range rapid.IntRange(1, 4).Draw(rt, "writes") {
			piece := rapid.SampledFrom([]string{"a\n", "bc\r\n", "\n", "no end"}).Draw(rt, "piece")
			if rapid.IntRange(0, 5).Draw(rt, "truncate") == 0 {
				text = text[:len(text)/2]
			} else {
				text += strings.Repeat(piece, rapid.IntRange(1, 3*pageLines).Draw(rt, "times"))
			}
			must(rt, os.WriteFile(f.at("log"), []byte(text), 0o644))
			var err error
			lines, err = lines.Grow(t.Context())
			must(rt, err)
			var want []string
			for line := range strings.Lines(text) {
				for piece := range slices.Chunk([]byte(line), longestLine) {
					want = append(want, strings.TrimRight(string(piece), "\r\n"))
				}
			}
			got := make([]string, lines.Len())
			for i := range got {
				got[i] = lines.Text(i)
			}
			if !slices.Equal(got, want) {
				rt.Fatalf("read %d lines that differ from the %d written", len(got), len(want))
			}
		}
	})
}
