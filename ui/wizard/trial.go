package wizard

import (
	"context"
	"os"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/report"
	"cultivar/core/scaffold"
	"cultivar/ui/style"
	"cultivar/ui/task"
)

// outcome is how far making and trying a project got.
type outcome struct {
	project *project.Project // nil if it could not be made
	notes   []string
	result  core.CheckResult
	drafted style.Document // the evaluator, if an agent wrote it
}

// try makes the project and scores its starting point.
func (w *Wizard) try(g goal, basics scaffold.Basics, recipe scaffold.Recipe) {
	log, status := task.NewLog(w.Do), style.Column(style.Gap, style.Callout(style.Running, "Making the project and scoring its starting point…"))
	output := style.Field("Output", style.Boxed(log.View, 200), "")
	w.showStep(2, "Dry run", "The starting point is scored once. The search has not begun.", style.Column(16, status, output),
		style.NewButton("Cancel", "", func() {
			w.trial.Cancel()
			w.showDetails(g)
		}))
	w.trial.Load(func(ctx context.Context) (o outcome, err error) {
		if o.project, o.notes, err = scaffold.Create(ctx, basics, recipe, log); err != nil {
			return o, err
		}
		if script, err := os.ReadFile(o.project.Path(scaffold.DraftedScript)); err == nil {
			o.drafted = style.Code(string(script), scaffold.DraftedScript)
		}
		if o.result, err = scaffold.Try(ctx, o.project, log); ctx.Err() != nil {
			return o, os.RemoveAll(basics.Dir)
		}
		return o, err
	}, func(o outcome, err error) {
		style.SetVisible(output, log.View.Document().Len() > 0)
		style.Replace(status, o.describe(err)...)
		w.offerEnding(g, basics.Dir, o, err)
	})
}

func (o outcome) describe(err error) (parts []fyne.CanvasObject) {
	switch {
	case err != nil:
		parts = append(parts, task.Failure(err))
	case o.result.Baseline != nil:
		parts = append(parts, scoreCard(scaffold.Subject(o.result)+" scores", report.Number(o.result.Baseline.Fitness), "The project works. This is the score to beat."))
	case o.project.Candidate.Kind == "expression": // its fitness is defined as the gain over a constant
		parts = append(parts, scoreCard("The baseline, a constant, scores", "about 0", "The table can be read. Each point more is a tenfold smaller error."))
	default:
		parts = append(parts, scoreCard("The project", "Ready", "It has nothing to score until it runs."))
	}
	for _, warning := range slices.Concat(o.notes, o.result.Warnings) {
		parts = append(parts, style.Callout(style.Warning, strings.TrimPrefix(warning, o.project.File+": ")))
	}
	for _, note := range o.result.Notes {
		parts = append(parts, style.NewParagraph(style.Capital(note), style.Muted))
	}
	if o.drafted != nil {
		parts = append(parts, style.Field("The drafted evaluator", style.Excerpt(o.drafted, 260), ""))
	}
	return parts
}

func scoreCard(heading, score, meaning string) fyne.CanvasObject {
	words := style.Column(0, style.Heading(heading), style.NewText(score).Sized(28).Bold(), style.NewParagraph(meaning, style.Muted))
	return style.InCard(style.Row(16, style.Tile(style.IconCheck, style.Success, 48), style.Grow(words)))
}

func (w *Wizard) offerEnding(g goal, dir string, o outcome, err error) {
	if o.project == nil {
		w.setButtons(style.NewButton("Back", style.IconBack, func() { w.showDetails(g) }))
		return
	}
	discard := style.NewButton("Discard it and go back", style.IconBack, func() {
		style.ShowError(w.Window, "Cannot remove the project's folder", os.RemoveAll(dir))
		w.showDetails(g)
	})
	open := style.NewButton("Open it anyway", "", func() { w.OnDone(o.project.File) })
	if err == nil {
		open.Primary().Label = "Open the project"
	}
	w.setButtons(discard, open)
}
