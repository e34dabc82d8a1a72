package nodes

import (
	"context"
	"strings"

	"cultivar/core/flow"
	"cultivar/core/lab"
	"cultivar/core/workflow"
)

const defaultLessons = 5

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "lesson", Title: "Lessons", Group: workflow.GroupExperiment, CanFail: true,
			Help: "Gathers the hypothesis, design and analysis of recent experiments, newest first, for a prompt.",
			Fields: []workflow.Field{
				{Key: "lookback_count", Label: "How many", Kind: workflow.Integer, Default: defaultLessons, Max: 1000, Help: "The number of experiments."},
				{Key: "filter", Label: "Which", Kind: workflow.Choice, Default: "Failures Only", Choices: []string{"Failures Only", "Successes Only", "All"}, Help: "A failure did not improve on its parent."},
				{Key: "scope", Label: "From", Kind: workflow.Choice, Default: "Same Branch/Layer", Choices: []string{"Same Branch/Layer", "Same Branch", "All History"}, Help: "This run's branch, or the whole project."},
				{Key: "offset", Label: "Skip", Kind: workflow.Integer, Default: 0, Max: 1000, Advanced: true, Help: "How many of the newest to leave out."},
				{Key: "output_var", Label: "Variable", Kind: workflow.Variable, Default: "lessons", Help: "Receives the text."},
			},
			Summary: func(config workflow.Config) string {
				return "last " + config.Text("lookback_count") + ", " + strings.ToLower(config.Text("filter"))
			},
		},
		Run: runLesson,
	})
}

func runLesson(_ context.Context, step *flow.Step) error {
	query := lab.LessonQuery{
		Count: step.Settings.Int("lookback_count"), Offset: step.Settings.Int("offset"),
		Everywhere: step.Settings.Text("scope") == "All History",
	}
	if filter := step.Settings.Text("filter"); filter != "All" {
		query.Improved = new(filter == "Successes Only")
	}
	lessons, err := step.Lab.Lessons(query)
	step.Set(step.Settings.Text("output_var"), lessons)
	step.Show(lessons)
	return err
}
