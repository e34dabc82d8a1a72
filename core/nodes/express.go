package nodes

import (
	"cmp"
	"context"
	"errors"

	"cultivar/core/breed"
	"cultivar/core/candidates"
	"cultivar/core/flow"
	"cultivar/core/ledger"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "express", Title: "Express", Group: workflow.GroupSearch, CanFail: true,
			Help: "Inside Evolve: carries a proposal out and records its hypothesis. One that is invalid, a duplicate or cites " +
				"what it was not shown costs no evaluation, and leaves by retry until its attempts are used.",
			Fields: []workflow.Field{
				{Key: "attempts", Label: "Attempts", Kind: workflow.Integer, Default: 3, Min: 1, Max: 100, Help: "Proposals allowed for one experiment."},
				{Key: "require_hypothesis", Label: "Require a prediction", Kind: workflow.Bool, Default: false, Help: "Reject a proposal that gives no direction and size."},
			},
			Ports:   ports("valid", "rejected", "retry"),
			Summary: func(config workflow.Config) string { return "up to " + config.Text("attempts") + " attempts" },
			Sets:    sets(rejectionName, "hypothesis"),
		},
		Effect: flow.Journaled,
		Fits:   needsEvolve,
		Run:    runExpress,
	})
}

func runExpress(ctx context.Context, step *flow.Step) error {
	trial, err := bredTrial(step)
	if step.Choose("valid"); err != nil || trial == nil {
		return err
	}
	family, err := breed.Gather(step.Lab, trial, attempts(step))
	if err != nil {
		return err
	}
	claim, rejection := "", candidates.Rejection(step.Text(unansweredName))
	if rejection == "" {
		claim, err = family.Express(ctx, breed.Proposal{
			Key: step.Key("declared"), Node: step.Title(), Text: step.Text(proposalName),
			Shown: shownHits(step), NeedsPrediction: step.Settings.Bool("require_hypothesis"),
		})
		if err != nil && !errors.As(err, &rejection) {
			return err
		}
	}
	step.Set(rejectionName, string(rejection))
	step.Set("hypothesis", claim)
	step.Show(cmp.Or(string(rejection), claim))
	if rejection == "" {
		return nil
	}
	if attempts(step) < step.Settings.Int("attempts") {
		step.Choose("retry")
		return nil
	}
	step.Choose("rejected")
	return step.Lab.Ledger.Do(func(book *ledger.Book) error {
		_, err := step.Lab.Abandon(book, trial.Seq, string(rejection))
		return err
	})
}
