package nodes

import (
	"context"

	"cultivar/core/flow"
	"cultivar/core/ladder"
	"cultivar/core/workflow"
)

const researchPrompt = `{task}

The last {failures_in_a_row} attempts to improve on this did not succeed:

{{ lessons }}

Search the web, if you have a tool for it, for methods that have worked on problems like this one. Reply with at
most three ideas that differ from those attempts, each concrete enough to try next. Give the sources that you
looked up, and invent none. Change no file.`

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "research_hint", Title: "Web research", Group: workflow.GroupAgent, CanFail: true, Paid: true,
			Help: "Asks the agent to search the web for fresh ideas, with its own search tool.",
			Fields: []workflow.Field{
				{Key: "prompt", Label: "Prompt", Kind: workflow.Template, Default: researchPrompt, Required: true, Help: "Say what to look for."},
				modelField,
				{Key: "output_var", Label: "Variable", Kind: workflow.Variable, Default: "research", Help: "Receives the findings."},
				timeoutField(900),
			},
			Summary: func(config workflow.Config) string { return "into " + config.Text("output_var") },
		},
		Effect:     flow.Journaled,
		OwnTimeout: true,
		Run:        runResearch,
	})
}

func runResearch(ctx context.Context, step *flow.Step) error {
	request, err := agentRequest(step, "prompt")
	if err != nil {
		return err
	}
	reply, err := step.Lab.Ask(ctx, request)
	if err != nil {
		return err
	}
	step.Set(step.Settings.Text("output_var"), reply.Text)
	step.Show(reply.Text)
	if request.Seq == 0 {
		return nil
	}
	return step.Lab.Sync(request.Seq, func(history ladder.History) { history["research"] = reply.Text })
}
