package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/report"
	"cultivar/core/store"
)

type statusCommand struct {
	projectArgument
	JSON bool `name:"json" help:"Print JSON."`
}

// standing is the output of "status --json".
type standing struct {
	State       store.State   `json:"state"`
	Evaluations int           `json:"evaluations"`
	Failed      int           `json:"failed"`
	Best        *store.Public `json:"best"`

	Run       int      `json:"run"`
	Message   string   `json:"message"`
	CacheHits int      `json:"cache_hits"`
	Repeats   int      `json:"repeats"`
	Calls     int      `json:"calls"`
	Tokens    int      `json:"tokens"`
	USD       *float64 `json:"usd"` // null if the cost of any call is unknown
	Seconds   float64  `json:"seconds"`

	Holdout         *float64 `json:"holdout"`
	HoldoutFeasible *bool    `json:"holdout_feasible"`

	Outside core.Spending `json:"outside_runs"`
}

func (s statusCommand) Run(c *console) error {
	p, err := s.load()
	if err != nil {
		return err
	}
	outside, err := core.OutsideSpending(p)
	if err != nil {
		return err
	}
	if !s.JSON {
		defer c.sayOutside(outside)
		return c.summarize(p, 0, true)
	}
	view, err := readRun(p, 0)
	if err != nil {
		return err
	}
	run := view.Run
	result := standing{
		State: run.State, Evaluations: run.Evaluations, Failed: run.Failures, Run: run.ID, Message: run.Message, Best: view.public,
		CacheHits: run.CacheHits, Repeats: run.Repeats, Calls: run.Calls, Tokens: run.Tokens, Seconds: run.Elapsed.Seconds(), Outside: outside,
	}
	if run.Unpriced == 0 {
		result.USD = &run.USD
	}
	result.Holdout, result.HoldoutFeasible = run.HoldoutScore(run.Best)
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

func (c *console) sayOutside(spent core.Spending) {
	if spent.Calls > 0 {
		cost := report.Cost(store.Run{Calls: spent.Calls, USD: spent.USD, Unpriced: spent.Unpriced})
		c.say("Outside runs: %s, %s, cost %s.", report.Count(spent.Calls, "agent call"), report.Count(spent.Tokens, "token"), cost)
	}
}

// runView is a run with the experiments that sum it up.
type runView struct {
	store.Run
	best, baseline *store.Experiment
	public         *store.Public
}

// runFlag is the --run of a command that reads the record.
type runFlag struct {
	Number int `name:"run" placeholder:"N" help:"Which run. The default is the latest."`
}

// open returns the record, for the caller to close, and the run.
func (f runFlag) open(p *project.Project) (*store.Reader, store.Run, error) {
	reader, err := store.OpenReader(p.Root)
	if err != nil {
		return nil, store.Run{}, err
	}
	run, err := chooseRun(reader, f.Number)
	if err != nil {
		reader.Close()
		return nil, run, err
	}
	return reader, run, nil
}

// chooseRun returns the run with an id, or the latest if that is 0.
func chooseRun(reader *store.Reader, id int) (store.Run, error) {
	if id == 0 {
		return reader.Latest()
	}
	runs, err := reader.Runs()
	for _, run := range runs {
		if run.ID == id {
			return run, nil
		}
	}
	return store.Run{}, cmp.Or(err, badInput("the project has no run %d", id))
}

func readRun(p *project.Project, id int) (view runView, err error) {
	reader, run, err := runFlag{id}.open(p)
	if view.Run = run; err == nil {
		defer reader.Close()
	}
	if errors.Is(err, store.ErrNoRecord) {
		return runView{Run: store.Run{State: store.Stopped, Message: "It has not been run yet."}}, nil
	}
	get := func(seq int) (e *store.Experiment) {
		if seq != 0 && err == nil {
			e, err = reader.Experiment(view.ID, seq)
		}
		return e
	}
	if view.baseline, view.best = get(view.Baseline), get(view.Best); view.best != nil {
		view.public = new(view.best.Public(p.Root, func(seq int) string { return cmp.Or(get(seq), &store.Experiment{}).ID }))
	}
	return view, err
}

// summarize prints how a run stands, with or without the reason.
func (c *console) summarize(p *project.Project, id int, withMessage bool) error {
	view, err := readRun(p, id)
	if err != nil {
		return err
	}
	if view.ID == 0 {
		c.say("%s has not been run yet.", p.Title())
		return nil
	}
	if !withMessage {
		view.Message = ""
	}
	c.say("%s", strings.TrimSpace(fmt.Sprintf("Run %d: %s. %s", view.ID, view.State, view.Message)))
	c.say("%s", effort(view.Run))
	if e := view.baseline; e != nil && e.Status == store.StatusScored {
		c.say("Baseline: %v", e.Fitness)
	}
	if e := view.best; e != nil {
		c.say("Best: %v (%s)", e.Fitness, e.ID)
		if gist := report.Gist(e); gist != "" && (view.Kind != "files" || e.Title != "") {
			c.say("  %s", gist)
		}
		if view.Kind == "expression" {
			c.say("  %s", formulaErrors(e))
		}
		if e.Dir != "" {
			c.say("  %s", p.Path(e.Dir))
		}
		if e.Infeasible {
			c.say("  It is infeasible: no candidate met the constraints.")
		}
		if e.Unsealed && e.Seq != view.Baseline {
			c.say("  Its score is not sealed: the candidate's code could have printed it.")
		}
	}
	if holdout := view.Holdout; holdout != nil && view.HoldoutOf == view.Best {
		c.say("Holdout: %s", cmp.Or(holdout.Error, fmt.Sprint(holdout.Fitness)))
		if holdout.Infeasible {
			c.say("  It is infeasible on the holdout.")
		}
	}
	return nil
}

// formulaErrors says what a formula's fitness does not: how far off it is, and whether it overfits.
func formulaErrors(e *store.Experiment) string {
	text := fmt.Sprintf("error %.3g", e.Metrics["error"])
	switch held := e.Metrics["holdout_error"].(type) {
	case float64:
		return fmt.Sprintf("%s, holdout_error %.3g", text, held)
	case string:
		return text + ", holdout_error " + held
	}
	return text + ", with no rows held out"
}

func effort(run store.Run) string {
	parts := []string{report.Count(run.Evaluations, "evaluation") + " in " + run.Elapsed.Round(time.Second/10).String()}
	for _, part := range []struct {
		count int
		words string
	}{{run.Failures, "failed"}, {run.CacheHits, "from the cache"}, {run.Repeats, "repeated"}} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprint(part.count, " ", part.words))
		}
	}
	if run.Calls > 0 {
		calls := report.Count(run.Calls, "agent call")
		if run.Answered < run.Calls {
			calls += fmt.Sprintf(" (%d unanswered)", run.Calls-run.Answered)
		}
		parts = append(parts, calls, report.Count(run.Tokens, "token"), "cost "+report.Cost(run))
	}
	if _, left, known := core.Remaining(run); known && run.State == store.Running {
		parts = append(parts, "about "+left.Round(time.Second).String()+" left")
	}
	return strings.Join(parts, ", ") + "."
}
