package core

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/assets"
	"cultivar/core/candidates/molecule"
	"cultivar/core/jsonfile"
	"cultivar/core/lab"
	"cultivar/core/nodes"
	"cultivar/core/project"
	"cultivar/core/template"
	"cultivar/core/workflow"
	"cultivar/sandbox/paths"
)

const (
	templatePrefix = "builtin:"
	// bredSuffix marks a template's variant for candidates that are made in its body.
	bredSuffix = "-bred"
)

// Templates lists the names that a config's workflow may give.
func Templates() (names []string) {
	entries, _ := assets.Workflows.ReadDir("workflows") // it is built in
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), ".json"); !strings.HasSuffix(name, bredSuffix) {
			names = append(names, templatePrefix+name)
		}
	}
	slices.Sort(names)
	return names
}

// workflowName returns the template or path that a config names, or "" for an inline graph.
func workflowName(p *project.Project) string {
	var name string
	var inline struct{ Nodes, Workflow json.RawMessage }
	if json.Unmarshal(p.Workflow, &inline) == nil && (inline.Nodes != nil || inline.Workflow != nil) {
		return ""
	}
	_ = json.Unmarshal(p.Workflow, &name) // AgentCommander ignores the other things that stand here
	name = strings.TrimSpace(name)
	if _, err := os.Stat(p.Path(name)); name == "" || err != nil && strings.Contains(name, "pylib/") {
		return templatePrefix + "auto"
	}
	return name
}

func templateName(name string) (string, bool) {
	return strings.CutPrefix(strings.ToLower(name), templatePrefix)
}

// workflowSource names the workflow in messages.
func workflowSource(p *project.Project) string {
	name := workflowName(p)
	if _, isTemplate := templateName(name); isTemplate {
		return name
	} else if name == "" {
		return p.File + ", workflow"
	}
	return p.Path(name)
}

// LoadWorkflow returns the project's workflow: a file, an inline graph or a template.
func LoadWorkflow(p *project.Project) (*workflow.Graph, error) {
	name := workflowName(p)
	if name == "" {
		return workflow.Parse(workflowSource(p), p.Workflow)
	}
	if template, ok := templateName(name); ok {
		return loadTemplate(p, template)
	}
	if _, err := os.Stat(p.Path(name)); errors.Is(err, fs.ErrNotExist) {
		return nil, p.Problem("workflow", "there is no file %s; name one that exists, or one of %s", p.Path(name), strings.Join(Templates(), ", "))
	}
	return workflow.Load(p.Path(name))
}

func loadTemplate(p *project.Project, name string) (*workflow.Graph, error) {
	if !slices.Contains(Templates(), templatePrefix+name) {
		return nil, p.Problem("workflow", "%q is not a template; use one of %s", templatePrefix+name, strings.Join(Templates(), ", "))
	}
	file := name
	switch kind := p.Candidate.Kind; {
	case kind == "params" || kind == "expression" || strings.HasPrefix(name, "ladder"):
	case kind == "files" && name == "auto":
		file = "ladder"
	case name == "auto":
		file = "ga" + bredSuffix
	default:
		file += bredSuffix
	}
	data, err := assets.Workflows.ReadFile("workflows/" + file + ".json")
	if err != nil {
		return nil, err
	}
	g, err := workflow.Parse(templatePrefix+name, data)
	if err == nil && p.Candidate.Kind == molecule.Name {
		for _, node := range g.Nodes {
			if node.Type == "evolve" { // molecules are cheap beside programs, and are searched more widely
				node.Config["population"] = molecule.Population
			}
		}
	}
	return g, err
}

// SaveWorkflow saves a project's workflow where it came from. An edited template
// becomes a new file, which the returned project names.
func SaveWorkflow(p *project.Project, g *workflow.Graph) (*project.Project, error) {
	name := workflowName(p)
	if _, isTemplate := templateName(name); name != "" && !isTemplate {
		return p, g.Save(p.Path(name))
	}
	var value any = g
	if name != "" {
		name = "workflow.json"
		for n := 2; paths.Exists(p.Path(name)); n++ {
			name = fmt.Sprintf("workflow-%d.json", n)
		}
		if err := g.Save(p.Path(name)); err != nil {
			return nil, err
		}
		value = name
	}
	// The file may have changed since the project was opened.
	current, err := project.Load(p.File)
	if err == nil {
		current, err = current.With(value, "workflow")
	}
	if err != nil {
		return nil, err
	}
	return current, current.Save()
}

func given(p *project.Project, g *workflow.Graph) []string {
	globals, _ := lab.Globals(p, g) // a faulty runtime file is reported by itself
	return slices.AppendSeq(slices.Clone(givenVariables), maps.Keys(globals))
}

// Variables lists every name that something sets.
func Variables(p *project.Project, g *workflow.Graph) []string {
	return nodes.Catalog().Variables(g, given(p, g))
}

// Problems finds the faults of a workflow in a project. It is quick enough to call while editing.
func Problems(p *project.Project, g *workflow.Graph) []workflow.Problem {
	problems := nodes.Catalog().Validate(g, given(p, g))
	for path, node := range g.All {
		if spec := nodes.Types[node.Type]; spec != nil && spec.Fits != nil && !node.Disabled {
			if err := spec.Fits(p, g, path); err != nil {
				problems = append(problems, workflow.Problem{Path: path, Message: err.Error()})
			}
		}
	}
	return problems
}

// Preview renders a template as a run would, with the given variables.
func Preview(p *project.Project, text string, context map[string]any) (string, error) {
	globals, _ := lab.Globals(p, nil) // as in given
	variables := map[string]any{}
	if len(context) == 0 {
		variables = (&setup{Bench: lab.Bench{Project: p, Maximize: p.Evaluator.Direction == "max"}}).configVariables()
		delete(variables, "edit_files")
	}
	maps.Copy(variables, context)
	return template.Render(text, template.Scope{Context: variables, Globals: globals})
}

// Overrides returns the variables that SetVariable has set.
func Overrides(p *project.Project) map[string]any {
	overrides, _ := lab.RuntimeVariables(p) // as in given
	return overrides
}

// SetVariable changes one of the user's variables, at once if a run is going. A
// nil value gives it back to the config.
func SetVariable(p *project.Project, name string, value any) error {
	file := p.Path(lab.RuntimeFile)
	var data []byte
	var err error
	if paths.Exists(file) {
		data, err = jsonfile.Read(file)
	} else if value == nil {
		return nil
	}
	if err == nil {
		data, err = jsonfile.Set(data, []string{name}, value)
	}
	if err != nil {
		return err
	}
	return jsonfile.Write(file, json.RawMessage(data))
}
