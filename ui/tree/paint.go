package tree

import (
	"cmp"
	"image/color"

	"fyne.io/fyne/v2"

	"cultivar/core/report/plot"
	"cultivar/core/store"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/camera"
	"cultivar/ui/charts"
	"cultivar/ui/style"
)

// The zooms from which each kind of detail is drawn.
const (
	cardZoom  = 0.7
	scoreZoom = 0.29
	edgeZoom  = 0.029
)

const (
	knobRadius = 8
	// maxCrossovers is the most nodes in view for which every second parent is drawn.
	maxCrossovers = 150
)

// painter draws one frame.
type painter struct {
	*Tree
	scene *camera.Scene
	theme plot.Theme
	// The colours that every node or edge needs.
	wire, failure, running color.NRGBA
}

// Paint implements camera.World.
func (t *Tree) Paint(scene *camera.Scene) {
	t.stretch()
	p := painter{t, scene, charts.Theme(style.Dark()), style.Color(style.Wire), style.Color(style.Failure), style.Color(style.Running)}
	scene.Background(style.Color(style.Canvas))
	p.bands()
	visible := p.within(t.Seen().Grow(t.layout.pitch / 3))
	if t.Zoom >= edgeZoom {
		p.edges(len(visible))
	}
	p.highlights()
	for _, seq := range visible {
		if t.Zoom >= cardZoom {
			p.card(seq)
		} else {
			p.pill(seq)
		}
	}
	if t.Zoom < edgeZoom {
		p.highlights() // again, since the nodes are so dense that they hide it
	}
	p.rings()
	for _, seq := range visible {
		if t.hasKnob(seq) {
			p.knob(seq)
		}
	}
	p.legend()
}

// within lists the nodes in a part of the world, without those too close to the last to be told from it.
func (p painter) within(part camera.Rect) (seqs []int32) {
	p.layout.eachColumn(part, func(column []int32) {
		for i := 0; i < len(column); i += max(1, int(2/(rowPitch*p.Zoom))) {
			seqs = append(seqs, column[i])
		}
	})
	return seqs
}

func (p painter) bands() {
	if len(p.layout.bands) < 2 {
		return
	}
	for i, b := range p.layout.bands {
		box, ink := p.Project(p.layout.frame(b)), p.theme.Colour(plot.Ink(i))
		if !box.Overlaps(p.scene.Bounds()) {
			continue
		}
		p.scene.Outline(box, max(14*p.Zoom, 3), 1, style.Faded(ink, 0.45))
		// A name may fill the gap above its band, or else the room to its left.
		name, font := cmp.Or(b.name, "Other"), camera.Font{Size: style.CaptionSize, Color: ink, Style: fyne.TextStyle{Bold: true}}
		if i == 0 || bandGap*p.Zoom >= 18 || box.Min.X < 50 && box.Height() > 40 {
			p.scene.Text(fyne.NewPos(max(box.Min.X, 0)+4, max(box.Min.Y-10, min(10, box.Max.Y-10))), excerpt.Start(name, 40), font)
		} else if box.Height()+bandGap*p.Zoom >= 14 {
			font.Align, font.Size = fyne.TextAlignTrailing, 10.5
			p.scene.Text(fyne.NewPos(box.Min.X-6, box.Center().Y), style.Elide(name, box.Min.X-8, font.Size, font.Style), font)
		}
	}
}

// ports are where edges meet a card.
func ports(card camera.Rect) (left, right fyne.Position) {
	middle := card.Center().Y
	return fyne.NewPos(card.Min.X, middle), fyne.NewPos(card.Max.X, middle)
}

// scored reports whether pills are large enough to carry their scores.
func (p painter) scored() bool { return p.Zoom >= scoreZoom && p.layout.pitch*p.Zoom >= 52 }

// body is what is drawn of a node on screen: its card, or a pill within it when it is too small to read.
func (p painter) body(seq int32) camera.Rect {
	card := p.Project(p.layout.card(seq))
	if p.Zoom >= cardZoom {
		return card
	}
	height, room := max(card.Height()*1.1, 1.8), p.layout.pitch*p.Zoom
	width := max(min(room*0.5, 2.5*height), height)
	if p.scored() {
		width = min(room*0.7, 76)
	}
	return camera.Box(card.Center().X-width/2, card.Center().Y-height/2, width, height)
}

func (p painter) edges(visible int) {
	seen := p.Seen()
	// An edge can cross the view while its child is outside it.
	around := camera.Rect{Min: seen.Min.SubtractXY(0, seen.Height()), Max: seen.Max.AddXY(p.layout.pitch, seen.Height())}
	width, ink := max(0.6, 1.3*min(p.Zoom, 1)), style.Faded(p.wire, 0.7)
	for _, seq := range p.within(around) {
		n := &p.layout.nodes[seq]
		if n.parent != 0 && p.layout.nodes[n.parent].band == n.band {
			p.edge(n.parent, seq, width, ink, false)
		}
		if visible <= maxCrossovers {
			p.otherParents(seq, width, style.Faded(p.wire, 0.45))
		}
	}
	for _, seq := range p.layout.bridges[:min(len(p.layout.bridges), 500)] {
		p.edge(p.layout.nodes[seq].parent, seq, width, style.Faded(p.wire, 0.45), false)
	}
}

func (p painter) otherParents(seq int32, width float32, ink color.NRGBA) {
	for _, parent := range p.layout.Outline(int(seq), &store.Experiment{}).Parents {
		if int32(parent) != p.layout.nodes[seq].parent && p.layout.shows(parent) {
			p.edge(int32(parent), seq, width, ink, true)
		}
	}
}

// highlights draws the path to the best, and the parents of the nodes that are pointed at.
func (p painter) highlights() {
	best, width := style.Color(style.Best), max(1.5, 2.6*min(p.Zoom, 1))
	for i := 1; i < len(p.layout.path) && p.layout.shows(int(p.layout.path[i])); i++ {
		p.edge(p.layout.path[i-1], p.layout.path[i], width, best, false)
	}
	for _, seq := range []int32{p.hovered, int32(p.selected)} {
		if !p.layout.shows(int(seq)) {
			continue
		}
		if n := &p.layout.nodes[seq]; n.parent != 0 && !n.onPath {
			p.edge(n.parent, seq, 1.5, style.Color(style.Foreground), false)
		}
		p.otherParents(seq, 1.5, style.Color(style.Foreground))
	}
}

// edge draws an S-curve from a parent to a child, in more pieces the longer it is on screen.
func (p painter) edge(parent, child int32, width float32, ink color.NRGBA, dashed bool) {
	_, from := ports(p.body(parent))
	to, _ := ports(p.body(child))
	if !camera.Span(from, to).Grow(cardWidth * p.Zoom / 2).Overlaps(p.scene.Bounds()) {
		return
	}
	const most = 64
	bend, pieces := max((to.X-from.X)/2, 26*p.Zoom), min(14, max(1, int(p.layout.pitch*p.Zoom/6)))
	if dashed {
		pieces = min(most-1, max(3, int(camera.Distance(from, to)/5)|1))
	} else if from.Y == to.Y {
		pieces = 1
	}
	var points [most]fyne.Position
	for i := range pieces + 1 {
		t := float32(i) / float32(pieces)
		u := 1 - t
		ease := t * t * (3 - 2*t)
		points[i] = fyne.NewPos(from.X+(to.X-from.X)*ease+3*bend*u*t*(u-t), from.Y+(to.Y-from.Y)*ease)
	}
	if !dashed {
		p.scene.Line(width, ink, points[:pieces+1]...)
		return
	}
	for i := 0; i < pieces; i += 2 {
		p.scene.Line(width, ink, points[i], points[i+1])
	}
}

// rings marks the best, and the nodes that are pointed at.
func (p painter) rings() {
	radius := float32(cardHeight) // pills are round
	if p.Zoom >= cardZoom {
		radius = 8 * p.Zoom
	}
	ring := func(seq int, gap, width float32, ink style.ColorName) {
		if p.layout.shows(seq) {
			box := p.body(int32(seq)).Grow(gap)
			p.scene.Outline(box, min(box.Height()/2, radius+gap), width, style.Color(ink))
		}
	}
	gap := float32(3)
	if p.selected == p.layout.Run.Best {
		gap = 5
	}
	ring(p.layout.Run.Best, 2, 2.5, style.Best)
	ring(int(p.hovered), 3, 1, style.Muted)
	ring(p.selected, gap, 1.8, style.Foreground)
}

func (p painter) legend() {
	const steps, step = 16, 4
	if p.layout.Len() == 0 {
		return
	}
	box := camera.Box(style.Tight, p.Viewport.Height-24, 246, 20)
	p.scene.Cover(box)
	p.scene.Fill(box, 6, style.Tint(style.Card, 0.92))
	font, y := camera.Font{Size: 10.5, Color: style.Color(style.Muted)}, box.Center().Y
	p.scene.Text(fyne.NewPos(box.Min.X+8, y), "worst", font)
	for i := range steps {
		p.scene.Fill(camera.Box(box.Min.X+42+float32(i*step), y-3, step+0.5, 6), 0, p.theme.Shade(float32(i)/(steps-1)))
	}
	p.scene.Text(fyne.NewPos(box.Min.X+112, y), "best", font)
	p.scene.Line(2.5, style.Color(style.Best), fyne.NewPos(box.Min.X+148, y), fyne.NewPos(box.Min.X+164, y))
	p.scene.Text(fyne.NewPos(box.Min.X+170, y), "path to best", font)
}
