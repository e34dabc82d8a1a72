// Package board is the node canvas: it draws one level of a workflow, keeps the
// selection, and turns the mouse into edits.
package board

import (
	"maps"
	"slices"

	"fyne.io/fyne/v2"

	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/camera"
	"cultivar/ui/style"
)

// Host is what a Board asks of the editor around it.
type Host interface {
	// Edit makes a change to the level shown, as one step, and has the board Display the result.
	Edit(name string, change func(*edit.Draft) error) bool
	SelectionChanged()
	// Open goes into a node: its body, or else its settings.
	Open(id string)
	// Search offers the node types, to add one at a spot.
	Search(Spot)
	ShowMenu(absolute fyne.Position)
	// Pressed is offered each key first, and reports whether it used it.
	Pressed(key fyne.KeyName, held fyne.KeyModifier) bool
	TypedShortcut(fyne.Shortcut)
}

// Spot is where a new node goes, and what it is wired to.
type Spot struct {
	At workflow.Point
	// Source and Port name the output that it follows, Target the node that it
	// leads to, and Wire the wire that it goes into. At most one of these is set.
	Source, Port string
	Target       string
	Wire         *workflow.Edge
	// Beside has it placed next to Source, not at At.
	Beside bool
}

// Status is what is known of a node besides its settings.
type Status struct {
	Problem string
	Fatal   bool // the problem stops a run
	Active  bool
	Waiting bool // the run is paused before it
	Failed  bool
	Tally   string // how often it ran, and for how long
	Output  string
	Change  edit.Change // in a proposal
}

// Board is the canvas widget.
type Board struct {
	camera.View
	// Minimap shows an overview while part of the graph is out of sight.
	Minimap bool

	host    Host
	catalog workflow.Catalog
	graph   *workflow.Graph
	diagram *layout.Diagram // of graph, or of what a drag would make of it
	settled *layout.Diagram // of graph
	removed []*layout.Box
	faces   map[*workflow.Node]*face
	status  map[string]Status

	selected map[string]bool
	wire     *workflow.Edge // selected instead of nodes
	message  string
	lettered func()

	pointer pointer
	gesture gesture
	ghost   *ghost
	points  []fyne.Position // reused while painting
}

// New returns an empty board.
func New(host Host, catalog workflow.Catalog) *Board {
	b := &Board{host: host, catalog: catalog, Minimap: true, faces: map[*workflow.Node]*face{}, selected: map[string]bool{}}
	b.graph = &workflow.Graph{}
	b.diagram = layout.New(catalog, b.graph, nil)
	b.settled = b.diagram
	b.Init(b)
	return b
}

// Display draws a graph, and keeps selected whatever is still in it.
func (b *Board) Display(g *workflow.Graph) {
	b.graph, b.gesture, b.pointer.over = g, nil, hit{}
	b.diagram = b.settled
	b.draw(g)
	b.settled = b.diagram
	maps.DeleteFunc(b.selected, func(id string, _ bool) bool { return b.diagram.Box(id) == nil })
	if b.wire != nil && !slices.Contains(g.Edges, *b.wire) {
		b.wire = nil
	}
}

func (b *Board) draw(g *workflow.Graph) {
	b.diagram = layout.New(b.catalog, g, b.diagram)
	if len(b.faces) > 2*len(g.Nodes)+100 {
		clear(b.faces)
	}
	b.NextFrame(nil)
}

// DisplayRemoved outlines nodes that a proposal would delete.
func (b *Board) DisplayRemoved(g *workflow.Graph) { b.removed = layout.Measure(b.catalog, g).Boxes }

// Diagram returns the geometry of what is shown.
func (b *Board) Diagram() *layout.Diagram { return b.diagram }

// SetStatus replaces the nodes' statuses, by id.
func (b *Board) SetStatus(status map[string]Status) {
	if !maps.Equal(status, b.status) {
		b.status = status
		b.NextFrame(nil)
	}
}

// Status returns what is shown on a node.
func (b *Board) Status(id string) Status { return b.status[id] }

// Say shows a message until the next click or key.
func (b *Board) Say(message string) {
	if message != b.message {
		b.message = message
		b.NextFrame(nil)
	}
}

// Message returns what was last said.
func (b *Board) Message() string { return b.message }

// Selection lists the selected nodes, in the graph's order.
func (b *Board) Selection() (ids []string) {
	for _, node := range b.graph.Nodes {
		if b.selected[node.ID] {
			ids = append(ids, node.ID)
		}
	}
	return ids
}

// SelectedWire returns the selected wire, or nil.
func (b *Board) SelectedWire() *workflow.Edge { return b.wire }

// Select selects these nodes and nothing else.
func (b *Board) Select(ids ...string) { b.choose(ids, nil) }

// SelectWire selects a wire and nothing else.
func (b *Board) SelectWire(edge workflow.Edge) { b.choose(nil, &edge) }

func (b *Board) choose(ids []string, wire *workflow.Edge) {
	b.highlight(ids)
	b.wire = wire
	b.host.SelectionChanged()
}

func (b *Board) highlight(ids []string) {
	clear(b.selected)
	for _, id := range ids {
		b.selected[id] = b.diagram.Box(id) != nil
	}
	b.NextFrame(nil)
}

// Extent implements camera.World.
func (b *Board) Extent() camera.Rect {
	bounds := b.diagram.Bounds
	for _, box := range b.removed {
		bounds = bounds.Union(box.Rect)
	}
	return toRect(bounds)
}

// FrameSelection fits the selected nodes, or all if none are.
func (b *Board) FrameSelection() {
	if area, any := b.SelectionArea(); any {
		b.Frame(toRect(area))
		b.Moved()
	} else {
		b.Fit()
	}
}

// RevealSelection brings the selected nodes into view, if they are not.
func (b *Board) RevealSelection() {
	area, any := b.SelectionArea()
	if seen := b.Seen(); any && seen.Union(toRect(area)) != seen {
		b.Reveal(toRect(area))
		b.Moved()
	}
}

// SelectionArea returns the rectangle around the selected nodes, if there are any.
func (b *Board) SelectionArea() (area layout.Rect, any bool) {
	for _, box := range b.diagram.Boxes {
		if b.selected[box.Node.ID] {
			if !any {
				area, any = box.Rect, true
			}
			area = area.Union(box.Rect)
		}
	}
	return area, any
}

// Pointer returns the place under the mouse, and true, or else the middle of the view.
func (b *Board) Pointer() (workflow.Point, bool) {
	if b.pointer.inside {
		return b.world(b.pointer.at), true
	}
	return toPoint(b.Seen().Center()), false
}

// Screen returns where on the board a place in the graph is drawn.
func (b *Board) Screen(p workflow.Point) fyne.Position { return b.ToScreen(toPosition(p)) }

func (b *Board) world(screen fyne.Position) workflow.Point { return toPoint(b.ToWorld(screen)) }

// AcceptsTab keeps Tab for the search. Shift+Tab leaves the board.
func (b *Board) AcceptsTab() bool { return b.Modifiers()&fyne.KeyModifierShift == 0 }

// TypedKey implements fyne.Focusable.
func (b *Board) TypedKey(key *fyne.KeyEvent) {
	style.HideTooltip()
	if b.gesture != nil {
		if key.Name == fyne.KeyEscape {
			b.Display(b.graph)
			b.host.SelectionChanged()
		}
		return
	}
	b.Say("")
	b.lettered = nil
	if !b.host.Pressed(key.Name, b.Modifiers()&fyne.KeyModifierShift) {
		b.View.TypedKey(key)
	}
}

// AfterLetter calls do once the key now pressed has typed its letter.
func (b *Board) AfterLetter(do func()) { b.lettered = do }

// TypedRune implements fyne.Focusable.
func (b *Board) TypedRune(letter rune) {
	if do := b.lettered; do != nil {
		b.lettered = nil
		do()
	} else {
		b.View.TypedRune(letter)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (b *Board) TypedShortcut(shortcut fyne.Shortcut) { b.host.TypedShortcut(shortcut) }

func toPosition(p workflow.Point) fyne.Position { return fyne.NewPos(float32(p.X), float32(p.Y)) }
func toPoint(p fyne.Position) workflow.Point    { return workflow.Point{X: float64(p.X), Y: float64(p.Y)} }

func toRect(r layout.Rect) camera.Rect {
	return camera.Box(float32(r.Left), float32(r.Top), float32(r.Width()), float32(r.Height()))
}
