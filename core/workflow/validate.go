package workflow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cultivar/core/jsonfile"
)

// Problem is a fault in a workflow. A warning does not keep it from running.
type Problem struct {
	Path    Path   // the node; for a fault of a whole graph, the node whose body it is
	Field   string // empty unless one setting is at fault
	Message string
	Warning bool
}

// In places the problem in a file.
func (p Problem) In(file string) *jsonfile.Problem {
	var place []string
	if p.Path != "" {
		place = append(place, fmt.Sprintf("node %q", p.Path))
	}
	if p.Field != "" {
		place = append(place, "field "+p.Field)
	}
	return &jsonfile.Problem{File: file, Place: strings.Join(place, ", "), Message: p.Message}
}

// Variables lists the names that a graph's nodes set, and the given ones.
func (c Catalog) Variables(g *Graph, given []string) []string {
	names := slices.Clone(given)
	for _, node := range g.All {
		if spec := c[node.Type]; spec != nil && !node.Disabled {
			names = append(names, spec.Variables(node)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Validate finds a graph's problems. given are the variables set from outside it.
func (c Catalog) Validate(g *Graph, given []string) []Problem {
	v := validator{catalog: c, variables: c.Variables(g, given)}
	v.graph("", g)
	return v.problems
}

type validator struct {
	catalog   Catalog
	variables []string // sorted
	problems  []Problem
}

func (v *validator) refuse(path Path, field, format string, args ...any) {
	v.problems = append(v.problems, Problem{path, field, fmt.Sprintf(format, args...), false})
}

func (v *validator) warn(path Path, field, format string, args ...any) {
	v.problems = append(v.problems, Problem{path, field, fmt.Sprintf(format, args...), true})
}

func (v *validator) graph(parent Path, g *Graph) {
	nodes := make(map[string]*Node, len(g.Nodes))
	for i, node := range g.Nodes {
		if node.ID == "" {
			v.refuse(parent, "", "nodes[%d] has no id; give it one", i)
		} else if nodes[node.ID] != nil {
			v.refuse(parent.Child(node.ID), "", "two nodes have this id; rename one")
		}
		nodes[node.ID] = node
	}
	exits := map[string][]Edge{}
	for _, edge := range g.Edges {
		if v.edge(parent, edge, nodes) {
			exits[edge.Source] = append(exits[edge.Source], edge)
		}
	}
	start := g.Start()
	if start == nil {
		v.refuse(parent, "", `there is no "start" node; add one and connect it`)
	}
	reached := reachable(start, exits)
	for _, node := range g.Nodes {
		path, spec := parent.Child(node.ID), v.catalog[node.Type]
		if spec == nil {
			v.refuse(path, "", "%q is not a node type%s", node.Type, suggest(node.Type, slices.Sorted(maps.Keys(v.catalog))))
			continue
		}
		before := len(v.problems)
		v.node(path, node, spec)
		v.exits(path, node, spec, exits[node.ID])
		if idle := !reached[node.ID]; idle || node.Disabled {
			// A node that cannot run cannot spoil the run.
			for i := before; i < len(v.problems); i++ {
				v.problems[i].Warning = true
			}
			if idle && start != nil && (!spec.NoInput || !spec.NoOutput) {
				v.warn(path, "", "nothing leads here from the start, so it never runs")
			}
		}
	}
}

// Start returns the node where a graph begins, or nil.
func (g *Graph) Start() *Node {
	for _, node := range g.Nodes {
		if node.Type == "start" {
			return node
		}
	}
	return nil
}

func reachable(start *Node, exits map[string][]Edge) map[string]bool {
	reached := map[string]bool{}
	if start == nil {
		return reached
	}
	reached[start.ID] = true
	for queue := []string{start.ID}; len(queue) > 0; queue = queue[1:] {
		for _, edge := range exits[queue[0]] {
			if !reached[edge.Target] {
				reached[edge.Target] = true
				queue = append(queue, edge.Target)
			}
		}
	}
	return reached
}

func (v *validator) edge(parent Path, edge Edge, nodes map[string]*Node) bool {
	switch {
	case nodes[edge.Source] == nil:
		v.warn(parent, "", "the edge to %q comes from %q, which is not a node; remove it", edge.Target, edge.Source)
	case nodes[edge.Target] == nil:
		v.refuse(parent.Child(edge.Source), "", "its edge leads to %q, which is not a node; correct or remove the edge", edge.Target)
	default:
		return true
	}
	return false
}

func (v *validator) exits(path Path, node *Node, spec *Spec, edges []Edge) {
	ports := spec.Outputs(node)
	taken := map[string]bool{}
	for _, edge := range edges {
		label := strings.ToLower(edge.Label)
		known := slices.ContainsFunc(ports, func(port string) bool { return strings.EqualFold(port, label) })
		switch {
		case spec.NoOutput:
			v.warn(path, "", "the edge to %q is never taken, because the graph ends here", edge.Target)
		case taken[label]:
			v.warn(path, "", "the edge to %q is never taken: an earlier one leaves by the same port; use a parallel loop to do both", edge.Target)
		case spec.Ports != nil && !spec.FreePorts && !known && label != "":
			v.refuse(path, "", "the edge to %q is labelled %q; the ports are %s", edge.Target, edge.Label, strings.Join(ports, ", "))
		}
		taken[label] = true
	}
	if len(edges) == 0 && !spec.NoOutput {
		v.warn(path, "", "nothing follows, so the graph ends here; connect it to an End node")
	}
}

func suggest(word string, names []string) string {
	if meant := jsonfile.Closest(word, names); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return "; use one of " + strings.Join(names, ", ")
}
