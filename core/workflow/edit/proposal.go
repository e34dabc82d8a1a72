package edit

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cultivar/core/jsonfile"
	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
)

// MaxOperations bounds a proposal.
const MaxOperations = 500

// Proposal is an agent's answer to a wish for a change.
type Proposal struct {
	Summary    string      `json:"summary"`
	Operations []Operation `json:"operations"`
}

// Operation is one edit in a Proposal. Prompt explains its fields.
type Operation struct {
	Op       string         `json:"op"`
	In       workflow.Path  `json:"in"`
	ID       string         `json:"id"`
	Type     string         `json:"type"`
	Label    *string        `json:"label"`
	Config   map[string]any `json:"config"`
	Disabled *bool          `json:"disabled"`
	After    string         `json:"after"`
	Source   string         `json:"source"`
	Port     string         `json:"port"`
	Target   string         `json:"target"`
}

// ReadProposal decodes a reply that meets ProposalSchema.
func ReadProposal(reply []byte) (proposal Proposal, err error) {
	err = jsonfile.Decode("", "", reply, &proposal, jsonfile.RefuseUnknown)
	if err == nil && len(proposal.Operations) > MaxOperations {
		err = fmt.Errorf("a proposal holds at most %d operations", MaxOperations)
	}
	return proposal, err
}

// Apply returns the graph with all of the operations made, or says which one cannot be.
func (p Proposal) Apply(catalog workflow.Catalog, g *workflow.Graph) (_ *workflow.Graph, err error) {
	for i, operation := range p.Operations {
		if g, err = Apply(catalog, g, operation.In, operation.perform); err != nil {
			return nil, fmt.Errorf("operations[%d] (%s): %w", i, operation.Op, err)
		}
	}
	return g, nil
}

func (o Operation) perform(d *Draft) error {
	switch o.Op {
	case "add":
		return o.add(d)
	case "set":
		return o.set(d)
	case "remove":
		if d.Node(o.ID) == nil {
			return missing(o.ID)
		}
		d.Dissolve([]string{o.ID})
	case "connect":
		return d.Connect(o.Source, o.Port, o.Target)
	case "disconnect":
		at := d.leaving(o.Source, o.Port)
		if at < 0 {
			return fmt.Errorf("no wire leaves %q by the port %q", o.Source, o.Port)
		}
		d.Disconnect(d.Edges[at])
	default:
		return errors.New("the operations are add, set, remove, connect and disconnect")
	}
	return nil
}

func (o Operation) add(d *Draft) error {
	if o.ID == "" || d.Node(o.ID) != nil {
		return fmt.Errorf("a new node needs an id that is not in use, unlike %q", o.ID)
	}
	area := layout.Measure(d.catalog, d.Graph).Bounds
	if _, err := d.add(o.Type, o.ID, layout.Snap(workflow.Point{X: area.Left, Y: area.Bottom + layout.Gap})); err != nil {
		return err
	}
	if err := o.set(d); err != nil || o.After == "" {
		return err
	}
	if err := d.Follow(o.ID, o.After, o.Port); err != nil {
		return err
	}
	d.PlaceAfter(o.ID, o.After)
	return nil
}

func (o Operation) set(d *Draft) error {
	node := d.Node(o.ID)
	if node == nil {
		return missing(o.ID)
	}
	var keys []string
	for _, field := range layout.SpecOf(d.catalog, node).Fields {
		keys = append(keys, field.Key)
	}
	for _, key := range slices.Sorted(maps.Keys(o.Config)) {
		if !slices.Contains(keys, key) {
			return fmt.Errorf("%s has no setting %q; it has: %s", node.Type, key, strings.Join(keys, ", "))
		}
		d.Set(o.ID, key, o.Config[key])
	}
	d.Update([]string{o.ID}, func(node *workflow.Node) {
		if o.Label != nil {
			node.Label = *o.Label
		}
		if o.Disabled != nil {
			node.Disabled = *o.Disabled
		}
	})
	return nil
}
