package nodes

import (
	"context"

	"cultivar/core/flow"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "subloop", Title: "Subloop", Group: workflow.GroupFlow, CanFail: true,
			Help:    "Runs the graph inside it once, on the same variables. An error inside comes out by its error port.",
			NewBody: func() *workflow.Graph { return chain("start", "end") },
		},
		Run: func(ctx context.Context, step *flow.Step) error { return step.RunBody(ctx) },
	})
}
