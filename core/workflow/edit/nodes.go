package edit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
)

var errFull = fmt.Errorf("a graph holds at most %d nodes; move some into subloops", workflow.MaxNodes)

// Add makes a node of a type and returns its id.
func (d *Draft) Add(nodeType string, at workflow.Point) (string, error) {
	return d.add(nodeType, d.namer()(nodeType), at)
}

func (d *Draft) add(nodeType, id string, at workflow.Point) (string, error) {
	spec := d.catalog[nodeType]
	if spec == nil {
		return "", fmt.Errorf("there is no node type %q", nodeType)
	}
	if len(d.Nodes) >= workflow.MaxNodes {
		return "", errFull
	}
	node := spec.NewNode(id)
	node.Position = at
	d.Nodes = append(d.Nodes, node)
	return id, nil
}

// namer returns a function that hands out unused ids, each as like the one wished for as it can be.
func (d *Draft) namer() func(wish string) string {
	taken, tried := map[string]bool{}, map[string]int{}
	for _, node := range d.Nodes {
		taken[node.ID] = true
	}
	for _, edge := range d.Edges { // a broken wire must not latch onto a new node
		taken[edge.Source], taken[edge.Target] = true, true
	}
	return func(wish string) string {
		id, stem := wish, strings.TrimRight(wish, "_0123456789")
		for taken[id] || id == "" {
			tried[stem]++
			id = stem + "_" + strconv.Itoa(tried[stem]+1)
		}
		taken[id] = true
		return id
	}
}

// Remove deletes nodes and their wires.
func (d *Draft) Remove(ids []string) {
	gone := setOf(ids)
	d.Nodes = slices.DeleteFunc(d.Nodes, func(node *workflow.Node) bool { return gone[node.ID] })
	d.Edges = slices.DeleteFunc(d.Edges, func(edge workflow.Edge) bool { return gone[edge.Source] || gone[edge.Target] })
}

// Dissolve deletes nodes, and leads the wires that entered them on to what came next.
func (d *Draft) Dissolve(ids []string) {
	gone, onward := setOf(ids), map[string]string{}
	for _, edge := range slices.Backward(d.Edges) {
		if gone[edge.Source] && edge.Label != workflow.ErrorPort {
			onward[edge.Source] = edge.Target
		}
	}
	for i, edge := range d.Edges {
		target := edge.Target
		for hops := 0; gone[target] && hops <= len(ids); hops++ {
			target = onward[target]
		}
		if target != "" && target != edge.Source {
			d.Edges[i].Target = target
		}
	}
	d.Remove(ids)
}

// Move shifts nodes by a distance.
func (d *Draft) Move(ids []string, by workflow.Point) {
	d.Update(ids, func(node *workflow.Node) {
		node.Position.X += by.X
		node.Position.Y += by.Y
	})
}

// Set changes one setting of a node, or returns it to its default if value is nil.
func (d *Draft) Set(id, key string, value any) {
	d.Update([]string{id}, func(node *workflow.Node) {
		if node.Config[key] = value; value == nil {
			delete(node.Config, key)
		}
	})
}

// Toggle turns a flag on for all of the nodes, or off if it is on for all.
func (d *Draft) Toggle(ids []string, flag func(*workflow.Node) *bool) {
	chosen := setOf(ids)
	on := slices.ContainsFunc(d.Nodes, func(node *workflow.Node) bool { return chosen[node.ID] && !*flag(node) })
	d.Update(ids, func(node *workflow.Node) { *flag(node) = on })
}

// Arrange lays the level out afresh.
func (d *Draft) Arrange() {
	for i, position := range layout.Arrange(d.catalog, d.Graph) {
		own := *d.Nodes[i]
		own.Position, own.Flip = position, false
		d.Nodes[i] = &own
	}
}

// Unpile arranges each level that came without positions, and so has all its nodes in one place.
// It changes g itself, which must not be in a Document yet.
func Unpile(catalog workflow.Catalog, g *workflow.Graph) {
	piled := len(g.Nodes) > 1
	for _, node := range g.Nodes {
		if piled = piled && node.Position == g.Nodes[0].Position; node.Body != nil {
			Unpile(catalog, node.Body)
		}
	}
	if piled {
		(&Draft{Graph: g, catalog: catalog}).Arrange()
	}
}

// PlaceAfter puts a node beside another, moving those beyond it along to make room.
func (d *Draft) PlaceAfter(id, anchorID string) {
	diagram := layout.Measure(d.catalog, d.Graph)
	box, anchor := diagram.Box(id), diagram.Box(anchorID)
	way, left := 1.0, anchor.Right+anchor.LabelRoom()+layout.Gap
	if anchor.Node.Flip {
		way, left = -1, anchor.Left-anchor.LabelRoom()-layout.Gap-box.Width()
	}
	place := layout.Rect{Left: left, Top: anchor.Top, Right: left + box.Width(), Bottom: anchor.Top + box.Height()}
	if slices.ContainsFunc(diagram.Within(place), func(other *layout.Box) bool { return other != box }) {
		var beyond []string
		for _, other := range diagram.Boxes {
			if (other.Left-anchor.Left)*way > anchor.Width()/2 {
				beyond = append(beyond, other.Node.ID)
			}
		}
		d.Move(beyond, workflow.Point{X: way * (box.Width() + box.LabelRoom() + layout.Gap)})
	}
	d.Update([]string{id}, func(node *workflow.Node) {
		node.Position, node.Flip = workflow.Point{X: place.Left, Y: place.Top}, anchor.Node.Flip
	})
	d.Settle(id)
}

// Settle moves a node down until it overlaps no other.
func (d *Draft) Settle(id string) {
	others := slices.DeleteFunc(slices.Clone(d.Nodes), func(node *workflow.Node) bool { return node.ID == id })
	vacancy := layout.Measure(d.catalog, &workflow.Graph{Nodes: others, Edges: d.Edges}).Vacancy(d.box(id).Rect)
	d.Update([]string{id}, func(node *workflow.Node) { node.Position = vacancy })
}

func (d *Draft) box(id string) *layout.Box {
	node := d.Node(id)
	if node == nil {
		return nil
	}
	var labels []string
	for _, edge := range d.Edges {
		if edge.Source == id {
			labels = append(labels, edge.Label)
		}
	}
	return layout.NewBox(layout.SpecOf(d.catalog, node), node, labels)
}
