package skeleton

import (
	"fmt"
	"html"
	"image"
	"image/color"
	"math"
	"math/cmplx"
	"strings"

	"golang.org/x/image/vector"

	"cultivar/core/candidates/molecule/picture"
	"cultivar/core/report/glyph"
	"cultivar/core/report/plot"
)

// Draw paints a molecule on a transparent image.
func Draw(p picture.Picture, view plot.View) *image.RGBA {
	on := raster{image.NewRGBA(image.Rect(0, 0, int(view.Width*view.Scale), int(view.Height*view.Scale))), view.Theme.Font}
	draw(p, on, view)
	return on.RGBA
}

type raster struct {
	*image.RGBA
	font *glyph.Font
}

func (r raster) fill(outlines [][]point, ink color.NRGBA) {
	shape := vector.NewRasterizer(r.Rect.Dx(), r.Rect.Dy())
	for _, outline := range outlines {
		shape.MoveTo(float32(real(outline[0])), float32(imag(outline[0])))
		for _, p := range outline[1:] {
			shape.LineTo(float32(real(p)), float32(imag(p)))
		}
		shape.ClosePath()
	}
	shape.Draw(r.RGBA, r.Rect, image.NewUniform(ink), image.Point{})
}

func (r raster) lines(ends []point, width float64, ink color.NRGBA) {
	const capSteps = 8
	outlines := make([][]point, len(ends)/2)
	for i, end := range ends {
		outward := cmplx.Phase(end - ends[i^1])
		for step := range capSteps + 1 {
			outlines[i/2] = append(outlines[i/2], end+cmplx.Rect(width/2, outward+math.Pi*(float64(step)/capSteps-0.5)))
		}
	}
	r.fill(outlines, ink)
}

func (r raster) triangle(corners [3]point, ink color.NRGBA) { r.fill([][]point{corners[:]}, ink) }

func (r raster) text(text string, at point, size float64, ink color.NRGBA) {
	r.font.Draw(r.RGBA, text, real(at), imag(at), size, ink)
}

// SVG draws a molecule for a web page. Bonds take the colour of the text around it.
func SVG(p picture.Picture, view plot.View) string {
	on := &markup{plain: view.Theme.Text}
	draw(p, on, view)
	return fmt.Sprintf(`<svg class="molecule" viewBox="0 0 %g %g" font-family="Roboto, system-ui, sans-serif">%s</svg>`, view.Width*view.Scale, view.Height*view.Scale, on)
}

type markup struct {
	strings.Builder
	plain color.NRGBA
}

func (m *markup) colour(ink color.NRGBA) string {
	if ink == m.plain {
		return "currentColor"
	}
	return fmt.Sprintf("#%02x%02x%02x%02x", ink.R, ink.G, ink.B, ink.A)
}

func (m *markup) lines(ends []point, width float64, ink color.NRGBA) {
	fmt.Fprintf(m, `<path fill="none" stroke-linecap="round" stroke="%s" stroke-width="%.2f" d="`, m.colour(ink), width)
	for i, end := range ends {
		fmt.Fprintf(m, "%c%.1f %.1f", "ML"[i%2], real(end), imag(end))
	}
	m.WriteString(`"/>`)
}

func (m *markup) triangle(corners [3]point, ink color.NRGBA) {
	fmt.Fprintf(m, `<polygon fill="%s" points="`, m.colour(ink))
	for _, corner := range corners {
		fmt.Fprintf(m, "%.1f,%.1f ", real(corner), imag(corner))
	}
	m.WriteString(`"/>`)
}

func (m *markup) text(text string, at point, size float64, ink color.NRGBA) {
	if text != "" {
		fmt.Fprintf(m, `<text x="%.1f" y="%.1f" font-size="%.1f" fill="%s">%s</text>`, real(at), imag(at), size, m.colour(ink), html.EscapeString(text))
	}
}
