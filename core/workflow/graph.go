// Package workflow is the node graph that says how to search: its model, its
// file format and its validation.
package workflow

import (
	"maps"
	"slices"
	"strings"

	"cultivar/core/jsonfile"
)

// ErrorPort labels the edge that is taken when a node fails.
const ErrorPort = "error"

// Graph is a workflow, or the body of one of its nodes. Ids are local to it.
type Graph struct {
	Nodes []*Node
	Edges []Edge
	// Globals are variables that came with the file; the config's win over them.
	Globals map[string]any

	unknown []jsonfile.Member
	wrapper []jsonfile.Member // the file's outer object, if the graph was inside one
}

// Node is one step of a graph.
type Node struct {
	ID       string
	Type     string
	Label    string
	Position Point
	Flip     bool // draws the input on the right
	Disabled bool // passed through without running
	// Breakpoint pauses a run in the window before this node.
	Breakpoint bool
	Config     Config
	Body       *Graph // config.sub_graph in the file

	unknown []jsonfile.Member
}

// Point is a place on the canvas.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Edge leads from the port of Source that Label names to Target.
type Edge struct {
	Source, Target, Label string

	unknown string // a JSON object; text keeps edges comparable
}

// Path names a node through the nodes that contain it, as in "search/evaluate".
// The empty path is the workflow itself.
type Path string

var (
	escapeID   = strings.NewReplacer("%", "%25", "/", "%2F")
	unescapeID = strings.NewReplacer("%25", "%", "%2F", "/")
)

// Child returns the path of a node in p's body.
func (p Path) Child(id string) Path {
	if p == "" {
		return Path(escapeID.Replace(id))
	}
	return p + "/" + Path(escapeID.Replace(id))
}

// Parent returns the path of the node that contains p.
func (p Path) Parent() Path { return p[:max(0, strings.LastIndexByte(string(p), '/'))] }

// IDs lists the path's node ids, outermost first.
func (p Path) IDs() []string {
	if p == "" {
		return nil
	}
	ids := strings.Split(string(p), "/")
	for i, id := range ids {
		ids[i] = unescapeID.Replace(id)
	}
	return ids
}

// Node returns the node with an id, or nil.
func (g *Graph) Node(id string) *Node {
	for _, node := range g.Nodes {
		if node.ID == id {
			return node
		}
	}
	return nil
}

// Find returns the node at a path, or nil.
func (g *Graph) Find(path Path) (node *Node) {
	for _, id := range path.IDs() {
		if g == nil {
			return nil
		}
		if node = g.Node(id); node == nil {
			return nil
		}
		g = node.Body
	}
	return node
}

// All yields every node, each before those of its body.
func (g *Graph) All(yield func(Path, *Node) bool) { g.visit("", yield) }

func (g *Graph) visit(parent Path, yield func(Path, *Node) bool) bool {
	for _, node := range g.Nodes {
		path := parent.Child(node.ID)
		if !yield(path, node) || node.Body != nil && !node.Body.visit(path, yield) {
			return false
		}
	}
	return true
}

// Clone returns a copy that can be edited. Config values are replaced, never
// altered in place, so the copy shares them.
func (g *Graph) Clone() *Graph {
	if g == nil {
		return nil
	}
	clone := *g
	clone.Edges = slices.Clone(g.Edges)
	clone.Nodes = make([]*Node, len(g.Nodes))
	for i, node := range g.Nodes {
		clone.Nodes[i] = node.Clone()
	}
	return &clone
}

// Clone returns a copy that can be edited.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Config = maps.Clone(n.Config)
	clone.Body = n.Body.Clone()
	return &clone
}
