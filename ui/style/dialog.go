package style

import (
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// DialogWidth suits a question or a short form.
const DialogWidth = 460

// Dialog is a modal card with a title, a body and a row of buttons.
type Dialog struct {
	on      fyne.Canvas
	overlay *scrim
	buttons *fyne.Container
	// OnClosed is called when it is hidden, however that came about.
	OnClosed func()
	// Weighty keeps Return from answering, so that a key held too long cannot trust or spend.
	Weighty bool
}

// Choice is a dialog's button. It closes the dialog, then calls Do, which may be nil.
type Choice struct {
	Label string
	Do    func()
}

// Cancel is the choice that does nothing.
var Cancel = Choice{Label: "Cancel"}

// ShowDialog opens a dialog, with the keyboard in its first entry. The last choice is the primary one. Escape picks the first.
func ShowDialog(window fyne.Window, title string, width float32, body fyne.CanvasObject, choices ...Choice) *Dialog {
	HideTooltip()
	d := &Dialog{on: window.Canvas(), buttons: Row(Gap)}
	content := Sized(width, 0, Pad(Wide+2, Wide, Column(Margin+Tight, Title(title).Elided(), body, d.buttons)))
	card := container.NewStack(NewBox(theme.ColorNameOverlayBackground, Border, Margin), content)
	d.overlay = &scrim{dialog: d, content: container.NewStack(NewBox("scrim", "", 0), container.NewCenter(card))}
	d.overlay.ExtendBaseWidget(d.overlay)
	d.SetChoices(choices...)
	d.on.Overlays().Add(d.overlay)
	d.overlay.Resize(d.on.Size())
	d.Fit()
	FocusFirst(body, d.on)
	return d
}

// scrim dims the window around a dialog.
type scrim struct {
	widget.BaseWidget
	dialog  *Dialog
	content fyne.CanvasObject
}

func (s *scrim) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(s.content) }

// SetChoices replaces the buttons.
func (d *Dialog) SetChoices(choices ...Choice) {
	buttons := []fyne.CanvasObject{Grow()}
	for i, choice := range choices {
		button := NewButton(choice.Label, "", func() {
			d.Hide()
			if choice.Do != nil {
				choice.Do()
			}
		})
		if i == len(choices)-1 && choice.Label != Cancel.Label {
			button.Primary()
		}
		buttons = append(buttons, button)
	}
	Replace(d.buttons, buttons...)
}

// Fit sizes the dialog to its body. Wrapped text knows its height only once it has a width.
func (d *Dialog) Fit() {
	for range 2 {
		d.overlay.Refresh()
	}
}

// Hide closes the dialog.
func (d *Dialog) Hide() {
	if !slices.Contains(d.on.Overlays().List(), fyne.CanvasObject(d.overlay)) {
		return
	}
	d.on.Overlays().Remove(d.overlay)
	if d.OnClosed != nil {
		d.OnClosed()
	}
}

// AnswerDialog lets Escape and Return answer the dialog on top, if there is one.
func AnswerDialog(on fyne.Canvas, key fyne.KeyName) {
	if on == nil {
		return
	}
	if picker, ok := on.Overlays().Top().(*widget.PopUp); ok && key == fyne.KeyEscape {
		picker.Hide()
		return
	}
	top, ok := on.Overlays().Top().(*scrim)
	if !ok || len(top.dialog.buttons.Objects) < 2 {
		return
	}
	switch buttons := top.dialog.buttons.Objects[1:]; key {
	case fyne.KeyEscape:
		buttons[0].(*Button).Tapped(nil)
	case fyne.KeyReturn, fyne.KeyEnter:
		if !top.dialog.Weighty {
			buttons[len(buttons)-1].(*Button).Tapped(nil)
		}
	}
}

// Ask puts a question in words.
func Ask(window fyne.Window, title, text string, choices ...Choice) *Dialog {
	return ShowDialog(window, title, DialogWidth, NewParagraph(text, Foreground), choices...)
}

// AskText asks for one line of text.
func AskText(window fyne.Window, title, initial, action string, done func(string)) {
	entry := NewEntry(initial, "")
	ShowDialog(window, title, DialogWidth, entry, Cancel, Choice{action, func() { done(entry.Text) }})
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// ShowError says what could not be done, and why. It does nothing if err is nil.
func ShowError(window fyne.Window, title string, err error) {
	if err == nil {
		return
	}
	text := Sentence(err)
	var body fyne.CanvasObject = NewParagraph(text, Foreground)
	if caught, ok := errors.AsType[*Panic](err); ok {
		text += "\n\n" + string(caught.Stack)
	}
	if len(text) > 700 {
		body = Excerpt(Prose(text), 260)
	}
	ShowDialog(window, title, DialogWidth+80, body, Choice{Label: "Close"})
}

// Excerpt shows a document in an outlined box of a fixed height.
func Excerpt(document Document, height float32) *fyne.Container {
	view := NewCodeView()
	view.SetDocument(document)
	return Boxed(view, height)
}

// Boxed outlines a view and fixes its height.
func Boxed(view fyne.CanvasObject, height float32) *fyne.Container {
	return Sized(0, height, container.NewStack(NewBox(Panel, Border, 6), Pad(1, 1, view)))
}

// AskToSave offers to save something before going on. save calls its argument if it succeeds.
func AskToSave(window fyne.Window, what string, save func(then func()), next func()) *Dialog {
	return Ask(window, "Save your changes?", "Your changes to "+what+" are lost unless you save them.",
		Cancel, Choice{"Don't save", next}, Choice{"Save", func() { save(next) }})
}

// AskToReplace asks before edits are saved over a file that has changed since they began.
func AskToReplace(window fyne.Window, what string, replace func()) {
	Ask(window, "Replace the newer file?", what+" has changed on disk since you began to edit it.", Cancel, Choice{"Replace", replace}).Weighty = true
}

// ShowText opens a text that is too long for where it stands.
func ShowText(window fyne.Window, title, text string) {
	ShowDialog(window, title, 720, Excerpt(Prose(text), 380), Choice{Label: "Close"})
}
