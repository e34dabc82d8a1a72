package style

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Entry is Fyne's, except that it leaves Escape, and Return if it has no use for it, to the dialog that it is in.
type Entry struct{ widget.Entry }

// NewEntry returns a one-line entry.
func NewEntry(text, placeholder string) *Entry {
	e := &Entry{}
	e.Text, e.PlaceHolder, e.Wrapping = text, placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	return e
}

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(event *fyne.KeyEvent) {
	e.Entry.TypedKey(event)
	if event.Name == fyne.KeyEscape || !e.MultiLine && e.OnSubmitted == nil {
		AnswerDialog(fyne.CurrentApp().Driver().CanvasForObject(e), event.Name)
	}
}

// FocusFirst gives the keyboard to the first entry in a form, and reports whether there is one.
func FocusFirst(form fyne.CanvasObject, on fyne.Canvas) (found bool) {
	switch form := form.(type) {
	case *Entry:
		on.Focus(form)
		form.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd}) // or typing would go before what is suggested
		return true
	case *PathEntry:
		return FocusFirst(form.Entry, on)
	case *fyne.Container:
		for _, part := range form.Objects {
			if part.Visible() && FocusFirst(part, on) {
				return true
			}
		}
	}
	return false
}

// Commas are what separates the items of a typed list, also on a Chinese or Japanese keyboard.
const Commas = ",，、"

// Items splits a typed list.
func Items(typed string) (items []string) {
	for item := range strings.FieldsFuncSeq(typed, func(r rune) bool { return strings.ContainsRune(Commas, r) }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
