package project

import (
	"errors"
	"fmt"
	"strings"

	"cultivar/core/jsonfile"
	"cultivar/core/template"
)

// MaxWorkers bounds the evaluations in flight, cluster jobs included.
const MaxWorkers = 10_000

const defaultTimeoutSeconds = 12_000

func (p *Project) validate() error {
	var problems []error
	if p.Workers > MaxWorkers {
		problems = append(problems, p.Problem("workers", "must be at most %d", MaxWorkers))
	}
	for _, field := range []struct {
		name  string
		value float64
	}{
		{"workers", float64(p.Workers)},
		{"n_cycles", float64(p.Cycles)},
		{"evaluator.timeout", p.Evaluator.Timeout},
		{"budget.evaluations", float64(p.Budget.Evaluations)},
		{"budget.minutes", p.Budget.Minutes},
		{"budget.tokens", float64(p.Budget.Tokens)},
		{"budget.usd", p.Budget.USD},
		{"sandbox.memory_mb", float64(p.Sandbox.MemoryMB)},
	} {
		if field.value < 0 {
			problems = append(problems, p.Problem(field.name, "must not be negative, but is %v", field.value))
		}
	}
	return errors.Join(append(problems, p.validateEvaluator(), p.validateCluster(), p.validateBudget())...)
}

// validateBudget refuses a limit of 0, which could mean "nothing" or "no limit".
func (p *Project) validateBudget() error {
	var written struct {
		Budget map[string]any `json:"budget"`
	}
	if err := jsonfile.Decode(p.File, "", p.Raw, &written, jsonfile.IgnoreUnknown); err != nil {
		return err
	}
	for name, limit := range written.Budget {
		if fmt.Sprint(limit) == "0" {
			return p.Problem("budget."+name, "must be above 0; remove it for no limit")
		}
	}
	return nil
}

// adoptEvalCmd reads a config as AgentCommander does: eval_cmd may use the other
// variables, and a run that has no other limit has one cycle.
func (p *Project) adoptEvalCmd() {
	command, _ := p.GlobalVars["eval_cmd"].(string)
	scope := template.Scope{Globals: p.GlobalVars, Context: map[string]any{"current_exp_path": "."}}
	if rendered, err := template.Render(command, scope); err == nil { // otherwise its braces are the shell's
		command = rendered
	}
	p.Evaluator.Command = command
	if command != "" && p.Cycles == 0 && p.Budget == (Budget{}) {
		p.Cycles = 1
	}
}

func (p *Project) validateEvaluator() error {
	e := &p.Evaluator
	chosen := 0
	for _, choice := range []string{e.Command, e.Worker, e.Builtin} {
		if strings.TrimSpace(choice) != "" {
			chosen++
		}
	}
	if chosen == 0 {
		p.adoptEvalCmd()
	}
	if e.Timeout == 0 {
		e.Timeout = defaultTimeoutSeconds
	}
	switch e.Direction = strings.ToLower(strings.TrimSpace(e.Direction)); e.Direction {
	case "", "min", "max":
	case "minimize", "minimise", "maximize", "maximise":
		e.Direction = e.Direction[:3]
	default:
		return p.Problem("evaluator.direction", `must be "min" or "max", not %q`, e.Direction)
	}
	switch {
	case chosen > 1:
		return p.Problem("evaluator", `give only one of "command", "worker" and "builtin"`)
	case e.Score != "" && e.Command == "":
		return p.Problem("evaluator.score", `needs a "command" that runs the candidate first`)
	case e.Builtin != "" && len(e.Stages) > 0:
		return p.Problem("evaluator.stages", `cannot come before a "builtin"; remove them, or use a "command"`)
	case e.Holdout != nil && e.Holdout.Command == "":
		return p.Problem("evaluator.holdout", `needs a "command"`)
	}
	for i, stage := range e.Stages {
		if stage.Command == "" {
			return p.Problem(fmt.Sprintf("evaluator.stages[%d]", i), `needs a "command"`)
		}
	}
	return nil
}
