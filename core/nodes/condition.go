package nodes

import (
	"context"
	"fmt"

	"cultivar/core/flow"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "condition", Title: "Condition", Group: workflow.GroupFlow, CanFail: true,
			Help: "Leaves by true or false, as an expression over the variables decides.",
			Fields: []workflow.Field{{
				Key: "expression", Label: "Expression", Kind: workflow.Expression, Required: true,
				Help: "Write a test such as best_metric < 0.01 or not is_improved.",
			}},
			Ports:   ports("true", "false"),
			Summary: summarize("expression"),
		},
		Run: runCondition,
	})
}

func runCondition(_ context.Context, step *flow.Step) error {
	value, err := step.Compute(step.Settings.Text("expression"))
	if err != nil {
		return err
	}
	if _, isBool := value.(bool); !isBool {
		return fmt.Errorf("the expression gave %q, not true or false; compare it with something", template.Text(value))
	}
	step.Decide(value)
	return nil
}
