package nodes

import (
	"cultivar/core/flow"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "note", Title: "Note", Group: workflow.GroupFlow, NoInput: true, NoOutput: true,
			Help:    "Text on the canvas, for people. It never runs.",
			Fields:  []workflow.Field{{Key: "text", Label: "Text", Kind: workflow.Prose, Help: "What the note says."}},
			Summary: summarize("text"),
		},
		Run: nothing,
	})
}
