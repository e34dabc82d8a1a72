package ui

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"

	"cultivar/core"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/ui/settings"
	"cultivar/ui/style"
)

func (w *workspace) send(command core.Command) {
	w.background("The run did not take the command", func() error { return w.session.Send(command) }, nil)
}

func (w *workspace) step() { w.send(core.Step{}) }
func (w *workspace) stop() { w.send(core.Stop{}) }

func (w *workspace) pause() {
	w.held = true
	w.send(core.Pause{})
}

func (w *workspace) resume() { w.send(core.Resume{}) }

func (w *workspace) run() {
	switch {
	case !w.phase.canRun():
	case w.phase.state == store.Paused:
		w.resume()
	default:
		w.withSaved(func(p *project.Project) { w.prepare(p, false) })
	}
}

func (w *workspace) runAfresh() { w.withSaved(func(p *project.Project) { w.prepare(p, true) }) }

// branch begins a new run of a variant of the project.
func (w *workspace) branch(variant *project.Project) {
	if w.phase.state.Live() {
		style.Ask(w.window, "A run is going", "A project has one run at a time. Stop this one, then branch.", style.Choice{Label: "Close"})
		return
	}
	w.permit(func() { w.prepare(variant, true) })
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
	style.ShowDialog(w.window, "Start the run?", 560, body, style.Cancel,
		style.Choice{Label: "Change the budget", Do: func() { w.showSettings(settings.BudgetTitle) }}, style.Choice{Label: "Start", Do: start}).Weighty = true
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

func (w *workspace) showSettings(title string) {
	w.showView(settingsView)
	w.settings.Show(title)
}

// explain says why the project cannot run, and leads to where that is mended.
func (w *workspace) explain(err error) {
	const title = "The project cannot run yet"
	problem, ok := errors.AsType[*jsonfile.Problem](err)
	if !ok {
		style.ShowError(w.window, title, err)
		return
	}
	mend := style.Choice{Label: "Show the workflow", Do: func() { w.showView(workflowView) }}
	if problem.File == w.project.File {
		mend = style.Choice{Label: "Show the settings", Do: func() { w.mend(problem.Place) }}
	}
	style.Ask(w.window, title, w.brief(err), style.Choice{Label: "Close"}, mend)
}

func (w *workspace) mend(field string) {
	if w.showView(settingsView); !w.settings.Dirty() {
		w.settings.Reload()
	}
	w.settings.ShowField(field)
}

// withNewFlag ends the advice to start a new run, which is meant for the command line.
const withNewFlag = ` with "--new"`

// brief words an error for the window, naming the project's files without their folder.
func (w *workspace) brief(err error) string {
	return strings.NewReplacer(w.project.Root+"/", "", filepath.Dir(w.project.File)+"/", "", withNewFlag, "").Replace(err.Error())
}

func (w *workspace) settingsSaved(p *project.Project) {
	if p.File != w.project.File {
		w.shell.toasts.show("Saved as "+style.ShortPath(p.File), style.Choice{Label: "Open it", Do: func() { w.shell.openPath(p.File) }})
		return
	}
	style.ShowError(w.window, "The run did not get the variables", w.passVariables(w.project.GlobalVars, p))
	w.adopt(p)
}

// passVariables hands changed variables to a run that is going. Otherwise it
// clears what an earlier run was handed, which would outrank the config.
func (w *workspace) passVariables(before map[string]any, p *project.Project) (err error) {
	for _, variables := range []map[string]any{before, p.GlobalVars} {
		for name := range variables {
			value := p.GlobalVars[name]
			if reflect.DeepEqual(value, before[name]) {
				continue
			}
			if !w.phase.state.Live() {
				value = nil
			}
			err = errors.Join(err, core.SetVariable(p, name, value))
		}
	}
	return err
}
