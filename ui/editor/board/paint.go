package board

import (
	"image/color"

	"fyne.io/fyne/v2"

	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
	"cultivar/ui/camera"
	"cultivar/ui/style"
)

// The zooms below which nodes lose their details, their titles and their icons.
const (
	detailZoom = 0.62
	titleZoom  = 0.33
	iconZoom   = 0.17
)

// painter draws one frame.
type painter struct {
	*camera.Scene
	board   *Board
	zoom    float32
	visible []*layout.Box
	groups  map[workflow.Group]color.NRGBA

	canvas, card, border, shadow, wire, foreground, muted, accent, failure, running color.NRGBA
}

// Paint implements camera.World.
func (b *Board) Paint(scene *camera.Scene) {
	p := b.newPainter(scene)
	p.Background(p.canvas)
	p.grid()
	p.wires()
	for _, box := range b.removed {
		p.removedNode(box)
	}
	if b.gesture != nil && b.pointer.dragged {
		defer b.gesture.paint(p)
	}
	for _, selected := range []bool{false, true} {
		for _, box := range p.visible {
			if b.selected[box.Node.ID] == selected {
				p.node(box)
			}
		}
	}
	if b.ghost != nil {
		p.highlight(b.ghost.into, style.Accent)
		p.node(b.ghost.box)
	}
	p.minimap()
	p.advice()
}

func (b *Board) newPainter(scene *camera.Scene) *painter {
	p := &painter{
		Scene: scene, board: b, zoom: b.Zoom, groups: map[workflow.Group]color.NRGBA{},
		canvas: style.Color(style.Canvas), card: style.Color(style.Card), border: style.Color("inputBorder"),
		shadow: style.Tint("shadow", 0.6), wire: style.Color(style.Wire),
		foreground: style.Color(style.Foreground), muted: style.Color(style.Muted),
		accent: style.Color(style.Accent), failure: style.Color(style.Failure), running: style.Color(style.Running),
	}
	for _, group := range workflow.Groups {
		p.groups[group] = style.Color(style.Group(group))
	}
	seen := b.Seen().Grow(4 * layout.Grid)
	for _, box := range b.diagram.Boxes {
		if seen.Overlaps(toRect(box.Rect)) {
			p.visible = append(p.visible, box)
		}
	}
	return p
}

func (p *painter) grid() {
	spacing := layout.Grid * p.zoom
	for spacing < 17 {
		spacing *= 2
	}
	p.Dots(p.board.ToScreen(fyne.Position{}), spacing, style.Color(style.Grid))
}

func (p *painter) wires() {
	b, seen := p.board, p.board.Seen().Grow(layout.Grid)
	var lifted *layout.Wire
	if wiring, ok := b.gesture.(*wiring); ok && b.pointer.dragged {
		lifted = wiring.lifted
	}
	var plain, prominent []*layout.Wire
	for _, wire := range b.diagram.Wires {
		switch {
		case wire == lifted || !seen.Overlaps(toRect(wire.Bounds)):
		case wire == b.pointer.over.wire || b.wire != nil && *b.wire == wire.Edge || b.selected[wire.Edge.Source] || b.selected[wire.Edge.Target]:
			prominent = append(prominent, wire)
		case wire.From.Way.Y != 0:
			p.strand(wire.Points, wire.To, 1.7, blend(p.canvas, p.failure, 0.7))
		default:
			plain = append(plain, wire)
		}
	}
	for _, wire := range plain { // over the error wires that join them
		p.strand(wire.Points, wire.To, 1.7, p.wire)
	}
	for _, wire := range prominent {
		width := float32(2)
		if wire == b.pointer.over.wire || b.wire != nil && *b.wire == wire.Edge {
			width = 3.2
		}
		p.strand(wire.Points, wire.To, width, p.accent)
	}
}

// highlight draws over a wire, which may be nil, that a gesture is about to change.
func (p *painter) highlight(wire *layout.Wire, ink style.ColorName) {
	if wire != nil {
		p.strand(wire.Points, wire.To, 3.2, style.Color(ink))
	}
}

// strand draws a wire with an arrowhead at its end, and more along its long stretches.
func (p *painter) strand(path []workflow.Point, end layout.Port, width float32, ink color.NRGBA) {
	points, width := p.project(path), max(width*p.zoom, width*0.6)
	if p.zoom < iconZoom {
		p.Line(width, ink, points...)
		return
	}
	head, tip, way := max(8*p.zoom, 4)+width/2, p.board.Screen(end.At), toPosition(end.Way)
	base := tip.AddXY(way.X*head, way.Y*head)
	for len(points) > 1 && camera.Distance(points[len(points)-1], tip) < head {
		points = points[:len(points)-1]
	}
	points = append(points, base)
	p.Line(width, ink, points...)
	p.Arrow(base.AddXY(way.X, way.Y), tip, ink)
	for i := 1; i < len(points); i++ {
		a, b := points[i-1], points[i]
		if length := camera.Distance(a, b); length > 260*p.zoom {
			middle, dx, dy := camera.Span(a, b).Center(), (b.X-a.X)/length*head/2, (b.Y-a.Y)/length*head/2
			p.Arrow(middle.SubtractXY(dx, dy), middle.AddXY(dx, dy), ink)
		}
	}
}

// project returns a line on screen, without the points that are too close to tell apart.
// The result is good until the next call.
func (p *painter) project(path []workflow.Point) []fyne.Position {
	points := p.board.points[:0]
	for i, point := range path {
		at := p.board.Screen(point)
		if i == 0 || i == len(path)-1 || camera.Distance(at, points[len(points)-1]) > 2 {
			points = append(points, at)
		}
	}
	p.board.points = points
	return points
}

func (p *painter) advice() {
	bounds := p.Bounds()
	if len(p.board.diagram.Boxes) == 0 && p.board.ghost == nil {
		p.Text(bounds.Center(), "Drag a node from the palette, or double-click to search for one.",
			camera.Font{Size: style.BodySize, Color: p.muted, Align: fyne.TextAlignCenter})
	}
	if p.board.message != "" {
		p.bubble(fyne.NewPos(bounds.Center().X, 28), p.board.message, "tooltip")
	}
}

// bubble shows a sentence centred on a point, but within the board.
func (p *painter) bubble(at fyne.Position, text string, fill style.ColorName) {
	font := camera.Font{Size: 12, Color: style.Color("foregroundOnTooltip"), Align: fyne.TextAlignCenter}
	if fill == style.Failure {
		font.Color = style.Color("foregroundOnError")
	}
	text = style.Elide(style.Capital(text), p.Bounds().Width()-48, font.Size, font.Style)
	half := fyne.MeasureText(text, font.Size, font.Style).Width/2 + style.Margin
	at.X = max(min(at.X, p.Bounds().Width()-half-style.Gap), half+style.Gap)
	box := camera.Box(at.X-half, at.Y-14, 2*half, 28)
	p.Cover(box)
	p.Fill(box, style.Radius, style.Color(fill))
	p.Text(at, text, font)
}

// blend returns the opaque colour that lies a fraction of the way from one to another.
func blend(from, to color.NRGBA, fraction float32) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float32(a) + (float32(b)-float32(a))*fraction) }
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}
