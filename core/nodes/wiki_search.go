package nodes

import (
	"cmp"
	"context"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/agents/wiki"
	"cultivar/core/breed"
	"cultivar/core/candidates"
	"cultivar/core/flow"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

const hitsName = "wiki_hits"

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "wiki_search", Title: "Wiki search", Group: workflow.GroupAgent, CanFail: true,
			Help: "Finds passages in the project's wiki and numbers them W0, W1, ... for an agent to cite. Without a wiki it finds none.",
			Fields: []workflow.Field{
				{Key: "query", Label: "Query", Kind: workflow.Template, Help: "Empty builds one from the task and the candidate at hand."},
				{Key: "limit", Label: "Passages", Kind: workflow.Integer, Default: wiki.DefaultHits, Min: 1, Max: wiki.MaxHits, Help: "How many to keep."},
				{Key: "output_var", Label: "Variable", Kind: workflow.Variable, Default: "passages", Help: "Receives them, set out for a prompt."},
			},
			Summary: func(config workflow.Config) string {
				return cmp.Or(summarize("query")(config), "about the candidate at hand")
			},
			Sets: sets(hitsName),
		},
		Run: runWikiSearch,
	})
}

func runWikiSearch(_ context.Context, step *flow.Step) error {
	var hits wiki.Hits
	if step.Lab.Wiki != nil {
		query, err := step.Render("query")
		if err == nil && strings.TrimSpace(query) == "" {
			query, err = queryAtHand(step)
		}
		if err != nil {
			return err
		}
		hits = step.Lab.Wiki.Search(query, step.Settings.Int("limit"))
	}
	stored, err := template.Storable(append(wiki.Hits{}, hits...))
	step.Set(hitsName, stored)
	step.Set(step.Settings.Text("output_var"), hits.Prompt())
	step.Show(hits.Prompt())
	return err
}

func queryAtHand(step *flow.Step) (string, error) {
	query := step.Text("task") + "\n" + step.Text("parent_feedback")
	seq, err := step.Experiment()
	if err != nil || seq == 0 {
		return query, err
	}
	e, err := step.Lab.Ledger.Get(seq)
	if err == nil && len(e.Candidate) == 0 && len(e.Parents) > 0 {
		e, err = step.Lab.Ledger.Get(e.Parents[0])
	}
	if err != nil {
		return "", err
	}
	if breeder, ok := step.Lab.Kind.(candidates.Breeder); ok {
		return breeder.Query(breed.Specimen(e)), nil
	}
	if step.Lab.Files == nil {
		return query + "\n" + string(e.Candidate), nil
	}
	code, err := step.Lab.Code(e)
	return query + "\n" + code, err
}

// shownHits returns the passages that the latest wiki search found.
func shownHits(step *flow.Step) (hits wiki.Hits) {
	value, _ := step.Get(hitsName)
	if encoded, err := json.Marshal(value); err == nil {
		_ = json.Unmarshal(encoded, &hits) // a variable that holds anything else shows none
	}
	return hits
}
