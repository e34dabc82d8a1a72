package importer

import (
	"maps"
	"strings"

	"cultivar/assets"
	"cultivar/core/workflow"
)

// islandPopulation is smaller than the template's, since every island has its own.
const islandPopulation = 4

// workflow returns the template's name, or a copy of it if the task tunes the search.
func (t *task) workflow() (any, error) {
	const name = "builtin:ga"
	tuning := workflow.Config{}
	if t.islands > 1 {
		tuning["islands"], tuning["population"] = t.islands, islandPopulation
		t.carry("%d islands, of %d programs each", t.islands, islandPopulation)
		if t.migrateEvery > 0 { // the tools count programs, and the search generations
			tuning["migrate_every"] = max(1, t.migrateEvery/islandPopulation)
			t.carry("migration every %d generations", tuning["migrate_every"])
		}
	}
	if len(t.niches) > 0 {
		tuning["niches"] = t.niches
		t.carry("the feature dimensions %s, as a diversity archive", strings.Join(t.niches, ", "))
		if t.bins > 0 {
			tuning["bins"] = t.bins
		}
	}
	if len(tuning) == 0 {
		return name, nil
	}
	template, err := assets.Workflows.ReadFile("workflows/ga-bred.json")
	if err != nil {
		return nil, err
	}
	graph, err := workflow.Parse(name, template)
	if err != nil {
		return nil, err
	}
	for _, node := range graph.Nodes {
		if node.Type == "evolve" {
			maps.Copy(node.Config, tuning)
		}
	}
	return graph, nil
}
