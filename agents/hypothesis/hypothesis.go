// Package hypothesis reads a prediction that is declared before an evaluation, and
// judges it afterwards by arithmetic alone. A verdict never changes a fitness.
package hypothesis

import (
	"fmt"
	"strings"

	"github.com/goccy/go-json"
)

// Direction is the way that a metric is predicted to move.
type Direction string

// The directions. Improve and Worsen depend on whether the metric is minimised.
const (
	Increase Direction = "increase"
	Decrease Direction = "decrease"
	NoChange Direction = "no_change"
	Improve  Direction = "improve"
	Worsen   Direction = "worsen"
)

// Hypothesis is a claim and the prediction that tests it.
type Hypothesis struct {
	Claim     string `json:"hypothesis"`
	Mechanism string `json:"mechanism,omitempty"`
	// Metric names one of the evaluator's metrics. Empty is the fitness.
	Metric    string    `json:"metric,omitempty"`
	Direction Direction `json:"direction"`
	// Size is the least change predicted or, with NoChange, the most.
	Size float64 `json:"size"`
	// Percent makes Size a percentage of the parent's value.
	Percent  bool     `json:"percent,omitempty"`
	Evidence []string `json:"evidence_ids,omitempty"`
}

// Prediction words the direction and size for people.
func (h Hypothesis) Prediction() string {
	metric, size := h.Metric, fmt.Sprintf("%g", h.Size)
	if metric == "" {
		metric = "fitness"
	}
	if h.Percent {
		size += "%"
	}
	if h.Direction == NoChange {
		return fmt.Sprintf("%s will change by at most %s", metric, size)
	}
	return fmt.Sprintf("%s will %s by at least %s", metric, h.Direction, size)
}

// Instructions asks for a hypothesis in the plain text that Parse reads.
const Instructions = `State your hypothesis in these lines, before anything is evaluated:
Hypothesis: the change, and why it should matter
Direction: increase, decrease or no_change, for the score compared with the parent's
Size: the least change that you predict (with no_change, the most), as a number or a percentage`

// Schema returns the JSON Schema of a Hypothesis, for a structured reply. If passages
// were given, at least one of their ids must be cited. metrics are the names that may
// be predicted besides the fitness.
func Schema(evidenceIDs, metrics []string) json.RawMessage {
	type object = map[string]any
	properties := object{
		"hypothesis": object{"type": "string", "minLength": 1, "description": "the change, and why it should matter"},
		"mechanism":  object{"type": "string"},
		"direction":  object{"enum": []Direction{Increase, Decrease, NoChange}, "description": "of the value, compared with the parent's"},
		"size":       object{"type": "number", "minimum": 0, "description": "the least change predicted; with no_change, the most"},
	}
	required := []string{"hypothesis", "direction", "size"}
	if len(metrics) > 0 {
		properties["metric"] = object{"enum": append([]string{"fitness"}, metrics...)}
	}
	if len(evidenceIDs) > 0 {
		properties["evidence_ids"] = object{"type": "array", "minItems": 1, "items": object{"enum": evidenceIDs}}
		required = append(required, "evidence_ids")
	}
	schema, _ := json.Marshal(object{"type": "object", "properties": properties, "required": required}) // plain values cannot fail
	return schema
}

var directionWords = map[Direction]string{
	Increase: "increase increases up higher rise rises raise red_shift redshift",
	Decrease: "decrease decreases down lower fall falls drop drops reduce blue_shift blueshift",
	NoChange: "no_change unchanged none same",
	Improve:  "improve improves improvement better",
	Worsen:   "worsen worsens worse",
}

// directionIn returns the only direction that a phrase names.
func directionIn(phrase string) (Direction, error) {
	joined := strings.NewReplacer("no change", "no_change", "no-change", "no_change", " shift", "_shift", "-shift", "_shift").Replace(strings.ToLower(phrase))
	named := map[Direction]bool{}
	for word := range strings.FieldsFuncSeq(joined, func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }) {
		if word == "not" || word == "no" {
			clear(named)
			break
		}
		for direction, words := range directionWords {
			if strings.Contains(" "+words+" ", " "+word+" ") {
				named[direction] = true
			}
		}
	}
	if named[Increase] || named[Decrease] { // as in "decrease (better)"
		delete(named, Improve)
		delete(named, Worsen)
	}
	for direction := range named {
		if len(named) == 1 {
			return direction, nil
		}
	}
	return "", fmt.Errorf("the direction must be one of increase, decrease and no_change, not %.60q", phrase)
}
