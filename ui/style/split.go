package style

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Edge is the side of a view that a Drawer lies along.
type Edge int

// The edges.
const (
	LeftEdge Edge = iota
	RightEdge
	BottomEdge
)

const (
	gripThickness = 7
	thinnestPane  = 120
)

// Drawer puts a pane along one edge of the main content, behind a hairline that
// can be dragged. A hidden pane takes no room, once the drawer is refreshed.
func Drawer(edge Edge, extent float32, pane, main fyne.CanvasObject) *fyne.Container {
	grip := &grip{edge: edge, extent: extent}
	grip.ExtendBaseWidget(grip)
	grip.drawer = container.New(drawerLayout{grip}, main, pane, Rule(), grip)
	return grip.drawer
}

type drawerLayout struct{ grip *grip }

// MinSize keeps room for a pane at the bottom, so that a drawer around this one yields first.
func (l drawerLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	if l.grip.edge == BottomEdge && objects[1].Visible() {
		return objects[0].MinSize().AddWidthHeight(0, thinnestPane)
	}
	return objects[0].MinSize()
}

func (l drawerLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	main, pane, rule, g := objects[0], objects[1], objects[2], l.grip
	SetVisible(rule, pane.Visible())
	SetVisible(g, pane.Visible())
	if !pane.Visible() {
		place(main, 0, 0, size.Width, size.Height)
		return
	}
	whole, least := size.Width, main.MinSize().Width
	if g.edge == BottomEdge {
		whole, least = size.Height, main.MinSize().Height
	}
	along := func(object fyne.CanvasObject, from, length float32) {
		if g.edge == BottomEdge {
			place(object, 0, from, size.Width, length)
		} else {
			place(object, from, 0, length, size.Height)
		}
	}
	g.shown = float32(int(max(thinnestPane, min(g.extent, whole-max(least, thinnestPane)))))
	first, second, line := main, pane, whole-g.shown-1
	if g.edge == LeftEdge {
		first, second, line = pane, main, g.shown
	}
	along(first, 0, line)
	along(rule, line, 1)
	along(second, line+1, whole-line-1)
	along(g, line-gripThickness/2, gripThickness)
}

type grip struct {
	widget.BaseWidget
	drawer        *fyne.Container
	edge          Edge
	extent, shown float32
}

func (g *grip) CreateRenderer() fyne.WidgetRenderer { return Painted(func() {}) }

func (g *grip) Cursor() desktop.Cursor {
	if g.edge == BottomEdge {
		return desktop.VResizeCursor
	}
	return desktop.HResizeCursor
}

func (g *grip) Dragged(event *fyne.DragEvent) {
	g.extent += [...]float32{LeftEdge: event.Dragged.DX, RightEdge: -event.Dragged.DX, BottomEdge: -event.Dragged.DY}[g.edge]
	Rearrange(g.drawer)
}

func (g *grip) DragEnd() { g.extent = g.shown }

// Rearrange lays a container out again without repainting all that is in it, as Refresh would.
func Rearrange(box *fyne.Container) { box.Layout.Layout(box.Objects, box.Size()) }
