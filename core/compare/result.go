package compare

import (
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"cultivar/core/project"
	"cultivar/core/report"
	"cultivar/core/report/document"
	"cultivar/core/report/figure"
	"cultivar/core/store"
)

// Formats lists the kinds of document that a Result can be written as.
var Formats = []string{"html", "pdf", "md"}

// Result is a finished comparison.
type Result struct {
	Table    document.Table
	document *document.Document
}

// Read sums up the runs of a plan.
func Read(p *project.Project, entries []Entry) (*Result, error) {
	groups, maximize, shortfalls, err := readGroups(p, entries)
	if err != nil {
		return nil, err
	}
	table := document.Table{Head: []string{"Search", "Runs", "Median best", "Interval", "Confidence", "Ended early"}}
	for _, group := range groups {
		middle, low, high, confidence := median(bests(group, maximize))
		table.Rows = append(table.Rows, []string{
			group.Name, fmt.Sprint(len(group.Runs)), fitness(middle), fitness(low) + " to " + fitness(high), fmt.Sprintf("%.0f%%", 100*confidence),
			endedEarly(shortfalls[group.Name]),
		})
	}
	chart := document.Chart{
		Title: "Best so far", Plot: figure.Compare(groups, maximize),
		Caption: fmt.Sprintf("Medians over the seeds, in bands from the lower to the upper quartile. Each run had a budget of %d evaluations.", p.Budget.Evaluations),
	}
	sections := []document.Section{{Blocks: []document.Block{table, chart}}}
	return &Result{table, &document.Document{Title: p.Title() + ": searches compared", Sections: sections}}, nil
}

// endedEarly warns of runs that another limit ended, or that had nothing new to try.
func endedEarly(evaluations []int) string {
	if len(evaluations) == 0 {
		return "none"
	}
	return fmt.Sprintf("%d, the shortest after %s", len(evaluations), report.Count(slices.Min(evaluations), "evaluation"))
}

// readGroups also returns, for each search, the evaluations of the runs that did not use their budget.
func readGroups(p *project.Project, entries []Entry) (groups []figure.Group, maximize bool, shortfalls map[string][]int, err error) {
	reader, err := store.OpenReader(p.Root)
	if err != nil {
		return nil, false, nil, err
	}
	defer reader.Close()
	runs, err := reader.Runs()
	if err != nil {
		return nil, false, nil, err
	}
	latest, shortfalls := map[string]int{}, map[string][]int{}
	for _, run := range runs {
		latest[run.Comparison] = run.ID
	}
	for _, entry := range entries {
		snapshot, err := reader.Snapshot(latest[entry.Start.Comparison])
		if err != nil {
			return nil, false, nil, fmt.Errorf("%s: %w", entry.Start.Comparison, err)
		}
		if made := snapshot.Run.Evaluations; made < p.Budget.Evaluations {
			shortfalls[entry.Algorithm] = append(shortfalls[entry.Algorithm], made)
		}
		at := slices.IndexFunc(groups, func(g figure.Group) bool { return g.Name == entry.Algorithm })
		if at < 0 {
			at, groups = len(groups), append(groups, figure.Group{Name: entry.Algorithm, Evaluations: p.Budget.Evaluations})
		}
		groups[at].Runs, maximize = append(groups[at].Runs, figure.Progress(snapshot, figure.Evaluations)), snapshot.Run.Maximize
	}
	return groups, maximize, shortfalls, nil
}

// bests ranks a run that found nothing feasible below every other.
func bests(group figure.Group, maximize bool) (values []float64) {
	for _, steps := range group.Runs {
		switch {
		case len(steps) > 0:
			values = append(values, steps[len(steps)-1].Y)
		case maximize:
			values = append(values, math.Inf(-1))
		default:
			values = append(values, math.Inf(1))
		}
	}
	return values
}

func fitness(value float64) string {
	if math.IsInf(value, 0) {
		return "none feasible"
	}
	return report.Number(value)
}

// Write writes the table and the plot in one of the Formats.
func (r *Result) Write(w io.Writer, format string) error {
	switch format {
	case "pdf":
		return r.document.WritePDF(w)
	case "md":
		return r.document.WriteMarkdown(w)
	}
	return r.document.WriteHTML(w)
}

// median also returns an interval that holds the true median with the given
// confidence, whatever the distribution: at least 90% where there are enough values.
func median(values []float64) (middle, low, high, confidence float64) {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	covers := func(trimmed int) float64 {
		return 1 - 2*distuv.Binomial{N: float64(n), P: 0.5}.CDF(float64(trimmed))
	}
	trimmed := 0
	for covers(trimmed+1) >= 0.9 {
		trimmed++
	}
	return sorted[(n-1)/2]/2 + sorted[n/2]/2, sorted[trimmed], sorted[n-1-trimmed], math.Max(0, covers(trimmed))
}
