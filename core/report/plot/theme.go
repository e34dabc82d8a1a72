package plot

import (
	"image/color"

	"github.com/wcharczuk/go-chart/v2/drawing"
	"github.com/wcharczuk/go-chart/v2/roboto"

	"cultivar/core/report/glyph"
)

// Ink names a colour of the theme. From 0 up, inks are the series colours.
type Ink int

// The inks that have a meaning.
const (
	Muted Ink = -1 - iota
	Good
	Bad
	Strong
	Ramp // each point's Shade picks its colour
)

// Theme holds the colours of a plot.
type Theme struct {
	Background, Text, Muted, Good, Bad color.NRGBA
	Series                             []color.NRGBA
	// Ramp runs from the worst fitness to the best.
	Ramp []color.NRGBA
	Font *glyph.Font
}

// ownFont is the one that go-chart names in SVG.
var ownFont = glyph.New(roboto.Roboto)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func rgbs(hexes ...uint32) (colours []color.NRGBA) {
	for _, hex := range hexes {
		colours = append(colours, rgb(hex))
	}
	return colours
}

// The themes for light and dark backgrounds. In each, the ramp gains contrast
// with the background as fitness improves, so it reads without colour vision.
var (
	Light = Theme{
		Background: rgb(0xffffff), Text: rgb(0x1c222b), Muted: rgb(0x5d6775), Good: rgb(0x1d8a45), Bad: rgb(0xcc3340),
		Series: rgbs(0x0d8f6b, 0x7a52d6, 0xdd7411, 0x2470dd, 0xcf3f8b, 0x0a93ad, 0x85860f, 0x64748b),
		Ramp:   rgbs(0xe3cfa3, 0xb3c47c, 0x55ad7c, 0x178278, 0x174a70),
		Font:   ownFont,
	}
	Dark = Theme{
		Background: rgb(0x1a1d22), Text: rgb(0xe4e7ec), Muted: rgb(0x9aa3b1), Good: rgb(0x52c878), Bad: rgb(0xf4737d),
		Series: rgbs(0x3cc79b, 0xab8cf7, 0xf2a058, 0x64a4fb, 0xf283bb, 0x4fcbe2, 0xc4c654, 0x94a3b8),
		Ramp:   rgbs(0x50457a, 0x3a6c96, 0x2a9d96, 0x66cc7a, 0xf2e750),
		Font:   ownFont,
	}
)

// Shade returns the colour at a place on the ramp, from 0 to 1.
func (t Theme) Shade(shade float32) color.NRGBA {
	place := min(max(shade, 0), 1) * float32(len(t.Ramp)-1)
	index := min(int(place), len(t.Ramp)-2)
	from, to, part := t.Ramp[index], t.Ramp[index+1], place-float32(index)
	mix := func(a, b uint8) uint8 { return uint8(float32(a) + (float32(b)-float32(a))*part + 0.5) }
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 0xff}
}

// Colour returns the colour of an ink.
func (t Theme) Colour(ink Ink) color.NRGBA {
	switch ink {
	case Muted:
		return t.Muted
	case Good:
		return t.Good
	case Bad:
		return t.Bad
	case Strong:
		return t.Text
	case Ramp:
		return t.Shade(0.8)
	default:
		return t.Series[int(ink)%len(t.Series)]
	}
}

// faded converts a colour for go-chart, with an opacity from 0 to 1.
func faded(c color.NRGBA, opacity float64) drawing.Color {
	return drawing.Color{R: c.R, G: c.G, B: c.B, A: uint8(opacity * 0xff)}
}
