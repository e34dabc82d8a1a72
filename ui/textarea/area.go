// Package textarea edits prompts and scripts. Fyne's wrapped Entry takes seconds
// over a few thousand letters; this draws only the rows in view.
package textarea

import (
	"sort"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"cultivar/ui/camera"
	"cultivar/ui/style"
)

// Area is an editor for text of many lines, which wrap.
type Area struct {
	camera.View
	Placeholder string
	// Filename chooses the syntax colours by its extension. Empty is none.
	Filename string
	// Placeholders marks {name} and {{ name }}.
	Placeholders bool
	// Roomy numbers the lines and keeps Tab for indenting.
	Roomy bool

	OnChanged func(string)
	OnFocus   func()
	OnEscape  func()
	// OnScrollPast gets the wheel's events when there is no more to scroll.
	OnScrollPast func(*fyne.ScrollEvent)

	buffer
	top     float32 // how far it is scrolled
	goal    float32 // where the caret was, across, when it began to move up or down; or 0
	clicked time.Time
	clicks  int
	colours map[string][]style.Span
}

// New returns an editor that holds a text.
func New(text string) *Area {
	a := &Area{colours: map[string][]style.Span{}}
	a.columns = 80
	a.Init(a)
	a.SetText(text)
	return a
}

// Text returns what has been written.
func (a *Area) Text() string { return string(a.text) }

// SetText starts afresh with another text, without calling OnChanged.
func (a *Area) SetText(text string) {
	a.buffer, a.top = buffer{text: []rune(text), columns: a.columns}, 0
	a.wrap()
	a.Refresh()
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Insert writes over the selection, as if typed.
func (a *Area) Insert(text string) {
	a.replace(lineBreaks.Replace(text))
	a.changed()
}

func (a *Area) changed() {
	a.moved()
	if a.OnChanged != nil {
		a.OnChanged(a.Text())
	}
}

// moved scrolls to the caret.
func (a *Area) moved() {
	y := float32(a.rowOf(a.caret)) * rowHeight
	a.top, a.goal = max(min(a.top, y), y+rowHeight+2*inset-a.Viewport.Height), 0
	a.NextFrame(nil)
}

// MinSize is one row.
func (a *Area) MinSize() fyne.Size { return fyne.NewSize(80, Height(1)) }

// Extent implements camera.World. The camera itself is not used.
func (a *Area) Extent() camera.Rect { return camera.Rect{} }

func (a *Area) scrollLimit() float32 {
	return max(0, float32(len(a.rows))*rowHeight+2*inset-a.Viewport.Height)
}

// Scrolled implements fyne.Scrollable.
func (a *Area) Scrolled(scroll *fyne.ScrollEvent) {
	top := min(max(a.top-2*scroll.Scrolled.DY, 0), a.scrollLimit())
	if top == a.top && a.OnScrollPast != nil {
		a.OnScrollPast(scroll)
	}
	a.top = top
	a.NextFrame(nil)
}

// placeIn returns the place on a row that is nearest to a distance from its start.
func (a *Area) placeIn(i int, x float32) int {
	if i < 0 {
		return 0
	} else if i >= len(a.rows) {
		return len(a.text)
	}
	start := a.rows[i].start
	return start + sort.Search(a.rowEnd(i)-start, func(n int) bool {
		return (a.measure(start, start+n)+a.measure(start, start+n+1))/2 > x
	})
}

func (a *Area) placeAt(p fyne.Position) int {
	return a.placeIn(max(0, int((p.Y+a.top-inset)/rowHeight)), p.X-a.gutter())
}

// MouseDown places the caret. A second click takes the word, and a third the line.
func (a *Area) MouseDown(press *desktop.MouseEvent) {
	a.TakeFocus()
	if press.Button != desktop.MouseButtonPrimary {
		return
	}
	at := a.placeAt(press.Position)
	if from, to := a.selection(); time.Since(a.clicked) > 400*time.Millisecond || at < from || at > to {
		a.clicks = 0
	}
	a.clicked, a.clicks = time.Now(), a.clicks+1
	switch a.clicks {
	case 1:
		a.moveTo(at, press.Modifier&fyne.KeyModifierShift != 0)
	case 2:
		a.anchor, a.caret = a.skip(at, -1, true), a.skip(at, 1, true)
	default:
		a.anchor, a.caret = a.rows[a.rowOf(at)].lineStart, a.lineEnd(at)
	}
	a.moved()
}

// MouseUp implements desktop.Mouseable.
func (a *Area) MouseUp(*desktop.MouseEvent) {}

// Dragged selects.
func (a *Area) Dragged(drag *fyne.DragEvent) {
	if a.clicks <= 1 {
		a.moveTo(a.placeAt(drag.Position), true)
		a.moved()
	}
}

// Cursor implements desktop.Cursorable.
func (a *Area) Cursor() desktop.Cursor { return desktop.TextCursor }

// FocusGained implements fyne.Focusable.
func (a *Area) FocusGained() {
	a.View.FocusGained()
	if a.OnFocus != nil {
		a.OnFocus()
	}
	a.Refresh()
}

// FocusLost implements fyne.Focusable.
func (a *Area) FocusLost() {
	a.View.FocusLost()
	a.Refresh()
}
