package nodes

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"strconv"
	"strings"

	"cultivar/core/flow"
	"cultivar/core/project"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "check_improvement", Title: "Check improvement", Group: workflow.GroupExperiment, CanFail: true,
			Help: "Sets is_improved by comparing current_metric with parent_metric. An Evaluate node does this itself.",
			Fields: []workflow.Field{
				{Key: "direction", Label: "Direction", Kind: workflow.Choice, Choices: []string{"min", "max"}, Help: "Which way is better. Empty follows evaluator.direction, and failing that is max."},
				{Key: "metric_key", Label: "Metric name", Kind: workflow.Text, Default: "score", Advanced: true, Help: `With no current_metric, the number after "NAME": in the variable analysis is used.`},
			},
			Summary: summarize("direction"),
			Sets:    sets("is_improved"),
		},
		Run: runCheckImprovement,
	})
}

// Maximizes reports whether a check_improvement node takes higher to be better.
func Maximizes(settings workflow.Config, p *project.Project) bool {
	return cmp.Or(settings.Text("direction"), p.Evaluator.Direction) != "min"
}

func runCheckImprovement(_ context.Context, step *flow.Step) error {
	written := step.Text("current_metric")
	if written == "" {
		pattern := regexp.MustCompile(`"` + regexp.QuoteMeta(step.Settings.Text("metric_key")) + `"\s*:\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)`)
		if match := pattern.FindStringSubmatch(step.Text("analysis")); match != nil {
			written = match[1]
		}
	}
	current, scored := finite(written)
	parent, comparable := finite(step.Text("parent_metric"))
	if !Maximizes(step.Settings, step.Lab.Project) {
		current, parent = -current, -parent
	}
	// Any score beats a parent that has none.
	improved := scored && (!comparable || current > parent)
	step.Set("is_improved", improved)
	step.Show(template.Text(improved))
	return nil
}

func finite(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}
