package style

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
)

const (
	tab = "    "
	// columnStep is how far a view scrolls sideways before its text is cut anew.
	columnStep = 32
)

var codeStyle = fyne.TextStyle{Monospace: true}

func codeAdvance() float32 {
	const sample = "0123456789012345678901234567890123456789"
	return fyne.MeasureText(sample, codeSize, codeStyle).Width / float32(len(sample))
}

func (v *CodeView) gutter() float32 {
	if !v.Numbered {
		return Margin
	}
	return float32(max(2, len(strconv.Itoa(v.document.Len()))))*codeAdvance() + Margin + Wide
}

// codePool reuses the shapes of one frame for the next.
type codePool struct {
	texts                []*canvas.Text
	fills                []*canvas.Rectangle
	usedTexts, usedFills int
	drawn                []fyne.CanvasObject
}

func (p *codePool) text(text string, ink ColorName, x, y float32) {
	if strings.TrimSpace(text) == "" {
		return
	}
	if p.usedTexts == len(p.texts) {
		p.texts = append(p.texts, &canvas.Text{TextSize: codeSize, TextStyle: codeStyle})
	}
	shape := p.texts[p.usedTexts]
	p.usedTexts++
	shape.Text, shape.Color = text, Color(ink)
	place(shape, x, y, float32(len(text))*codeSize, codeLineHeight)
	p.drawn = append(p.drawn, shape)
}

func (p *codePool) fill(fill ColorName, y, width float32) {
	if p.usedFills == len(p.fills) {
		p.fills = append(p.fills, &canvas.Rectangle{})
	}
	shape := p.fills[p.usedFills]
	p.usedFills++
	shape.FillColor = Color(fill)
	place(shape, 0, y, width, codeLineHeight)
	p.drawn = append(p.drawn, shape)
}

// draw lays out the lines in view.
func (v *CodeView) draw() {
	pool, size, offset := &v.pool, v.scroll.Size(), v.scroll.Offset
	pool.usedTexts, pool.usedFills, pool.drawn = 0, 0, nil
	advance, left, top := codeAdvance(), v.gutter()-offset.X, int(offset.Y)-codeInset
	skip := max(0, int(-left/advance)) / columnStep * columnStep
	for i := max(0, top/codeLineHeight); i < v.document.Len() && i*codeLineHeight-top < int(size.Height); i++ {
		line, y := v.document.Line(i), float32(i*codeLineHeight-top)
		if line.Fill != "" {
			pool.fill(line.Fill, y, size.Width)
		}
		if v.selected(i) {
			pool.fill(theme.ColorNameSelection, y, size.Width)
		}
		if v.Numbered {
			number := strconv.Itoa(i + 1)
			pool.text(number, Faint, left-Wide+Tight-float32(len(number))*advance, y)
		}
		x := left + float32(skip)*advance
		for _, span := range cutSpans(line.Spans, skip, int(size.Width/advance)+columnStep+1) {
			pool.text(span.Text, span.Ink, x, y)
			x += spanWidth(span.Text, advance)
		}
	}
	v.rows.Objects = pool.drawn
	canvas.Refresh(v)
}

func spanWidth(text string, advance float32) float32 {
	if utf8.RuneCountInString(text) == len(text) {
		return float32(len(text)) * advance
	}
	return fyne.MeasureText(text, codeSize, codeStyle).Width
}

// cutSpans returns the printable text of some columns, with neighbours of one colour joined.
func cutSpans(spans []Span, skip, columns int) (cut []Span) {
	column := 0
	for _, span := range spans {
		var text []rune
		for _, r := range span.Text {
			count := 1
			if r == '\t' {
				count = len(tab) - column%len(tab)
			}
			for range count {
				if column++; column > skip {
					text = append(text, max(r, ' '))
				}
			}
			if column >= skip+columns {
				return append(cut, Span{string(text), span.Ink})
			}
		}
		if last := len(cut) - 1; last >= 0 && cut[last].Ink == span.Ink {
			cut[last].Text += string(text)
		} else {
			cut = append(cut, Span{string(text), span.Ink})
		}
	}
	return cut
}
