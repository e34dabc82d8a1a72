// Package nodes holds the node types, one to a file.
package nodes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cultivar/core/flow"
	"cultivar/core/project"
	"cultivar/core/workflow"
)

// Types holds every node type.
var Types = flow.Types{}

// Catalog lists the declarations of the node types.
func Catalog() workflow.Catalog { return Types.Catalog() }

// Register adds a node type. One that can fail gains the fields and the variables
// that go with failing.
func Register(nodeType flow.Type) {
	if nodeType.CanFail {
		for _, field := range []workflow.Field{timeoutField(nil), retriesField} {
			if !slices.ContainsFunc(nodeType.Fields, func(own workflow.Field) bool { return own.Key == field.Key }) {
				nodeType.Fields = append(nodeType.Fields, field)
			}
		}
	}
	Types[nodeType.Type] = &nodeType
}

func timeoutField(seconds any) workflow.Field {
	return workflow.Field{
		Key: "timeout", Label: "Timeout", Kind: workflow.Number, Default: seconds, Advanced: seconds == nil,
		Help: "Seconds after which the node fails. 0 is no limit.", Max: 1e9,
	}
}

var retriesField = workflow.Field{
	Key: "retries", Label: "Retries", Kind: workflow.Integer, Default: 0, Max: 1000, Advanced: true,
	Help: "How often to try again after a failure, before the error edge is taken.",
}

var modelField = workflow.Field{
	Key: "model", Label: "Model", Kind: workflow.Model,
	Help: "Empty uses the project's agent. custom:BACKEND:MODEL picks another back end.",
}

func sets(names ...string) func(workflow.Config) []string {
	return func(workflow.Config) []string { return names }
}

func ports(names ...string) func(workflow.Config) []string { return sets(names...) }

// summarize shows the first line of a field.
func summarize(field string) func(workflow.Config) string {
	return func(config workflow.Config) string {
		for line := range strings.Lines(config.Text(field)) {
			if line = strings.TrimSpace(line); line != "" {
				return line
			}
		}
		return ""
	}
}

// chain returns a graph of nodes of the given types, one after another.
func chain(types ...string) *workflow.Graph {
	g := &workflow.Graph{}
	for i, name := range types {
		g.Nodes = append(g.Nodes, &workflow.Node{ID: name, Type: name, Config: workflow.Config{}, Position: workflow.Point{X: float64(280 * i)}})
		if i > 0 {
			g.Edges = append(g.Edges, workflow.Edge{Source: types[i-1], Target: name})
		}
	}
	return g
}

func nothing(context.Context, *flow.Step) error { return nil }

func needsFiles(p *project.Project, _ *workflow.Graph, _ workflow.Path) error {
	if p.Candidate.Kind != "files" {
		return fmt.Errorf(`it works on folders of code, but candidate.kind is %q; use an "evolve" node, as in builtin:auto`, p.Candidate.Kind)
	}
	return nil
}

func needsEvolve(_ *project.Project, g *workflow.Graph, path workflow.Path) error {
	for path = path.Parent(); path != ""; path = path.Parent() {
		if g.Find(path).Type == "evolve" {
			return nil
		}
	}
	return errOutsideEvolve
}

var errOutsideEvolve = errors.New(`it only works inside an "evolve" node`)
