package style

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const controlHeight = 30

// Pressable makes any content act as a button, for the mouse and the keyboard.
type Pressable struct {
	widget.DisableableWidget
	OnTapped func()
	Tip      string
	// Fill and Stroke colour its box, and may be empty.
	Fill, Stroke     ColorName
	content          fyne.CanvasObject
	hovered, focused bool
	self             fyne.Widget
}

// NewPressable returns content that lights up under the pointer, such as a card or a row.
func NewPressable(content fyne.CanvasObject, tapped func()) *Pressable {
	p := &Pressable{content: content, OnTapped: tapped}
	p.extend(p)
	return p
}

func (p *Pressable) extend(self fyne.Widget) {
	p.self = self
	p.ExtendBaseWidget(self)
}

// CreateRenderer implements fyne.Widget.
func (p *Pressable) CreateRenderer() fyne.WidgetRenderer { return p.render(func() {}) }

func (p *Pressable) render(paintContent func()) fyne.WidgetRenderer {
	box, light := NewBox("", "", 7), NewBox("", "", 7)
	return Painted(func() {
		paintContent()
		box.Fill, box.Stroke, light.Fill, light.Stroke = p.Fill, p.Stroke, "", ""
		switch {
		case p.Disabled() && p.Fill != "":
			box.Fill, box.Stroke = theme.ColorNameDisabledButton, ""
		case p.hovered && !p.Disabled():
			light.Fill = theme.ColorNameHover
		}
		if p.focused {
			light.Fill, light.Stroke = theme.ColorNameHover, Foreground
		}
	}, box, light, p.content)
}

// SetEnabled enables or disables it.
func (p *Pressable) SetEnabled(enabled bool) {
	switch {
	case enabled != p.Disabled():
	case enabled:
		p.Enable()
	default:
		p.Disable()
	}
}

// Tapped implements fyne.Tappable.
func (p *Pressable) Tapped(*fyne.PointEvent) {
	HideTooltip()
	if !p.Disabled() && p.OnTapped != nil {
		p.OnTapped()
	}
}

// MouseIn implements desktop.Hoverable.
func (p *Pressable) MouseIn(event *desktop.MouseEvent) {
	p.hovered = true
	p.Refresh()
	ShowTooltip(p.self, p.Tip, event.AbsolutePosition.Subtract(event.Position).AddXY(0, p.Size().Height+Tight))
}

// MouseMoved implements desktop.Hoverable.
func (p *Pressable) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (p *Pressable) MouseOut() {
	p.hovered = false
	p.Refresh()
	HideTooltip()
}

// FocusGained implements fyne.Focusable.
func (p *Pressable) FocusGained() { p.focused = true; p.Refresh() }

// FocusLost implements fyne.Focusable.
func (p *Pressable) FocusLost() { p.focused = false; p.Refresh() }

// TypedRune implements fyne.Focusable.
func (p *Pressable) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (p *Pressable) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeySpace, fyne.KeyReturn:
		p.Tapped(nil)
	case fyne.KeyEscape:
		AnswerDialog(fyne.CurrentApp().Driver().CanvasForObject(p.self), event.Name)
	}
}

// ShowMenu opens a menu below it.
func (p *Pressable) ShowMenu(items ...*fyne.MenuItem) {
	if on := fyne.CurrentApp().Driver().CanvasForObject(p.self); on != nil {
		widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), on, fyne.NewPos(0, p.Size().Height+2), p.self)
	}
}

// Button has a label, a glyph, or both.
type Button struct {
	Pressable
	Label string
	Glyph Glyph
	Ink   ColorName
}

// NewButton returns an outlined button. The glyph may be empty.
func NewButton(label string, glyph Glyph, tapped func()) *Button {
	b := &Button{Label: label, Glyph: glyph, Ink: Foreground}
	b.OnTapped, b.Fill, b.Stroke = tapped, Card, theme.ColorNameInputBorder
	b.extend(b)
	return b
}

// IconButton returns a bare glyph, explained by a tooltip.
func IconButton(glyph Glyph, tip string, tapped func()) *Button {
	b := NewButton("", glyph, tapped).Quiet().WithTip(tip)
	b.Ink = Muted
	return b
}

// Primary marks the one action that a page or dialog is for.
func (b *Button) Primary() *Button {
	b.Fill, b.Stroke, b.Ink = Accent, "", theme.ColorNameForegroundOnPrimary
	return b
}

// Quiet removes the button's box.
func (b *Button) Quiet() *Button { b.Fill, b.Stroke = "", ""; return b }

// WithTip adds a tooltip.
func (b *Button) WithTip(tip string) *Button { b.Tip = tip; return b }

// Set changes the label and the glyph.
func (b *Button) Set(label string, glyph Glyph) {
	if b.Label != label || b.Glyph != glyph {
		b.Label, b.Glyph = label, glyph
		b.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	icon, label := Picture(nil, 16), NewText("")
	side := Margin
	if b.Label == "" {
		side = (controlHeight - 16) / 2
	}
	b.content = Sized(0, controlHeight, Pad(side, 0, container.NewCenter(Row(6, icon, label))))
	return b.render(func() {
		ink := b.Ink
		if b.Disabled() {
			ink = theme.ColorNameDisabled
		}
		label.Text, label.Ink, label.Hidden, label.Style.Bold = b.Label, ink, b.Label == "", b.Fill == Accent
		icon.Resource, icon.Hidden = nil, b.Glyph == ""
		if !icon.Hidden {
			icon.Resource = b.Glyph.In(ink)
		}
	})
}

// Segments chooses one of a few options, all in view.
type Segments struct {
	widget.BaseWidget
	Selected  int
	buttons   []*Button
	onChanged func(int)
}

// NewSegments returns a control with the first option chosen.
func NewSegments(options []string, changed func(int)) *Segments {
	s := &Segments{onChanged: changed}
	for i, option := range options {
		s.buttons = append(s.buttons, NewButton(option, "", func() { s.Select(i) }))
	}
	s.ExtendBaseWidget(s)
	return s
}

// Select chooses an option, and reports it if it is a change.
func (s *Segments) Select(i int) {
	if i != s.Selected {
		s.Selected = i
		s.Refresh()
		s.onChanged(i)
	}
}

// CreateRenderer implements fyne.Widget.
func (s *Segments) CreateRenderer() fyne.WidgetRenderer {
	row := Row(0)
	for _, button := range s.buttons {
		row.Objects = append(row.Objects, Sized(0, controlHeight-4, button)) // Add would draw it before it is painted
	}
	return Painted(func() {
		for i, button := range s.buttons {
			button.Fill, button.Stroke, button.Ink = "", "", Muted
			if i == s.Selected {
				button.Fill, button.Stroke, button.Ink = Card, Border, Foreground
			}
		}
	}, NewBox(theme.ColorNameHover, "", Radius), Pad(2, 2, row))
}
