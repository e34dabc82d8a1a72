package style

import (
	"cmp"
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"cultivar/sandbox/excerpt"
)

const (
	// maxParagraph bounds text that is laid out whole. Longer text belongs in a CodeView.
	maxParagraph = 3000
	// narrowestText is the width that a paragraph asks for. It counts as one line until it has more.
	narrowestText = 40
	lineSpacing   = 1.42
)

// Phrase is a part of a paragraph in one style.
type Phrase struct {
	Text  string
	Ink   ColorName
	Style fyne.TextStyle
	// OnTapped makes it a link.
	OnTapped func()
}

// Paragraph is wrapped text with no padding. Fyne's own wrapping is slow, and
// can fall to one letter a line after a change of style.
type Paragraph struct {
	widget.BaseWidget
	phrases []Phrase
	size    float32
	centred bool
}

// NewPhrases returns wrapped text in several styles.
func NewPhrases(size float32, phrases ...Phrase) *Paragraph {
	p := &Paragraph{phrases: phrases, size: size}
	p.ExtendBaseWidget(p)
	return p
}

// NewParagraph returns wrapped body text.
func NewParagraph(text string, ink ColorName) *Paragraph {
	return NewPhrases(BodySize, Phrase{Text: excerpt.Start(text, maxParagraph), Ink: ink})
}

// Help returns small, quiet wrapped text, as below a field.
func Help(text string) *Paragraph {
	p := NewParagraph(text, Muted)
	p.size = CaptionSize
	return p
}

// Sentence writes an error for the window.
func Sentence(err error) string { return Capital(err.Error()) }

// Capital begins a message with a capital, unless it begins with a name.
func Capital(text string) string {
	if word, _, _ := strings.Cut(text, " "); word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

// Centred centres each line.
func (p *Paragraph) Centred() *Paragraph { p.centred = true; return p }

// Text returns what is shown.
func (p *Paragraph) Text() (text string) {
	for _, phrase := range p.phrases {
		text += phrase.Text
	}
	return text
}

// Set changes the text and its colour.
func (p *Paragraph) Set(text string, ink ColorName) {
	p.phrases = []Phrase{{Text: excerpt.Start(text, maxParagraph), Ink: ink}}
	p.Refresh()
}

func (p *Paragraph) lineHeight() float32 { return float32(math.Round(float64(p.size * lineSpacing))) }

// sizeOf sets code a little smaller, since its letters are wide.
func (p *Paragraph) sizeOf(phrase *Phrase) float32 {
	if phrase.Style.Monospace {
		return float32(int(p.size - 1))
	}
	return p.size
}

// piece is some of one phrase's text.
type piece struct {
	*Phrase
	text string
}

func (p *Paragraph) measure(pieces ...piece) (width float32) {
	for _, part := range pieces {
		width += fyne.MeasureText(part.text, p.sizeOf(part.Phrase), part.Style).Width
	}
	return width
}

// words splits the text after every space and newline. A word may span phrases.
func (p *Paragraph) words() (words [][]piece) {
	var word []piece
	for i := range p.phrases {
		for text := strings.NewReplacer("\r", "", "\t", " ").Replace(p.phrases[i].Text); text != ""; {
			end := strings.IndexAny(text, " \n") + 1
			if end == 0 {
				word = append(word, piece{&p.phrases[i], text})
				break
			}
			words, word, text = append(words, append(word, piece{&p.phrases[i], text[:end]})), nil, text[end:]
		}
	}
	return append(words, word)
}

// wrap returns the lines at a width, each with one piece for a phrase.
func (p *Paragraph) wrap(width float32) [][]piece {
	lines, used := [][]piece{nil}, float32(0)
	add := func(need float32, pieces ...piece) {
		if used > 0 && used+need > width {
			lines, used = append(lines, nil), 0
		}
		used += need
		for _, part := range pieces {
			line := &lines[len(lines)-1]
			if last := len(*line) - 1; last >= 0 && (*line)[last].Phrase == part.Phrase {
				(*line)[last].text += part.text
			} else {
				*line = append(*line, part)
			}
		}
	}
	for _, word := range p.words() {
		if len(word) == 0 {
			continue
		}
		var ends bool
		last := &word[len(word)-1]
		last.text, ends = strings.CutSuffix(last.text, "\n")
		if need := p.measure(word...); need <= width {
			add(need, word...)
		} else {
			for _, part := range word {
				for _, letter := range part.text {
					add(p.measure(piece{part.Phrase, string(letter)}), piece{part.Phrase, string(letter)})
				}
			}
		}
		if ends {
			lines, used = append(lines, nil), 0
		}
	}
	if len(lines) > 1 && lines[len(lines)-1] == nil {
		return lines[:len(lines)-1]
	}
	return lines
}

// CreateRenderer implements fyne.Widget.
func (p *Paragraph) CreateRenderer() fyne.WidgetRenderer {
	r := &paragraphRenderer{paragraph: p, lines: 1}
	r.Layout(p.Size())
	return r
}

type paragraphRenderer struct {
	paragraph *Paragraph
	width     float32
	lines     int
	objects   []fyne.CanvasObject
}

func (r *paragraphRenderer) Destroy()                     {}
func (r *paragraphRenderer) Objects() []fyne.CanvasObject { return r.objects }

func (r *paragraphRenderer) MinSize() fyne.Size {
	return fyne.NewSize(narrowestText, float32(r.lines)*r.paragraph.lineHeight())
}

func (r *paragraphRenderer) Layout(size fyne.Size) {
	if size.Width != r.width && size.Width > 2*narrowestText {
		r.width = size.Width
		r.Refresh()
	}
}

func (r *paragraphRenderer) Refresh() {
	if r.width == 0 {
		return
	}
	p := r.paragraph
	lines := p.wrap(r.width)
	r.lines, r.objects = len(lines), nil
	for i, line := range lines {
		var x float32
		if p.centred {
			x = (r.width - p.measure(line...)) / 2
		}
		for _, part := range line {
			x += r.draw(part, x, float32(i)*p.lineHeight())
		}
	}
	canvas.Refresh(p)
}

// draw puts a piece on its line's baseline, and returns its width.
func (r *paragraphRenderer) draw(part piece, x, top float32) float32 {
	p := r.paragraph
	text := &canvas.Text{Text: part.text, Color: Color(cmp.Or(part.Ink, Foreground)), TextSize: p.sizeOf(part.Phrase), TextStyle: part.Style}
	size, ascent := fyne.CurrentApp().Driver().RenderedTextSize(text.Text, text.TextSize, text.TextStyle, nil)
	baseline := float32(math.Round(float64(p.lineHeight() * 0.77)))
	place(text, float32(int(x)), top+baseline-float32(math.Ceil(float64(ascent))), size.Width, size.Height)
	if r.objects = append(r.objects, text); part.OnTapped != nil {
		area := &linkArea{tapped: part.OnTapped}
		area.ExtendBaseWidget(area)
		place(area, x, top, size.Width, p.lineHeight())
		r.objects = append(r.objects, area)
	}
	return size.Width
}

type linkArea struct {
	widget.BaseWidget
	tapped func()
}

func (a *linkArea) CreateRenderer() fyne.WidgetRenderer { return Painted(func() {}) }
func (a *linkArea) Cursor() desktop.Cursor              { return desktop.PointerCursor }
func (a *linkArea) Tapped(*fyne.PointEvent)             { a.tapped() }
