package plot

import (
	"html"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
	"unicode"

	"github.com/wcharczuk/go-chart/v2"
	"github.com/wcharczuk/go-chart/v2/drawing"

	"cultivar/core/report/glyph"
)

// surface is a go-chart renderer that can also draw very many dots.
type surface interface {
	chart.Renderer
	// dot fills a circle.
	dot(x, y int, radius float64, colour drawing.Color)
	// grain is the distance, in radii, within which a second dot adds nothing worth its cost.
	grain() float64
}

// inked leaves out invisible shapes: go-chart paints every pixel of its two
// backgrounds even if they are transparent, which costs more than all the rest.
type inked struct {
	chart.Renderer
	font         *glyph.Font
	fill, stroke drawing.Color
}

func (r *inked) SetFillColor(c drawing.Color) {
	r.fill = c
	r.Renderer.SetFillColor(c)
}

func (r *inked) SetStrokeColor(c drawing.Color) {
	r.stroke = c
	r.Renderer.SetStrokeColor(c)
}

func (r *inked) visible() bool { return r.fill.A > 0 || r.stroke.A > 0 }

func (r *inked) MoveTo(x, y int) {
	if r.visible() {
		r.Renderer.MoveTo(x, y)
	}
}

func (r *inked) LineTo(x, y int) {
	if r.visible() {
		r.Renderer.LineTo(x, y)
	}
}

func (r *inked) textSize() float64 { return fontSize * r.GetDPI() / 72 }

// MeasureText gives all text the height of a digit, or labels with a comma would sit lower than the rest.
func (r *inked) MeasureText(body string) chart.Box {
	return chart.Box{Right: int(math.Ceil(r.font.Width(printable(body), r.textSize()))), Bottom: int(0.75 * r.textSize())}
}

// printable blanks what no font draws, and XML cannot hold.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}

// vector writes SVG.
type vector struct{ inked }

// Text escapes, which go-chart does not.
func (v *vector) Text(body string, x, y int) {
	v.Renderer.Text(html.EscapeString(printable(body)), x, y)
}

func (v *vector) dot(x, y int, radius float64, colour drawing.Color) {
	v.ResetStyle()
	v.SetFillColor(colour)
	v.Circle(math.Round(radius), x, y)
}

func (*vector) grain() float64 { return 2 }

// raster paints an image.
type raster struct {
	inked
	pixels     *image.RGBA
	fontColour drawing.Color
	// stamp is the coverage of the last size of dot, drawn once and copied.
	stamp       *image.RGBA
	stampRadius float64
}

func newRaster(width, height int, theme Theme) (*raster, error) {
	renderer, err := chart.PNG(width, height)
	if err != nil {
		return nil, err
	}
	r := &raster{inked: inked{Renderer: renderer, font: theme.Font}}
	if err := renderer.Save(r); err != nil {
		return nil, err
	}
	draw.Draw(r.pixels, r.pixels.Rect, image.NewUniform(theme.Background), image.Point{}, draw.Src)
	return r, nil
}

// SetRGBA and Write let go-chart hand over its image in place of encoding it.
func (r *raster) SetRGBA(pixels *image.RGBA)     { r.pixels = pixels }
func (r *raster) Write(data []byte) (int, error) { return len(data), nil }

func (r *raster) SetFontColor(c drawing.Color) { r.fontColour = c }

// Text replaces go-chart's, which knows only one font.
func (r *raster) Text(body string, x, y int) {
	r.font.Draw(r.pixels, printable(body), float64(x), float64(y), r.textSize(), r.fontColour)
}

func (*raster) grain() float64 { return 1.4 }

func (r *raster) dot(x, y int, radius float64, colour drawing.Color) {
	if radius != r.stampRadius {
		r.stamp, r.stampRadius = disc(radius), radius
	}
	size := r.stamp.Rect.Dx()
	area := r.stamp.Rect.Add(image.Pt(x-size/2, y-size/2))
	if !area.In(r.pixels.Rect) {
		return
	}
	red, green, blue := uint32(colour.R), uint32(colour.G), uint32(colour.B)
	for row := range size {
		from := r.stamp.Pix[row*r.stamp.Stride:][:4*size]
		to := r.pixels.Pix[r.pixels.PixOffset(area.Min.X, area.Min.Y+row):][:4*size]
		for i := 3; i < len(from); i += 4 {
			if cover := (uint32(from[i]) + 1) * (uint32(colour.A) + 1) >> 8; cover > 1 {
				pixel, rest := to[i-3:i+1:i+1], 256-cover
				pixel[0] = uint8((uint32(pixel[0])*rest + red*cover) >> 8)
				pixel[1] = uint8((uint32(pixel[1])*rest + green*cover) >> 8)
				pixel[2] = uint8((uint32(pixel[2])*rest + blue*cover) >> 8)
				pixel[3] = uint8((uint32(pixel[3])*rest + 0xff*cover) >> 8)
			}
		}
	}
}

func disc(radius float64) *image.RGBA {
	centre := math.Ceil(radius)
	stamp := image.NewRGBA(image.Rect(0, 0, 2*int(centre), 2*int(centre)))
	context, _ := drawing.NewRasterGraphicContext(stamp) // fails only for other types of image
	const sides = 32
	context.MoveTo(centre+radius, centre)
	for side := 1; side <= sides; side++ {
		sin, cos := math.Sincos(2 * math.Pi * float64(side) / sides)
		context.LineTo(centre+radius*cos, centre+radius*sin)
	}
	context.SetFillColor(color.Black)
	context.Fill()
	return stamp
}
