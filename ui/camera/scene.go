package camera

import (
	"image"
	"image/color"
	"slices"
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Scene collects one frame, in screen coordinates, and drops what is out of view.
//
// Fyne spends a draw call on each primitive and snaps lines to whole pixels, so
// shapes are painted into one picture, once per displayed frame. Text stays with
// Fyne, in pooled objects that lie over every shape: see Cover.
type Scene struct {
	size    fyne.Size
	shapes  []shape
	points  []fyne.Position
	labels  []label
	texts   []*canvas.Text
	objects []fyne.CanvasObject
	raster  *canvas.Raster
	picture picture
}

type shapeKind uint8

const (
	boxShape shapeKind = iota
	lineShape
	arrowShape
	iconShape
	dotsShape
)

type shape struct {
	kind                   shapeKind
	rect                   Rect
	ink                    color.NRGBA
	radius, width, feather float32
	first, last            int // a line's points
	icon                   fyne.Resource
}

// Font says how to draw text. A Size of 0, as from Camera.FontSize, draws nothing.
type Font struct {
	Size  float32
	Color color.Color
	Style fyne.TextStyle
	Align fyne.TextAlign
}

type label struct {
	text string
	font Font
	rect Rect
}

func newScene() *Scene {
	s := &Scene{}
	s.raster = canvas.NewRaster(s.render)
	s.raster.ScaleMode = canvas.ImageScalePixels
	s.objects = []fyne.CanvasObject{s.raster}
	return s
}

// Bounds is the viewport.
func (s *Scene) Bounds() Rect { return Box(0, 0, s.size.Width, s.size.Height) }

func (s *Scene) add(next shape, ink color.Color) {
	if s.Bounds().Overlaps(next.rect.Grow(next.feather + next.width + 1)) {
		next.ink = plain(ink)
		s.shapes = append(s.shapes, next)
	}
}

func plain(ink color.Color) color.NRGBA {
	if plain, ok := ink.(color.NRGBA); ok {
		return plain
	}
	return color.NRGBAModel.Convert(ink).(color.NRGBA)
}

// Background fills the viewport. Every frame starts with it.
func (s *Scene) Background(ink color.Color) { s.Fill(s.Bounds().Grow(2), 0, ink) }

// Fill draws a rectangle with rounded corners.
func (s *Scene) Fill(r Rect, radius float32, ink color.Color) {
	s.add(shape{rect: r, radius: radius}, ink)
}

// Outline draws a border just inside a rectangle with rounded corners.
func (s *Scene) Outline(r Rect, radius, width float32, ink color.Color) {
	s.add(shape{rect: r, radius: radius, width: width}, ink)
}

// Shadow draws a rectangle whose edge fades over a distance.
func (s *Scene) Shadow(r Rect, radius, fade float32, ink color.Color) {
	s.add(shape{rect: r, radius: radius, feather: fade}, ink)
}

// Disc draws a filled circle.
func (s *Scene) Disc(center fyne.Position, radius float32, ink color.Color) {
	s.Fill(Around(center, radius), radius, ink)
}

// Line draws a smooth line through points, which it copies.
func (s *Scene) Line(width float32, ink color.Color, points ...fyne.Position) {
	if len(points) < 2 {
		return
	}
	bounds := Around(points[0], 0)
	for _, point := range points[1:] {
		bounds = bounds.Union(Rect{point, point})
	}
	first := len(s.points)
	s.points = append(s.points, points...)
	s.add(shape{kind: lineShape, rect: bounds, width: width, first: first, last: len(s.points)}, ink)
}

// Arrow draws an arrowhead from the middle of its base to its tip.
func (s *Scene) Arrow(base, tip fyne.Position, ink color.Color) {
	first := len(s.points)
	s.points = append(s.points, base, tip)
	s.add(shape{kind: arrowShape, rect: Span(base, tip).Grow(Distance(base, tip)), first: first}, ink)
}

// Dots covers the viewport with a grid of dots, one of them at anchor.
func (s *Scene) Dots(anchor fyne.Position, spacing float32, ink color.Color) {
	s.shapes = append(s.shapes, shape{kind: dotsShape, rect: Around(anchor, 0), width: max(spacing, 4), ink: plain(ink)})
}

// Icon draws the silhouette of an SVG image in a square.
func (s *Scene) Icon(r Rect, svg fyne.Resource, ink color.Color) {
	s.add(shape{kind: iconShape, rect: r, icon: svg}, ink)
}

// Text draws one line, centred on at.Y and aligned on at.X.
func (s *Scene) Text(at fyne.Position, text string, font Font) {
	if font.Size == 0 || text == "" {
		return
	}
	size := fyne.MeasureText(text, font.Size, font.Style)
	switch font.Align {
	case fyne.TextAlignCenter:
		at.X -= size.Width / 2
	case fyne.TextAlignTrailing:
		at.X -= size.Width
	}
	if rect := Box(at.X, at.Y-size.Height/2, size.Width, size.Height); s.Bounds().Overlaps(rect) {
		s.labels = append(s.labels, label{text, font, rect})
	}
}

// Cover removes the text so far that would show through a shape drawn over it.
func (s *Scene) Cover(r Rect) {
	r = r.Grow(-2)
	for i := range s.labels {
		if s.labels[i].rect.Overlaps(r) {
			s.labels[i].keepBeside(r)
		}
	}
	s.labels = slices.DeleteFunc(s.labels, func(l label) bool { return l.text == "" })
}

// keepBeside leaves the letters to the left of r or, if it begins under r, those to the right.
func (l *label) keepBeside(r Rect) {
	letters, left := []rune(l.text), l.rect.Min.X
	after := func(count int) float32 {
		return left + fyne.MeasureText(string(letters[:count]), l.font.Size, l.font.Style).Width
	}
	switch {
	case left < r.Min.X:
		kept := sort.Search(len(letters), func(i int) bool { return after(i+1) > r.Min.X })
		l.text, l.rect.Max.X = string(letters[:kept]), after(kept)
	case l.rect.Max.X > r.Max.X:
		hidden := sort.Search(len(letters), func(i int) bool { return after(i) > r.Max.X })
		l.text, l.rect.Min.X = string(letters[hidden:]), after(hidden)
	default:
		l.text = ""
	}
}

func (s *Scene) resize(size fyne.Size) {
	s.size = size
	s.raster.Resize(size)
}

func (s *Scene) begin() { s.shapes, s.points, s.labels = s.shapes[:0], s.points[:0], s.labels[:0] }

func (s *Scene) end() {
	s.objects = s.objects[:1]
	for i, label := range s.labels {
		if i == len(s.texts) {
			s.texts = append(s.texts, &canvas.Text{})
		}
		text := s.texts[i]
		text.Text, text.Color, text.TextSize, text.TextStyle = label.text, label.font.Color, label.font.Size, label.font.Style
		text.Move(fyne.NewPos(round(label.rect.Min.X), round(label.rect.Min.Y))) // between pixels it blurs
		s.objects = append(s.objects, text)
	}
	s.raster.Refresh()
}

func (s *Scene) render(width, height int) image.Image {
	p := &s.picture
	p.reset(width, height, float32(width)/max(s.size.Width, 1))
	for i := range s.shapes {
		switch shape := &s.shapes[i]; shape.kind {
		case boxShape:
			p.box(shape)
		case lineShape:
			p.line(s.points[shape.first:shape.last], shape.width, shape.ink)
		case arrowShape:
			p.arrow(s.points[shape.first], s.points[shape.first+1], shape.ink)
		case iconShape:
			p.icon(shape.rect, shape.icon, shape.ink)
		case dotsShape:
			p.dots(shape.rect.Min, shape.width, shape.ink)
		}
	}
	return p.RGBA
}
