package nodes

import (
	"context"
	"fmt"

	"cultivar/core/flow"
	"cultivar/core/lab"
	"cultivar/core/project"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "set_variables", Title: "Set variables", Group: workflow.GroupFlow, CanFail: true,
			Help: "Gives variables new values, in order.",
			Fields: []workflow.Field{{
				Key: "assignments", Label: "Assignments", Kind: workflow.Script, Required: true,
				Help: `Write one to a line, such as tries = (tries ?? 0) + 1 or style = "bold".`,
			}},
			Summary: summarize("assignments"),
			Sets:    assignedNames,
		},
		Fits: func(p *project.Project, g *workflow.Graph, path workflow.Path) error {
			globals, _ := lab.Globals(p, g) // a faulty runtime file is reported by itself
			for _, name := range assignedNames(g.Find(path).Config) {
				if _, fixed := globals[name]; fixed {
					return errGlobal(name)
				}
			}
			return nil
		},
		Run: runSetVariables,
	})
}

func assignedNames(config workflow.Config) (names []string) {
	assignments, _ := workflow.Assignments(config.Text("assignments")) // validation reports the error
	for _, assignment := range assignments {
		names = append(names, assignment.Name)
	}
	return names
}

func errGlobal(name string) error {
	return fmt.Errorf("%s is one of the project's own variables, which win over the workflow's; choose another name", name)
}

func runSetVariables(_ context.Context, step *flow.Step) error {
	assignments, err := workflow.Assignments(step.Settings.Text("assignments"))
	if err != nil {
		return err
	}
	for _, assignment := range assignments {
		value, err := step.Compute(assignment.Expression)
		if err == nil {
			value, err = template.Storable(value)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", assignment.Name, err)
		}
		if _, fixed := step.Lab.Globals()[assignment.Name]; fixed {
			return errGlobal(assignment.Name)
		}
		step.Set(assignment.Name, value)
	}
	return nil
}
