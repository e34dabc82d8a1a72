package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"cultivar/core/project"
	"cultivar/ui/style"
	"cultivar/ui/style/styletest"
)

type fixture struct {
	*View
	*styletest.Loop
	tb   testing.TB
	undo func()
}

func newFixture(tb testing.TB, contents map[string]string) *fixture {
	tb.Helper()
	tb.Setenv("HOME", tb.TempDir())
	tb.Setenv("XDG_CONFIG_HOME", "")
	p, err := project.Parse(filepath.Join(tb.TempDir(), project.ConfigName), []byte(cmp.Or(contents[project.ConfigName], "{}")))
	if err != nil {
		tb.Fatal(err)
	}
	f := &fixture{Loop: styletest.New(tb), tb: tb}
	window := test.NewTempWindow(tb, nil)
	f.View = New(Options{
		Window: window, Do: f.Loop.Do, Project: func() *project.Project { return p }, Permit: func(next func()) { next() },
		Toast: func(_ string, actions ...style.Choice) { f.undo = actions[0].Do }, OnSelect: func(string) {}, OnDirty: func() {},
	})
	for name, text := range contents {
		f.write(name, text)
	}
	window.SetContent(f.Content)
	window.Resize(fyne.NewSize(1280, 720))
	f.Poll()
	return f
}

func (f *fixture) path(name string) string { return filepath.Join(string(f.folder), name) }

func (f *fixture) write(name, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(f.path(name)), 0o755), os.WriteFile(f.path(name), []byte(text), 0o644)); err != nil {
		f.tb.Fatal(err)
	}
}

func (f *fixture) read(name string) string {
	data, _ := os.ReadFile(f.path(name))
	return string(data)
}

func (f *fixture) tap(label string) {
	f.tb.Helper()
	f.UntilShown(f.Window, label)
	styletest.Tap(f.tb, f.Window, label)
}

// pollUntilShown stands in for the window's clock.
func (f *fixture) pollUntilShown(text string) {
	f.tb.Helper()
	f.Until(text+" is shown", func() bool {
		f.Poll()
		return styletest.Shows(f.Window, text)
	})
}

func TestPreviews(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		t.Fatal(err)
	}
	cases := map[string][2]string{
		"code.py":    {"def answer(): return 42", "def answer (): return 42"},
		"notes.md":   {"# Head\n\n| a | b |\n|---|---|\n| left \\| still | *right* |", "Head a b left | still right"},
		"flat.json":  {`{"a":[1]}`, "5 lines"},
		"data.csv":   {"\ufeffmass;radius\r\n1,5;2\r\n3,5;4\r\n", "2 rows"},
		"wide.txt":   {"\xff\xfeo\x00k\x00a\x00y\x00", "okay"},
		"run.log":    {"10%\r\x1b[1m100%\x1b[0m\n", "1 100%"},
		"model.bin":  {"\x00\x01\x02", "No preview"},
		"broken.png": {"not a picture", "This cannot be shown"},
	}
	f := newFixture(t, map[string]string{"plot.png": picture.String()})
	for name, c := range cases {
		f.write(name, c[0])
		f.Reveal(name)
		f.UntilShown(f.Window, c[1])
	}
	f.write("page/read.md", "![the plot](../plot.png)\n\n![one that is lost](lost.png)")
	f.Reveal("page/read.md")
	if f.UntilShown(f.Window, "one that is lost"); styletest.Shows(f.Window, "the plot") {
		t.Error("a page's picture is not shown")
	}
	f.Reveal("plot.png")
	f.Until("the picture is read", func() bool { return f.preview.shown != nil })
	if drawn := f.preview.shown.image; drawn == nil || drawn.Bounds().Dx() != 40 {
		t.Errorf("the picture is %v", drawn)
	}
}

func TestTheTreeIsLazyAndLive(t *testing.T) {
	f := newFixture(t, map[string]string{"exp/out.log": "first\n", "closed/inner": ""})
	f.tap("exp")
	f.tap("out.log")
	f.UntilShown(f.Window, "first")
	f.write("exp/out.log", "first\nsecond\n")
	f.write("exp/later.txt", "")
	f.pollUntilShown("second")
	f.pollUntilShown("later.txt")
	if _, read := f.tree.listings["closed"]; read {
		t.Error("a closed folder was read")
	}
}

func TestALinkOutOfTheProjectShowsNothing(t *testing.T) {
	f, decoy := newFixture(t, nil), filepath.Join(t.TempDir(), "decoy")
	if err := errors.Join(os.WriteFile(decoy, []byte("private"), 0o644), os.Symlink(decoy, f.path("link"))); err != nil {
		t.Fatal(err)
	}
	f.Reveal("link")
	f.UntilShown(f.Window, "leads outside")
}

func TestEditingKeepsLineEndsAndAsksBeforeAnythingIsLost(t *testing.T) {
	f := newFixture(t, map[string]string{"a.py": "x = 1\r\n", "b.py": "other"})
	f.tap("a.py")
	f.tap("Edit")
	f.preview.draft.area.Insert("y = 2\n")
	f.write("a.py", "changed elsewhere")
	f.tap("b.py")
	f.tap("Save")
	f.tap("Replace")
	f.UntilShown(f.Window, "other")
	if got := f.read("a.py"); !strings.Contains(got, "y = 2\r\n") || !strings.Contains(got, "x = 1\r\n") || f.Dirty() {
		t.Errorf("the file holds %q", got)
	}
}

func TestSavingKeepsTheEditorOpenAndDiscardingClosesIt(t *testing.T) {
	f := newFixture(t, map[string]string{"a.py": "end"})
	f.tap("a.py")
	f.tap("Edit")
	area := f.preview.draft.area
	for _, typed := range []string{"one ", "two "} {
		area.Insert(typed)
		f.SaveThen(func() {})
	}
	if got := f.read("a.py"); got != "one two end" || f.Dirty() {
		t.Errorf("the file holds %q", got)
	}
	area.Insert("three ")
	f.rename()
	f.tap("Don't save")
	f.tap("Cancel")
	f.UntilShown(f.Window, "Edit")
}

func TestAFileThatOutgrowsTheEditorIsNoLongerOffered(t *testing.T) {
	f := newFixture(t, map[string]string{"out.txt": "short"})
	f.tap("out.txt")
	f.UntilShown(f.Window, "Edit")
	f.write("out.txt", strings.Repeat("longer\n", maxHeld/4))
	if f.pollUntilShown("longer"); styletest.Shows(f.Window, "Edit") {
		t.Error("saving would replace the file by the little that was read")
	}
}

func TestDeletingSelectsANeighbourBeforeTheFolder(t *testing.T) {
	f := newFixture(t, map[string]string{"exp/a.py": "", "exp/b.py": "", "exp/c.py": ""})
	f.tap("exp")
	f.tap("b.py")
	for _, want := range []string{"exp/c.py", "exp/a.py", "exp"} {
		gone := f.selected
		if f.delete(); f.selected != want {
			t.Fatalf("after %s, %s is selected", gone, f.selected)
		}
		f.Until("the tree is read", func() bool { return f.tree.index(gone) < 0 })
	}
}

func TestCreateRenameDeleteAndUndo(t *testing.T) {
	f := newFixture(t, nil)
	name := func(text, action string) {
		f.Window.Canvas().Focused().(interface{ SetText(string) }).SetText(text)
		f.tap(action)
	}
	f.create("New file", false)
	name("../escape", "Create")
	f.UntilShown(f.Window, "cannot be a name")
	f.tap("Close")
	f.create("New file", false)
	name("draft.txt", "Create")
	f.UntilShown(f.Window, "0 lines")
	f.list.TypedKey(&fyne.KeyEvent{Name: fyne.KeyF2})
	name("final.txt", "Rename")
	f.Until("it is renamed", func() bool { return f.selected == "final.txt" })
	f.write("final.txt", "kept")
	if f.list.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDelete}); f.read("final.txt") != "" {
		t.Fatal("it was not deleted")
	}
	if f.undo(); f.read("final.txt") != "kept" {
		t.Error("it did not come back")
	}
}

func TestChatOnlyReadsUnlessAllowed(t *testing.T) {
	f := newFixture(t, map[string]string{
		project.ConfigName: `{"agent": {"backend": "command", "command": "sh agent.sh"}}`,
		"exp/agent.sh":     `cat >/dev/null; echo x > .envrc; if echo new > notes; then echo "I wrote it"; else echo "I only read"; fi`,
	})
	f.Reveal("exp")
	f.openChat()
	f.chat.entry.SetText("Take notes")
	f.tap("Send")
	f.UntilShown(f.Window, "I only read")
	f.chat.allow.SetChecked(true)
	f.chat.entry.SetText("Again")
	f.tap("Send")
	f.UntilShown(f.Window, "Undone")
	if f.read("exp/notes") != "new\n" || f.read("exp/.envrc") != "" || !styletest.Shows(f.Window, "I wrote it") {
		t.Errorf("the chat shows %s", styletest.Texts(f.Window))
	}
}

// benchmarkOpening reports the longest time that the UI goroutine spends on any one step of opening a name.
func benchmarkOpening(b *testing.B, f *fixture, name string, opened func() bool) {
	f.Reveal("warm.txt") // fonts load once
	f.UntilShown(f.Window, "lines")
	f.Longest = 0
	for b.Loop() {
		f.Loop.Do(func() { f.Reveal(name) })
		f.Until("it is open", func() bool { return f.selected == name && opened() })
		f.Loop.Do(func() {
			f.list.ScrollToBottom()
			f.setOpen(name, false)
			f.Reveal("warm.txt")
		})
		f.Until("it is closed", func() bool { return f.selected != name && !f.loading && !f.preview.loading })
	}
	b.ReportMetric(float64(f.Longest.Microseconds())/1000, "stall-ms")
}

func BenchmarkOpenLogOf100MB(b *testing.B) {
	line := "epoch 12 step 3456 loss 0.123456 accuracy 0.98765\n"
	f := newFixture(b, map[string]string{"warm.txt": "a", "big.log": strings.Repeat(line, 100_000_000/len(line))})
	benchmarkOpening(b, f, "big.log", func() bool { return f.preview.shown != nil })
}

func BenchmarkOpenFolderOf50000Files(b *testing.B) {
	f := newFixture(b, map[string]string{"warm.txt": "a"})
	for i := range 50_000 {
		f.write(fmt.Sprintf("many/result%d.json", i), "")
	}
	benchmarkOpening(b, f, "many", func() bool { return len(f.tree.rows) > 50_000 })
}
