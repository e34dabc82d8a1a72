package ui

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/scaffold"
	"cultivar/ui/settings"
	"cultivar/ui/style"
	"cultivar/ui/task"
)

// check is a dry run.
func (w *workspace) check() {
	w.withSaved(func(p *project.Project) {
		task.Show(w.window, w.do, "Checking the project", func(ctx context.Context, progress io.Writer) (string, error) {
			result, err := scaffold.Try(ctx, p, progress)
			return strings.Join(slices.Concat([]string{scaffold.Verdict(result)}, result.Warnings, result.Notes), "\n"), err
		}, nil)
	})
}

// withSaved calls next with the project as it is on disk, once all is saved and the user trusts it.
func (w *workspace) withSaved(next func(*project.Project)) {
	w.saveThen(func() {
		p, err := project.Load(w.project.File)
		if err != nil {
			w.explain(err)
			return
		}
		if string(p.Raw) != string(w.project.Raw) {
			w.adopt(p)
		}
		w.permit(func() { next(p) })
	})
}

// permit asks, once, before a project from elsewhere runs anything.
func (w *workspace) permit(next func()) {
	p := w.project
	if core.Trusted(p) {
		next()
		return
	}
	commands, err := core.Executes(p)
	if err != nil {
		w.explain(err)
		return
	}
	body := style.Column(style.Margin,
		style.NewParagraph("This project was not made here. It will run the following on your computer, so go on only if you trust where it came from.", style.Foreground),
		style.Excerpt(style.Prose(strings.Join(commands, "\n\n")), 240))
	style.ShowDialog(w.window, "Trust "+p.Title()+"?", 680, body, style.Cancel, style.Choice{Label: "Trust it", Do: func() {
		w.background("Cannot remember that", func() error { return core.Trust(p) }, next)
	}}).Weighty = true
}

func (w *workspace) setStarting(starting bool) {
	now := w.phase
	now.starting = starting
	w.setPhase(now)
}

// prepare asks whatever must be asked before a run, and starts it.
func (w *workspace) prepare(p *project.Project, fresh bool) {
	var unready, unresumable error
	w.setStarting(true)
	style.Go(w.do, func() (core.Plan, error) {
		if unready = core.Ready(p); unready != nil {
			return core.Plan{}, unready
		}
		plan, err := core.PlanRun(p, fresh)
		if err != nil && !fresh {
			if _, freshErr := core.PlanRun(p, true); freshErr == nil {
				unresumable = err
			}
		}
		return plan, err
	}, func(plan core.Plan, err error) {
		w.setStarting(false)
		switch {
		case unready != nil:
			w.offerPython(p, unready, func(p *project.Project) { w.prepare(p, fresh) })
		case unresumable != nil:
			reason := strings.TrimPrefix(w.brief(err), filepath.Base(p.File)+": ")
			style.Ask(w.window, "The last run cannot go on", "The record is kept, but "+reason+".", style.Cancel, style.Choice{Label: "Start a new run", Do: func() { w.prepare(p, true) }})
		case err != nil:
			w.explain(err)
		case plan.Done:
			w.offerMore(p)
		case plan.Paid:
			w.confirmPlan(plan, func() { w.start(p, fresh) })
		default:
			w.start(p, fresh)
		}
	})
}

func (w *workspace) confirmPlan(plan core.Plan, start func()) {
	lines := style.Column(6)
	for _, line := range plan.Lines {
		lines.Add(style.NewParagraph(line, style.Foreground))
	}
	body := style.Column(style.Margin, style.NewParagraph("This run calls a model, which may cost money.", style.Muted), style.InCard(lines))
	for _, warning := range plan.Warnings {
		body.Add(style.Callout(style.Warning, w.brief(warning)))
	}
	title, verb := "Start the run?", "Start"
	if plan.Resumes != 0 {
		title, verb = "Resume the run?", "Resume"
	}
	style.ShowDialog(w.window, title, 560, body, style.Cancel,
		style.Choice{Label: "Change the agent", Do: func() { w.showSettings(settings.AgentTitle) }},
		style.Choice{Label: "Change the budget", Do: func() { w.showSettings(settings.BudgetTitle) }}, style.Choice{Label: verb, Do: start}).Weighty = true
}

func (w *workspace) start(p *project.Project, fresh bool) {
	w.setStarting(true)
	w.shell.toasts.hide()
	w.session.Show(0)
	style.Try(w.do, func() error { return w.session.Send(core.Start{Project: p, New: fresh, Debug: true}) }, func(err error) {
		if w.setStarting(false); err != nil {
			w.explain(err)
		}
	})
}
