package textarea

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"cultivar/ui/camera"
	"cultivar/ui/style"
)

const (
	textSize  = 12
	rowHeight = 18
	inset     = 7
	// maxColoured is the longest line that gets syntax colours, which are found line by line.
	maxColoured = 500
)

var (
	mono        = fyne.TextStyle{Monospace: true}
	placeholder = regexp.MustCompile(`\{\{.*?\}\}|\{%.*?%\}|\{[A-Za-z_][\w.\[\]:]*\}`)
)

// Height is what an Area needs to show some rows.
func Height(rows int) float32 { return float32(rows)*rowHeight + 2*inset }

func (a *Area) gutter() float32 {
	if a.Roomy {
		return 48
	}
	return inset + 1
}

func (a *Area) shown(from, to int) string {
	return strings.Map(func(letter rune) rune { return max(letter, ' ') },
		strings.ReplaceAll(string(a.text[from:to]), "\t", strings.Repeat(" ", tabColumns)))
}

func (a *Area) measure(from, to int) float32 {
	return fyne.MeasureText(a.shown(from, to), textSize, mono).Width
}

// Paint implements camera.World.
func (a *Area) Paint(scene *camera.Scene) {
	advance := fyne.MeasureText("0123456789", textSize, mono).Width / 10
	if columns := int((a.Viewport.Width - a.gutter() - 2*inset) / advance); columns != a.columns && columns > 0 {
		a.columns = columns
		a.wrap()
	}
	a.top = max(min(a.top, a.scrollLimit()), 0)
	scene.Background(style.Color(style.Panel))
	scene.Fill(scene.Bounds(), 6, style.Color(theme.ColorNameInputBackground))
	for i := int(a.top / rowHeight); i < len(a.rows) && float32(i+1)*rowHeight-a.top < a.Viewport.Height; i++ {
		a.paintRow(scene, i)
	}
	if len(a.text) == 0 {
		font := camera.Font{Size: textSize, Color: style.Color(style.Faint), Style: mono}
		scene.Text(fyne.NewPos(a.gutter(), inset+rowHeight/2), style.Elide(a.Placeholder, a.Viewport.Width-2*a.gutter(), textSize, mono), font)
	}
	a.paintFrame(scene)
}

func (a *Area) paintFrame(scene *camera.Scene) {
	if limit, height := a.scrollLimit(), a.Viewport.Height; limit > 0 {
		thumb := max(20, height*height/(height+limit))
		scene.Fill(camera.Box(a.Viewport.Width-7, 3+(height-thumb-6)*a.top/limit, 4, thumb), 2, style.Color(theme.ColorNameScrollBar))
	}
	border := theme.ColorNameInputBorder
	if a.Focused() {
		border = style.Accent
	}
	scene.Outline(scene.Bounds(), 6, 1, style.Color(border))
}

func (a *Area) paintRow(scene *camera.Scene, i int) {
	r, y := a.rows[i], inset+float32(i)*rowHeight-a.top
	x := func(at int) float32 { return a.gutter() + a.measure(r.start, at) }
	band := func(from, to int) camera.Rect { return camera.Box(x(from), y, x(to)-x(from), rowHeight) }
	if text := string(a.text[r.start:r.end]); a.Placeholders {
		for _, match := range placeholder.FindAllStringIndex(text, -1) {
			from, to := utf8.RuneCountInString(text[:match[0]]), utf8.RuneCountInString(text[:match[1]])
			scene.Fill(band(r.start+from, r.start+to), 4, style.Tint("keyword", 0.16))
		}
	}
	if from, to := a.selection(); a.Focused() && from < to && from <= r.end && to > r.start {
		marked := band(max(from, r.start), min(to, r.end))
		if to > r.end {
			marked.Max.X += 4
		}
		scene.Fill(marked, 0, style.Color(theme.ColorNameFocus))
	}
	if a.Focused() && a.rowOf(a.caret) == i {
		scene.Fill(camera.Box(x(a.caret)-0.5, y+1, 1.5, rowHeight-2), 0, style.Color(style.Accent))
	}
	if a.Roomy && r.start == r.lineStart {
		font := camera.Font{Size: textSize - 1, Color: style.Color(style.Faint), Style: mono, Align: fyne.TextAlignTrailing}
		scene.Text(fyne.NewPos(a.gutter()-12, y+rowHeight/2), strconv.Itoa(r.line+1), font)
	}
	at := r.lineStart
	for _, span := range a.spans(r) {
		from, to := max(at, r.start), min(at+utf8.RuneCountInString(span.Text), r.end)
		if at += utf8.RuneCountInString(span.Text); from < to {
			scene.Text(fyne.NewPos(x(from), y+rowHeight/2), a.shown(from, to), camera.Font{Size: textSize, Color: style.Color(span.Ink), Style: mono})
		}
	}
}

// spans colours a row's line, at least as far as the row's end.
func (a *Area) spans(r row) []style.Span {
	end := a.lineEnd(r.end)
	if a.Filename == "" || end == r.lineStart || end-r.lineStart > maxColoured {
		return []style.Span{{Text: string(a.text[r.lineStart:r.end]), Ink: style.Foreground}}
	}
	line := string(a.text[r.lineStart:end])
	if a.colours[line] == nil {
		if len(a.colours) > 1000 {
			clear(a.colours)
		}
		a.colours[line] = style.Code(line, a.Filename).Line(0).Spans
	}
	return a.colours[line]
}
