package board

import (
	"slices"

	"fyne.io/fyne/v2"

	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/camera"
	"cultivar/ui/style"
)

// spliceReach is how near its middle must come to a wire for a node to go into it.
const spliceReach = 1.5 * layout.Grid

// pan drags the view.
type pan struct {
	board *Board
	last  fyne.Position
}

func (g *pan) move(screen fyne.Position) {
	g.board.Pan(fyne.NewDelta(screen.X-g.last.X, screen.Y-g.last.Y))
	g.board.Moved()
	g.last = screen
}

func (*pan) finish()        {}
func (*pan) paint(*painter) {}

// carry moves the selected nodes.
type carry struct {
	board    *Board
	ids      []string
	held     *layout.Box
	from, by workflow.Point
	into     *layout.Wire
}

func (g *carry) move(screen fyne.Position) {
	b, at := g.board, g.board.world(screen)
	if g.ids == nil {
		g.ids = b.selectionWith(g.held.Node.ID)
	}
	to := workflow.Point{X: g.held.Left + at.X - g.from.X, Y: g.held.Top + at.Y - g.from.Y}
	if b.Modifiers()&fyne.KeyModifierAlt == 0 {
		to = layout.Snap(to)
	}
	by := workflow.Point{X: to.X - g.held.Left, Y: to.Y - g.held.Top}
	if by == g.by {
		return
	}
	g.by, g.into = by, nil
	moved, err := edit.Apply(b.catalog, b.graph, "", g.shift)
	switch {
	case err != nil:
	case len(g.ids) == 1 && g.loose(): // routed wires would flee a node that is meant to land on them
		b.diagram = b.settled.Stretched(b.catalog, moved)
		g.into = b.wireNear(workflow.Point{X: to.X + g.held.Width()/2, Y: to.Y + layout.Grid}, spliceReach, g.ids[0])
	case len(g.ids) > layout.ManyNodes:
		b.diagram = b.settled.Stretched(b.catalog, moved)
	default:
		b.draw(moved)
	}
}

// selectionWith selects a node that is dragged. A press leaves it out if it was on the breakpoint, or toggled it.
func (b *Board) selectionWith(id string) []string {
	if b.extending() && !b.selected[id] {
		b.Select(append(b.Selection(), id)...)
	} else if !b.selected[id] {
		b.Select(id)
	}
	return b.Selection()
}

func (g *carry) shift(d *edit.Draft) error {
	d.Move(g.ids, g.by)
	return nil
}

// loose reports whether the held node has no wires yet, and so may be spliced into one.
func (g *carry) loose() bool {
	id := g.held.Node.ID
	return edit.Splices(g.held) && !slices.ContainsFunc(g.board.graph.Edges, func(e workflow.Edge) bool { return e.Source == id || e.Target == id })
}

func (g *carry) finish() {
	g.board.host.Edit("Move", func(d *edit.Draft) error {
		d.Move(g.ids, g.by)
		if g.into != nil {
			return d.Insert(g.ids[0], g.into.Edge)
		}
		return nil
	})
}

func (g *carry) paint(p *painter) { p.highlight(g.into, style.Accent) }

// lasso selects what a rectangle touches.
type lasso struct {
	board    *Board
	from, to workflow.Point
	before   []string
}

func (g *lasso) area() camera.Rect { return camera.Span(toPosition(g.from), toPosition(g.to)) }

func (g *lasso) move(screen fyne.Position) {
	g.to = g.board.world(screen)
	ids := slices.Clone(g.before)
	for _, box := range g.board.diagram.Boxes {
		if toRect(box.Rect).Overlaps(g.area()) {
			ids = append(ids, box.Node.ID)
		}
	}
	g.board.highlight(ids)
}

func (g *lasso) finish() { g.board.Select(g.board.Selection()...) }

func (g *lasso) paint(p *painter) {
	p.Fill(g.board.Project(g.area()), 3, style.Tint(style.Accent, 0.08))
	p.Outline(g.board.Project(g.area()), 3, 1, p.accent)
}

// cut deletes the wires that a stroke crosses.
type cut struct {
	board   *Board
	trail   []workflow.Point
	crossed []*layout.Wire
}

func (g *cut) move(screen fyne.Position) {
	from, to := g.trail[len(g.trail)-1], g.board.world(screen)
	g.trail = append(g.trail, to)
	for _, wire := range g.board.diagram.Wires {
		if wire.Crosses(from, to) {
			g.crossed = append(g.crossed, wire)
		}
	}
}

func (g *cut) finish() {
	g.board.host.Edit("Cut wires", func(d *edit.Draft) error {
		for _, wire := range g.crossed {
			d.Disconnect(wire.Edge)
		}
		return nil
	})
}

func (g *cut) paint(p *painter) {
	p.Line(1.5, p.failure, p.project(g.trail)...)
	for _, wire := range g.crossed {
		p.highlight(wire, style.Failure)
	}
}

// ghost is a node on its way in from the palette.
type ghost struct {
	box  *layout.Box
	into *layout.Wire
}

// Offer shows a node of a type at a point on the board, as if it were dropped there.
func (b *Board) Offer(spec *workflow.Spec, screen fyne.Position) {
	b.ghost = nil
	if camera.Box(0, 0, b.Viewport.Width, b.Viewport.Height).Contains(screen) {
		at, node := b.world(screen), spec.NewNode("")
		node.Position = layout.Snap(workflow.Point{X: at.X - layout.NewBox(spec, node, nil).Width()/2, Y: at.Y - layout.Grid})
		b.ghost = &ghost{box: layout.NewBox(spec, node, nil)}
		if edit.Splices(b.ghost.box) {
			b.ghost.into = b.wireNear(at, spliceReach, "")
		}
	}
	b.Moved()
}

// Drop ends an Offer, and returns where the node goes if it was over the board.
func (b *Board) Drop() (spot Spot, over bool) {
	dropped := b.ghost
	if dropped == nil {
		return spot, false
	}
	b.ghost, spot.At = nil, dropped.box.Input().At
	if dropped.into != nil {
		spot.Wire = &dropped.into.Edge
	}
	b.NextFrame(nil)
	return spot, true
}
