package edit

import (
	"fmt"
	"strings"

	"cultivar/core/jsonfile"
	"cultivar/core/workflow"
)

// ProposalSchema is the JSON Schema of a Proposal.
const ProposalSchema = `{"type": "object", "required": ["summary", "operations"], "additionalProperties": false, "properties": {
"summary": {"type": "string"},
"operations": {"type": "array", "items": {"type": "object", "required": ["op"], "additionalProperties": false, "properties": {
  "op": {"enum": ["add", "set", "remove", "connect", "disconnect"]}, "in": {"type": "string"},
  "id": {"type": "string"}, "type": {"type": "string"}, "label": {"type": "string"}, "config": {"type": "object"},
  "disabled": {"type": "boolean"}, "after": {"type": "string"},
  "source": {"type": "string"}, "port": {"type": "string"}, "target": {"type": "string"}}}}}}`

const instructions = `You edit a workflow: a graph that runs one node at a time, from its start node along its edges.
An edge's label names the port that it leaves by. A port has one edge at most; the usual port is "".
Change only what the request needs, use no tools, and answer with a one-sentence summary and these operations:

- {"op": "add", "id", "type", "label", "config", "after", "port"} adds a node. With "after" it follows that node's
  port, and what followed there now follows the new node's first port.
- {"op": "set", "id", "label", "config", "disabled"} changes what is given. A null in config restores the default.
- {"op": "remove", "id"} deletes a node and joins its neighbours.
- {"op": "connect", "source", "port", "target"} replaces the port's edge.
- {"op": "disconnect", "source", "port"}

Ids are local to their graph. To work in a node's sub_graph, add "in" with the ids that lead there, as in "outer/inner".
If the request cannot be met, give no operations and say why in the summary.
`

// Wish is a request for a change, with what the user was looking at.
type Wish struct {
	Text      string
	Level     workflow.Path
	Selection []string
	Variables []string
}

// Prompt asks an agent for a Proposal.
func Prompt(catalog workflow.Catalog, g *workflow.Graph, wish Wish) (string, error) {
	graph, err := jsonfile.Marshal(g)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	text.WriteString(instructions + "\n# Node types\n")
	for _, spec := range catalog.Sorted() {
		describe(&text, spec)
	}
	fmt.Fprintf(&text, "\n# Variables\nTemplates name them as {name}: %s\n", strings.Join(wish.Variables, ", "))
	fmt.Fprintf(&text, "\n# Workflow\n%s\n", graph)
	fmt.Fprintf(&text, "\nThe user is looking at the graph in %q, and has selected %q.\n", wish.Level, wish.Selection)
	if level := Level(g, wish.Level); level != nil {
		fmt.Fprintf(&text, "Its steps after the start, counted from 1, are %q.\n", steps(level))
	}
	fmt.Fprintf(&text, "\n# Request\n%s\n", wish.Text)
	return text.String(), nil
}

func describe(text *strings.Builder, spec *workflow.Spec) {
	node := spec.NewNode("")
	fmt.Fprintf(text, "\n%s: %s Ports: %q.\n", spec.Type, spec.Help, spec.Outputs(node))
	if node.Body != nil {
		body, _ := jsonfile.Marshal(node.Body) // it holds only JSON values
		fmt.Fprintf(text, "  A new one has the sub_graph %s\n", body)
	}
	for _, field := range spec.Fields {
		fmt.Fprintf(text, "  %s (%s", field.Key, field.Kind)
		if field.Choices != nil {
			fmt.Fprintf(text, " of %q", field.Choices)
		}
		if field.Required {
			text.WriteString(", required")
		}
		if usual := (workflow.Config{"": field.Default}).Text(""); usual != "" {
			fmt.Fprintf(text, ", default %.60q", usual)
		}
		fmt.Fprintf(text, "): %s\n", field.Help)
	}
}

func steps(g *workflow.Graph) []string {
	if start := g.Start(); start != nil {
		return Reach(g, []string{start.ID}, false)[1:]
	}
	return nil
}
