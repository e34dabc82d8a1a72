package textarea

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"cultivar/ui/style/styletest"
)

func shown(tb testing.TB, text string) *Area {
	styletest.New(tb)
	a := New(text)
	a.Placeholders = true
	test.NewTempWindow(tb, a).Resize(fyne.NewSize(600, 500))
	a.TakeFocus()
	return a
}

func press(a *Area, keys ...fyne.KeyName) {
	for _, key := range keys {
		a.TypedKey(&fyne.KeyEvent{Name: key})
	}
}

func TestEditingByKeyboard(t *testing.T) {
	a := shown(t, "if x:\n    one two\nend")
	var reported string
	a.OnChanged = func(text string) { reported = text }
	press(a, fyne.KeyDown, fyne.KeyEnd)
	a.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyLeft, Modifier: fyne.KeyModifierControl | fyne.KeyModifierShift})
	a.TypedShortcut(&fyne.ShortcutCut{})
	press(a, fyne.KeyBackspace, fyne.KeyReturn)
	a.TypedShortcut(&fyne.ShortcutPaste{})
	test.Type(a, "é漢")
	if want := "if x:\n    one\n    twoé漢\nend"; reported != want {
		t.Fatalf("got %q, want %q", reported, want)
	}
	if a.TypedShortcut(&fyne.ShortcutUndo{}); reported != "if x:\n    one\n    two\nend" {
		t.Fatalf("one undo should take back the word, but left %q", reported)
	}
}

func TestClicksPlaceTheCaretAndSelectWords(t *testing.T) {
	a := shown(t, "alpha beta\n\tgamma delta")
	click := &desktop.MouseEvent{Button: desktop.MouseButtonPrimary}
	click.Position = fyne.NewPos(a.gutter()+a.measure(11, 14), inset+rowHeight*1.5)
	if a.MouseDown(click); a.caret != 14 {
		t.Fatalf("the caret is at %d, want 14", a.caret)
	}
	a.clicked = a.clicked.AddDate(1, 0, 0) // however slow the machine, the next click is soon enough
	if a.MouseDown(click); a.selected() != "gamma" {
		t.Fatalf("selected %q", a.selected())
	}
}

func TestRowsHoldEveryLetterAndUndoRestoresIt(t *testing.T) {
	keys := []fyne.KeyName{fyne.KeyLeft, fyne.KeyRight, fyne.KeyUp, fyne.KeyDown, fyne.KeyHome, fyne.KeyEnd, fyne.KeyPageDown, fyne.KeyBackspace, fyne.KeyDelete, fyne.KeyReturn}
	texts := rapid.StringOfN(rapid.RuneFrom([]rune("aaaa  \n\t漢{}")), 0, 150, -1)
	a := shown(t, "")
	a.Resize(fyne.NewSize(120, 60))
	rapid.Check(t, func(t *rapid.T) {
		original := texts.Draw(t, "text")
		a.SetText(original)
		for range rapid.IntRange(0, 8).Draw(t, "steps") {
			press(a, rapid.SampledFrom(keys).Draw(t, "key"))
			a.Insert(texts.Draw(t, "typed"))
		}
		var joined []rune
		for i, row := range a.rows {
			if i > 0 && row.line != a.rows[i-1].line {
				joined = append(joined, '\n')
			}
			joined = append(joined, a.text[row.start:row.end]...)
		}
		if !slices.Equal(joined, a.text) {
			t.Fatalf("the rows hold %q of %q", string(joined), a.Text())
		}
		for len(a.undo) > 0 {
			a.TypedShortcut(&fyne.ShortcutUndo{})
		}
		if a.Text() != original {
			t.Fatalf("undoing everything left %q", a.Text())
		}
	})
}

var longPrompt = strings.Repeat("Improve {edit_files} so that the score rises, and say why it should. ", 290)

func TestOnlyTheRowsInViewAreDrawn(t *testing.T) {
	a := shown(t, longPrompt)
	a.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyEnd, Modifier: fyne.KeyModifierControl})
	if drawn := len(test.WidgetRenderer(a).Objects()); drawn > 30 || a.top != a.scrollLimit() {
		t.Fatalf("%d objects drawn, scrolled to %v of %v", drawn, a.top, a.scrollLimit())
	}
}

// BenchmarkKeystroke types into the middle of 20,000 characters in one paragraph.
func BenchmarkKeystroke(b *testing.B) {
	a := shown(b, longPrompt)
	a.OnChanged = func(string) {}
	a.moveTo(len(a.text)/2, false)
	for b.Loop() {
		a.TypedRune('x')
		press(a, fyne.KeyBackspace)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(2*b.N), "ms/key")
}
