package style

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
)

// Painted returns a renderer that stacks objects, and calls paint now and at every refresh.
func Painted(paint func(), objects ...fyne.CanvasObject) fyne.WidgetRenderer {
	paint()
	return paintedRenderer{widget.NewSimpleRenderer(container.NewStack(objects...)), paint}
}

type paintedRenderer struct {
	fyne.WidgetRenderer
	paint func()
}

func (r paintedRenderer) Refresh() {
	r.paint()
	r.WidgetRenderer.Refresh()
}

// Box is a rectangle whose colours follow the theme. An empty name draws nothing.
type Box struct {
	widget.BaseWidget
	Fill, Stroke ColorName
	Opacity      float32 // of the fill
	Radius       float32
}

// NewBox returns a box with an opaque fill.
func NewBox(fill, stroke ColorName, radius float32) *Box {
	box := &Box{Fill: fill, Stroke: stroke, Opacity: 1, Radius: radius}
	box.ExtendBaseWidget(box)
	return box
}

// Wash returns a box filled with a faint tint of an ink.
func Wash(ink ColorName, radius float32) *Box {
	box := NewBox(ink, "", radius)
	box.Opacity = 0.13
	return box
}

// CreateRenderer implements fyne.Widget.
func (b *Box) CreateRenderer() fyne.WidgetRenderer {
	shape := &canvas.Rectangle{}
	return Painted(func() {
		shape.FillColor, shape.StrokeColor, shape.CornerRadius = Tint(b.Fill, b.Opacity), Color(b.Stroke), b.Radius
		shape.StrokeWidth = 0
		if b.Stroke != "" {
			shape.StrokeWidth = 1
		}
	}, shape)
}

// On puts content on a surface, such as Panel.
func On(surface ColorName, content fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewBox(surface, "", 0), content)
}

// InCard puts content on a rounded, outlined card.
func InCard(content fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewBox(Card, Border, Radius), Pad(Margin+2, Margin, content))
}

// Rule is a hairline: horizontal in a Column or above and below a Frame, vertical beside one.
func Rule() fyne.CanvasObject { return NewBox(Border, "", 0) }

// Toolbar lines objects up on a strip with a rule below it.
func Toolbar(objects ...fyne.CanvasObject) *fyne.Container {
	return Column(0, On(Panel, Sized(0, 40, Pad(Gap, 0, Row(Tight, objects...)))), Rule())
}

// Header lines objects up across the top of the window.
func Header(objects ...fyne.CanvasObject) fyne.CanvasObject {
	return Column(0, On(Chrome, Sized(0, 52, Pad(Gap+2, 0, Row(Gap, objects...)))), Rule())
}

// Badge is a word or two on a tinted pill.
func Badge(text string, ink ColorName) *fyne.Container {
	return container.NewStack(Wash(ink, 9), container.New(layout.NewCustomPaddedLayout(0.5, 2.5, Gap, Gap), NewText(text).In(ink).Sized(CaptionSize).Bold()))
}

// Tile is a glyph on a tinted square.
func Tile(glyph Glyph, ink ColorName, size float32) *fyne.Container {
	return container.NewCenter(Sized(size, size, container.NewStack(Wash(ink, size/4), container.NewCenter(Picture(glyph.In(ink), size*0.55)))))
}

// Callout sets a message apart, in Warning, Failure, Success or Running.
func Callout(ink ColorName, text string, actions ...fyne.CanvasObject) *fyne.Container {
	glyph := IconInfo
	switch ink {
	case Warning, Failure:
		glyph = IconWarning
	case Success:
		glyph = IconCheck
	}
	parts := append([]fyne.CanvasObject{Picture(glyph.In(ink), 17), Grow(NewParagraph(text, Foreground))}, actions...)
	return container.NewStack(Wash(ink, 6), Pad(Margin, Gap, Row(Gap+2, parts...)))
}

// Empty fills a view that has nothing to show, and says what to do next.
func Empty(glyph Glyph, title, advice string, actions ...fyne.CanvasObject) *fyne.Container {
	return Pad(Wide, Wide, Narrow(380, Column(Gap,
		layout.NewSpacer(),
		Pad(0, Tight, Tile(glyph, Muted, 48)),
		container.NewCenter(Title(title)),
		NewParagraph(advice, Muted).Centred(),
		Pad(0, Tight, container.NewCenter(Row(Gap, actions...))),
		layout.NewSpacer(),
	)))
}

// Offer is a card that starts something when it is pressed.
func Offer(glyph Glyph, ink ColorName, title, text string, tapped func(), badges ...fyne.CanvasObject) *Pressable {
	words := Column(Tight, NewText(title).Sized(14).Bold().Elided(), NewParagraph(text, Muted))
	if len(badges) > 0 {
		words.Add(layout.NewSpacer())
		words.Add(Pad(0, 2, Row(Tight, badges...)))
	}
	card := NewPressable(Pad(Tight, 16, Frame(nil, nil, Pad(Margin, 0, Column(0, Tile(glyph, ink, 40))), Sized(Margin, 0, Grow()), words)), tapped)
	card.Fill, card.Stroke = Card, Border
	return card
}

// InPairs lays cards out two to a row.
func InPairs(cards []fyne.CanvasObject) *fyne.Container {
	const gap = 14
	rows := Column(gap)
	for pair := range slices.Chunk(cards, 2) {
		rows.Add(Shares(gap, []float32{1, 1}, pair...))
	}
	return rows
}
