// Package workflowtest makes graphs for tests and benchmarks.
package workflowtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"cultivar/core/workflow"
)

// Sketch returns a graph of nodes, each "id:type", laid in a row, and of wires,
// each "source>target" or "source.port>target".
func Sketch(nodes, wires string) *workflow.Graph {
	g := &workflow.Graph{}
	for i, node := range strings.Fields(nodes) {
		id, nodeType, _ := strings.Cut(node, ":")
		g.Nodes = append(g.Nodes, &workflow.Node{ID: id, Type: nodeType, Position: workflow.Point{X: float64(i) * 288}, Config: workflow.Config{}})
	}
	for wire := range strings.FieldsSeq(wires) {
		from, target, _ := strings.Cut(wire, ">")
		source, port, _ := strings.Cut(from, ".")
		g.Edges = append(g.Edges, workflow.Edge{Source: source, Target: target, Label: port})
	}
	return g
}

// Wires writes a graph's edges as Sketch reads them.
func Wires(g *workflow.Graph) string {
	var wires []string
	for _, edge := range g.Edges {
		wires = append(wires, strings.TrimSuffix(edge.Source+"."+edge.Label, ".")+">"+edge.Target)
	}
	return strings.Join(wires, " ")
}

var stages = []workflow.Node{
	{Type: "next_experiment", Label: "Clone"},
	{Type: "llm_generate", Label: "Improve", Config: workflow.Config{"user_template": "Improve the strategy.", "file_permission_mode": "forbid"}},
	{Type: "run_shell", Label: "Build", Config: workflow.Config{"command": "make all"}},
	{Type: "evaluate", Label: "Score"},
	{Type: "condition", Label: "Better", Config: workflow.Config{"expression": "cycle > 2"}},
	{Type: "set_variables", Label: "Count", Config: workflow.Config{"assignments": "tries = 0"}},
}

// Large returns a valid graph of n nodes, all at the origin: rounds of six steps,
// each with a loop and an error wire, so that there are four wires to three nodes.
func Large(n int) *workflow.Graph {
	g, id := &workflow.Graph{}, func(i int) string { return fmt.Sprint("n", min(i, n-1)) }
	g.Nodes, g.Edges = []*workflow.Node{{ID: id(0), Type: "start"}}, []workflow.Edge{{Source: id(0), Target: id(1)}}
	for i := 1; i < n-1; i++ {
		node := stages[(i-1)%len(stages)]
		node.ID, node.Label = id(i), fmt.Sprint(node.Label, " ", (i-1)/len(stages)+1)
		onward := workflow.Edge{Source: id(i), Target: id(i + 1)}
		switch node.Type {
		case "next_experiment":
			onward.Label = "next"
		case "condition":
			onward.Label = "true"
			g.Edges = append(g.Edges, workflow.Edge{Source: id(i), Target: id(i - 3), Label: "false"})
		case "run_shell":
			g.Edges = append(g.Edges, workflow.Edge{Source: id(i), Target: id(i + 3), Label: workflow.ErrorPort})
		}
		g.Nodes, g.Edges = append(g.Nodes, &node), append(g.Edges, onward)
	}
	g.Nodes = append(g.Nodes, &workflow.Node{ID: id(n - 1), Type: "end"})
	return g
}

// Tangle generates what an imported file may hold: any types, piled anywhere and wired any way.
func Tangle(catalog workflow.Catalog) *rapid.Generator[*workflow.Graph] {
	return rapid.Custom(func(t *rapid.T) *workflow.Graph {
		g, specs := &workflow.Graph{}, append(catalog.Sorted(), &workflow.Spec{Type: "unheard_of"})
		n := rapid.IntRange(1, 25).Draw(t, "nodes")
		for i := range n {
			node := rapid.SampledFrom(specs).Draw(t, "type").NewNode(fmt.Sprint("n", i))
			node.Position = workflow.Point{X: rapid.Float64Range(-900, 900).Draw(t, "x"), Y: rapid.Float64Range(-900, 900).Draw(t, "y")}
			node.Flip = rapid.Bool().Draw(t, "flip")
			g.Nodes = append(g.Nodes, node)
		}
		end := rapid.Map(rapid.IntRange(0, n), func(i int) string { return fmt.Sprint("n", i) }) // the last is no node
		labels := rapid.SampledFrom([]string{"", "", "", "True", "false", "error", "a rather long label"})
		for range rapid.IntRange(0, 2*n).Draw(t, "edges") {
			g.Edges = append(g.Edges, workflow.Edge{Source: end.Draw(t, "source"), Target: end.Draw(t, "target"), Label: labels.Draw(t, "label")})
		}
		return g
	})
}
