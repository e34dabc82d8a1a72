package edit

import (
	"errors"

	"cultivar/core/jsonfile"
	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
)

// Extract returns some nodes with the wires between them.
func Extract(g *workflow.Graph, ids []string) *workflow.Graph {
	chosen, part := setOf(ids), &workflow.Graph{}
	for _, node := range g.Nodes {
		if chosen[node.ID] {
			part.Nodes = append(part.Nodes, node)
		}
	}
	for _, edge := range g.Edges {
		if chosen[edge.Source] && chosen[edge.Target] {
			part.Edges = append(part.Edges, edge)
		}
	}
	return part
}

// Copy returns nodes as text for the clipboard, in the format of a workflow file.
func Copy(g *workflow.Graph, ids []string) (string, error) {
	text, err := jsonfile.Marshal(Extract(g, ids))
	return string(text), err
}

// ReadClipboard reads what Copy wrote, or the text of any workflow file.
func ReadClipboard(text string) (*workflow.Graph, error) {
	part, err := workflow.Parse("the clipboard", []byte(text))
	if err == nil && len(part.Nodes) == 0 {
		err = errors.New("the clipboard holds no nodes")
	}
	return part, err
}

// Paste adds the nodes and wires of another graph, its top left corner at a
// point, and returns the ids that the nodes have here.
func (d *Draft) Paste(part *workflow.Graph, at workflow.Point) ([]string, error) {
	if len(d.Nodes)+len(part.Nodes) > workflow.MaxNodes {
		return nil, errFull
	}
	var ids []string
	area, name, renamed := layout.Measure(d.catalog, part).Bounds, d.namer(), map[string]string{}
	for _, node := range part.Nodes {
		own := *node
		own.ID = name(node.ID)
		own.Position = workflow.Point{X: node.Position.X - area.Left + at.X, Y: node.Position.Y - area.Top + at.Y}
		d.Nodes, ids, renamed[node.ID] = append(d.Nodes, &own), append(ids, own.ID), own.ID
	}
	for _, edge := range part.Edges {
		if edge.Source, edge.Target = renamed[edge.Source], renamed[edge.Target]; edge.Source != "" && edge.Target != "" {
			d.Edges = append(d.Edges, edge)
		}
	}
	return ids, nil
}
