package glyph

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"github.com/wcharczuk/go-chart/v2/roboto"
)

// armenian is in DejaVu Sans, which the test installs, and not in Roboto. No font has a noncharacter.
const armenian, noncharacter = 'Ա', '\U0010fffe'

func painted(f *Font, text string, left float64) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, 60, 30))
	f.Draw(picture, text, left, 22, 20, color.Black)
	return picture
}

func TestWhatAFontLacksComesFromTheMachine(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	for _, folder := range []string{".fonts", "Library/Fonts"} {
		if err := os.MkdirAll(filepath.Join(home, folder), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(home, folder, "installed.ttf"), dejavusans.TTF, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	f := New(roboto.Roboto)
	for r, want := range map[rune]Glyph{'a': {Rune: 'a'}, ' ': {Rune: ' '}, armenian: {Rune: armenian, Borrowed: true}, noncharacter: {Rune: Missing}} {
		if got := f.Glyph(r); got.Rune != want.Rune || got.Borrowed != want.Borrowed || got.Advance <= 0 {
			t.Errorf("%U is %q, borrowed %v, %v wide", r, got.Rune, got.Borrowed, got.Advance)
		}
	}
	for _, other := range []string{"", string(noncharacter)} {
		if slices.Equal(painted(f, string(armenian), 5).Pix, painted(f, other, 5).Pix) {
			t.Errorf("it is painted like %q", other)
		}
	}
}

func TestTextThatCrossesTheEdgeIsCutThere(t *testing.T) {
	f := New(roboto.Roboto)
	inside, across := painted(f, "HH", 10), painted(f, "HH", -10)
	for y := range 30 {
		for x := range 40 {
			if got, want := across.RGBAAt(x, y).A, inside.RGBAAt(x+20, y).A; max(got, want)-min(got, want) > 2 {
				t.Fatalf("the pixel at %d, %d is %d, want %d", x, y, got, want)
			}
		}
	}
}

func TestElidingKeepsAsMuchAsFits(t *testing.T) {
	f := New(roboto.Roboto)
	for _, want := range []string{"iiWWii", "iiW…", "i…", "…"} {
		if got := f.Elide("iiWWii", 12, f.Width(want, 12)+0.01); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
