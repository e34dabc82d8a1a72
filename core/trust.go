package core

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/candidates/molecule"
	"cultivar/core/nodes"
	"cultivar/core/project"
	"cultivar/core/workflow"
	"cultivar/sandbox/paths"
)

// Executes lists, for a person, the code that running a project would execute and
// the protections that it loosens.
func Executes(p *project.Project) ([]string, error) {
	g, err := LoadWorkflow(p)
	if err != nil {
		return nil, err
	}
	var items []string
	add := func(what, code string) {
		if strings.TrimSpace(code) != "" {
			items = append(items, what+":\n"+code)
		}
	}
	if !p.Sandbox.Enabled {
		items = append(items, "The sandbox is turned off.")
	}
	add("Folders that its processes may write", strings.Join(p.Sandbox.Writable, "\n"))
	add("Credential stores that its processes may read", strings.Join(p.Sandbox.Readable, "\n"))
	add("Secret variables that its processes are given", strings.Join(p.Sandbox.KeepEnv, ", "))
	add("Python interpreter", p.Python.Interpreter)
	for _, name := range []string{"venv", "eval_cmd"} {
		if text, _ := p.GlobalVars[name].(string); text != p.Evaluator.Command {
			add("The variable "+name, text)
		}
	}
	if options, err := molecule.ReadOptions(p); p.Candidate.Kind == molecule.Name && err == nil {
		add("FLAME's runner", options.Flame.Python+" "+options.Flame.Runner)
	}
	add("Python packages to install", strings.Join(p.Python.Packages, ", "))
	for _, step := range evaluatorSteps(p.Evaluator) {
		add("Evaluator", step.Command)
		add("Scorer", step.Score)
	}
	add("Evaluator", p.Evaluator.Worker)
	for _, choice := range p.Agent.Choices() {
		add("Agent command", choice.Command)
		add("Prompts and your key go to", choice.BaseURL)
	}
	var sections struct{ Cluster json.RawMessage }
	if json.Unmarshal(p.Raw, &sections) == nil {
		add("Cluster", string(sections.Cluster))
	}
	for path, node := range g.All {
		if spec := nodes.Types[node.Type]; spec != nil {
			for _, field := range spec.Fields {
				switch field.Kind {
				case workflow.Python:
					add(fmt.Sprintf("Python, outside the sandbox, in node %q", path), node.Config.Text(field.Key))
				case workflow.Shell:
					add(fmt.Sprintf("Command in node %q", path), node.Config.Text(field.Key))
				}
			}
		}
	}
	return items, nil
}

func evaluatorSteps(e project.Evaluator) []project.Step {
	steps := []project.Step{{Command: e.Command, Score: e.Score}}
	for _, stage := range e.Stages {
		steps = append(steps, stage.Step)
	}
	if e.Holdout != nil {
		steps = append(steps, *e.Holdout)
	}
	return steps
}

// trustFile lies with the user's settings, where no project can bring it along.
func trustFile(p *project.Project) (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "cultivar", "trusted", digestOf(p.Root)), err
}

// Trusted reports whether the user has agreed to run the project, or it executes nothing.
func Trusted(p *project.Project) bool {
	if file, err := trustFile(p); err == nil && paths.Exists(file) {
		return true
	}
	items, err := Executes(p)
	return err == nil && len(items) == 0
}

// Trust remembers that the user has agreed to run the project.
func Trust(p *project.Project) error {
	file, err := trustFile(p)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(p.Root+"\n"), 0o600)
}
