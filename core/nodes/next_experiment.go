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
			Type: "next_experiment", Title: "Next experiment", Group: workflow.GroupExperiment, CanFail: true,
			Help: "Clones the best so far into a new experiment: the next Level after an improvement, else the next Step. " +
				"Leaves by done when n_cycles or the budget is spent.",
			Ports: ports("next", "done"),
			Sets: sets("cycle", "layer_idx", "sub_idx", "failures_in_a_row", "hint", "next_parent_path",
				"parent_metric", "parent_result", "parent_feedback", "current_metric", "is_improved"),
		},
		Effect:    flow.Journaled,
		SpentPort: new("done"),
		Fits:      needsFiles,
		Run:       runNextExperiment,
	})
}

func runNextExperiment(_ context.Context, step *flow.Step) error {
	rung, err := step.Lab.Climb(step.Key("rung"), step.Thread(), step.Text("last_error"))
	if err != nil {
		return cmp.Or(showBest(step), err)
	}
	step.Adopt(rung.Experiment)
	step.Set("cycle", rung.Cycle)
	step.Set("layer_idx", rung.Position.Level)
	step.Set("sub_idx", rung.Position.Step)
	step.Set("failures_in_a_row", rung.Position.Step-1)
	step.Set("hint", rung.Hint)
	step.Set("next_parent_path", step.Lab.Path(rung.Parent))
	step.Set("current_metric", nil)
	step.Set("is_improved", false)
	step.Set("last_error", "")
	step.Choose("next")
	step.Show(rung.Experiment.ID + " from " + rung.Parent.ID)
	return cmp.Or(showParent(step, rung.Parent), showBest(step))
}
