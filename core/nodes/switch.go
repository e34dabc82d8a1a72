package nodes

import (
	"context"
	"errors"
	"slices"
	"strings"

	"cultivar/core/flow"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

const otherwise = "otherwise"

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "switch", Title: "Switch", Group: workflow.GroupFlow, CanFail: true,
			Help: "Leaves by the port that is named like the value of an expression.",
			Fields: []workflow.Field{
				{Key: "expression", Label: "Value", Kind: workflow.Expression, Required: true, Help: "Give a variable or an expression, such as cycle % 3."},
				{Key: "cases", Label: "Cases", Kind: workflow.List, Required: true, Help: "List the values that get a port of their own. Letter case does not matter."},
			},
			Ports:   func(config workflow.Config) []string { return append(config.List("cases"), otherwise) },
			Summary: summarize("expression"),
			Check: func(config workflow.Config) (string, error) {
				if slices.ContainsFunc(config.List("cases"), sameWord(workflow.ErrorPort)) {
					return "cases", errors.New(`"error" is the port for failures; test for it with a condition`)
				}
				return "", nil
			},
		},
		Run: runSwitch,
	})
}

func runSwitch(_ context.Context, step *flow.Step) error {
	value, err := step.Compute(step.Settings.Text("expression"))
	if err != nil {
		return err
	}
	port := strings.TrimSpace(template.Text(value))
	if !slices.ContainsFunc(step.Settings.List("cases"), sameWord(port)) {
		port = otherwise
	}
	step.Decide(port)
	return nil
}

func sameWord(word string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(word, other) }
}
