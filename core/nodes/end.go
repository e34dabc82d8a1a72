package nodes

import (
	"cultivar/core/flow"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "end", Title: "End", Group: workflow.GroupFlow, NoOutput: true,
			Help: "Ends the workflow, or returns from the body of a node.",
		},
		Run: nothing,
	})
}
