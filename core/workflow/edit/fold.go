package edit

import (
	"errors"
	"fmt"
	"slices"

	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
)

// Fold moves nodes into a new subloop that takes their place, and returns its id.
// They must have one way in and one way on, so that the workflow does as before.
func (d *Draft) Fold(ids []string) (string, error) {
	body, inside := Extract(d.Graph, ids), setOf(ids)
	entry, exit, err := d.gates(body, inside)
	if err != nil {
		return "", err
	}
	area := layout.Measure(d.catalog, body).Bounds
	id, err := d.Add("subloop", workflow.Point{X: area.Left, Y: area.Top})
	if err != nil {
		return "", err
	}
	inner := &Draft{Graph: body, catalog: d.catalog}
	start, startErr := inner.Add("start", workflow.Point{X: area.Left - 3*layout.Gap - layout.Grid, Y: body.Node(entry).Position.Y})
	end, endErr := inner.Add("end", workflow.Point{X: area.Right + 2*layout.Gap, Y: area.Top})
	if err := errors.Join(startErr, endErr); err != nil {
		return "", err
	}
	body.Edges = append(body.Edges, workflow.Edge{Source: start, Target: entry})
	for i, edge := range d.Edges {
		if inside[edge.Source] && !inside[edge.Target] {
			edge.Target = end
			body.Edges = append(body.Edges, edge)
		} else if inside[edge.Target] {
			d.Edges[i].Target = id
		}
	}
	d.Remove(ids)
	if exit != "" {
		d.Edges = append(d.Edges, workflow.Edge{Source: id, Target: exit})
	}
	d.Update([]string{id}, func(node *workflow.Node) { node.Body = body })
	d.Settle(id)
	return id, nil
}

// gates finds the node at which the run enters a selection, and the one it goes on to.
func (d *Draft) gates(body *workflow.Graph, inside map[string]bool) (entry, exit string, err error) {
	for _, edge := range d.Edges {
		switch {
		case inside[edge.Source] == inside[edge.Target]:
		case inside[edge.Target] && entry != "" && entry != edge.Target:
			return "", "", errors.New("wires enter the selection at several nodes, and a subloop has one way in")
		case inside[edge.Target]:
			entry = edge.Target
		case exit != "" && exit != edge.Target:
			return "", "", errors.New("wires leave the selection for several nodes, and a subloop has one way on")
		default:
			exit = edge.Target
		}
	}
	for _, box := range layout.Measure(d.catalog, body).Boxes {
		if box.Shape == layout.Terminal {
			return "", "", fmt.Errorf("“%s” belongs to this level; leave it out of the selection", box.Spec.NodeTitle(box.Node))
		}
		if entry == "" && box.Shape == layout.Card && !slices.ContainsFunc(body.Edges, func(e workflow.Edge) bool { return e.Target == box.Node.ID }) {
			entry = box.Node.ID
		}
	}
	if entry == "" {
		return "", "", errors.New("select the nodes to fold, with one that comes first")
	}
	return entry, exit, nil
}
