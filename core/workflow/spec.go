package workflow

import (
	"maps"
	"slices"
	"strings"
)

// Spec declares a node type. Its palette entry, inspector form, validation and
// reference page all come from here.
type Spec struct {
	Type  string
	Title string
	Help  string
	Group Group
	// Fields include the timeout and retries of a node that can fail.
	Fields []Field

	NoInput  bool // no edge may enter
	NoOutput bool // no edge may leave
	// CanFail gives the node an ErrorPort.
	CanFail bool
	// Paid says that the node may call a model.
	Paid bool
	// Ports names the outputs of a node that branches. Without it there is one,
	// unlabelled. FreePorts allows edges with any other label as well.
	Ports     func(Config) []string
	FreePorts bool
	// NewBody makes the body of a new node, for types that have one.
	NewBody func() *Graph

	// Summary describes the settings in one line. It may be nil.
	Summary func(Config) string
	// Sets lists the variables that the node always sets, besides those that its
	// Variable fields name. It may be nil.
	Sets func(Config) []string
	// Check finds what the fields' kinds alone cannot. It may be nil.
	Check func(Config) (field string, err error)
}

// Group is a section of the palette, and gives a node its colour.
type Group string

// The groups, in palette order.
const (
	GroupFlow       Group = "Flow"
	GroupSearch     Group = "Search"
	GroupAgent      Group = "Agents"
	GroupExperiment Group = "Experiments"
	GroupScript     Group = "Scripts"
)

// Groups lists the groups in palette order.
var Groups = []Group{GroupFlow, GroupSearch, GroupAgent, GroupExperiment, GroupScript}

// Field declares one setting of a node.
type Field struct {
	Key     string
	Label   string
	Help    string
	Kind    FieldKind
	Default any // a JSON value, or nil
	// Initial is what a node made in the editor starts with, if not the Default.
	Initial  any
	Required bool
	Choices  []string // for Choice
	// Labels are what the inspector calls those choices that do not explain themselves.
	Labels map[string]string
	// Min and Max bound an Integer or a Number. A Max of 0 is no bound.
	Min, Max float64
	// Advanced fields start folded away in the inspector.
	Advanced bool
}

// FieldKind decides how a field is edited and checked.
type FieldKind string

// The kinds of field.
const (
	Text       FieldKind = "text"
	Prose      FieldKind = "prose"      // many lines, used as they are
	Template   FieldKind = "template"   // many lines, with variables
	Shell      FieldKind = "shell"      // a command, with variables
	Python     FieldKind = "python"     // code
	Expression FieldKind = "expression" // over the variables
	Script     FieldKind = "script"     // lines of "name = expression"
	JSON       FieldKind = "json"
	Integer    FieldKind = "integer"
	Number     FieldKind = "number"
	Bool       FieldKind = "boolean"
	Choice     FieldKind = "choice"
	Model      FieldKind = "model"
	Files      FieldKind = "files" // a list of paths or globs in the experiment
	List       FieldKind = "list"
	Variable   FieldKind = "variable"  // the name of a variable that the node sets
	Variables  FieldKind = "variables" // a list of them
	Reference  FieldKind = "reference" // the name of a variable that the node reads
)

// Settings returns a node's config with the defaults filled in and choices spelt
// as declared. Empty text counts as absent, except where it can mean "none".
func (s *Spec) Settings(node *Node) Config {
	settings := Config{}
	maps.Copy(settings, node.Config)
	for _, field := range s.Fields {
		value := settings[field.Key]
		if value == nil || value == "" && field.Kind.needsValue() {
			settings[field.Key] = field.Default
			continue
		}
		for _, choice := range field.Choices {
			if strings.EqualFold(choice, strings.TrimSpace(text(value))) {
				settings[field.Key] = choice
			}
		}
	}
	return settings
}

func (k FieldKind) needsValue() bool {
	return k == Integer || k == Number || k == Bool || k == Choice
}

// NodeTitle is what the canvas and messages call a node.
func (s *Spec) NodeTitle(node *Node) string {
	if node.Label != "" {
		return node.Label
	}
	return s.Title
}

// Outputs lists a node's ports, "" being the unlabelled one.
func (s *Spec) Outputs(node *Node) []string {
	var ports []string
	if s.Ports != nil {
		ports = slices.Clone(s.Ports(s.Settings(node)))
	} else if !s.NoOutput {
		ports = []string{""}
	}
	if s.CanFail {
		ports = append(ports, ErrorPort)
	}
	return ports
}

// Variables lists the variables that a node sets.
func (s *Spec) Variables(node *Node) []string {
	var names []string
	settings := s.Settings(node)
	if s.Sets != nil {
		names = slices.Clone(s.Sets(settings))
	}
	for _, field := range s.Fields {
		if field.Kind == Variable || field.Kind == Variables {
			names = append(names, settings.List(field.Key)...)
		}
	}
	return names
}

// NewNode returns a node of this type with its default settings.
func (s *Spec) NewNode(id string) *Node {
	node := &Node{ID: id, Type: s.Type, Config: Config{}}
	for _, field := range s.Fields {
		if field.Initial != nil {
			node.Config[field.Key] = field.Initial
		}
	}
	if s.NewBody != nil {
		node.Body = s.NewBody()
	}
	return node
}

// Catalog holds the node types by name.
type Catalog map[string]*Spec

// Sorted lists the types by group, then by title.
func (c Catalog) Sorted() []*Spec {
	return slices.SortedFunc(maps.Values(c), func(a, b *Spec) int {
		if order := slices.Index(Groups, a.Group) - slices.Index(Groups, b.Group); order != 0 {
			return order
		}
		return strings.Compare(a.Title, b.Title)
	})
}
