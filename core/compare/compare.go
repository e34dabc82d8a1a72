// Package compare sets searches against each other at equal budget, over several seeds.
package compare

import (
	"fmt"
	"slices"

	"cultivar/core"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/core/workflow"
)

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
	for i, algorithm := range algorithms {
		if slices.Contains(algorithms[:i], algorithm) {
			continue // its runs would be counted twice
		}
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

// withAlgorithm keeps the body, the population and the parallelism of a project's
// only search, and otherwise takes the algorithm's template.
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
	own := searches[0]
	if given := own.Config; given.Text("algorithm") != algorithm {
		own.Label, own.Config = "", workflow.Config{"algorithm": algorithm, "population": given["population"], "agents": given["agents"], "async": given["async"]}
	}
	for _, limit := range []string{"generations", "evaluations", "budget_share"} {
		delete(own.Config, limit) // only the budget may end it
	}
	return p.With(g, "workflow")
}
