package nodes

import (
	"cmp"
	"context"
	"maps"

	"cultivar/core/flow"
	"cultivar/core/jsonfile"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/search"
	"cultivar/core/store"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

var evaluationNames = []string{"current_metric", "current_result", "is_scored", "is_improved", "metrics", "feedback", "test_output", "eval_error"}

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "evaluate", Title: "Evaluate", Group: workflow.GroupSearch, CanFail: true,
			Help: "Has the project's evaluator score the current experiment. A candidate that fails is a result, not an error.",
			Sets: sets(evaluationNames...),
		},
		Effect: flow.Journaled,
		Run:    runEvaluate,
	})
}

func runEvaluate(ctx context.Context, step *flow.Step) error {
	seq, err := step.Experiment()
	if err != nil {
		return err
	}
	if seq = cmp.Or(seq, step.Lab.Ledger.Run().Baseline); seq == 0 {
		return flow.ErrNoExperiment
	}
	job := lab.Job{Seq: seq, Node: step.Title(), Key: step.Key("")}
	if trial, ok := step.Task().(*search.Trial); ok {
		job.Candidate = trial.Candidate
	}
	scored, err := step.Lab.Evaluate(ctx, job)
	if err != nil {
		return err
	}
	e, result := scored.Experiment, scored.Result
	step.Set("current_metric", metric(e))
	step.Set("current_result", lab.Standing(e))
	step.Set("is_scored", e.Status == store.StatusScored)
	step.Set("is_improved", e.Improved)
	step.Set("metrics", maps.Collect(maps.All(e.Metrics)))
	step.Set("feedback", result.Feedback)
	step.Set("test_output", result.Output)
	step.Set("eval_error", e.Error)
	step.Show(cmp.Or(e.Error, template.Text(metric(e))))
	return showBest(step)
}

// metric is an experiment's fitness as a variable: null if it has none.
func metric(e *store.Experiment) any {
	if e == nil || e.Status != store.StatusScored {
		return nil
	}
	return template.Normalize(e.Fitness)
}

// showBest sets the variables that say how the run stands.
func showBest(step *flow.Step) error {
	return step.Lab.Ledger.Do(func(book *ledger.Book) error {
		for name, value := range Standing(book) {
			step.Set(name, value)
		}
		return nil
	})
}

// Standing returns the variables that say how a run stands.
func Standing(book *ledger.Book) map[string]any {
	var best, candidate any
	if e := book.Best(); e != nil {
		best, candidate = e.ID, ""
		if len(e.Candidate) > 0 { // an experiment that a script scored has none
			candidate, _ = jsonfile.Value(e.Candidate) // the record holds well-formed JSON
		}
	}
	return map[string]any{
		"best_metric": metric(book.Best()), "best_experiment": best, "best_candidate": template.Normalize(candidate),
		"evaluations": book.Run.Evaluations, "evaluations_left": book.EvaluationsLeft(),
	}
}

// showParent sets the variables that describe the experiment being changed.
func showParent(step *flow.Step, parent *store.Experiment) error {
	if step.Set("parent_metric", metric(parent)); !step.Lab.Paid {
		return nil // only a prompt is worth the reading of its notes
	}
	feedback, err := step.Lab.Feedback(parent)
	step.Set("parent_feedback", feedback)
	step.Set("parent_result", lab.Standing(parent))
	return err
}
