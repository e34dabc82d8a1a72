// Package compare sets searches against each other at equal budget, over several seeds.
package compare

import (
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"cultivar/core"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/core/report"
	"cultivar/core/report/document"
	"cultivar/core/report/figure"
	"cultivar/core/store"
	"cultivar/core/workflow"
)

// Formats lists the kinds of document that a Result can be written as.
var Formats = []string{"html", "pdf", "md"}

const maxSeeds = 1000

// Entry is one run of a comparison.
type Entry struct {
	Algorithm string
	Start     core.Start
	Paid      bool
}

// Plan lists the runs to make, seed by seed so that a stop leaves the searches level.
func Plan(p *project.Project, algorithms []string, seeds int) (entries []Entry, err error) {
	if seeds < 1 || seeds > maxSeeds {
		return nil, &jsonfile.Problem{Place: "seeds", Message: fmt.Sprintf("must be from 1 to %d", maxSeeds)}
	}
	if p.Budget.Evaluations == 0 {
		return nil, p.Problem("budget.evaluations", "must be given, so that every search gets the same")
	}
	for _, algorithm := range algorithms {
		variant, err := withAlgorithm(p, algorithm)
		if err != nil {
			return nil, err
		}
		plan, err := core.PlanRun(variant, true)
		if err != nil {
			return nil, err
		}
		for seed := p.Seed; seed < p.Seed+int64(seeds); seed++ {
			seeded, err := variant.With(seed, "seed")
			if err != nil {
				return nil, err
			}
			name := fmt.Sprintf("%s, seed %d, %d evaluations", algorithm, seed, p.Budget.Evaluations)
			entries = append(entries, Entry{algorithm, core.Start{Project: seeded, Comparison: name}, plan.Paid})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return int(a.Start.Project.Seed - b.Start.Project.Seed) })
	return entries, nil
}

// withAlgorithm keeps the body and the population of a project's only search, and
// otherwise takes the algorithm's template.
func withAlgorithm(p *project.Project, algorithm string) (*project.Project, error) {
	g, err := core.LoadWorkflow(p)
	if err != nil {
		return nil, err
	}
	var searches []*workflow.Node
	for _, node := range g.All {
		if node.Type == "evolve" {
			searches = append(searches, node)
		}
	}
	if len(searches) != 1 {
		return p.With("builtin:"+algorithm, "workflow")
	}
	if own := searches[0]; own.Config.Text("algorithm") != algorithm {
		own.Label, own.Config = "", workflow.Config{"algorithm": algorithm, "population": own.Config["population"], "agents": own.Config["agents"]}
	}
	delete(searches[0].Config, "generations") // only the budget may end it
	return p.With(g, "workflow")
}

// Result is a finished comparison.
type Result struct {
	Table    document.Table
	document *document.Document
}

// Read sums up the runs of a plan.
func Read(p *project.Project, entries []Entry) (*Result, error) {
	reader, err := store.OpenReader(p.Root)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	runs, err := reader.Runs()
	if err != nil {
		return nil, err
	}
	latest := map[string]int{}
	for _, run := range runs {
		latest[run.Comparison] = run.ID
	}
	var groups []figure.Group
	bests, maximize := map[string][]float64{}, false
	for _, entry := range entries {
		snapshot, err := reader.Snapshot(latest[entry.Start.Comparison])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Start.Comparison, err)
		}
		at := slices.IndexFunc(groups, func(g figure.Group) bool { return g.Name == entry.Algorithm })
		if at < 0 {
			at, groups = len(groups), append(groups, figure.Group{Name: entry.Algorithm, Evaluations: p.Budget.Evaluations})
		}
		groups[at].Runs = append(groups[at].Runs, figure.Progress(snapshot, figure.Evaluations))
		bests[entry.Algorithm], maximize = append(bests[entry.Algorithm], snapshot.Run.BestFitness), snapshot.Run.Maximize
	}
	result := &Result{Table: document.Table{Head: []string{"Search", "Runs", "Median best", "Interval", "Confidence"}}}
	for _, group := range groups {
		median, low, high, confidence := Median(bests[group.Name])
		result.Table.Rows = append(result.Table.Rows, []string{
			group.Name, fmt.Sprint(len(group.Runs)), report.Number(median),
			report.Number(low) + " to " + report.Number(high), fmt.Sprintf("%.0f%%", 100*confidence),
		})
	}
	result.document = &document.Document{Title: p.Title() + ": searches compared", Sections: []document.Section{{Blocks: []document.Block{
		result.Table,
		document.Chart{
			Title: "Best so far", Plot: figure.Compare(groups, maximize),
			Caption: fmt.Sprintf("Medians over the seeds, in bands from the lower to the upper quartile. Each run had %d evaluations.", p.Budget.Evaluations),
		},
	}}}}
	return result, nil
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

// Median also returns an interval that holds the true median with the given
// confidence, whatever the distribution: at least 90% where there are enough values.
func Median(values []float64) (median, low, high, confidence float64) {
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
