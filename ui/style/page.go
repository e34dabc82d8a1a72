package style

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// FormPage centres a form in a column that scrolls.
func FormPage(width float32, form fyne.CanvasObject) (page fyne.CanvasObject, scroll *container.Scroll) {
	scroll = container.NewVScroll(Pad(32, 26, Narrow(width, form)))
	return WithWheel(scroll), scroll
}

// WithWheel keeps the wheel for a form that scrolls. Fyne's entries would swallow it
// as they pass under the pointer; here only a text area that has the keyboard takes it.
func WithWheel(scroll *container.Scroll) fyne.CanvasObject {
	wheel := &wheelCatcher{page: scroll}
	wheel.ExtendBaseWidget(wheel)
	return container.NewStack(scroll, wheel)
}

type wheelCatcher struct {
	widget.BaseWidget
	page *container.Scroll
}

type scrollingInput interface {
	fyne.CanvasObject
	fyne.Scrollable
}

func (w *wheelCatcher) CreateRenderer() fyne.WidgetRenderer { return Painted(func() {}) }

func (w *wheelCatcher) Scrolled(event *fyne.ScrollEvent) {
	driver := fyne.CurrentApp().Driver()
	if input, ok := driver.CanvasForObject(w).Focused().(scrollingInput); ok {
		at, size := event.AbsolutePosition.Subtract(driver.AbsolutePositionForObject(input)), input.Size()
		if at.X >= 0 && at.Y >= 0 && at.X < size.Width && at.Y < size.Height {
			input.Scrolled(event)
			return
		}
	}
	w.page.Scrolled(event)
}
