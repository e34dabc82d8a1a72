package ui

import (
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core/project"
	"cultivar/ui/style"
)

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
