package nodes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"cultivar/core/flow"
	"cultivar/core/ledger"
	"cultivar/core/workflow"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "parallel_loop", Title: "Parallel loop", Group: workflow.GroupFlow, CanFail: true,
			Help: "Runs the graph inside it several times at once, each worker on its own copy of the variables, and waits for all. " +
				"If one fails the others are stopped, unless the loop has an error edge.",
			Fields: []workflow.Field{
				{Key: "workers", Label: "Workers", Kind: workflow.Integer, Default: 2, Min: 1, Max: 1000, Help: "How many copies run. Each finds its number, from 0, in worker_idx."},
				{Key: "results_output", Label: "Results variable", Kind: workflow.Variable, Default: "worker_results", Help: "Receives a list with the variables that each worker changed."},
				{Key: "context_modifier", Label: "Preparation", Kind: workflow.Python, Advanced: true, Help: "Python that each worker runs first, with context, worker_idx, service and logger."},
			},
			NewBody: func() *workflow.Graph { return chain("start", "end") },
			Summary: func(config workflow.Config) string { return config.Text("workers") + " workers" },
			Sets: func(config workflow.Config) []string {
				return append(assignedByPython(config.Text("context_modifier")), "worker_idx")
			},
		},
		Effect:    flow.Journaled,
		SpentPort: new(""),
		Run:       runParallel,
	})
}

func runParallel(ctx context.Context, step *flow.Step) error {
	before, _ := step.Variables()
	results := make([]any, step.Settings.Int("workers"))
	ended := make([]error, len(results))
	workers, ctx := errgroup.WithContext(ctx)
	for index := range results {
		workers.Go(func() error {
			after, err := step.RunBranch(ctx, flow.Branch{
				Name:    strconv.Itoa(index),
				Prepare: func(worker *flow.Step) error { return prepareWorker(ctx, worker, index) },
			})
			maps.DeleteFunc(after, func(name string, value any) bool {
				old, was := before[name]
				return was && reflect.DeepEqual(old, value)
			})
			if results[index] = after; ledger.IsSpent(err) || step.HandlesErrors() && ledger.Recoverable(err) && ctx.Err() == nil {
				ended[index], err = err, nil // the others finish what they have begun
			}
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	step.Set(step.Settings.Text("results_output"), results)
	return cmp.Or(append(ended, showBest(step))...)
}

func prepareWorker(ctx context.Context, worker *flow.Step, index int) error {
	worker.Set("worker_idx", index)
	if code := worker.Settings.Text("context_modifier"); strings.TrimSpace(code) != "" {
		if _, err := runPython(ctx, worker, code); err != nil {
			return fmt.Errorf("context_modifier: %w", err)
		}
	}
	return nil
}
