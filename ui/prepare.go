package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/scaffold"
	"cultivar/ui/settings"
	"cultivar/ui/style"
	"cultivar/ui/task"
)

// change is a new value for a field of the config.
type change struct {
	value any
	path  []string
}

// apply saves changes to the config, and calls next with the result.
func (w *workspace) apply(next func(*project.Project), changes ...change) {
	p, err := project.Load(w.project.File)
	for _, c := range changes {
		if err == nil {
			p, err = p.With(c.value, c.path...)
		}
	}
	if err == nil {
		err = p.Save()
	}
	if err != nil {
		w.explain(err)
		return
	}
	w.adopt(p)
	next(p)
}

func (w *workspace) offerPython(p *project.Project, reason error, next func(*project.Project)) {
	packages, lacks := strings.Join(core.Packages(p), ", "), core.Lacks(p)
	pick := style.Choice{Label: "Use my own…", Do: func() {
		path := style.NewPathEntry(w.window, p.Python.Interpreter, style.PickAnyFile)
		body := style.Field("Interpreter, or an environment's folder", path, "It needs "+packages+". Nothing is installed into it.")
		style.ShowDialog(w.window, "Use an existing Python", 560, body, style.Cancel, style.Choice{Label: "Use it", Do: func() {
			w.apply(next, change{path.Path(), []string{"python", "interpreter"}})
		}})
	}}
	create := style.Choice{Label: "Create an environment", Do: func() { w.setUpPython(func() { next(p) }) }}
	text := "It needs " + packages + ". An environment with that can be downloaded into the project's folder, which changes no other Python on this computer."
	if lacks != "" {
		text += " It also needs " + lacks + ", which all your projects then share."
	}
	if errors.Is(reason, core.ErrUnequipped) {
		create.Label = "Set it up"
		style.Ask(w.window, "One more thing to set up", "This project needs "+lacks+". All your projects then share it.", style.Cancel, create)
		return
	}
	if p.Python.Interpreter != "" || p.GlobalVars["venv"] != nil || packages == "" {
		text, create = w.brief(reason), style.Choice{Label: "Show the settings", Do: func() { w.showSettings(settings.PythonTitle) }}
	}
	style.ShowDialog(w.window, "This project needs Python packages", 520, style.NewParagraph(text, style.Foreground), style.Cancel, pick, create)
}

// setUpPython creates the environment and calls next, which may be nil.
func (w *workspace) setUpPython(next func()) {
	w.permit(func() {
		p := w.project
		task.Show(w.window, w.do, "Setting the project up", func(ctx context.Context, progress io.Writer) (string, error) {
			return "The project has all that it needs.", core.Equip(ctx, p, progress)
		}, next)
	})
}

// check is a dry run.
func (w *workspace) check() {
	w.withSaved(func(p *project.Project) {
		task.Show(w.window, w.do, "Checking the project", func(ctx context.Context, progress io.Writer) (string, error) {
			result, err := scaffold.Try(ctx, p, progress)
			return strings.Join(slices.Concat([]string{scaffold.Verdict(result)}, result.Warnings, result.Notes), "\n"), err
		}, nil)
	})
}

// limit is one part of a budget, with the entry that raises it.
type limit struct {
	label string
	path  []string
	value float64
	entry *style.Entry
}

// offerMore is what Run does to a run that has finished.
func (w *workspace) offerMore(p *project.Project) {
	const title = "This run has finished"
	run, afresh := w.state.Latest, style.Choice{Label: "Start a new run", Do: func() { w.prepare(p, true) }}
	var limits []limit
	var fields []fyne.CanvasObject
	for _, l := range []limit{
		{label: "Evaluations", path: []string{"budget", "evaluations"}, value: float64(run.Budget.Evaluations)},
		{label: "Minutes", path: []string{"budget", "minutes"}, value: run.Budget.Minutes},
		{label: "US dollars", path: []string{"budget", "usd"}, value: run.Budget.USD},
		{label: "Tokens", path: []string{"budget", "tokens"}, value: float64(run.Budget.Tokens)},
		{label: "Cycles", path: []string{"n_cycles"}, value: float64(run.MaxCycles)},
	} {
		if l.value > 0 {
			l.entry = style.NewEntry(strconv.FormatFloat(2*l.value, 'f', -1, 64), "")
			limits, fields = append(limits, l), append(fields, style.Field(l.label, l.entry, "It was "+strconv.FormatFloat(l.value, 'f', -1, 64)+"."))
		}
	}
	if len(limits) == 0 || !run.Spent {
		style.Ask(w.window, title, "Its workflow came to its end. A new run starts from the beginning, and this one is kept.", style.Cancel, afresh)
		return
	}
	body := style.Column(style.Margin,
		style.NewParagraph("Give it a larger budget and it goes on from where it ended. Or start a new run; this one is kept.", style.Foreground), style.InPairs(fields))
	style.ShowDialog(w.window, title, 520, body, style.Cancel, afresh, style.Choice{Label: "Go on", Do: func() { w.raise(limits) }})
}

func (w *workspace) raise(limits []limit) {
	var changes []change
	for _, l := range limits {
		value, err := strconv.ParseFloat(strings.TrimSpace(l.entry.Text), 64)
		if err != nil {
			style.ShowError(w.window, "The budget was not changed", fmt.Errorf("%s: %q is not a number; write it with digits and a point only", l.label, l.entry.Text))
			return
		}
		changes = append(changes, change{value, l.path})
	}
	w.apply(func(p *project.Project) { w.prepare(p, false) }, changes...)
}
