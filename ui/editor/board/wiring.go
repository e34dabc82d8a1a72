package board

import (
	"math"

	"fyne.io/fyne/v2"

	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/camera"
	"cultivar/ui/style"
)

// wiring draws a wire from a fixed end, an output or an input, to the mouse.
type wiring struct {
	board          *Board
	source, target *layout.Box // one is fixed; the other is under the mouse, or nil
	port           layout.Port // of source
	backwards      bool        // target is the fixed one
	lifted         *layout.Wire
	at             workflow.Point
	refusal        error
}

// wiringAtInput picks up a wire that enters a node, the selected one if it does, or starts a new one.
func (b *Board) wiringAtInput(box *layout.Box) *wiring {
	var lifted *layout.Wire
	for _, wire := range b.diagram.Wires {
		if wire.Edge.Target == box.Node.ID && (lifted == nil || b.wire == nil || lifted.Edge != *b.wire) {
			lifted = wire
		}
	}
	if lifted == nil {
		return &wiring{board: b, target: box, backwards: true}
	}
	return b.wiringOf(lifted, false)
}

func (b *Board) wiringOf(wire *layout.Wire, byItsStart bool) *wiring {
	if byItsStart {
		return &wiring{board: b, lifted: wire, target: b.diagram.Box(wire.Edge.Target), backwards: true}
	}
	return &wiring{board: b, lifted: wire, source: b.diagram.Box(wire.Edge.Source), port: wire.From}
}

func (g *wiring) move(screen fyne.Position) {
	box := g.board.hitAt(screen).box
	g.at, g.refusal = g.board.world(screen), nil
	if g.backwards {
		g.source, g.port = box, nearestOutput(box, g.at)
	} else {
		g.target = box
	}
	if box != nil {
		g.refusal = edit.Refusal(g.source, g.port.Label, g.target)
	}
}

// nearestOutput takes the error port only when the mouse is on it.
func nearestOutput(box *layout.Box, at workflow.Point) (nearest layout.Port) {
	if box == nil {
		return nearest
	}
	least := math.Inf(1)
	for _, port := range box.Outputs {
		distance := math.Hypot(port.At.X-at.X, port.At.Y-at.Y)
		if distance < least && (port.Way.Y == 0 || distance < layout.Grid/2) {
			nearest, least = port, distance
		}
	}
	return nearest
}

func (g *wiring) finish() {
	b := g.board
	switch {
	case g.source != nil && g.target != nil:
		b.host.Edit("Connect", g.connect)
	case g.lifted != nil:
		b.host.Edit("Disconnect", func(d *edit.Draft) error {
			d.Disconnect(g.lifted.Edge)
			return nil
		})
	case g.backwards:
		b.host.Search(Spot{At: g.at, Target: g.target.Node.ID})
	default:
		b.host.Search(Spot{At: g.at, Source: g.source.Node.ID, Port: g.port.Label})
	}
}

func (g *wiring) connect(d *edit.Draft) error {
	if g.lifted != nil {
		return d.Reattach(g.lifted.Edge, g.source.Node.ID, g.port.Label, g.target.Node.ID)
	}
	return d.Connect(g.source.Node.ID, g.port.Label, g.target.Node.ID)
}

func (g *wiring) paint(p *painter) {
	g.ringCandidates(p)
	from, to := g.port, layout.Port{At: g.at, Way: workflow.Point{X: -1}}
	if g.backwards {
		to = g.target.Input()
		if g.source == nil || g.refusal != nil {
			from = layout.Port{At: g.at, Way: workflow.Point{X: -to.Way.X}}
		}
	} else if g.target != nil && g.refusal == nil {
		to = g.target.Input()
	}
	ink := p.accent
	if g.refusal != nil {
		ink = p.failure
	}
	p.strand(layout.Curve(from, to), to, 2.5, ink)
	if g.refusal != nil {
		p.bubble(g.board.Screen(g.at).AddXY(0, 30), g.refusal.Error(), style.Failure)
	}
}

// ringCandidates marks the ports that the loose end may go to.
func (g *wiring) ringCandidates(p *painter) {
	ring := func(port layout.Port) {
		at, radius := g.board.Screen(port.At), max(9*p.zoom, 4)
		p.Disc(at, radius, style.Tint(style.Accent, 0.25))
		p.Outline(camera.Around(at, radius), radius, 1.5, p.accent)
	}
	for _, box := range p.visible {
		if !g.backwards && edit.Refusal(g.source, g.port.Label, box) == nil {
			ring(box.Input())
		}
		for _, port := range box.Outputs {
			if g.backwards && edit.Refusal(box, port.Label, g.target) == nil {
				ring(port)
			}
		}
	}
}
