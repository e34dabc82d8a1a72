package board

import (
	"fyne.io/fyne/v2"

	"cultivar/ui/camera"
	"cultivar/ui/style"
)

const (
	minimapWidth  = 168
	minimapHeight = 112
	minimapInset  = 8
)

// minimap is the whole graph, small, in a corner of the board.
type minimap struct {
	camera.Camera
	frame camera.Rect
}

func (b *Board) minimap() (m minimap, shown bool) {
	extent, seen := b.Extent(), b.Seen()
	if !b.Minimap || len(b.diagram.Boxes) == 0 || seen.Union(extent) == seen || b.Viewport.Width < 2*minimapWidth {
		return m, false
	}
	m.frame = camera.Box(b.Viewport.Width-minimapWidth-style.Margin, b.Viewport.Height-minimapHeight-style.Margin, minimapWidth, minimapHeight)
	inner := m.frame.Grow(-minimapInset)
	m.Zoom = min(inner.Width()/max(extent.Width(), 1), inner.Height()/max(extent.Height(), 1), 0.2)
	m.Origin = extent.Center().SubtractXY(inner.Center().X/m.Zoom, inner.Center().Y/m.Zoom)
	return m, true
}

func (p *painter) minimap() {
	m, shown := p.board.minimap()
	if !shown {
		return
	}
	p.Cover(m.frame)
	p.Fill(m.frame, style.Radius, p.card)
	for _, box := range p.board.diagram.Boxes {
		ink := style.Faded(p.inkOf(box), 0.6)
		if p.board.status[box.Node.ID].Active {
			ink = p.running
		}
		p.Fill(m.Project(toRect(box.Rect)), 1, ink)
	}
	view, limit := m.Project(p.board.Seen()), m.frame.Grow(-2)
	view.Min = fyne.NewPos(max(view.Min.X, limit.Min.X), max(view.Min.Y, limit.Min.Y))
	view.Max = fyne.NewPos(min(view.Max.X, limit.Max.X), min(view.Max.Y, limit.Max.Y))
	if view.Width() > 0 && view.Height() > 0 {
		p.Fill(view, 4, style.Faded(p.accent, 0.08))
		p.Outline(view, 4, 1, p.accent)
	}
	p.Outline(m.frame, style.Radius, 1, p.border)
}

// steer centres the view on the point of the minimap that is held.
type steer struct {
	board *Board
	chart minimap
}

func (g steer) move(screen fyne.Position) {
	g.board.CenterOn(g.chart.ToWorld(screen))
	g.board.Moved()
}

func (steer) finish()        {}
func (steer) paint(*painter) {}
