package core

import (
	"cmp"
	"errors"
	"strings"

	"cultivar/agents/wiki"
	"cultivar/core/candidates"
	"cultivar/core/candidates/expression"
	"cultivar/core/candidates/files"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/nodes"
	"cultivar/core/project"
	"cultivar/core/workflow"
	"cultivar/optimizers"
	"cultivar/sandbox/paths"
)

// defaultEvaluations bounds a search that costs no money, if the config does not.
const defaultEvaluations = 200

// setup is a project that has been validated as a whole.
type setup struct {
	lab.Bench
	survey
	source    string // where the workflow came from, for messages
	budget    project.Budget
	maxCycles int
	warnings  []string
	identity  map[string]string // once identify has been called
}

// prepare validates a project with a graph, or with its own if that is nil. It
// starts no process. The result must be closed.
func prepare(p *project.Project, g *workflow.Graph) (s *setup, err error) {
	s = &setup{Bench: lab.Bench{Project: p, Graph: g}, source: workflowSource(p)}
	if s.Kind, err = candidates.Open(p); err != nil {
		return nil, err
	}
	s.Files, _ = s.Kind.(*files.Kind)
	for _, step := range []func() error{s.loadGraph, s.chooseEvaluator, s.checkSearches, s.openWiki, s.chooseBudget, s.warn} {
		if err := step(); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

// prepareToRun also needs the machine to be ready.
func prepareToRun(p *project.Project) (*setup, error) {
	s, err := prepare(p, nil)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(s.checkCeiling(), Ready(p), p.CheckHidden()); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *setup) close() { candidates.Close(s.Kind) }

func (s *setup) loadGraph() (err error) {
	if s.Graph == nil {
		if s.Graph, err = LoadWorkflow(s.Project); err != nil {
			return err
		}
	}
	var problems []error
	for _, problem := range Problems(s.Project, s.Graph) {
		if problem.Warning {
			s.warnings = append(s.warnings, problem.In(s.source).Error())
		} else {
			problems = append(problems, problem.In(s.source))
		}
	}
	if _, err := lab.RuntimeVariables(s.Project); err != nil {
		problems = append(problems, err)
	}
	if problems != nil {
		return errors.Join(problems...)
	}
	s.survey = surveyGraph(&s.Bench)
	s.Callers, s.Paid = s.callers, s.paid
	if s.addsFiles && s.Files != nil {
		s.Files.AllowNew()
	}
	if s.Paid {
		_, err = lab.OpenAgent(s.Project)
	}
	return err
}

func (s *setup) chooseEvaluator() error {
	p := s.Project
	s.Maximize = p.Evaluator.Direction == "max" || p.Evaluator.Direction == "" && s.comparesUpward && !s.evaluates
	if kind, ok := s.Kind.(candidates.SelfScoring); ok && kind.Scorer() != nil {
		s.Scorer, s.Maximize = kind.Scorer(), kind.Scorer().Maximize()
		return nil
	}
	if kind, ok := s.Kind.(candidates.Evaluating); ok {
		if evaluator, maximize := kind.Evaluator(); evaluator != nil {
			s.Maximize = maximize
			return nil
		}
	}
	switch {
	case !s.evaluates:
		return nil
	case p.Evaluator.Builtin != "":
		return p.Problem("evaluator.builtin", `scores only "params" candidates; use "command" for these`)
	case p.Evaluator.Command == "" && p.Evaluator.Worker == "":
		return p.Problem("evaluator", `says nothing; give a "command", a "worker" or a "builtin"`)
	case s.Files != nil:
		return cmp.Or(s.Files.Check(), s.checkScripts())
	}
	return nil
}

// checkScripts does not run the project's copy of an evaluator in place of the
// seed's: that could import the code beside it, and never see the candidate.
func (s *setup) checkScripts() error {
	p := s.Project
	if scripts := p.OwnScripts(p.Evaluator.Command); len(scripts) > 0 {
		return p.Problem("evaluator.command", `runs in a copy of the seed, which has no %[1]s; move it into %[2]s, or write "$CULTIVAR_PROJECT/%[1]s"`, scripts[0].Name, s.Files.Seed())
	}
	return nil
}

// checkSearches builds each strategy once, so that one which the candidates do not
// allow is refused before the run.
func (s *setup) checkSearches() error {
	for path, config := range s.searches {
		settings, err := nodes.StrategySettings(config)
		if err == nil {
			_, err = nodes.SearchSpace(&s.Bench, settings).Search(settings)
		}
		if fault := new(optimizers.SettingError); errors.As(err, &fault) {
			return workflow.Problem{Path: path, Field: fault.Field, Message: fault.Message}.In(s.source)
		} else if err != nil {
			return workflow.Problem{Path: path, Message: err.Error()}.In(s.source)
		}
	}
	return nil
}

func (s *setup) openWiki() (err error) {
	if p := s.Project; p.Wiki != "" {
		if s.Wiki, err = wiki.Open(p.Path(p.Wiki)); err != nil {
			return p.Problem("wiki", "%v", err)
		}
	} else if kind, ok := s.Kind.(candidates.Informed); ok {
		s.Wiki, err = wiki.OpenFS(kind.Wiki(), "the starter wiki")
	}
	return err
}

// warn notes settings whose effect may surprise.
func (s *setup) warn() error {
	p := s.Project
	if p.ParentExp != "" && !s.climbs() {
		s.warnings = append(s.warnings, p.Problem("parent_exp", "only a ladder begins from it; this workflow begins from the baseline").Error())
	}
	for _, name := range p.Sandbox.Writable {
		if p.Sandbox.Enabled && !paths.Exists(p.Path(name)) {
			s.warnings = append(s.warnings, p.Problem("sandbox.writable", "there is no %s, and a confined process cannot make it; create it first", p.Path(name)).Error())
		}
	}
	return nil
}

func (s *setup) chooseBudget() error {
	s.budget = s.Project.Budget
	if s.types["next_experiment"] {
		// A cycle that changes nothing costs no evaluation, and must not go on for ever.
		s.maxCycles = cmp.Or(s.Project.Cycles, s.budget.Evaluations)
	} else if s.checksCycles {
		s.maxCycles = max(1, s.Project.Cycles)
	}
	if s.openEnded && !s.Paid && s.budget.Evaluations == 0 && s.budget.Minutes == 0 && !s.budget.Unlimited {
		s.budget.Evaluations = defaultEvaluations
		if _, formulas := s.Kind.(*expression.Kind); formulas {
			s.budget.Evaluations = expression.DefaultEvaluations
		}
	}
	return nil
}

// checkCeiling refuses a paid run that nothing would end, unless that was asked for.
func (s *setup) checkCeiling() error {
	budget := s.budget
	if !s.Paid || budget.Unlimited || budget.Minutes > 0 || budget.Tokens > 0 {
		return nil
	}
	counted := budget.Evaluations > 0 && (s.evaluates || s.scripted) || (s.Project.Cycles > 0 || s.maxCycles > 0) && !s.openEnded
	if budget.USD > 0 {
		if unpriced := s.unpriced(); len(unpriced) > 0 && !counted {
			return s.Project.Problem("budget.usd", `cannot be kept, because the price of %s is unknown; set "agent.price", or add "budget.tokens"`, strings.Join(unpriced, ", "))
		}
		return nil
	}
	if counted || !s.openEnded && !s.loops {
		return nil
	}
	return s.Project.Problem("budget", `nothing limits what this run may spend on a model; give "tokens", "usd", "minutes" or "evaluations", or ask for "unlimited": true`)
}

func (s *setup) unpriced() (models []string) {
	agent, err := lab.OpenAgent(s.Project)
	if err != nil {
		return nil
	}
	for _, choice := range agent.Config().Choices() {
		if !choice.Priced() {
			models = append(models, choice.Label())
		}
	}
	return models
}

// configVariables are the variables that follow the config, also across a resume.
func (s *setup) configVariables() map[string]any {
	p := s.Project
	variables := map[string]any{"n_cycles": cmp.Or(s.maxCycles, p.Cycles, 1), "cwd": p.Root, "project_dir": p.Root}
	task, _ := p.GlobalVars["DEFAULT_SYS"].(string)
	variables["task"], variables["goal"], variables["edit_files"] = cmp.Or(p.Task, task, p.Description), "lower is better", ""
	if s.Maximize {
		variables["goal"] = "higher is better"
	}
	if s.Files != nil {
		variables["edit_files"] = strings.Join(s.Files.Rules().Files, ", ")
	}
	return variables
}

func initialVariables(book *ledger.Book) map[string]any {
	variables := nodes.Standing(book)
	variables["branch_idx"], variables["cycle"], variables["last_error"] = book.Run.Branch, 0, ""
	return variables
}

// givenVariables are all that the engine itself sets.
var givenVariables = []string{
	"n_cycles", "cwd", "project_dir", "task", "goal", "edit_files", "branch_idx", "cycle",
	"best_metric", "best_experiment", "best_candidate", "evaluations", "evaluations_left",
	"experiment", "current_exp_path", "last_condition_result", "last_error", "last_error_node",
}
