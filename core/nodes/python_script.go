package nodes

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"strings"

	"cultivar/core/flow"
	"cultivar/core/pyhost"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "python_script", Title: "Python script", Group: workflow.GroupScript, CanFail: true,
			Help: "Runs your own Python in the project's folder, outside the sandbox.",
			Fields: []workflow.Field{{
				Key: "code", Label: "Code", Kind: workflow.Python,
				Help: "It has context, service, logger, json_history, os, sys, json and Path.",
			}},
			Summary: summarize("code"),
			Sets:    func(config workflow.Config) []string { return assignedByPython(config.Text("code")) },
		},
		Effect: flow.External,
		Run: func(ctx context.Context, step *flow.Step) error {
			if _, err := runPython(ctx, step, step.Settings.Text("code")); err != nil {
				return err
			}
			return syncHistory(step)
		},
	})
}

// runPython runs code on the step's variables, and returns what it left in "result".
func runPython(ctx context.Context, step *flow.Step, code string) (any, error) {
	values, objects := step.Variables()
	calls := &service{step: step}
	outcome, err := step.Lab.Python.Run(ctx, pyhost.Script{
		Node: step.Title(), Thread: step.Thread(), Code: code, Context: values, Objects: objects,
		Serve: calls.serve,
	})
	if err != nil {
		return nil, err
	}
	if calls.halt != nil { // the script runs again from the top, so its changes are dropped
		return nil, calls.halt
	}
	if outcome.Context != nil {
		clear(values)
		clear(objects)
		maps.Copy(values, template.Normalize(outcome.Context).(map[string]any))
		maps.Copy(objects, outcome.Objects)
	}
	if outcome.Error != "" {
		return nil, errors.New(outcome.Error)
	}
	return template.Normalize(outcome.Result), nil
}

// syncHistory brings the record up to what a script has written of the current experiment.
func syncHistory(step *flow.Step) error {
	seq, err := step.Experiment()
	if err != nil || seq == 0 {
		return err
	}
	return step.Lab.Sync(seq, nil)
}

var pythonKey = regexp.MustCompile(`context\s*(?:\[|\.setdefault\()\s*['"](\w+)['"]|['"](\w+)['"]\s*:|[(,]\s*(\w+)=`)

// assignedByPython guesses which variables code sets. It errs towards too many,
// since all that hangs on it is a warning about names that nothing sets.
func assignedByPython(code string) (names []string) {
	updates := strings.Contains(code, "context.update(")
	for _, match := range pythonKey.FindAllStringSubmatch(code, -1) {
		if match[1] != "" || updates {
			names = append(names, match[1]+match[2]+match[3])
		}
	}
	return names
}
