package core

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"cultivar/core/lab"
	"cultivar/core/project"
	"cultivar/core/store"
)

// Plan says what a Start would do.
type Plan struct {
	Paid    bool // it calls a model
	Resumes int  // the run that it goes on with, or 0
	Done    bool // that run is finished, and its budget has not been raised
	Lines   []string
	// Warnings say why its agent is likely to fail.
	Warnings []error
}

// PlanRun describes the run that a Start would begin or resume. Its errors are Start's.
func PlanRun(p *project.Project, fresh bool) (Plan, error) {
	s, err := prepare(p, nil)
	if err != nil {
		return Plan{}, err
	}
	defer s.close()
	plan := Plan{Paid: s.Paid, Warnings: s.missingPrograms()}
	if err := s.checkCeiling(); err != nil {
		return plan, err
	}
	var spent store.Run
	if reader, err := store.OpenReader(p.Root); err == nil && !fresh {
		defer reader.Close()
		if s.identity, err = s.identify(); err != nil {
			return plan, err
		}
		run, _, err := s.resumable(reader, Start{})
		if plan.Done = errors.Is(err, ErrFinished); err != nil && !plan.Done {
			return plan, err
		}
		if run != nil {
			plan.Resumes, spent = run.ID, *run
		}
	} else if err == nil {
		_ = reader.Close() // it only read
	}
	plan.Lines = s.describe(spent)
	return plan, nil
}

// describe words the plan for a run that has already spent so much.
func (s *setup) describe(spent store.Run) (lines []string) {
	if agent, err := lab.OpenAgent(s.Project); err == nil && s.Paid {
		var models []string
		for _, choice := range agent.Config().Choices() {
			models = append(models, choice.Label())
		}
		lines = append(lines, fmt.Sprintf("Agent: %s, up to %d at once.", strings.Join(models, ", "), s.Callers))
	}
	lines = append(lines, "Ceiling: "+s.ceiling(spent)+".")
	if unpriced := s.unpriced(); s.Paid && len(unpriced) > 0 {
		lines = append(lines, `Cost: unknown, as no price is set for `+strings.Join(unpriced, ", ")+".")
		if s.budget.USD > 0 {
			lines = append(lines, `The ceiling in dollars holds only if the provider reports its costs; set "agent.price" to be sure.`)
		}
	}
	return lines
}

// ceiling words what a run may yet spend.
func (s *setup) ceiling(spent store.Run) string {
	var limits []string
	count := func(allowed, used int, unit string) {
		if left := max(0, allowed-used); allowed > 0 {
			limits = append(limits, humanize.Comma(int64(left))+" "+english.PluralWord(left, unit, ""))
		}
	}
	cycles := spent.Cycles
	if !spent.Spent {
		cycles = max(0, cycles-1) // it stopped in the last
	}
	count(s.maxCycles, cycles, "cycle")
	count(s.budget.Evaluations, spent.Evaluations, "evaluation")
	count(s.budget.Tokens, spent.Tokens, "token")
	if s.budget.Minutes > 0 {
		limits = append(limits, fmt.Sprintf("%.4g min", max(0, s.budget.Minutes-spent.Elapsed.Minutes())))
	}
	if s.budget.USD > 0 {
		limits = append(limits, fmt.Sprintf("$%.2f", max(0, s.budget.USD-spent.USD)))
	}
	words := strings.Join(limits, " or ")
	switch {
	case words == "" && s.budget.Unlimited:
		return "none. It runs until it is stopped"
	case words == "":
		return "the workflow's own end"
	case spent.ID != 0:
		words += " more"
	}
	if len(limits) > 1 {
		words += ", whichever comes first"
	}
	return words
}
