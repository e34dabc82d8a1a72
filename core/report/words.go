package report

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"cultivar/core/report/figure"
	"cultivar/core/report/plot"
	"cultivar/core/store"
	"cultivar/sandbox/excerpt"
)

// Number writes a score or a metric for reading.
func Number(value float64) string { return plot.Real.Format(value) }

// Exact writes a number with every digit.
func Exact(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

// Count writes a number of things, as in "1 run" and "1,200 runs".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return whole(n) + " " + thing
}

func whole(n int) string { return plot.Whole.Format(float64(n)) }

// Outcome is an experiment's fitness, or else its status.
func Outcome(e *store.Experiment) string {
	if e.Status == store.StatusScored {
		return Number(e.Fitness)
	}
	return Standing(e)
}

// Standing says in a word where an experiment stands.
func Standing(e *store.Experiment) string {
	switch {
	case e.Status == store.StatusScored && e.Infeasible:
		return "infeasible"
	case e.Status == store.StatusScored && e.Unconfirmed:
		return "unconfirmed"
	default:
		return string(e.Status)
	}
}

// Gist says in one line what an experiment tried, or why it failed.
func Gist(e *store.Experiment) string {
	if text := cmp.Or(e.Error, e.Title); text != "" {
		return firstLine(text)
	}
	if formula, ok := e.Metrics["formula"].(string); ok {
		return formula
	}
	if nm := absorption(e); nm != "" && e.Genome != nil {
		return nm + ": " + figure.Text(e.Candidate)
	}
	var parts []string
	for _, parameter := range figure.ParametersOf(e) {
		parts = append(parts, parameter.Key+" "+rounded(figure.Text(parameter.Value), 4))
	}
	if parts == nil && !figure.IsFiles(e) {
		return figure.Text(e.Candidate)
	}
	return cmp.Or(strings.Join(parts, ", "), e.Dir)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return excerpt.Start(line, 300)
}

// rounded shortens text that is a fraction, and leaves other text alone.
func rounded(text string, digits int) string {
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
		return plot.Number(number, digits)
	}
	return text
}

// Gain says how one fitness compares with an earlier one.
func Gain(from, to float64, maximize bool) string {
	if from == to {
		return "no change"
	}
	word := "worse"
	if to > from == maximize {
		word = "better"
	}
	switch ratio := max(to/from, from/to); {
	case from == 0 || to == 0 || ratio < 0:
		return plot.Number(math.Abs(to-from), 3) + " " + word
	case ratio >= 10:
		return plot.Number(ratio, 3) + "× " + word
	case ratio < 1.0001:
		return "under 0.01% " + word
	default:
		return plot.Number(100*math.Abs(to/from-1), 3) + "% " + word
	}
}

// Cost says what a run's calls cost. A price that is not known is never counted as nothing.
func Cost(run store.Run) string {
	switch known := plot.Dollars.Format(run.USD); {
	case run.Unpriced == 0:
		return known
	case run.USD == 0: // the other calls, if any, were refused or free
		return "unknown"
	default:
		return fmt.Sprintf("%s, plus %s of unknown cost", known, Count(run.Unpriced, "call"))
	}
}

// clipped keeps the first lines of text, and says how many it left out.
func clipped(text string, limit int) string {
	var kept strings.Builder
	count := 0
	for line := range strings.Lines(text) {
		if count++; count <= limit {
			kept.WriteString(excerpt.Start(strings.TrimSuffix(line, "\n"), 2000) + "\n")
		}
	}
	if count > limit {
		fmt.Fprintf(&kept, "… and %s\n", Count(count-limit, "more line"))
	}
	return kept.String()
}
