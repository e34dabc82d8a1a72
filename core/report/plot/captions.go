package plot

import (
	"fmt"
	"image/color"
)

func (s *sheet) measure(text string) float64 { return float64(s.surface.MeasureText(text).Width()) }

// elided cuts text to a logical width.
func (s *sheet) elided(text string, width float64) string {
	return s.view.Theme.Font.Elide(printable(text), fontSize, width)
}

// write puts text with its baseline starting at a spot.
func (s *sheet) write(text string, at spot, colour color.NRGBA) {
	s.surface.ResetStyle()
	s.surface.SetFontSize(fontSize)
	s.surface.SetFontColor(faded(colour, 1))
	x, y := at.pixel()
	s.surface.Text(text, x, y)
}

func (s *sheet) label(label Label) {
	at, _, visible := s.place(&Layer{Guide: true}, &Point{X: label.X, Y: label.Y})
	if !visible {
		return
	}
	if s.Plot.X.Names != nil && !label.Beside {
		label.Text = s.elided(label.Text, s.nameRoom())
	}
	width := s.measure(label.Text)
	at.x = max(min(at.x-width/2, float64(s.box.Max.X)-width), float64(s.box.Min.X))
	if at.y -= 7 * s.scale; label.Below {
		at.y += (fontSize + 10) * s.scale
	}
	if label.Beside {
		at.x, at.y = at.x-width/2-12*s.scale, at.y+11*s.scale
	}
	s.write(label.Text, at, s.view.Theme.Text)
}

// captions names the axes, and writes the legend and the note above the plot.
func (s *sheet) captions() {
	theme, p := s.view.Theme, s.Plot
	if title := s.elided(p.X.Label, 0.8*s.view.Width); title != "" {
		middle := float64(s.box.Min.X+s.box.Max.X) / 2
		s.write(title, spot{middle - s.measure(title)/2, (s.view.Height - 8) * s.scale}, theme.Muted)
	}
	at, right := spot{12 * s.scale, 18 * s.scale}, (s.view.Width-16)*s.scale
	if title := s.elided(p.Y.Label, 0.6*s.view.Width); title != "" {
		s.write(title, at, theme.Text)
		at.x += s.measure(title) + 22*s.scale
	}
	at = s.legend(at, right)
	note := p.Note
	if s.pinned > 0 {
		note = fmt.Sprintf("%s off the scale", Whole.Format(float64(s.pinned)))
	}
	if note != "" && at.x+s.measure(note) < right {
		s.write(note, spot{right - s.measure(note), at.y}, theme.Muted)
	}
}

// legend names as many layers as fit, and returns where it ended.
func (s *sheet) legend(at spot, right float64) spot {
	var named []*Layer
	for i := range s.Plot.Layers {
		if layer := &s.Plot.Layers[i]; layer.Name != "" && len(layer.Points) > 0 {
			named = append(named, layer)
		}
	}
	for i, layer := range named {
		name := s.elided(layer.Name, 15*fontSize)
		width := 18*s.scale + s.measure(name)
		if at.x+width+24*s.scale*float64(min(len(named)-1-i, 1)) > right {
			s.write(fmt.Sprintf("+%d", len(named)-i), at, s.view.Theme.Muted)
			return spot{right, at.y}
		}
		s.swatch(layer, spot{at.x + 6*s.scale, at.y - 4*s.scale})
		s.write(name, spot{at.x + 18*s.scale, at.y}, s.view.Theme.Muted)
		at.x += width + 14*s.scale
	}
	return at
}

func (s *sheet) swatch(layer *Layer, at spot) {
	colour := s.view.Theme.Colour(layer.Ink)
	box := func(left, right, height float64, colour color.NRGBA, opacity float64) {
		left, right, height = at.x+left*s.scale, at.x+right*s.scale, height*s.scale/2
		s.fill([]spot{{left, at.y - height}, {right, at.y - height}, {right, at.y + height}, {left, at.y + height}}, faded(colour, opacity))
	}
	switch {
	case layer.Ink == Ramp:
		for i := range 4 {
			box(float64(3*i-6), float64(3*i-3), 8, s.view.Theme.Shade(float32(i)/3), 1)
		}
	case layer.Mark == Dots:
		s.mark(Dots, at, 3*s.scale, faded(colour, 0.5))
	case layer.Mark <= Crosses:
		s.mark(layer.Mark, at, 3*s.scale, faded(colour, 1))
	case layer.Mark == Dashes:
		box(-6, -1.5, 1.25, colour, 1)
		box(1.5, 6, 1.25, colour, 1)
	case layer.Mark == Band || layer.Mark == Bars:
		box(-6, 6, 8, colour, 0.4)
	default:
		box(-6, 6, 2, colour, 1)
	}
}
