// Package layout is the geometry of a workflow: the size of each node, where its
// ports are, the way its wires take, and the automatic arrangement.
package layout

import (
	"math"
	"slices"
	"strings"

	"cultivar/core/workflow"
)

// Measures of the canvas.
const (
	Grid      = 24 // the distance between dots; nodes snap to half of it
	NodeWidth = 8 * Grid
	Gap       = 2 * Grid // between neighbours
	NoteLine  = 18       // the height of a line of a note

	nodeHeight  = 3 * Grid
	noteWidth   = 12 * Grid
	letterWidth = 6.5 // of a port's label
	reach       = 1e6 // positions beyond this are drawn at it
)

// Point is a place on the canvas.
type Point = workflow.Point

// Rect is an upright rectangle.
type Rect struct{ Left, Top, Right, Bottom float64 }

func span(a, b Point) Rect { return Rect{min(a.X, b.X), min(a.Y, b.Y), max(a.X, b.X), max(a.Y, b.Y)} }

// Width is the extent from left to right.
func (r Rect) Width() float64 { return r.Right - r.Left }

// Height is the extent from top to bottom.
func (r Rect) Height() float64 { return r.Bottom - r.Top }

// Grow moves every side outwards.
func (r Rect) Grow(by float64) Rect {
	return Rect{r.Left - by, r.Top - by, r.Right + by, r.Bottom + by}
}

// Union returns the smallest rectangle that holds both.
func (r Rect) Union(o Rect) Rect {
	return Rect{min(r.Left, o.Left), min(r.Top, o.Top), max(r.Right, o.Right), max(r.Bottom, o.Bottom)}
}

// Overlaps reports whether the two have more than an edge in common.
func (r Rect) Overlaps(o Rect) bool {
	return r.Left < o.Right && o.Left < r.Right && r.Top < o.Bottom && o.Top < r.Bottom
}

// Contains reports whether a point is inside.
func (r Rect) Contains(p Point) bool { return r.Overlaps(Rect{p.X, p.Y, p.X, p.Y}) }

// Snap returns the nearest place where nodes come to rest.
func Snap(p Point) Point { return Point{X: snap(p.X), Y: snap(p.Y)} }

func snap(x float64) float64 { return math.Round(x/(Grid/2)) * (Grid / 2) }

// Shape is the outline that a node is drawn with.
type Shape int

// The shapes.
const (
	Card     Shape = iota
	Terminal       // where a graph starts or ends
	Note
)

// Port is where a wire meets a node.
type Port struct {
	Label string
	At    Point
	Way   Point // of length one, pointing away from the node
	Wired bool  // for an output
}

// LabelWidth is the room that the port's label takes on its wire.
func (p Port) LabelWidth() float64 {
	if p.Label == "" {
		return 0
	}
	return min(float64(columnsOf(p.Label))*letterWidth+10, 4*Grid)
}

// Box is a node with its geometry.
type Box struct {
	Rect
	Node    *workflow.Node
	Spec    *workflow.Spec
	Shape   Shape
	Outputs []Port
	Lines   []string // a note's text, wrapped
}

// SpecOf returns a node's type, or a stand-in if the catalog lacks it.
func SpecOf(catalog workflow.Catalog, node *workflow.Node) *workflow.Spec {
	if spec := catalog[node.Type]; spec != nil {
		return spec
	}
	return &workflow.Spec{Type: node.Type, Title: node.Type, Help: "This version has no node of this type. Its settings are kept."}
}

// SamePort reports whether two labels name one port. Files spell them True or true.
func SamePort(a, b string) bool { return strings.EqualFold(a, b) }

// NewBox measures a node. It has a port for each of labels, those of the edges
// that leave it, whether or not its type declares one.
func NewBox(spec *workflow.Spec, node *workflow.Node, labels []string) *Box {
	b := &Box{Node: node, Spec: spec}
	ports := spec.Outputs(node)
	for _, label := range labels {
		if !slices.ContainsFunc(ports, func(port string) bool { return SamePort(port, label) }) {
			ports = append(ports, label)
		}
	}
	width, height := float64(NodeWidth), float64(nodeHeight)
	switch {
	case spec.NoInput && spec.NoOutput:
		b.Shape, b.Lines = Note, wrap(node.Config.Text("text"))
		width, height = noteWidth, max(nodeHeight, float64(len(b.Lines)*NoteLine+Grid))
		if node.Label != "" {
			height += Grid
		}
	case spec.NoInput || spec.NoOutput:
		letters := float64(columnsOf(spec.NodeTitle(node)))
		b.Shape, width, height = Terminal, min(NodeWidth, Grid*math.Ceil((letters*8+56)/Grid)), 2*Grid
	}
	x, y := min(max(node.Position.X, -reach), reach), min(max(node.Position.Y, -reach), reach)
	b.Rect = Rect{x, y, x + width, y + height}
	b.placeOutputs(ports)
	for i, port := range b.Outputs {
		b.Outputs[i].Wired = slices.ContainsFunc(labels, func(label string) bool { return SamePort(label, port.Label) })
	}
	return b
}

// placeOutputs lists the ports down the side, but for the error port, which is underneath.
func (b *Box) placeOutputs(labels []string) {
	side, way := b.Right, 1.0
	if b.Node.Flip {
		side, way = b.Left, -1
	}
	y, fails := b.Top, false
	for _, label := range labels {
		if b.Spec.CanFail && label == workflow.ErrorPort {
			fails = true
			continue
		}
		y += Grid
		b.Outputs = append(b.Outputs, Port{Label: label, At: Point{X: side, Y: y}, Way: Point{X: way}})
	}
	b.Bottom = max(b.Bottom, y+Grid)
	if fails {
		b.Outputs = append(b.Outputs, Port{Label: workflow.ErrorPort, At: Point{X: side - way*Grid, Y: b.Bottom}, Way: Point{Y: 1}})
	}
}

// Input is where wires enter.
func (b *Box) Input() Port {
	if b.Node.Flip {
		return Port{At: Point{X: b.Right, Y: b.Top + Grid}, Way: Point{X: 1}}
	}
	return Port{At: Point{X: b.Left, Y: b.Top + Grid}, Way: Point{X: -1}}
}

// Output returns the port with a label.
func (b *Box) Output(label string) (Port, bool) {
	for _, port := range b.Outputs {
		if SamePort(port.Label, label) {
			return port, true
		}
	}
	return Port{}, false
}

// LabelRoom is the width that the labels of the ports take beside the box.
func (b *Box) LabelRoom() (room float64) {
	for _, port := range b.Outputs {
		if port.Way.Y == 0 {
			room = max(room, port.LabelWidth())
		}
	}
	return Grid * math.Ceil(max(0, room-Grid)/Grid)
}
