package results

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/report"
	"cultivar/core/report/figure"
	"cultivar/core/store"
)

// filter passes the experiments that meet all its terms.
type filter []term

type term struct {
	holds func(*store.Experiment) bool
	// outlined is true if an experiment's outline is enough to tell.
	outlined bool
}

var (
	spacedOperator = regexp.MustCompile(`\s*([<>]=?|[!=]?=)\s*`)
	comparison     = regexp.MustCompile(`^([^<>=!]+)([<>]=?|[!=]?=)(.*)$`)
)

// parseFilter reads words to look for, and comparisons such as fitness<1.
func parseFilter(text string) (f filter) {
	for _, word := range strings.Fields(spacedOperator.ReplaceAllString(strings.ToLower(text), "$1")) {
		switch parts := comparison.FindStringSubmatch(word); {
		case parts == nil:
			f = append(f, term{holds: func(e *store.Experiment) bool { return mentions(e, word) }})
		case parts[3] != "": // one that is still being typed hides nothing
			_, _, field := valueOf(&store.Experiment{Status: store.StatusScored}, parts[1])
			f = append(f, term{compares(parts[1], parts[2], parts[3]), field})
		}
	}
	return f
}

func (f filter) passes(e *store.Experiment) bool {
	return !slices.ContainsFunc(f, func(t term) bool { return !t.holds(e) })
}

func (f filter) readsDetails() bool {
	return slices.ContainsFunc(f, func(t term) bool { return !t.outlined })
}

func mentions(e *store.Experiment, word string) bool {
	formula, _ := e.Metrics["formula"].(string)
	for _, text := range [...]string{e.ID, report.Standing(e), e.Search, e.Operator, e.Verdict, e.Title, string(e.Cause), e.Error, formula} {
		if strings.Contains(strings.ToLower(text), word) {
			return true
		}
	}
	wordy := word[0] > '9' // digits would match nearly every set of parameters
	return word == "retired" && e.Retired != "" || wordy && strings.Contains(strings.ToLower(string(e.Candidate)), word) && !figure.IsFiles(e)
}

func compares(name, operator, operand string) func(*store.Experiment) bool {
	limit, err := strconv.ParseFloat(operand, 64)
	numeric := err == nil
	return func(e *store.Experiment) bool {
		number, text, known := valueOf(e, name)
		less, equal := number < limit, number == limit
		if text != "" || !numeric {
			text = strings.ToLower(text)
			less, equal = text < operand, text == operand
		}
		switch operator {
		case "=", "==":
			return known && equal
		case "!=":
			return known && !equal
		default:
			return known && (equal && len(operator) == 2 || !equal && less == (operator[0] == '<'))
		}
	}
}

// valueOf returns a field, metric or parameter by its name in lower case. It is text unless that is empty.
func valueOf(e *store.Experiment, name string) (number float64, text string, known bool) {
	switch name {
	case "fitness", "score":
		return e.Fitness, "", e.Status == store.StatusScored
	case "generation", "gen":
		return float64(e.Generation), "", true
	case "evaluation":
		return float64(e.Evaluation), "", true
	case "status":
		return 0, report.Standing(e), true
	case "search", "branch":
		return 0, e.Search, true
	}
	for key, value := range e.Metrics {
		if number, numeric := value.(float64); numeric && strings.EqualFold(key, name) {
			return number, "", true
		} else if strings.EqualFold(key, name) {
			return 0, fmt.Sprint(value), true
		}
	}
	for _, parameter := range figure.ParametersOf(e) {
		if strings.EqualFold(parameter.Key, name) {
			if number, err := strconv.ParseFloat(string(parameter.Value), 64); err == nil {
				return number, "", true
			}
			return 0, figure.Text(parameter.Value), true
		}
	}
	return 0, "", false
}
