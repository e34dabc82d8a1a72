package workflow

import (
	"fmt"
	"slices"

	"github.com/goccy/go-json"

	"cultivar/core/jsonfile"
)

// MaxNodes bounds one graph.
const MaxNodes = 20_000

const bodyKey = "sub_graph"

// Load reads a workflow file.
func Load(file string) (*Graph, error) {
	data, err := jsonfile.Read(file)
	if err != nil {
		return nil, err
	}
	return Parse(file, data)
}

// Parse reads a graph, bare or wrapped as {"workflow": ..., "global_vars": ...}.
// file names it in errors. Fields it does not know are kept for saving.
func Parse(file string, data []byte) (*Graph, error) {
	if err := jsonfile.CheckSyntax(file, data); err != nil {
		return nil, err
	}
	var inner json.RawMessage
	var globals map[string]any
	wrapper, err := take(file, "", data, map[string]any{"workflow": &inner, "global_vars": &globals})
	if err != nil {
		return nil, err
	}
	if inner == nil {
		inner, wrapper = jsonfile.Object(wrapper), nil
	}
	graph, err := parseGraph(file, "", inner)
	if err != nil {
		return nil, err
	}
	graph.Globals, graph.wrapper = globals, wrapper
	return graph, nil
}

// Save writes the graph so that a crash leaves the old file or the new one.
func (g *Graph) Save(file string) error { return jsonfile.Write(file, g) }

func parseGraph(file, place string, data []byte) (graph *Graph, err error) {
	var nodes, edges []json.RawMessage
	graph = &Graph{}
	if graph.unknown, err = take(file, place, data, map[string]any{"nodes": &nodes, "edges": &edges}); err != nil {
		return nil, err
	}
	if len(nodes) > MaxNodes {
		return nil, &jsonfile.Problem{File: file, Place: place, Message: fmt.Sprintf("a graph holds at most %d nodes; move some into subloops", MaxNodes)}
	}
	for i, data := range nodes {
		node, err := parseNode(file, jsonfile.Join(place, fmt.Sprintf("nodes[%d]", i)), data)
		if err != nil {
			return nil, err
		}
		graph.Nodes = append(graph.Nodes, node)
	}
	for i, data := range edges {
		var edge Edge
		var label any
		fields := map[string]any{"source": &edge.Source, "target": &edge.Target, "label": &label}
		unknown, err := take(file, jsonfile.Join(place, fmt.Sprintf("edges[%d]", i)), data, fields)
		if err != nil {
			return nil, err
		}
		if edge.Label = text(label); unknown != nil {
			edge.unknown = string(jsonfile.Object(unknown))
		}
		graph.Edges = append(graph.Edges, edge)
	}
	return graph, nil
}

func parseNode(file, place string, data []byte) (node *Node, err error) {
	var config, body json.RawMessage
	node = &Node{Config: Config{}}
	node.unknown, err = take(file, place, data, map[string]any{
		"id": &node.ID, "type": &node.Type, "label": &node.Label, "position": &node.Position,
		"flip": &node.Flip, "disabled": &node.Disabled, "breakpoint": &node.Breakpoint, "config": &config,
	})
	if err != nil || config == nil {
		return node, err
	}
	place = jsonfile.Join(place, "config")
	fields, err := take(file, place, config, map[string]any{bodyKey: &body})
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(jsonfile.Object(fields), &node.Config); err != nil {
		return nil, &jsonfile.Problem{File: file, Place: place, Message: err.Error()}
	}
	if body != nil {
		node.Body, err = parseGraph(file, jsonfile.Join(place, bodyKey), body)
	}
	return node, err
}

// take decodes an object's known fields into their targets and returns the rest.
func take(file, place string, object []byte, targets map[string]any) (rest []jsonfile.Member, err error) {
	members, err := jsonfile.Members(object)
	if err != nil {
		return nil, &jsonfile.Problem{File: file, Place: place, Message: err.Error()}
	}
	for _, member := range members {
		target, known := targets[member.Key]
		if !known {
			rest = append(rest, member)
		} else if err := jsonfile.Decode(file, jsonfile.Join(place, member.Key), member.Value, target, jsonfile.IgnoreUnknown); err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// MarshalJSON writes the graph in the form it was read in.
func (g *Graph) MarshalJSON() ([]byte, error) {
	graph, err := extend(struct {
		Nodes []*Node `json:"nodes"`
		Edges []Edge  `json:"edges"`
	}{append([]*Node{}, g.Nodes...), append([]Edge{}, g.Edges...)}, g.unknown)
	if err != nil || g.wrapper == nil && g.Globals == nil {
		return graph, err
	}
	return extend(struct {
		Workflow json.RawMessage `json:"workflow"`
		Globals  map[string]any  `json:"global_vars,omitempty"`
	}{graph, g.Globals}, g.wrapper)
}

// MarshalJSON writes the node with the fields it was read with.
func (n *Node) MarshalJSON() ([]byte, error) {
	config, err := jsonfile.Marshal(n.Config)
	if err == nil && n.Body != nil {
		config, err = jsonfile.Set(config, []string{bodyKey}, n.Body)
	}
	if err != nil {
		return nil, err
	}
	if string(config) == "null" {
		config = []byte("{}")
	}
	return extend(struct {
		ID         string          `json:"id"`
		Type       string          `json:"type"`
		Label      string          `json:"label,omitempty"`
		Position   Point           `json:"position"`
		Flip       bool            `json:"flip,omitempty"`
		Disabled   bool            `json:"disabled,omitempty"`
		Breakpoint bool            `json:"breakpoint,omitempty"`
		Config     json.RawMessage `json:"config"`
	}{n.ID, n.Type, n.Label, n.Position, n.Flip, n.Disabled, n.Breakpoint, config}, n.unknown)
}

// MarshalJSON writes the edge with the fields it was read with.
func (e Edge) MarshalJSON() ([]byte, error) {
	unknown, _ := jsonfile.Members([]byte(e.unknown)) // none if it is empty
	return extend(struct {
		Source string `json:"source"`
		Target string `json:"target"`
		Label  string `json:"label,omitempty"`
	}{e.Source, e.Target, e.Label}, unknown)
}

// extend encodes a struct that has at least one field, followed by more fields.
func extend(known any, more []jsonfile.Member) ([]byte, error) {
	object, err := jsonfile.Marshal(known)
	if err != nil || len(more) == 0 {
		return object, err
	}
	return slices.Concat(object[:len(object)-1], []byte(","), jsonfile.Object(more)[1:]), nil
}
