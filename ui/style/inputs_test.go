package style_test

import (
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2/test"

	"cultivar/ui/style"
	"cultivar/ui/style/styletest"
)

func TestAListSplitsAtAnyKindOfComma(t *testing.T) {
	if got := style.Items(" a b, 平方，绝对、c,, "); !slices.Equal(got, []string{"a b", "平方", "绝对", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestSaveAsTakesANameOrAPath(t *testing.T) {
	styletest.New(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	for typed, want := range map[string]string{
		"": "project/report.pdf", "结果 1": "project/结果 1.pdf", "a.txt": "project/a.txt", "~/b.pdf": "b.pdf", filepath.Join(home, "c.pdf"): "c.pdf",
	} {
		window, got := test.NewTempWindow(t, style.Grow()), ""
		style.PickSave(window, filepath.Join(home, "project", "report.pdf"), func(path string) { got = path })
		styletest.Fill(t, window, "Name", typed)
		if styletest.Tap(t, window, "Save"); got != filepath.Join(home, want) {
			t.Errorf("%q is saved as %s", typed, got)
		}
	}
}

func TestTypingInADialogGoesOnFromItsSuggestion(t *testing.T) {
	styletest.New(t)
	window, entry := test.NewTempWindow(t, style.Grow()), style.NewEntry("~/orbits", "")
	style.ShowDialog(window, "Folder", style.DialogWidth, entry, style.Cancel)
	if test.Type(window.Canvas().Focused(), "-2"); entry.Text != "~/orbits-2" {
		t.Errorf("got %q", entry.Text)
	}
}
