package core

import (
	"errors"
	"fmt"
	"strings"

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
}

// PlanRun describes the run that a Start would begin or resume. Its errors are Start's.
func PlanRun(p *project.Project, fresh bool) (Plan, error) {
	s, err := prepare(p, nil)
	if err != nil {
		return Plan{}, err
	}
	defer s.close()
	plan := Plan{Paid: s.Paid}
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
	unfinished := 1 // the cycle that it stopped in
	if spent.Spent {
		unfinished = 0
	}
	var limits []string
	for _, limit := range []struct {
		format        string
		allowed, used float64
	}{
		{"%.0f cycles", float64(s.maxCycles), float64(max(0, spent.Cycles-unfinished))},
		{"%.0f evaluations", float64(s.budget.Evaluations), float64(spent.Evaluations)},
		{"%.4g minutes", s.budget.Minutes, spent.Elapsed.Minutes()},
		{"%.0f tokens", float64(s.budget.Tokens), float64(spent.Tokens)},
		{"$%.2f", s.budget.USD, spent.USD},
	} {
		if limit.allowed > 0 {
			words := fmt.Sprintf(limit.format, max(0, limit.allowed-limit.used))
			if strings.HasPrefix(words, "1 ") {
				words = strings.TrimSuffix(words, "s")
			}
			limits = append(limits, words)
		}
	}
	switch {
	case len(limits) > 0 && spent.ID != 0:
		lines = append(lines, "Ceiling: "+strings.Join(limits, " or ")+" more, whichever comes first.")
	case len(limits) > 0:
		lines = append(lines, "Ceiling: "+strings.Join(limits, " or ")+", whichever comes first.")
	case s.budget.Unlimited:
		lines = append(lines, "Ceiling: none. It runs until it is stopped.")
	default:
		lines = append(lines, "Ceiling: the workflow's own end.")
	}
	if len(limits) == 1 {
		lines[len(lines)-1] = strings.Replace(lines[len(lines)-1], ", whichever comes first", "", 1)
	}
	if unpriced := s.unpriced(); s.Paid && len(unpriced) > 0 {
		lines = append(lines, `Cost: unknown, as no price is set for `+strings.Join(unpriced, ", ")+".")
		if s.budget.USD > 0 {
			lines = append(lines, `The ceiling in dollars holds only if the provider reports its costs; set "agent.price" to be sure.`)
		}
	}
	return lines
}
