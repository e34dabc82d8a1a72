package plot

import (
	"image/color"

	"github.com/golang/freetype/truetype"
	"github.com/wcharczuk/go-chart/v2/drawing"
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
	Font *truetype.Font // nil for go-chart's own
}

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
		Background: rgb(0xffffff), Text: rgb(0x1d2622), Muted: rgb(0x68746e), Good: rgb(0x1b8a5a), Bad: rgb(0xd1453b),
		Series: rgbs(0x16875d, 0x6a5acd, 0xd9822b, 0x2586c7, 0xc2479b, 0x8a8f1e, 0x9a6040, 0x1aa3a3),
		Ramp:   rgbs(0xe3cfa3, 0xb3c47c, 0x55ad7c, 0x178278, 0x174a70),
	}
	Dark = Theme{
		Background: rgb(0x151a18), Text: rgb(0xe4eae6), Muted: rgb(0x909c96), Good: rgb(0x4cc790), Bad: rgb(0xf07167),
		Series: rgbs(0x4cc790, 0xa395f5, 0xf2a85a, 0x5cb3ef, 0xe87fc5, 0xc6cb55, 0xcf9a7a, 0x52d3d3),
		Ramp:   rgbs(0x50457a, 0x3a6c96, 0x2a9d96, 0x66cc7a, 0xf2e750),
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
