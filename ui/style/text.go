package style

import (
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// maxShownRunes is more than fits across any screen.
const maxShownRunes = 600

// Text is one line of text with no padding, in a colour that follows the theme.
type Text struct {
	widget.BaseWidget
	Text   string
	Ink    ColorName
	Style  fyne.TextStyle
	size   float32
	elided bool
}

// NewText returns body text. Its methods restyle it before it is shown.
func NewText(text string) *Text {
	t := &Text{Text: text, Ink: Foreground, size: BodySize}
	t.ExtendBaseWidget(t)
	return t
}

// Title names a page, a card or a dialog.
func Title(text string) *Text { return NewText(text).Sized(TitleSize).Bold() }

// Heading names a section.
func Heading(text string) *Text { return NewText(strings.ToUpper(text)).In(Muted).Sized(10.5).Bold() }

// Caption is small, quiet text.
func Caption(text string) *Text { return NewText(text).In(Muted).Sized(CaptionSize) }

// In sets the colour.
func (t *Text) In(ink ColorName) *Text { t.Ink = ink; return t }

// Sized sets the size.
func (t *Text) Sized(size float32) *Text { t.size = size; return t }

// Bold makes the text bold.
func (t *Text) Bold() *Text { t.Style.Bold = true; return t }

// Mono sets the text in the code font.
func (t *Text) Mono() *Text { t.Style.Monospace = true; return t }

// Elided makes the text ask for no width, and end in "…" if it gets too little.
func (t *Text) Elided() *Text { t.elided = true; return t }

// SetText changes the text.
func (t *Text) SetText(text string) { t.Set(text, t.Ink) }

// Set changes the text and its colour, and repaints only if either is new.
func (t *Text) Set(text string, ink ColorName) {
	if t.Text != text || t.Ink != ink {
		t.Text, t.Ink = text, ink
		t.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	drawn := &canvas.Text{}
	r := &textRenderer{widget.NewSimpleRenderer(drawn), t, drawn}
	r.Layout(t.Size())
	return r
}

type textRenderer struct {
	fyne.WidgetRenderer
	text  *Text
	drawn *canvas.Text
}

func (r *textRenderer) MinSize() fyne.Size {
	if r.text.elided {
		return fyne.MeasureText("…", r.text.size, r.text.Style)
	}
	return fyne.MeasureText(oneLine(r.text.Text), r.text.size, r.text.Style)
}

func (r *textRenderer) Layout(size fyne.Size) {
	t := r.text
	r.drawn.Text, r.drawn.Color, r.drawn.TextSize, r.drawn.TextStyle = oneLine(t.Text), Color(t.Ink), t.size, t.Style
	if t.elided {
		r.drawn.Text = Elide(t.Text, size.Width, t.size, t.Style)
	}
	r.drawn.Resize(size)
}

func (r *textRenderer) Refresh() {
	r.Layout(r.text.Size())
	r.drawn.Refresh()
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text[:min(len(text), maxShownRunes)], func(r rune) bool { return r < ' ' }), " ")
}

// Elide shortens text to one line that fits a width.
func Elide(text string, width, size float32, style fyne.TextStyle) string {
	text = oneLine(text)
	if width <= 0 {
		return ""
	}
	if fyne.MeasureText(text, size, style).Width <= width+0.5 {
		return text
	}
	runes := []rune(text)
	fit := sort.Search(len(runes), func(n int) bool {
		return fyne.MeasureText(string(runes[:n+1])+"…", size, style).Width > width
	})
	return string(runes[:fit]) + "…"
}
