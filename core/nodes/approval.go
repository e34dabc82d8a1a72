package nodes

import (
	"context"
	"strings"

	"cultivar/core/flow"
	"cultivar/core/workflow"
)

// AwaitsApproval comes before the question in the message of a run that waits.
const AwaitsApproval = "It waits for approval: "

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "approval", Title: "Approval", Group: workflow.GroupFlow, CanFail: true,
			Help: "Waits for a person to approve or reject. A rejection never takes the edge that an approval would. The time is not charged to the budget.",
			Fields: []workflow.Field{
				{Key: "message", Label: "Question", Kind: workflow.Template, Default: "Go on?", Help: "What the person is asked."},
				{Key: "answer_output", Label: "Comment variable", Kind: workflow.Variable, Default: "approval_comment", Help: "Receives what the person typed."},
			},
			Ports:   ports("approved", "rejected"),
			Summary: summarize("message"),
		},
		Effect: flow.External,
		Run:    runApproval,
	})
}

func runApproval(ctx context.Context, step *flow.Step) error {
	question, err := step.Render("message")
	if err != nil {
		return err
	}
	defer step.Lab.Hold(AwaitsApproval + question)()
	answer, err := step.Monitor().Ask(ctx, question)
	if err != nil {
		return err
	}
	step.Set(step.Settings.Text("answer_output"), answer.Text)
	if answer.Approve {
		step.Log().Info(strings.TrimSpace("It was approved. " + answer.Text))
		step.Decide("approved")
	} else {
		step.Log().Info(strings.TrimSpace("It was rejected. " + answer.Text))
		step.Refuse("rejected")
	}
	return nil
}
