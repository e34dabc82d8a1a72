package nodes

import (
	"context"
	"io"
	"slices"
	"strconv"

	"cultivar/core/candidates/params"
	"cultivar/core/flow"
	"cultivar/core/jsonfile"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/search"
	"cultivar/core/store"
	"cultivar/core/workflow"
	"cultivar/optimizers"
	"cultivar/sandbox/guard"
)

const spaceFile = "space.json"

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "tune", Title: "Tune numbers", Group: workflow.GroupSearch, CanFail: true,
			Help: "If the current experiment is scored and has a space.json, searches that space with no model, each try as a " +
				"child with its own params.json. The experiment then takes the best of them.",
			Fields: []workflow.Field{
				{Key: "evaluations", Label: "Evaluations", Kind: workflow.Integer, Default: 12, Min: 1, Help: "Taken from the run's budget."},
				algorithmField,
			},
			Summary: func(config workflow.Config) string { return config.Text("evaluations") + " evaluations, no model" },
			Sets:    sets(evaluationNames...),
		},
		Effect: flow.Journaled,
		Fits:   needsFiles,
		Run:    runTune,
	})
}

// numbers is a parameter space that a search can take.
type numbers struct{ *params.Space }

func (n numbers) Search(settings optimizers.Settings) (optimizers.Strategy[any], error) {
	strategy, err := n.Box().Search(settings)
	if err != nil {
		return nil, err
	}
	return optimizers.Erase(strategy), nil
}

func (n numbers) Encode(candidate any) []byte { return n.Space.Encode(candidate.(optimizers.Point)) }

func runTune(ctx context.Context, step *flow.Step) error {
	seq, err := step.RequireExperiment()
	if err != nil {
		return err
	}
	l := step.Lab
	e, err := l.Materialize(seq)
	if err != nil {
		return err
	}
	// After a crash the experiment may already have been given its new numbers.
	var chosen int
	seed := step.Seed()
	if _, err := l.Ledger.Load(step.Key("chosen"), &chosen); err != nil {
		return err
	}
	if chosen == 0 {
		if chosen, err = tuneNumbers(ctx, step, e, seed); err != nil || chosen == 0 {
			return err
		}
	}
	winner, err := l.Materialize(chosen)
	if err != nil {
		return err
	}
	tuned, err := readSmall(l.Path(winner), params.FileName)
	if err == nil {
		err = guard.WriteFile(l.Path(e), params.FileName, guard.Content{Data: tuned})
	}
	if err != nil {
		return err
	}
	return runEvaluate(ctx, step) // from the cache
}

// tuneNumbers returns the child that beats the experiment, or 0.
func tuneNumbers(ctx context.Context, step *flow.Step, e *store.Experiment, seed uint64) (chosen int, err error) {
	l := step.Lab
	declared, err := readSmall(l.Path(e), spaceFile)
	if err != nil || e.Status != store.StatusScored {
		return 0, nil //nolint:nilerr // there is nothing to tune
	}
	if !l.Files.Rules().Allows(params.FileName, true) {
		return 0, l.Project.Problem("candidate.edit", "must include %s for its numbers to be tuned", params.FileName)
	}
	var space *params.Space
	if err = jsonfile.CheckSyntax(spaceFile, declared); err == nil {
		space, err = params.ParseSpace(spaceFile, "", declared)
	}
	if err != nil {
		step.Log().Warnf("It is not tuned: %v", err) // the agent's fault, not the workflow's
		return 0, nil
	}
	fixed, _ := readSmall(l.Path(e), params.FileName) // there need be none yet
	key := func(trial *search.Trial) string { return step.BranchKey(strconv.Itoa(trial.Ticket)) }
	result, err := search.Search{
		Lab: l, Key: step.Key("search"), Label: "Tuning", Space: numbers{space}, Deferred: true, Parent: e.Seq,
		Settings:    optimizers.Settings{Algorithm: step.Settings.Text("algorithm"), Seed: seed},
		Evaluations: step.Settings.Int("evaluations"), Concurrency: l.Project.Parallelism(), Wait: step.Monitor().Wait, BodyKey: key,
		Body: func(ctx context.Context, trial *search.Trial) error {
			child, err := l.Materialize(trial.Seq)
			if err == nil {
				err = guard.WriteFile(l.Path(child), params.FileName, guard.Content{Data: overlay(fixed, numbers{space}.Encode(trial.Candidate))})
			}
			if err == nil {
				_, err = l.Evaluate(ctx, lab.Job{Seq: trial.Seq, Node: step.Title(), Key: key(trial)})
			}
			return err
		},
	}.Run(ctx)
	if err != nil && !ledger.IsSpent(err) {
		return 0, err
	} else if result.Best == 0 {
		return 0, nil
	}
	err = l.Ledger.Commit(func(book *ledger.Book) error {
		best, err := book.Get(result.Best)
		if err != nil || !book.Better(best, e) {
			return err
		}
		chosen = best.Seq
		return book.Save(step.Key("chosen"), chosen)
	})
	return chosen, err
}

// overlay returns the tuned numbers with the fields of fixed that they do not replace.
func overlay(fixed, tuned []byte) []byte {
	members, _ := jsonfile.Members(tuned)
	others, _ := jsonfile.Members(fixed) // what is no object has nothing to keep
	for _, other := range others {
		if !slices.ContainsFunc(members, func(m jsonfile.Member) bool { return m.Key == other.Key }) {
			members = append(members, other)
		}
	}
	return append(jsonfile.Object(members), '\n')
}

// readSmall reads a file that an agent may have written.
func readSmall(dir, name string) ([]byte, error) {
	file, err := guard.OpenFile(dir, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, 1<<20))
}
