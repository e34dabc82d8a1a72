package flow

import (
	"slices"
	"strings"

	"cultivar/core/workflow"
)

// plan is a graph made ready to walk. It never changes, so threads share it.
type plan struct {
	start *station
	byID  map[string]*station
}

// station is a node with what running it needs.
type station struct {
	*Type
	node     *workflow.Node
	path     workflow.Path
	title    string
	settings workflow.Config
	body     *plan
	exits    []exit
	onError  *station
}

type exit struct {
	label string // in lower case
	to    *station
}

func (t Types) plan(parent workflow.Path, g *workflow.Graph) *plan {
	p := &plan{byID: map[string]*station{}}
	for _, node := range g.Nodes {
		nodeType := t[node.Type]
		s := &station{
			Type: nodeType, node: node, path: parent.Child(node.ID),
			title: nodeType.NodeTitle(node), settings: nodeType.Settings(node),
		}
		if nodeType.NewBody != nil {
			body := node.Body
			if body == nil {
				body = nodeType.NewBody()
			}
			s.body = t.plan(s.path, body)
		}
		p.byID[node.ID] = s
	}
	for _, edge := range g.Edges {
		from, to, label := p.byID[edge.Source], p.byID[edge.Target], strings.ToLower(strings.TrimSpace(edge.Label))
		switch {
		case from == nil || to == nil || from.NoOutput:
		case label != workflow.ErrorPort || !from.CanFail:
			from.exits = append(from.exits, exit{label, to})
		case from.onError == nil:
			from.onError = to
		}
	}
	if start := g.Start(); start != nil {
		p.start = p.byID[start.ID]
	}
	return p
}

// next picks the edge whose label is the choice, else the first without a label.
// Unless the node has fixed ports, a sole edge is taken whatever its label.
func (s *station) next(choice string) *station {
	if len(s.exits) == 1 && (s.Ports == nil || s.FreePorts || s.node.Disabled) {
		return s.exits[0].to
	}
	choice = strings.ToLower(choice)
	if choice == workflow.ErrorPort && s.FreePorts && s.onError != nil {
		return s.onError
	}
	for _, wanted := range []string{choice, ""} {
		for _, exit := range s.exits {
			if exit.label == wanted {
				return exit.to
			}
		}
	}
	return nil
}

// refusing picks the edge for a port that says no, such as that of a spent budget. An
// unlabelled one that leads to the node's usual work is not taken.
func (s *station) refusing(port string) *station {
	next := s.next(port)
	labelled := slices.ContainsFunc(s.exits, func(e exit) bool { return e.label == port })
	if port != "" && !labelled && next == s.next(s.Outputs(s.node)[0]) {
		return nil
	}
	return next
}

// unforeseen reports a choice that is none of the node's ports, such as None from a
// condition. A port without an edge is a way to end a graph; this is more likely a slip.
func (s *station) unforeseen(choice string) bool {
	return len(s.exits) > 0 && !slices.ContainsFunc(s.Outputs(s.node), func(port string) bool { return strings.EqualFold(port, choice) })
}

func (s *station) labels() string {
	var labels []string
	for _, exit := range s.exits {
		labels = append(labels, exit.label)
	}
	return strings.Join(labels, ", ")
}
