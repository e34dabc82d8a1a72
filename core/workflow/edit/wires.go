package edit

import (
	"errors"
	"fmt"
	"slices"

	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
)

// Refusal says why a port of one node cannot be wired to another node, or is nil.
func Refusal(source *layout.Box, port string, target *layout.Box) error {
	_, exists := source.Output(port)
	switch {
	case source.Spec.NoOutput:
		return fmt.Errorf("nothing can follow “%s”", source.Spec.NodeTitle(source.Node))
	case target.Spec.NoInput:
		return fmt.Errorf("nothing can lead to “%s”", target.Spec.NodeTitle(target.Node))
	case !exists && !source.Spec.FreePorts:
		return fmt.Errorf("“%s” has no output %q", source.Spec.NodeTitle(source.Node), port)
	case source.Node == target.Node && port == "":
		return errors.New("a node that leads only to itself would never end; loop through a condition")
	}
	return nil
}

// Connect wires a port to a node. A port leads one way, so its old wire goes.
func (d *Draft) Connect(source, port, target string) error {
	from, to := d.box(source), d.box(target)
	if from == nil {
		return missing(source)
	} else if to == nil {
		return missing(target)
	}
	if err := Refusal(from, port, to); err != nil {
		return err
	}
	if at := d.leaving(source, port); at >= 0 {
		d.Edges[at].Target = target
	} else {
		d.Edges = append(d.Edges, workflow.Edge{Source: source, Target: target, Label: port})
	}
	return nil
}

func missing(id string) error { return fmt.Errorf("there is no node %q", id) }

// leaving returns the index of the edge from a port, or -1.
func (d *Draft) leaving(source, port string) int {
	return slices.IndexFunc(d.Edges, func(edge workflow.Edge) bool {
		return edge.Source == source && layout.SamePort(edge.Label, port)
	})
}

// Disconnect deletes wires.
func (d *Draft) Disconnect(edges ...workflow.Edge) {
	d.Edges = slices.DeleteFunc(d.Edges, func(edge workflow.Edge) bool { return slices.Contains(edges, edge) })
}

// Reattach gives a wire other ends.
func (d *Draft) Reattach(edge workflow.Edge, source, port, target string) error {
	if err := d.Connect(source, port, target); err != nil {
		return err
	}
	if edge.Source != source || !layout.SamePort(edge.Label, port) {
		d.Disconnect(edge)
	}
	return nil
}

// Relabel moves a wire to the port with another label.
func (d *Draft) Relabel(edge workflow.Edge, label string) error {
	at := slices.Index(d.Edges, edge)
	if at < 0 {
		return errors.New("that wire is gone")
	}
	if other := d.leaving(edge.Source, label); other >= 0 && other != at {
		return fmt.Errorf("another wire of this node is labelled %q", label)
	}
	d.Edges[at].Label = label
	return nil
}

// Splices reports whether a node has the input and output to go in the middle of a wire.
func Splices(box *layout.Box) bool { return !box.Spec.NoInput && len(box.Outputs) > 0 }

// Splice puts a node in the middle of a wire, leaving by its first output.
func (d *Draft) Splice(id string, edge workflow.Edge) error {
	box, at := d.box(id), slices.Index(d.Edges, edge)
	switch {
	case box == nil:
		return missing(id)
	case at < 0 || d.Node(edge.Source) == nil || id == edge.Source || id == edge.Target || !Splices(box):
		return fmt.Errorf("“%s” cannot go in the middle of that wire", box.Spec.NodeTitle(box.Node))
	}
	d.Edges[at].Target = id
	return d.Connect(id, box.Outputs[0].Label, edge.Target)
}

// Insert splices in a node that was dropped on a wire, and makes room for it if it covers another.
func (d *Draft) Insert(id string, edge workflow.Edge) error {
	if err := d.Splice(id, edge); err != nil {
		return err
	}
	if diagram := layout.Measure(d.catalog, d.Graph); len(diagram.Within(diagram.Box(id).Grow(layout.Grid-1))) > 1 {
		d.PlaceAfter(id, edge.Source)
	}
	return nil
}

// Follow makes a node the next after a port, and what was next follow the node.
func (d *Draft) Follow(id, source, port string) error {
	if at, box := d.leaving(source, port), d.box(id); at >= 0 && box != nil && Splices(box) {
		return d.Splice(id, d.Edges[at])
	}
	return d.Connect(source, port, id)
}

// Reach returns the nodes that wires lead to from some nodes, or backwards, those included.
func Reach(g *workflow.Graph, ids []string, backwards bool) []string {
	next := map[string][]string{}
	for _, edge := range g.Edges {
		if backwards {
			edge.Source, edge.Target = edge.Target, edge.Source
		}
		next[edge.Source] = append(next[edge.Source], edge.Target)
	}
	found, seen := slices.Clone(ids), setOf(ids)
	for i := 0; i < len(found); i++ {
		for _, id := range next[found[i]] {
			if !seen[id] {
				seen[id], found = true, append(found, id)
			}
		}
	}
	return found
}
