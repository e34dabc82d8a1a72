// Package flow walks a workflow: one node at a time in each thread, with enough
// written down before each step that a stopped run goes on from the same node.
package flow

import (
	"context"
	"fmt"

	"cultivar/core/project"
	"cultivar/core/workflow"
)

// Type is a node type: its declaration and what it does.
type Type struct {
	workflow.Spec
	Effect Effect
	// SpentPort, if set, is the port by which the node leaves when a budget runs
	// out. A larger budget later returns the run to this node.
	SpentPort *string
	// OwnTimeout says that Run applies the timeout field to the work that it is
	// meant for, and not to waiting.
	OwnTimeout bool
	// Fits, if set, says why the node cannot work at a place in a project's workflow.
	Fits func(*project.Project, *workflow.Graph, workflow.Path) error
	Run  func(context.Context, *Step) error
}

// Effect says what happens if a node runs again after a crash.
type Effect int

// The effects of a node.
const (
	// Pure nodes only change variables, so running one again is harmless.
	Pure Effect = iota
	// Journaled nodes record their own result under Step.Key, and find it there again.
	Journaled
	// External nodes act on the world. The thread is saved before and after, and
	// only one that was cut short runs again.
	External
)

// Types holds the node types by name.
type Types map[string]*Type

// Catalog returns their declarations.
func (t Types) Catalog() workflow.Catalog {
	catalog := workflow.Catalog{}
	for name, nodeType := range t {
		catalog[name] = &nodeType.Spec
	}
	return catalog
}

// NodeError is a failure that no error edge handled.
type NodeError struct {
	Path  workflow.Path
	Title string
	Err   error
}

func (e *NodeError) Error() string { return fmt.Sprintf("node %q (%s): %v", e.Path, e.Title, e.Err) }
func (e *NodeError) Unwrap() error { return e.Err }
