package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type files = map[string]string

const source = "def f():\n    x = 1\n    return x\n\ndef g():\n    return x\n"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folderOf(t testing.TB, start files) Folder {
	f := Folder{Dir: t.TempDir(), Required: true, MayWrite: func(name string) bool { return name != "score.py" }}
	for name, text := range start {
		must(t, os.WriteFile(filepath.Join(f.Dir, name), []byte(text), 0o755))
		f.Shown = append(f.Shown, name)
	}
	return f
}

func contents(dir string) files {
	found := files{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil && entry.Type().IsRegular() {
			found[name] = string(data)
		}
		return nil
	})
	return found
}

func swap(search, replacement string) string {
	return fmt.Sprintf("<<<<<<< SEARCH\n%s\n=======\n%s\n>>>>>>> REPLACE\n", search, replacement)
}

func TestApply(t *testing.T) {
	two := strings.Replace(source, "x = 1", "x = 2", 1)
	for reply, changed := range map[string]files{
		"a.py\n" + swap("    x = 1", "    x = 2"):                                                                           {"a.py": two},
		"Try this:\n" + swap("    x = 1  ", "    x = 2"):                                                                    {"a.py": two},
		"### File: `./a.py`\n```python\n" + swap("x = 1", "x = 2") + "```":                                                  {"a.py": two},
		"```\na.py\n" + swap("= 1", "= 2") + "```\nIt prints:\n```\n2\n```":                                                 {"a.py": two},
		strings.ReplaceAll("a.py\n"+swap("= 1", "= 3")+swap("= 3", "= 2"), "\n", "\r\n"):                                    {"a.py": two},
		"Here it is.\n```python\n" + two + "```\n```json\n{}\n```":                                                          {"a.py": two},
		"**a.py**\n\n```python\nnew\n```\nlib/b.py:\n```\nb\n```":                                                           {"a.py": "new\n", "lib/b.py": "b\n"},
		"README.md\n```\nRun:\n```sh\nmake\n```\n```":                                                                       {"README.md": "Run:\n```sh\nmake\n```\n"},
		"<<<<<<< search a.py\nx = 1\n=====\nx = 2\n>>>>>>> replace":                                                         {"a.py": two},
		"```python\n<<<<<<< ORIGINAL\nx = 1\n=======\nx = 2\n>>>>>>> UPDATED```":                                            {"a.py": two},
		"1. Then:\n   <<<<<<< SEARCH\n   def f():\n       x = 1\n   =======\n   def f():\n       x = 2\n   >>>>>>> REPLACE": {"a.py": two},
		swap("\n    x = 1\n", "\n    x = 2\n"):                                                                              {"a.py": two},
		"a.py\n```python\ndef f():\n    x = 1\n```\nis too low.\n" + swap("x = 1", "x = 2"):                                 {"a.py": two},
		"```Python\n" + two + "```\nThen:\n```bash\npython a.py\n```":                                                       {"a.py": two},
		"~~~python title=\"b.py\"\nb\n~~~\n```python\n# a.py\n" + two + "```":                                               {"a.py": two, "b.py": "b\n"},
		swap("        x = 1", "        x = 2"):                                                                              {"a.py": two},
		swap("x = 1", "x = 2") + "In `a.py`, it is now:\n```python\nx = 2\n```":                                             {"a.py": two},
		"As score.py needs:\n```python\n" + two + "```":                                                                     {"a.py": two},
		"c.py\n<<<<<<< SEARCH\n=======\nc\n>>>>>>> REPLACE":                                                                 {"c.py": "c\n"},
	} {
		start := files{"a.py": source, "score.py": "x = 1\n"}
		f := folderOf(t, start)
		change, err := f.Apply(reply)
		want := maps.Clone(start)
		maps.Copy(want, changed)
		if got := contents(f.Dir); err != nil || !maps.Equal(got, want) || len(change.Paths) != len(changed) {
			t.Errorf("%s\ngave %q, %v", reply, got, err)
		}
		if must(t, change.Undo()); !maps.Equal(contents(f.Dir), start) {
			t.Errorf("%s\nwas not undone", reply)
		}
	}
}

func TestRefusedRepliesChangeNothing(t *testing.T) {
	outside := folderOf(t, files{"decoy.py": "x = 1\n"}).Dir
	good := "a.py\n" + swap("x = 1", "x = 2")
	for reply, reason := range map[string]string{
		"No change is needed.":                                           "holds no edit",
		"a.py\n```\n" + source + "\n```":                                 "as it was",
		good + swap("y = 1", "y = 2"):                                    "edit 2 of 2, a.py: the SEARCH text is not in the file",
		good + swap("    return x", "    pass"):                          "matches line 3 and a later place",
		good + swap("", "y"):                                             "is empty",
		good + "<<<<<<< SEARCH\nx\n=======\ny":                           "lacks",
		swap("urn x\n\ndef g", "y"):                                      "not in the file",
		swap("def f():\n    x = 1\n    ret", "y"):                        "not in the file",
		"Run:\n```bash\npip install numpy\n```":                          "holds no edit",
		"a.py\n```\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x\n+y\n```":    "unified diff",
		"a.py\n```\n------- SEARCH\nx\n=======\ny\n+++++++ REPLACE\n```": "form of patch",
		"a.py\n```\nx = 2\n# ... g is unchanged\n```":                    "left out",
		good + "a.py\n```\nx = 2\n```":                                   "undo the edits",
		"Use this:\n```python\ndef g():\n    pass\n```":                  "only a part",
		"Add this to a.py:\n```python\nimport os\n```":                   "only a part",
		swap("        x = 1", "        x = 2\n  y = 3"):                  "not in the file",
		"a.py\n```\ndef f():":                                            "never closed",
		"a.py\n```\nx = 2\n# ... rest of the code\n```":                  "left out",
		"a.py\n```diff\n-x\n+y\n```":                                     "unified diff",
		good + "score.py\n" + swap("x = 1", "x = 2"):                     "score.py may not be changed",
		good + "lib/../score.py\n```\nx\n```":                            "may not be changed",
		good + "../decoy.py\n```\nx\n```":                                "may not be changed",
		good + outside + "/decoy.py\n```\nx\n```":                        "may not be changed",
		good + "data/decoy.py\n```\nx\n```":                              "data is a link",
		good + "alias.py\n" + swap("x = 1", "x = 2"):                     "alias.py is a link",
		good + "a.py/b.py\n```\nx\n```":                                  "cannot be edited",
	} {
		start := files{"a.py": source, "score.py": "x = 1\n"}
		f := folderOf(t, start)
		must(t, errors.Join(os.Symlink(outside, filepath.Join(f.Dir, "data")), os.Symlink("score.py", filepath.Join(f.Dir, "alias.py"))))
		_, err := f.Apply(reply)
		if !errors.As(err, new(Refusal)) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s\ngave %v, want %q", reply, err, reason)
		}
		if !maps.Equal(contents(f.Dir), start) || contents(outside)["decoy.py"] != "x = 1\n" {
			t.Errorf("%s\nchanged a file", reply)
		}
	}
}

func TestFilesNamedInProse(t *testing.T) {
	first := "a.py\n" + swap("x = 1", "x = 2")
	for reply, want := range map[string]files{
		first + "Here is the new `b.py`:\n```python\ny = 2\nshared\n```":                {"a.py": "x = 2\nshared\n", "b.py": "y = 2\nshared\n"},
		first + "Then, in **b.py**:\n" + swap("y = 1", "y = 2"):                         {"a.py": "x = 2\nshared\n", "b.py": "y = 2\nshared\n"},
		first + "Run b.py with:\n```sh\npython3 b.py\n```":                              {"a.py": "x = 2\nshared\n", "b.py": "y = 1\nshared\n"},
		"### 1. a.py, whole\n```\nx = 2\nmore\n```\n### 2. b.py\n```\ny = 2\nmore\n```": {"a.py": "x = 2\nmore\n", "b.py": "y = 2\nmore\n"},
		first + "Then, in b.py:\n" + swap("shared", "other"):                            {"a.py": "x = 1\nshared\n", "b.py": "y = 1\nshared\n"}, // sent back
	} {
		f := folderOf(t, files{"a.py": "x = 1\nshared\n", "b.py": "y = 1\nshared\n"})
		if _, err := f.Apply(reply); !maps.Equal(contents(f.Dir), want) {
			t.Errorf("%s\ngave %q, %v", reply, contents(f.Dir), err)
		}
	}
}

func TestEditKeepsStyleAndModeAndSparesHardLinks(t *testing.T) {
	const windows = "\ufeffa = 1\r\nb = 1\r\n"
	f, parent := folderOf(t, files{"a.py": windows}), t.TempDir()
	must(t, os.Link(filepath.Join(f.Dir, "a.py"), filepath.Join(parent, "a.py")))
	_, err := f.Apply(swap("a = 1\nb = 1", "a = 2\nb = 2"))
	info, statErr := os.Stat(filepath.Join(f.Dir, "a.py"))
	must(t, errors.Join(err, statErr))
	if got := contents(f.Dir)["a.py"]; got != "\ufeffa = 2\r\nb = 2\r\n" || info.Mode()&0o100 == 0 || contents(parent)["a.py"] != windows {
		t.Errorf("got %q with mode %v", got, info.Mode())
	}
}

func TestDescribeShowsOnlyTextInTheFolder(t *testing.T) {
	f := folderOf(t, files{"a.md": "```\ncode\n```\n", "score.py": "x\n", "weights.bin": "\x00"})
	must(t, os.Symlink(filepath.Join(folderOf(t, files{"b": "decoy"}).Dir, "b"), filepath.Join(f.Dir, "link.py")))
	f.Shown = append(f.Shown, "link.py", "../b")
	text, err := f.Describe()
	for _, want := range []string{"a.md\n``````\n```\ncode", "score.py (read-only)", "weights.bin is not shown", "link.py is not shown", "../b is not shown"} {
		if err != nil || !strings.Contains(text, want) || strings.Contains(text, "decoy") {
			t.Errorf("want %q in %s, %v", want, text, err)
		}
	}
}

func TestReplaceChangesOnlyTheQuotedLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringMatching(` {0,4}[ab]{1,2}`), 1, 12).Draw(t, "lines")
		from := rapid.IntRange(0, len(lines)-1).Draw(t, "from")
		to := rapid.IntRange(from+1, len(lines)).Draw(t, "to")
		got, err := replace(joinLines(lines), joinLines(lines[from:to]), "new\n")
		if errors.Is(err, errNotFound) || err == nil && got != joinLines(lines[:from])+"new\n"+joinLines(lines[to:]) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func FuzzApply(f *testing.F) {
	f.Add("a.py\n```\n" + swap("x = 1", "x = 2") + "```\nb/c.py\n```py\nc\n```")
	f.Fuzz(func(t *testing.T, reply string) {
		start := files{"a.py": source, "score.py": "x = 1\n"}
		folder := folderOf(t, start)
		_, err := folder.Apply(reply)
		if got := contents(folder.Dir); maps.Equal(got, start) != (err != nil) || got["score.py"] != start["score.py"] {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
