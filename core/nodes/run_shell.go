package nodes

import (
	"context"
	"slices"
	"strings"

	"cultivar/core/flow"
	"cultivar/core/lab"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "run_shell", Title: "Shell command", Group: workflow.GroupScript, CanFail: true,
			Help: "Runs a command in the current experiment, or else in the project, inside the sandbox.",
			Fields: []workflow.Field{
				{Key: "command", Label: "Command", Kind: workflow.Shell, Required: true, Help: "Write it for /bin/sh. Variables arrive as plain text, with or without quotes."},
				{Key: "output_vars", Label: "Output variables", Kind: workflow.Variables, Help: "The first receives what it printed, the second its error output."},
				timeoutField(600),
				{
					Key: "on_failure", Label: "If it fails", Kind: workflow.Choice, Default: "auto", Choices: []string{"auto", "error", "continue"}, Advanced: true,
					Help: "auto continues only if the output is kept in a variable and there is no error edge or retry.",
				},
			},
			Summary: summarize("command"),
			Sets:    sets("last_exit_code"),
		},
		Effect:     flow.External,
		OwnTimeout: true,
		Run:        runShell,
	})
}

func runShell(ctx context.Context, step *flow.Step) error {
	place, err := step.Place()
	if err != nil {
		return err
	}
	command := step.Settings.Text("command")
	script, env, err := template.RenderShell(command, step.Scope())
	if err != nil {
		return err
	}
	names, _ := template.Names(command) // it has just been rendered
	output, err := step.Lab.Shell(ctx, place, lab.Script{
		Text: script, Env: env, Timeout: step.Timeout(), Evaluates: slices.Contains(names, "eval_cmd"),
	})
	if err != nil {
		return err
	}
	outputs := step.Settings.List("output_vars")
	for i, text := range []string{output.Stdout, output.Stderr}[:min(2, len(outputs))] {
		step.Set(outputs[i], strings.TrimSpace(text))
	}
	step.Set("last_exit_code", output.Code)
	step.Show(output.Stdout)
	mode := step.Settings.Text("on_failure")
	if output.Failure == nil || mode == "error" || mode == "auto" && (len(outputs) == 0 || step.HandlesErrors()) {
		return output.Failure
	}
	step.Log().Warnf("%s failed, and the workflow goes on: %v", step.Title(), output.Failure)
	return nil
}
