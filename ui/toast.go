package ui

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"cultivar/ui/style"
)

const (
	toastTime  = 8 * time.Second
	toastWidth = 560
)

// toasts shows one passing message at a time, low in the window.
type toasts struct {
	do          style.Dispatcher
	layer, slot *fyne.Container
	timer       *time.Timer
}

func newToasts(do style.Dispatcher) *toasts {
	t := &toasts{do: do, slot: container.NewCenter()}
	t.layer = style.Pad(0, 48, style.Column(0, layout.NewSpacer(), t.slot))
	return t
}

func (t *toasts) show(text string, actions ...style.Choice) {
	t.hide()
	row := style.Row(style.Gap, style.Pad(style.Gap, 0, style.NewText(style.Elide(text, toastWidth, style.BodySize, fyne.TextStyle{}))))
	for _, action := range actions {
		button := style.NewButton(action.Label, "", func() {
			t.hide()
			action.Do()
		}).Quiet()
		button.Ink = style.Accent
		row.Add(button)
	}
	row.Add(style.IconButton(style.IconClose, "", t.hide))
	card := container.NewStack(style.NewBox(style.Card, style.Wire, style.Radius+2), style.Pad(6, 6, row))
	t.slot.Objects = []fyne.CanvasObject{card}
	t.layer.Refresh()
	t.timer = time.AfterFunc(toastTime, func() {
		t.do(func() {
			if len(t.slot.Objects) > 0 && t.slot.Objects[0] == card {
				t.hide()
			}
		})
	})
}

func (t *toasts) hide() {
	if t.timer != nil {
		t.timer.Stop()
	}
	style.Replace(t.slot)
}

// announce tells the user something, wherever they are looking.
func (s *shell) announce(title, text string, actions ...style.Choice) {
	s.toasts.show(title+". "+text, actions...)
	s.alert(title, text)
}

// alert notifies a user who is not looking at the window.
func (s *shell) alert(title, text string) {
	if !s.inFront {
		go notify(title, text)
	}
}
