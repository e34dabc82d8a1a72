package camera

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
)

// picture paints smooth shapes over an opaque background. Each pixel's coverage
// comes from its distance to the shape, and runs of equal pixels are filled at once.
type picture struct {
	*image.RGBA
	scale float32 // pixels per screen unit
	icons map[iconKey]*image.Alpha
}

type iconKey struct {
	name string
	size int
}

func (p *picture) reset(width, height int, scale float32) {
	if bounds := image.Rect(0, 0, width, height); p.RGBA == nil || p.Rect != bounds {
		p.RGBA, p.icons = image.NewRGBA(bounds), map[iconKey]*image.Alpha{}
	}
	p.scale = scale
}

func (p *picture) pixel(at fyne.Position) fyne.Position {
	return fyne.NewPos(at.X*p.scale, at.Y*p.scale)
}

// columns and rows return the pixels that an interval touches, the last one excluded.
func (p *picture) columns(from, to float32) (int, int) { return touched(from, to, p.Rect.Max.X) }
func (p *picture) rows(from, to float32) (int, int)    { return touched(from, to, p.Rect.Max.Y) }

func touched(from, to float32, limit int) (int, int) {
	return int(clamp(from, 0, float32(limit))), int(clamp(to+1, 0, float32(limit)))
}

// span blends ink into the pixels x0 up to x1 of a row.
func (p *picture) span(x0, x1, y int, ink color.NRGBA, coverage float32) {
	alpha := uint32(coverage * float32(ink.A) * (256.5 / 255))
	if alpha == 0 || x0 >= x1 {
		return
	}
	row := p.Pix[y*p.Stride+4*x0 : y*p.Stride+4*x1]
	if alpha >= 256 {
		row[0], row[1], row[2], row[3] = ink.R, ink.G, ink.B, 255
		for done := 4; done < len(row); done *= 2 {
			copy(row[done:], row[:done])
		}
		return
	}
	// Red and blue share one multiplication.
	redBlue, green := (uint32(ink.R)|uint32(ink.B)<<16)*alpha, uint32(ink.G)<<8*alpha
	for ; len(row) >= 4; row = row[4:] {
		old := binary.LittleEndian.Uint32(row)
		mixed := (old&0xff00ff*(256-alpha)+redBlue)>>8&0xff00ff | (old&0xff00*(256-alpha)+green)>>8&0xff00
		binary.LittleEndian.PutUint32(row, mixed|0xff000000)
	}
}

func (p *picture) box(s *shape) {
	r := Rect{p.pixel(s.rect.Min), p.pixel(s.rect.Max)}
	if min(r.Width(), r.Height()) > 16 { // whole pixels keep borders crisp
		r = Box(round(r.Min.X), round(r.Min.Y), round(r.Width()), round(r.Height()))
	}
	center, halfWidth, halfHeight := r.Center(), r.Width()/2, r.Height()/2
	radius := min(s.radius*p.scale, halfWidth, halfHeight)
	border, fade := s.width*p.scale, max(s.feather*p.scale, 1)
	coverage := func(x int, dy float32) float32 {
		dx := abs(float32(x)+0.5-center.X) - halfWidth + radius
		outside := max(dx, dy) - radius
		if dx > 0 && dy > 0 {
			outside = hypot(dx, dy) - radius
		}
		covered := clamp(0.5-outside/fade, 0, 1)
		if border > 0 {
			return covered - clamp(0.5-outside-border, 0, 1)
		} else if fade > 1 {
			return covered * covered * (3 - 2*covered)
		}
		return covered
	}
	left, right := p.columns(r.Min.X-fade/2, r.Max.X+fade/2)
	top, bottom := p.rows(r.Min.Y-fade/2, r.Max.Y+fade/2)
	for y := top; y < bottom; y++ {
		dy, rim := abs(float32(y)+0.5-center.Y)-halfHeight+radius, border+fade/2
		if dy > 0 {
			rim = max(rim, radius)
		}
		from, to := p.columns(r.Min.X+rim+1, r.Max.X-rim-2)
		if from >= to {
			from, to = right, right
		}
		for x := left; x < from; x++ {
			p.span(x, x+1, y, s.ink, coverage(x, dy))
		}
		p.span(from, to, y, s.ink, coverage(from, dy))
		for x := to; x < right; x++ {
			p.span(x, x+1, y, s.ink, coverage(x, dy))
		}
	}
}

func (p *picture) line(points []fyne.Position, width float32, ink color.NRGBA) {
	for i := 1; i < len(points); i++ {
		p.segment(p.pixel(points[i-1]), p.pixel(points[i]), width*p.scale/2+0.5, ink)
	}
}

// segment has square ends, so that the segments of a curve do not darken their joints.
func (p *picture) segment(a, b fyne.Position, reach float32, ink color.NRGBA) {
	length := Distance(a, b)
	if length == 0 {
		return
	}
	ux, uy := (b.X-a.X)/length, (b.Y-a.Y)/length
	bounds := Span(a, b).Grow(reach)
	top, bottom := p.rows(bounds.Min.Y, bounds.Max.Y)
	for y := top; y < bottom; y++ {
		dy := float32(y) + 0.5 - a.Y
		if uy == 0 {
			left, right := p.columns(min(a.X, b.X)+0.5, max(a.X, b.X)-0.5)
			p.span(left, right, y, ink, clamp(reach-abs(dy), 0, 1))
			continue
		}
		crossing, spread := a.X+dy*ux/uy, reach/abs(uy)
		left, right := p.columns(max(crossing-spread, bounds.Min.X), min(crossing+spread, bounds.Max.X))
		for x := left; x < right; x++ {
			dx := float32(x) + 0.5 - a.X
			if along := dx*ux + dy*uy; along >= -0.1 && along < length+0.1 {
				p.span(x, x+1, y, ink, clamp(reach-abs(dx*uy-dy*ux), 0, 1))
			}
		}
	}
}

func (p *picture) arrow(base, tip fyne.Position, ink color.NRGBA) {
	const sine, cosine = 0.47, 0.88 // of half the angle at the tip
	base, tip = p.pixel(base), p.pixel(tip)
	length := max(Distance(base, tip), 0.01)
	ux, uy := (base.X-tip.X)/length, (base.Y-tip.Y)/length
	bounds := Span(base, tip).Grow(length * 0.6)
	left, right := p.columns(bounds.Min.X, bounds.Max.X)
	top, bottom := p.rows(bounds.Min.Y, bounds.Max.Y)
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			dx, dy := float32(x)+0.5-tip.X, float32(y)+0.5-tip.Y
			along, across := dx*ux+dy*uy, abs(dx*uy-dy*ux)
			p.span(x, x+1, y, ink, clamp(0.5-max(along-length, across*cosine-along*sine), 0, 1))
		}
	}
}

func (p *picture) dots(anchor fyne.Position, spacing float32, ink color.NRGBA) {
	anchor, spacing = p.pixel(anchor), spacing*p.scale
	size := int(round(1.5 * p.scale))
	first := func(at float32) float32 { return at - spacing*float32(math.Floor(float64(at/spacing))) }
	for y := max(first(anchor.Y), 0); int(y)+size <= p.Rect.Max.Y; y += spacing {
		for x := max(first(anchor.X), 0); int(x)+size <= p.Rect.Max.X; x += spacing {
			for row := range size {
				p.span(int(x), int(x)+size, int(y)+row, ink, 1)
			}
		}
	}
}

func (p *picture) icon(r Rect, svg fyne.Resource, ink color.NRGBA) {
	size := int(round(r.Width() * p.scale))
	key := iconKey{svg.Name(), size}
	if p.icons[key] == nil {
		p.icons[key] = silhouette(svg, size)
	}
	mask, at := p.icons[key], p.pixel(r.Min)
	corner := image.Pt(int(round(at.X)), int(round(at.Y)))
	area := mask.Rect.Add(corner).Intersect(p.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			p.span(x, x+1, y, ink, float32(mask.AlphaAt(x-corner.X, y-corner.Y).A)/255)
		}
	}
}

func silhouette(svg fyne.Resource, size int) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, size, size))
	icon, err := oksvg.ReadIconStream(bytes.NewReader(svg.Content()))
	if err != nil {
		fyne.LogError("cannot read the icon "+svg.Name(), err)
		return mask
	}
	icon.SetTarget(0, 0, float64(size), float64(size))
	for i := range icon.SVGPaths { // oksvg leaves strokes unscaled; small ones need a little more weight
		icon.SVGPaths[i].LineWidth *= (float64(size) + 3) / icon.ViewBox.W
	}
	icon.Draw(rasterx.NewDasher(size, size, rasterx.NewScannerGV(size, size, mask, mask.Rect)), 1)
	return mask
}

// Distance is the length of the straight line between two points.
func Distance(a, b fyne.Position) float32 { return hypot(a.X-b.X, a.Y-b.Y) }

func hypot(x, y float32) float32 { return float32(math.Sqrt(float64(x*x + y*y))) }
func round(x float32) float32    { return float32(math.Floor(float64(x) + 0.5)) }
func abs(x float32) float32      { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// clamp spares the hot loops the care that min and max take over NaN.
func clamp(x, low, high float32) float32 {
	if x > high {
		return high
	} else if x > low {
		return x
	}
	return low
}
