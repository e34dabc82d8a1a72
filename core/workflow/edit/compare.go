package edit

import (
	"reflect"
	"slices"

	"cultivar/core/workflow"
)

// Change is what became of a node.
type Change int

// The changes. Moving a node is none.
const (
	Unchanged Change = iota
	Added
	Changed // its settings, its body or where it leads
	Removed
)

// Compare returns what became of each node that changed between two states of one level.
// Either may be nil.
func Compare(before, after *workflow.Graph) map[string]Change {
	changes, was, is := map[string]Change{}, outline(before), outline(after)
	for id, node := range is {
		if old, existed := was[id]; !existed {
			changes[id] = Added
		} else if !reflect.DeepEqual(old, node) {
			changes[id] = Changed
		}
	}
	for id := range was {
		if _, exists := is[id]; !exists {
			changes[id] = Removed
		}
	}
	return changes
}

type wiredNode struct {
	node  workflow.Node
	leads map[string]string
}

func outline(g *workflow.Graph) map[string]wiredNode {
	nodes := map[string]wiredNode{}
	if g == nil {
		return nodes
	}
	for _, node := range g.Nodes {
		unplaced := *node
		if unplaced.Position = (workflow.Point{}); len(node.Config) == 0 {
			unplaced.Config = nil
		}
		nodes[node.ID] = wiredNode{unplaced, map[string]string{}}
	}
	for _, edge := range g.Edges {
		if source, exists := nodes[edge.Source]; exists {
			source.leads[edge.Label] = edge.Target
		}
	}
	return nodes
}

// Preceding returns a graph of the nodes that may have run by the time the one at a
// path does, at its own level and at those around it.
func Preceding(g *workflow.Graph, path workflow.Path) *workflow.Graph {
	earlier := &workflow.Graph{Globals: g.Globals}
	for ids := path.IDs(); len(ids) > 0 && g != nil && g.Node(ids[0]) != nil; ids = ids[1:] {
		var sources []string
		for _, edge := range g.Edges {
			if edge.Target == ids[0] {
				sources = append(sources, edge.Source)
			}
		}
		earlier.Nodes = slices.Concat(earlier.Nodes, Extract(g, Reach(g, sources, true)).Nodes)
		around := *g.Node(ids[0])
		if g, around.Body = around.Body, nil; len(ids) > 1 {
			earlier.Nodes = append(earlier.Nodes, &around)
		}
	}
	return earlier
}
