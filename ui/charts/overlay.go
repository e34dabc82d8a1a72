package charts

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"cultivar/core/report/plot"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/camera"
	"cultivar/ui/style"
)

// overlay holds what moves over a chart without the chart being drawn again.
type overlay struct {
	layer            *fyne.Container
	selection, hover *canvas.Circle
	box              *canvas.Rectangle
	card             *card
}

func newOverlay() *overlay {
	o := &overlay{
		selection: &canvas.Circle{StrokeWidth: 2, Hidden: true}, hover: &canvas.Circle{StrokeWidth: 1.5, Hidden: true},
		box: &canvas.Rectangle{StrokeWidth: 1}, card: newCard(),
	}
	o.box.Hide()
	o.layer = container.NewWithoutLayout(o.selection, o.hover, o.box, o.card.Container)
	o.paint()
	return o
}

func (o *overlay) paint() {
	o.selection.StrokeColor, o.hover.StrokeColor = style.Color(style.Foreground), style.Color(style.Muted)
	o.box.StrokeColor, o.box.FillColor = style.Color(style.Accent), style.Tint(style.Accent, 0.1)
	o.layer.Refresh()
}

func position(hit plot.Hit) fyne.Position { return fyne.NewPos(float32(hit.X), float32(hit.Y)) }

func ring(circle *canvas.Circle, around plot.Hit, visible bool) {
	const radius = 8
	if visible {
		circle.Resize(fyne.NewSquareSize(2 * radius))
		circle.Move(position(around).SubtractXY(radius, radius))
	}
	style.SetVisible(circle, visible)
}

func (o *overlay) showBox(box camera.Rect) {
	o.box.Move(box.Min)
	o.box.Resize(fyne.NewSize(box.Width(), box.Height()))
	style.SetVisible(o.box, true)
}

// card describes the point under the pointer, at once and within its chart.
type card struct {
	*fyne.Container
	lines [3]*style.Text
}

// newCard returns a hidden card.
func newCard() *card {
	const ink = "foregroundOnTooltip"
	c := &card{lines: [3]*style.Text{style.Caption("").Bold().In(ink), style.Caption("").In(ink), style.Caption("").In(ink)}}
	c.Container = container.NewStack(style.NewBox("tooltip", "", 6), style.Pad(style.Gap, 5, style.Column(1, c.lines[0], c.lines[1], c.lines[2])))
	c.Hide()
	return c
}

// showAt shows up to three lines beside a point, on the side where there is room.
func (c *card) showAt(at fyne.Position, room fyne.Size, lines ...string) {
	const offset = 14
	changed := !c.Visible()
	for i, line := range c.lines {
		text := excerpt.Start(lines[i], 64)
		changed = changed || text != line.Text
		line.Text, line.Hidden = text, text == ""
	}
	if changed {
		c.Show()
		c.Refresh()
		c.Resize(c.MinSize())
	}
	size := c.Size()
	if at = at.AddXY(offset, offset); at.X+size.Width > room.Width {
		at.X -= size.Width + 2*offset
	}
	if at.Y+size.Height > room.Height {
		at.Y -= size.Height + 2*offset
	}
	c.Move(fyne.NewPos(max(at.X, 0), max(at.Y, 0)))
}
