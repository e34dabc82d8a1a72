package nodes

import (
	"cultivar/core/flow"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "start", Title: "Start", Group: workflow.GroupFlow, NoInput: true,
			Help: "Where a workflow, or the body of a node, begins.",
		},
		Run: nothing,
	})
}
