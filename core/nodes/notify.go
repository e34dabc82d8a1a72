package nodes

import (
	"cmp"
	"context"

	"cultivar/core/flow"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "notify", Title: "Notify", Group: workflow.GroupFlow, CanFail: true,
			Help: "Shows a desktop notification, and writes it to the log.",
			Fields: []workflow.Field{{
				Key: "message", Label: "Message", Kind: workflow.Template, Required: true,
				Help: "Say what happened, such as New best: {best_metric}.",
			}},
			Summary: summarize("message"),
		},
		Effect: flow.External,
		Run:    runNotify,
	})
}

func runNotify(_ context.Context, step *flow.Step) error {
	message, err := step.Render("message")
	if err != nil {
		return err
	}
	step.Log().Info(message)
	step.Monitor().Notify(cmp.Or(step.Label(), step.Lab.Project.Title()), message)
	step.Show(message)
	return nil
}
