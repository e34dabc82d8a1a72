package glyph

import (
	"image"
	"image/color"
	"math"

	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"
)

// Pen takes outlines, with y running downwards. A MoveTo begins the next.
type Pen interface {
	MoveTo(x, y float64)
	LineTo(x, y float64)
	CurveBezierCubicTo(x0, y0, x1, y1, x, y float64)
}

// Trace draws the outline at a size, from the left end of a baseline.
func (g Glyph) Trace(pen Pen, left, baseline, size float64) {
	var x, y [3]float64
	var fromX, fromY float64
	for _, segment := range g.outline {
		points := segment.ArgsSlice()
		for i, point := range points {
			x[i], y[i] = left+float64(point.X)*g.unit*size, baseline-float64(point.Y)*g.unit*size
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			pen.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			pen.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo: // PDF has only cubic curves
			pen.CurveBezierCubicTo((fromX+2*x[0])/3, (fromY+2*y[0])/3, (x[1]+2*x[0])/3, (y[1]+2*y[0])/3, x[1], y[1])
		case opentype.SegmentOpCubeTo:
			pen.CurveBezierCubicTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
		fromX, fromY = x[len(points)-1], y[len(points)-1]
	}
}

// Draw paints a line of text at a size in pixels, from the left end of a baseline.
func (f *Font) Draw(on *image.RGBA, text string, left, baseline, size float64, ink color.Color) {
	pixel := func(at float64) int { return int(math.Floor(at)) }
	area := image.Rect(pixel(left-size), pixel(baseline-1.3*size), pixel(left+f.Width(text, size)+size), pixel(baseline+0.6*size)).Intersect(on.Rect)
	if area.Empty() {
		return
	}
	pen := rasterPen{vector.NewRasterizer(area.Dx(), area.Dy())}
	for _, r := range text {
		g := f.Glyph(r)
		g.Trace(pen, left-float64(area.Min.X), baseline-float64(area.Min.Y), size)
		left += g.Advance * size
	}
	pen.shape.ClosePath()
	pen.shape.Draw(on, area, image.NewUniform(ink), image.Point{})
}

type rasterPen struct{ shape *vector.Rasterizer }

func (p rasterPen) MoveTo(x, y float64) {
	p.shape.ClosePath()
	p.shape.MoveTo(float32(x), float32(y))
}

func (p rasterPen) LineTo(x, y float64) { p.shape.LineTo(float32(x), float32(y)) }

func (p rasterPen) CurveBezierCubicTo(x0, y0, x1, y1, x, y float64) {
	p.shape.CubeTo(float32(x0), float32(y0), float32(x1), float32(y1), float32(x), float32(y))
}
