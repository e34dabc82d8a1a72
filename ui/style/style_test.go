package style_test

import (
	"context"
	"errors"
	"image/color"
	"math"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
	"pgregory.net/rapid"

	"cultivar/core/workflow"
	"cultivar/ui/style"
	"cultivar/ui/style/styletest"
)

func luminance(c color.NRGBA) float64 {
	linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

func TestInksCanBeReadInBothThemes(t *testing.T) {
	least := map[[2]style.ColorName]float64{{theme.ColorNameForegroundOnPrimary, style.Accent}: 4.5}
	for _, surface := range []style.ColorName{style.Background, style.Panel, style.Chrome, style.Card} {
		least[[2]style.ColorName{style.Foreground, surface}], least[[2]style.ColorName{style.Muted, surface}] = 7, 4.5
		inks := []style.ColorName{style.Accent, style.Success, style.Warning, style.Failure, style.Running}
		for i, group := range workflow.Groups {
			inks = append(inks, style.Group(group), style.Series(i))
		}
		for _, ink := range inks {
			least[[2]style.ColorName{ink, surface}] = 2.8
		}
	}
	for pair, want := range least {
		for _, dark := range []bool{false, true} {
			ink := style.ColorIn(pair[0], dark)
			a, b := luminance(ink)+0.05, luminance(style.ColorIn(pair[1], dark))+0.05
			if contrast := max(a/b, b/a); contrast < want || ink.A == 0 {
				t.Errorf("%s on %s (dark: %v) has a contrast of %.1f, want %.1f", pair[0], pair[1], dark, contrast, want)
			}
		}
	}
}

func TestLatestKeepsOneUpdatePending(t *testing.T) {
	loop, seen := styletest.New(t), []int{}
	set := style.Latest(loop.Do, func(n int) { seen = append(seen, n) })
	for n := range 1000 {
		set(n)
	}
	if updates := loop.Drain(); updates != 1 || seen[0] != 999 {
		t.Fatalf("%d updates showed %v", updates, seen)
	}
	if set(5); loop.Drain() != 1 {
		t.Error("a later value was lost")
	}
}

func TestPanicsStayInTheView(t *testing.T) {
	loop := styletest.New(t)
	var faults []error
	style.NewDispatcher(func(err error) { faults = append(faults, err) })(func() { panic("in an update") })
	style.Go(loop.Do, func() (int, error) { panic("in the background") }, func(_ int, err error) { faults = append(faults, err) })
	loop.Until("both are reported", func() bool { return len(faults) == 2 })
	for _, err := range faults {
		if fault, ok := errors.AsType[*style.Panic](err); !ok || !strings.Contains(string(fault.Stack), "style_test.go") {
			t.Errorf("%v does not say where it happened", err)
		}
	}
}

func TestLoaderDropsWhatItWasToldToAbandon(t *testing.T) {
	loop, got := styletest.New(t), ""
	loader, ended := style.Loader[string]{Do: loop.Do}, make(chan struct{})
	done := func(text string, _ error) { got += text }
	loader.Load(func(ctx context.Context) (string, error) { <-ctx.Done(); close(ended); return "old", nil }, done)
	loader.Load(func(context.Context) (string, error) { <-ended; return "new", nil }, done)
	if loop.Until("a result comes", func() bool { return got != "" }); got != "new" {
		t.Errorf("got %q", got)
	}
}

// counted is a document that notes which lines were asked for.
type counted struct {
	length int
	asked  map[int]bool
}

func (c counted) Len() int     { return c.length }
func (c counted) Columns() int { return 10 }
func (c counted) Line(i int) style.Line {
	c.asked[i] = true
	return style.PlainLine("line "+strconv.Itoa(i), style.Foreground)
}

func TestCodeViewDrawsOnlyWhatIsInViewAndFollowsTheEnd(t *testing.T) {
	styletest.New(t)
	view := style.NewCodeView()
	view.Follow = true
	window := test.NewTempWindow(t, view)
	window.Resize(fyne.NewSize(400, 300))
	first := counted{3_000_000, map[int]bool{}}
	view.SetDocument(first)
	view.Update(counted{3_000_100, first.asked})
	if !styletest.Shows(window, "line 3000099") || len(first.asked) > 100 {
		t.Fatalf("%d lines were read to show %q", len(first.asked), styletest.Texts(window))
	}
	test.Scroll(window.Canvas(), fyne.NewPos(100, 100), 0, 900)
	view.Update(counted{3_000_200, first.asked})
	if styletest.Shows(window, "line 3000199") {
		t.Error("the view left the place that the reader had scrolled to")
	}
}

func TestDocumentsKeepTheirText(t *testing.T) {
	const text = "def f():\r\n\t\"\"\"doc\r\n\tstring\"\"\"\r\n\r\n+ return 'é'"
	for name, document := range map[string]style.Document{"code": style.Code(text, "a.py"), "diff": style.Diff(text), "plain": style.Plain(text)} {
		var lines []string
		for i := range document.Len() {
			lines = append(lines, document.Line(i).String())
		}
		if got := strings.Join(lines, "\r\n"); got != text {
			t.Errorf("%s shows %q", name, got)
		}
	}
	if got := style.Printed("10%\r\x1b[32m100%\x1b[0m\r\n"); got != "100%" {
		t.Errorf("a progress bar is shown as %q", got)
	}
}

func TestTourWalksItsStopsAndLeaves(t *testing.T) {
	styletest.New(t)
	first, hidden, second := style.NewText("a"), style.NewText("b"), style.NewText("c")
	hidden.Hide()
	window := test.NewTempWindow(t, style.Column(0, first, hidden, second))
	window.Resize(fyne.NewSize(800, 600))
	style.ShowTour(window.Canvas(), []style.TourStop{{Target: first, Title: "First"}, {Target: hidden}, {Target: second, Title: "Second"}})
	styletest.Tap(t, window, "Next")
	if !styletest.Shows(window, "2 of 2") || !styletest.Shows(window, "Second") {
		t.Errorf("the tour shows %q", styletest.Texts(window))
	}
	if styletest.Tap(t, window, "Done"); window.Canvas().Overlays().Top() != nil {
		t.Error("the tour did not close")
	}
}

func TestParagraphsWrapWithinTheirWidthAndLoseNoWord(t *testing.T) {
	styletest.New(t)
	rapid.Check(t, func(rt *rapid.T) {
		var phrases []style.Phrase
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`([a-zé.]{1,40}[ \n]?){1,8}`), 1, 5).Draw(rt, "phrases") {
			phrases = append(phrases, style.Phrase{Text: text, Style: fyne.TextStyle{Monospace: len(phrases)%2 == 1}})
		}
		paragraph, width := style.NewPhrases(style.BodySize, phrases...), float32(rapid.IntRange(100, 400).Draw(rt, "width"))
		paragraph.Resize(fyne.NewSize(width, 10))
		drawn := ""
		for _, object := range test.WidgetRenderer(paragraph).Objects() {
			drawn += object.(*canvas.Text).Text
			if right := object.Position().X + object.Size().Width; right > width+4 || object.Position().Y >= paragraph.MinSize().Height {
				rt.Fatalf("%q ends at %v, outside %v", object.(*canvas.Text).Text, right, width)
			}
		}
		if drawn != strings.ReplaceAll(paragraph.Text(), "\n", "") {
			rt.Fatalf("it drew %q", drawn)
		}
	})
}

func TestCodeKeepsItsUnderscores(t *testing.T) {
	styletest.New(t)
	font := style.LightTheme.Font(fyne.TextStyle{Monospace: true})
	for size := float32(10); size <= 14; size++ {
		box, ascent := fyne.CurrentApp().Driver().RenderedTextSize("_", size, fyne.TextStyle{}, font)
		const underscoreDepth = 0.236 // of the font's size
		if bottom := float32(math.Ceil(float64(ascent))) + underscoreDepth*size; bottom > box.Height {
			t.Errorf("at size %v an underscore reaches %v, below the line's %v", size, bottom, box.Height)
		}
	}
}

func TestWrappedLinesKeepTheirColourAndAreCopiedWhole(t *testing.T) {
	styletest.New(t)
	text := "-" + strings.Repeat("é", 200) + "\n+" + strings.Repeat("word ", 60) + "end\n"
	view := style.NewCodeView()
	window := test.NewTempWindow(t, view)
	window.Resize(fyne.NewSize(300, 200))
	view.SetDocument(style.Diff(text))
	if d := view.Document(); d.Len() < 10 || d.Line(1).Fill != "removed" || d.Line(d.Len()-1).Fill != "added" {
		t.Errorf("the diff has %d rows, the second being %v", d.Len(), d.Line(1))
	}
	styletest.After[fyne.Shortcutable](t, window, "").TypedShortcut(&fyne.ShortcutCopy{})
	if copied := fyne.CurrentApp().Clipboard().Content(); copied != text {
		t.Errorf("it copied %q", copied)
	}
}

func TestChineseWrapsAtHalfAsManyCharacters(t *testing.T) {
	styletest.New(t)
	view := style.NewCodeView()
	test.NewTempWindow(t, view).Resize(fyne.NewSize(300, 200))
	view.SetDocument(style.Prose(strings.Repeat("x", 100) + "\n" + strings.Repeat("学", 100)))
	d := view.Document()
	if latin, chinese := len(d.Line(0).String()), strings.Count(d.Line(d.Len()-2).String(), "学"); chinese != latin/2 {
		t.Errorf("a row holds %d letters, or %d characters", latin, chinese)
	}
}
