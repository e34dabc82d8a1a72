package style

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

const tourCardWidth = 330

// TourStop points at one part of a view and says what it is for.
type TourStop struct {
	Target      fyne.CanvasObject
	Title, Text string
}

// tour dims the window around one stop at a time.
type tour struct {
	widget.BaseWidget
	on     fyne.Canvas
	stops  []TourStop
	at     int
	shades [4]*Box
	ring   *Box
	card   *fyne.Container
}

// ShowTour walks through the stops whose targets are in view.
func ShowTour(on fyne.Canvas, stops []TourStop) {
	t := &tour{on: on, ring: NewBox("", Accent, 2), card: container.NewStack()}
	for _, stop := range stops {
		if stop.Target.Visible() && stop.Target.Size().Width > 0 {
			t.stops = append(t.stops, stop)
		}
	}
	for i := range t.shades {
		t.shades[i] = NewBox("scrim", "", 0)
	}
	t.ExtendBaseWidget(t)
	on.Overlays().Add(t)
	t.Resize(on.Size())
	on.Focus(t)
	t.goTo(0)
}

func (t *tour) goTo(at int) {
	if at >= len(t.stops) {
		t.on.Overlays().Remove(t)
		return
	}
	t.at = max(0, at)
	stop := t.stops[t.at]
	back := NewButton("Back", "", func() { t.goTo(t.at - 1) })
	back.Hidden = t.at == 0
	next := NewButton("Next", "", func() { t.goTo(t.at + 1) }).Primary()
	if t.at == len(t.stops)-1 {
		next.Label = "Done"
	}
	t.card.Objects = []fyne.CanvasObject{InCard(Column(Gap,
		Row(Gap, Grow(Title(stop.Title).Elided()), IconButton(IconClose, "", func() { t.goTo(len(t.stops)) })),
		NewParagraph(stop.Text, Foreground),
		Row(Gap, Grow(Caption(fmt.Sprintf("%d of %d", t.at+1, len(t.stops)))), back, next),
	))}
	t.card.Refresh()
	t.Refresh()
}

func (t *tour) arrange(size fyne.Size) {
	if len(t.stops) == 0 {
		return
	}
	target := t.stops[t.at].Target
	at, hole := fyne.CurrentApp().Driver().AbsolutePositionForObject(target), target.Size()
	right, bottom := at.X+hole.Width, at.Y+hole.Height
	place(t.shades[0], 0, 0, size.Width, at.Y)
	place(t.shades[1], 0, bottom, size.Width, size.Height-bottom)
	place(t.shades[2], 0, at.Y, at.X, hole.Height)
	place(t.shades[3], right, at.Y, size.Width-right, hole.Height)
	place(t.ring, at.X, at.Y, hole.Width, hole.Height)

	t.card.Resize(fyne.NewSize(tourCardWidth, 1)) // the text needs a width to know its height
	height := t.card.MinSize().Height
	x, y := at.X+(hole.Width-tourCardWidth)/2, at.Y+(hole.Height-height)/2
	switch tall := hole.Height > size.Height/3; {
	case !tall && bottom+Margin+height < size.Height:
		y = bottom + Margin
	case !tall:
		y = at.Y - Margin - height
	case right+Margin+tourCardWidth < size.Width:
		x = right + Margin
	case at.X > tourCardWidth+Margin:
		x = at.X - Margin - tourCardWidth
	}
	place(t.card, max(Margin, min(x, size.Width-tourCardWidth-Margin)), max(Margin, y), tourCardWidth, height)
}

func (t *tour) Tapped(*fyne.PointEvent) { t.goTo(t.at + 1) }
func (t *tour) FocusGained()            {}
func (t *tour) FocusLost()              {}
func (t *tour) TypedRune(rune)          {}

func (t *tour) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyEscape:
		t.goTo(len(t.stops))
	case fyne.KeyLeft:
		t.goTo(t.at - 1)
	case fyne.KeyRight, fyne.KeyReturn, fyne.KeySpace:
		t.goTo(t.at + 1)
	}
}

func (t *tour) CreateRenderer() fyne.WidgetRenderer {
	parts := container.NewWithoutLayout(t.shades[0], t.shades[1], t.shades[2], t.shades[3], t.ring, t.card)
	return tourRenderer{widget.NewSimpleRenderer(parts), t}
}

type tourRenderer struct {
	fyne.WidgetRenderer
	tour *tour
}

func (r tourRenderer) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.tour.arrange(size)
}

func (r tourRenderer) Refresh() {
	r.tour.arrange(r.tour.Size())
	r.WidgetRenderer.Refresh()
}
