package nodes

import (
	"context"

	"cultivar/core/flow"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "condition_code", Title: "Python condition", Group: workflow.GroupScript, CanFail: true,
			Help: "Leaves by the edge that is labelled like the value that your Python gives to result.",
			Fields: []workflow.Field{{
				Key: "code", Label: "Code", Kind: workflow.Python,
				Help: `Assign to result, as in result = context["cycle"] < context["n_cycles"].`,
			}},
			Ports: ports("true", "false"), FreePorts: true,
			Summary: summarize("code"),
			Sets:    func(config workflow.Config) []string { return assignedByPython(config.Text("code")) },
		},
		Run: func(ctx context.Context, step *flow.Step) error {
			result, err := runPython(ctx, step, step.Settings.Text("code"))
			if err == nil {
				step.Decide(result)
			}
			return err
		},
	})
}
