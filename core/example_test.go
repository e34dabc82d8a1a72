package core_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"cultivar/core"
	"cultivar/core/flow"
	"cultivar/core/nodes"
	"cultivar/core/project"
	"cultivar/core/workflow"
)

func init() {
	nodes.Register(flow.Type{
		Spec: workflow.Spec{
			Type: "print", Title: "Print", Group: workflow.GroupScript, CanFail: true,
			Help:   "Prints a line.",
			Fields: []workflow.Field{{Key: "text", Label: "Text", Kind: workflow.Template, Help: "What to print."}},
		},
		Effect: flow.External,
		Run: func(_ context.Context, step *flow.Step) error {
			text, err := step.Render("text")
			fmt.Println(text)
			return err
		},
	})
}

const config = `{
  "candidate": {"kind": "params", "space": {"x": {"min": -3, "max": 9, "step": 1}}},
  "evaluator": {"builtin": "sphere"},
  "workflow": {
    "nodes": [
      {"id": "start", "type": "start"},
      {"id": "search", "type": "evolve"},
      {"id": "say", "type": "print", "config": {"text": "x = {best_candidate[x]}"}},
      {"id": "end", "type": "end"}],
    "edges": [
      {"source": "start", "target": "search"},
      {"source": "search", "target": "say"},
      {"source": "say", "target": "end"}]}}`

func Example() {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	p, err := project.Parse(filepath.Join(dir, "config.json"), []byte(config))
	if err != nil {
		log.Fatal(err)
	}

	engine := core.NewEngine(nil)
	defer engine.Close()
	if err := engine.Send(core.Start{Project: p}); err != nil {
		log.Fatal(err)
	}
	run := engine.Wait().Run
	fmt.Println(run.State, "after", run.Evaluations, "evaluations")
	// Output:
	// x = 0
	// finished after 13 evaluations
}
