package nodes

import (
	"context"
	"maps"
	"regexp"

	"github.com/goccy/go-json"

	"cultivar/core/flow"
	"cultivar/core/lab"
	"cultivar/core/ladder"
	"cultivar/core/ledger"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "write_history", Title: "Write history", Group: workflow.GroupExperiment, CanFail: true,
			Help: "Writes one field of the current experiment's history.json.",
			Fields: []workflow.Field{
				{Key: "key", Label: "Field", Kind: workflow.Text, Default: "log", Required: true, Help: "Name the field. Lessons read hypothesis, exp_design and result_analysis."},
				{Key: "value_template", Label: "Value", Kind: workflow.Template, Help: "What to write."},
				{Key: "mode", Label: "Mode", Kind: workflow.Choice, Default: "overwrite", Choices: []string{"overwrite", "append", "update"}, Help: "append adds to a list, and update merges objects."},
				{Key: "value_type", Label: "Type", Kind: workflow.Choice, Default: "string", Choices: []string{"string", "json", "boolean", "number"}, Help: "Text that is not of this type stays text."},
			},
			Summary: func(config workflow.Config) string {
				return config.Text("key") + " ← " + summarize("value_template")(config)
			},
		},
		Effect: flow.Journaled,
		Run:    runWriteHistory,
	})
}

func runWriteHistory(_ context.Context, step *flow.Step) error {
	if _, err := step.RequireExperiment(); err != nil {
		return err
	}
	place, err := step.Place()
	if err != nil {
		return err
	}
	text, err := step.Render("value_template")
	if err != nil {
		return err
	}
	key, value := step.Settings.Text("key"), convert(text, step.Settings.Text("value_type"))
	length := 0
	if step.Settings.Text("mode") == "append" {
		if length, err = lengthBefore(step, place, key); err != nil {
			return err
		}
	}
	return step.Lab.Sync(place.Seq, func(history ladder.History) {
		old, isObject := history[key].(map[string]any)
		more, merges := value.(map[string]any)
		switch mode := step.Settings.Text("mode"); {
		case mode == "append":
			list, _ := history[key].([]any)
			history[key] = append(list[:min(length, len(list))], value)
		case mode == "update" && isObject && merges:
			maps.Copy(old, more)
		default:
			history[key] = value
		}
	})
}

// lengthBefore writes down how long a list was, so that a crash cannot make the node append twice.
func lengthBefore(step *flow.Step, place lab.Place, key string) (length int, err error) {
	list, _ := ladder.LoadHistory(place.Dir)[key].([]any)
	length = len(list)
	err = step.Lab.Ledger.Commit(func(book *ledger.Book) error {
		if found, err := book.Load(step.Key("length"), &length); found || err != nil {
			return err
		}
		return book.Save(step.Key("length"), length)
	})
	return length, err
}

var (
	codeFence = regexp.MustCompile("(?s)```[a-zA-Z]*\\s*(.*?)```")
	trueWord  = regexp.MustCompile(`(?i)\btrue\b`)
)

func convert(text, valueType string) any {
	source := text
	switch valueType {
	case "boolean":
		return trueWord.MatchString(text)
	case "json", "number":
		if fenced := codeFence.FindStringSubmatch(text); fenced != nil {
			source = fenced[1]
		}
		var value any
		if json.Unmarshal([]byte(source), &value) == nil {
			if _, isNumber := value.(float64); isNumber || valueType == "json" {
				return value
			}
		}
	}
	return text
}
