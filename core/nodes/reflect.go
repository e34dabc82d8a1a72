package nodes

import (
	"cmp"
	"context"

	"cultivar/agents"
	"cultivar/core/breed"
	"cultivar/core/flow"
	"cultivar/core/ledger"
	"cultivar/core/workflow"
)

const reflectPrompt = `{{ outcome }}

In at most 150 words: which of your assumptions failed, which mechanism is worth keeping, and what should be
tried next? Change no file.`

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "reflect", Title: "Reflect", Group: workflow.GroupSearch, CanFail: true, Paid: true,
			Help: "Inside Evolve: tells the proposing agent its result and verdict, and keeps what it learns for its lineage. " +
				"It never changes a score, and does nothing without an agent.",
			Fields: []workflow.Field{
				{Key: "prompt", Label: "Prompt", Kind: workflow.Template, Default: reflectPrompt, Required: true, Help: "Ask what was learned. outcome holds the result and the verdict."},
				modelField,
				timeoutField(600),
			},
			Summary: func(config workflow.Config) string { return cmp.Or(config.Text("model"), "what was learned") },
			Sets:    sets("outcome", "reflection"),
		},
		Effect:     flow.Journaled,
		OwnTimeout: true,
		Fits:       needsEvolve,
		Run:        runReflect,
	})
}

func runReflect(ctx context.Context, step *flow.Step) error {
	trial, err := bredTrial(step)
	if err != nil || trial == nil || step.Text(conversationName) == "" || step.Text(unansweredName) != "" {
		return err
	}
	outcome, err := breed.Outcome(step.Lab, trial.Seq)
	if err != nil {
		return err
	}
	step.Set("outcome", outcome)
	request, err := agentRequest(step, "prompt")
	if err != nil {
		return err
	}
	request.Conversation, request.Reflects = step.Text(conversationName), true
	reply, err := step.Lab.Ask(ctx, request)
	if agents.KindOf(err) == agents.Failed && ledger.Recoverable(err) {
		step.Log().Warnf("The reflection failed, and the result stands: %v", err)
		return nil
	}
	step.Set("reflection", reply.Text)
	step.Show(reply.Text)
	return err
}
