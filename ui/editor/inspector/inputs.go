package inspector

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"cultivar/ui/style"
)

// The form's inputs scroll into view when the keyboard comes to them, and Escape leaves them.

type line struct {
	widget.Entry
	form *form
}

type tick struct {
	widget.Check
	form *form
}

type menu struct {
	widget.Select
	form *form
}

func (l *line) FocusGained() { l.form.reveal(l); l.Entry.FocusGained() }
func (t *tick) FocusGained() { t.form.reveal(t); t.Check.FocusGained() }
func (m *menu) FocusGained() { m.form.reveal(m); m.Select.FocusGained() }

func (l *line) TypedKey(key *fyne.KeyEvent) { l.form.typed(key, l.Entry.TypedKey) }
func (t *tick) TypedKey(key *fyne.KeyEvent) { t.form.typed(key, t.Check.TypedKey) }
func (m *menu) TypedKey(key *fyne.KeyEvent) { m.form.typed(key, m.Select.TypedKey) }

func (f *form) typed(key *fyne.KeyEvent, usual func(*fyne.KeyEvent)) {
	if key.Name == fyne.KeyEscape {
		f.host.Focus()
	} else {
		usual(key)
	}
}

// reveal scrolls to an input that is out of sight. One that shows may just have been clicked, and stays.
func (f *form) reveal(input fyne.CanvasObject) {
	driver := fyne.CurrentApp().Driver()
	top := driver.AbsolutePositionForObject(input).Y - driver.AbsolutePositionForObject(f.scroll).Y
	if room := f.scroll.Size().Height; top+input.Size().Height < style.Gap || top > room-style.Gap {
		f.scroll.ScrollToOffset(f.scroll.Offset.AddXY(0, top-room/3))
	}
}

func (f *form) newLine(text, placeholder string, changed func(string)) *line {
	l := &line{form: f}
	l.Text, l.PlaceHolder, l.OnChanged, l.OnSubmitted = text, placeholder, changed, func(string) { f.host.Focus() }
	l.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	l.ExtendBaseWidget(l)
	f.register(l)
	return l
}
