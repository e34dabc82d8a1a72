// Package edit changes workflows: the operations, their undo history, the
// clipboard's format, and the edits that an agent proposes.
package edit

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"cultivar/core/workflow"
)

// MaxUndo is how many steps can be taken back.
const MaxUndo = 1000

// Document is a workflow with its history. An edit makes a new graph that shares
// what it left alone, so a graph once returned never changes, and other goroutines may read it.
type Document struct {
	catalog    workflow.Catalog
	graph      *workflow.Graph
	saved      *workflow.Graph
	undo, redo []step
	open       string // the Merge of the last edit, while more may join it
}

// Step describes an edit.
type Step struct {
	Name  string        // for menus, as in "Undo Move"
	Level workflow.Path // the node whose body changes; empty for the workflow itself
	// Merge makes one step of successive edits that give the same text here.
	Merge string
}

type step struct {
	Step
	other *workflow.Graph // the graph on the far side of it
}

// NewDocument starts from a saved graph, which the caller must no longer change.
func NewDocument(catalog workflow.Catalog, g *workflow.Graph) *Document {
	return &Document{catalog: catalog, graph: g, saved: g}
}

// Graph returns the workflow as it is now.
func (d *Document) Graph() *workflow.Graph { return d.graph }

// Dirty reports whether the workflow differs from the one last saved.
func (d *Document) Dirty() bool { return d.graph != d.saved }

// MarkSaved records that the workflow is now on disk.
func (d *Document) MarkSaved() { d.saved, d.open = d.graph, "" }

// Edit makes a change, or none at all if it fails.
func (d *Document) Edit(s Step, change func(*Draft) error) error {
	graph, err := Apply(d.catalog, d.graph, s.Level, change)
	if err == nil {
		d.Replace(s, graph)
	}
	return err
}

// Replace makes another graph the workflow, as a step that can be undone.
func (d *Document) Replace(s Step, g *workflow.Graph) {
	if reflect.DeepEqual(g, d.graph) { // quick, since it skips what they share
		return
	}
	if s.Merge == "" || s.Merge != d.open {
		d.undo = append(d.undo[max(0, len(d.undo)+1-MaxUndo):], step{s, d.graph})
	}
	d.graph, d.redo, d.open = g, nil, s.Merge
}

// Revert returns to the workflow as last saved, as a step that can be undone.
func (d *Document) Revert() {
	d.Replace(Step{Name: "Discard changes"}, d.saved)
	d.graph = d.saved // also when they were equal
}

// Seal keeps the next edit from merging with the last.
func (d *Document) Seal() { d.open = "" }

// Undo takes back the last step and returns it, if there is one.
func (d *Document) Undo() (Step, bool) { return d.travel(&d.undo, &d.redo) }

// Redo repeats the step last undone and returns it, if there is one.
func (d *Document) Redo() (Step, bool) { return d.travel(&d.redo, &d.undo) }

// CanUndo reports whether Undo would do anything.
func (d *Document) CanUndo() bool { return len(d.undo) > 0 }

// CanRedo reports whether Redo would do anything.
func (d *Document) CanRedo() bool { return len(d.redo) > 0 }

func (d *Document) travel(from, to *[]step) (Step, bool) {
	if len(*from) == 0 {
		return Step{}, false
	}
	last := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, step{last.Step, d.graph})
	d.graph, d.open = last.other, ""
	return last.Step, true
}

// Level returns the body of the node at a path, the graph itself for the empty
// path, or nil if there is none.
func Level(g *workflow.Graph, path workflow.Path) *workflow.Graph {
	if path == "" {
		return g
	}
	if node := g.Find(path); node != nil {
		return node.Body
	}
	return nil
}

// Apply returns a graph with a change made to one of its levels. g stays as it is.
func Apply(catalog workflow.Catalog, g *workflow.Graph, level workflow.Path, change func(*Draft) error) (*workflow.Graph, error) {
	if Level(g, level) == nil {
		return nil, fmt.Errorf("there is no node with a body at %q", level)
	}
	return descend(catalog, g, level.IDs(), change)
}

func descend(catalog workflow.Catalog, g *workflow.Graph, ids []string, change func(*Draft) error) (_ *workflow.Graph, err error) {
	level := *g
	level.Nodes, level.Edges = slices.Clone(g.Nodes), slices.Clone(g.Edges)
	draft := &Draft{Graph: &level, catalog: catalog}
	if len(ids) == 0 {
		return &level, change(draft)
	}
	draft.Update(ids[:1], func(node *workflow.Node) {
		if node.Body != nil {
			node.Body, err = descend(catalog, node.Body, ids[1:], change)
		}
	})
	return &level, err
}

// Draft is one level of a graph during an edit. Its lists are its own, but its
// nodes are shared: change them through Update.
type Draft struct {
	*workflow.Graph
	catalog workflow.Catalog
}

// Update changes copies of nodes. A node's body is shared, and may only be replaced.
func (d *Draft) Update(ids []string, change func(*workflow.Node)) {
	chosen := setOf(ids)
	for i, node := range d.Nodes {
		if chosen[node.ID] {
			own := *node
			own.Config = workflow.Config{}
			maps.Copy(own.Config, node.Config)
			change(&own)
			d.Nodes[i] = &own
		}
	}
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
