package layout

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"cultivar/core/workflow"
)

// ManyNodes is about how many can move at once with their wires still routed within a frame.
const ManyNodes = 40

// Diagram is one level of a graph, ready to draw.
type Diagram struct {
	Boxes  []*Box // in the graph's order, the last on top
	Wires  []*Wire
	Broken []workflow.Edge // these name a node that is not there
	Bounds Rect

	byID   map[string]*Box
	byLeft []*Box
}

// Wire is an edge with the way it takes.
type Wire struct {
	Edge     workflow.Edge
	From, To Port
	Points   []Point // close enough to look smooth
	Bounds   Rect

	corners []Point // of a detour, before it was moved clear of others; nil for a curve
}

// Measure returns a diagram without wires.
func Measure(catalog workflow.Catalog, g *workflow.Graph) *Diagram {
	labels := make(map[string][]string, len(g.Nodes))
	for _, edge := range g.Edges {
		labels[edge.Source] = append(labels[edge.Source], edge.Label)
	}
	d := &Diagram{byID: make(map[string]*Box, len(g.Nodes))}
	for i, node := range g.Nodes {
		box := NewBox(SpecOf(catalog, node), node, labels[node.ID])
		if i == 0 {
			d.Bounds = box.Rect
		}
		d.Boxes, d.Bounds = append(d.Boxes, box), d.Bounds.Union(box.Rect)
		if d.byID[node.ID] == nil {
			d.byID[node.ID] = box
		}
	}
	d.byLeft = slices.Clone(d.Boxes)
	slices.SortFunc(d.byLeft, func(a, b *Box) int { return cmp.Compare(a.Left, b.Left) })
	return d
}

// New returns a diagram whose wires go around its nodes. Wires that are far from
// whatever changed since an earlier diagram, which may be nil, keep their way.
func New(catalog workflow.Catalog, g *workflow.Graph, earlier *Diagram) *Diagram {
	d := Measure(catalog, g)
	kept := d.undisturbed(earlier)
	router := router{diagram: d, effort: startingEffort}
	wires := make([]Wire, len(g.Edges))
	for i, edge := range g.Edges {
		source, target := d.byID[edge.Source], d.byID[edge.Target]
		if source == nil || target == nil {
			d.Broken = append(d.Broken, edge)
			continue
		}
		wire := &wires[i]
		wire.Edge, wire.To = edge, target.Input()
		wire.From, _ = source.Output(edge.Label)
		if old := kept[[2]Port{wire.From, wire.To}]; old != nil {
			wire.Points, wire.corners = old.Points, old.corners
		} else {
			router.route(wire, source, target)
		}
		d.Wires = append(d.Wires, wire)
	}
	d.separate()
	for _, wire := range d.Wires {
		wire.Bounds = bounds(wire.Points)
		d.Bounds = d.Bounds.Union(wire.Bounds)
	}
	return d
}

// Stretched returns the diagram for the same graph with some nodes moved. No
// wire looks for a new way: each stays, moves with both its ends, or is a plain curve.
func (d *Diagram) Stretched(catalog workflow.Catalog, moved *workflow.Graph) *Diagram {
	next := Measure(catalog, moved)
	for _, old := range d.Wires {
		wire := &Wire{Edge: old.Edge, To: next.byID[old.Edge.Target].Input(), Points: old.Points}
		wire.From, _ = next.byID[old.Edge.Source].Output(old.Edge.Label)
		if by := minus(wire.From.At, old.From.At); distance(by, minus(wire.To.At, old.To.At)) > 0.01 {
			wire.Points = Curve(wire.From, wire.To)
		} else if by != (Point{}) {
			wire.Points = make([]Point, len(old.Points))
			for i, point := range old.Points {
				wire.Points[i] = along(point, by, 1)
			}
		}
		wire.Bounds = bounds(wire.Points)
		next.Wires = append(next.Wires, wire)
	}
	return next
}

// undisturbed returns the earlier wires near which no box has come or gone.
func (d *Diagram) undisturbed(earlier *Diagram) map[[2]Port]*Wire {
	if earlier == nil {
		return nil
	}
	var changed []Rect
	for _, pair := range [][2]*Diagram{{d, earlier}, {earlier, d}} {
		for _, box := range pair[0].Boxes {
			if other := pair[1].byID[box.Node.ID]; other == nil || other.Rect != box.Rect {
				changed = append(changed, box.Grow(Gap))
			}
		}
	}
	if len(changed) > 4*ManyNodes {
		return nil
	}
	kept := make(map[[2]Port]*Wire, len(earlier.Wires))
	for _, wire := range earlier.Wires {
		if !slices.ContainsFunc(changed, wire.Bounds.Overlaps) {
			kept[[2]Port{wire.From, wire.To}] = wire
		}
	}
	return kept
}

func bounds(points []Point) Rect {
	r := span(points[0], points[0])
	for _, point := range points[1:] {
		r = r.Union(span(point, point))
	}
	return r
}

// Box returns the box of the node with an id, or nil.
func (d *Diagram) Box(id string) *Box { return d.byID[id] }

// Within lists the boxes that overlap an area, from left to right.
func (d *Diagram) Within(area Rect) (boxes []*Box) {
	first := sort.Search(len(d.byLeft), func(i int) bool { return d.byLeft[i].Left > area.Left-noteWidth })
	for _, box := range d.byLeft[first:] {
		if box.Left >= area.Right {
			break
		}
		if box.Overlaps(area) {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

// Vacancy returns the first place at or below an area where it is clear of every box.
func (d *Diagram) Vacancy(area Rect) Point {
	for {
		inWay := d.Within(area.Grow(Grid - 1))
		if len(inWay) == 0 {
			return Point{X: area.Left, Y: area.Top}
		}
		down := snap(inWay[0].Bottom + Gap - area.Top)
		area.Top, area.Bottom = area.Top+down, area.Bottom+down
	}
}

// Crowded reports whether any two boxes overlap.
func (d *Diagram) Crowded() bool {
	return slices.ContainsFunc(d.Boxes, func(box *Box) bool { return len(d.Within(box.Rect)) > 1 })
}

// Toward returns the node that lies nearest beyond an area in a direction, or nil.
func (d *Diagram) Toward(area Rect, way Point) (nearest *workflow.Node) {
	middle := func(r Rect) Point { return Point{X: (r.Left + r.Right) / 2, Y: (r.Top + r.Bottom) / 2} }
	edge, least := math.Abs(dot(way, Point{X: area.Width(), Y: area.Height()}))/2, math.Inf(1)
	for _, box := range d.Boxes {
		offset := minus(middle(box.Rect), middle(area))
		ahead, aside := dot(offset, way), math.Abs(dot(offset, Point{X: way.Y, Y: way.X}))
		if score := ahead + 3*aside; ahead > edge && score < least {
			nearest, least = box.Node, score
		}
	}
	return nearest
}
