package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cultivar/core/report/document"
	"cultivar/core/report/figure"
	"cultivar/core/store"
	"cultivar/sandbox/excerpt"
)

// Limits that keep a report of any run readable. The CSV and JSON leave nothing out.
const (
	maxSteps      = 30
	maxDiffLines  = 150
	maxValueDiffs = 3 // of parameters or formulas, which the table of steps already outlines
	maxHypotheses = 200
	maxGist       = 110
)

func (a *author) formulas() document.Section {
	section := document.Section{Title: "The best formula of each size"}
	table := document.Table{Head: []string{"Experiment", "Complexity", "Error", "Held out", "Formula"}}
	front, _ := figure.Simplest(a.Snapshot)
	for _, p := range front {
		e := a.At(int(p.Seq))
		table.Rows = append(table.Rows, []string{e.ID, Number(p.X), Number(p.Y), metric(e.Metrics["holdout_error"]), excerpt.Start(Gist(e), maxGist)})
	}
	if len(front) > 0 {
		section.Add(table)
	}
	return section
}

// steps is the best experiment's ancestry or, if it has none on record, the run's improvements.
func (a *author) steps() (steps []*store.Experiment, ancestry bool) {
	for _, seq := range Path(a.Snapshot, a.Run.Best) {
		steps = append(steps, a.At(seq))
	}
	if len(steps) > 1 {
		return steps, true
	}
	steps = nil
	for _, p := range figure.Progress(a.Snapshot, figure.Evaluations) {
		steps = append(steps, a.At(int(p.Seq)))
	}
	return steps, false
}

func (a *author) path() document.Section {
	section := document.Section{Title: "The path to the best"}
	steps, ancestry := a.steps()
	if len(steps) < 2 {
		return section
	}
	if !ancestry {
		section.Add(document.Remark("The best has no parent on record, so these are the experiments that led the run in turn."))
	}
	if len(steps) > maxSteps {
		section.Add(document.Remark(fmt.Sprintf("%d of its %s, evenly spaced.", maxSteps, Count(len(steps), "step"))))
		steps = figure.Spread(steps, maxSteps)
	}
	table := document.Table{Head: []string{"Experiment", "Fitness", "Change", "What it tried"}}
	for i, e := range steps {
		change := ""
		if i > 0 && e.Status == store.StatusScored && steps[i-1].Status == store.StatusScored {
			change = Gain(steps[i-1].Fitness, e.Fitness, a.Run.Maximize)
		}
		table.Rows = append(table.Rows, []string{e.ID, qualified(e), change, excerpt.Start(Gist(e), maxGist)})
	}
	section.Add(table)
	first := 1
	if !hasFiles(a.Run) {
		first = max(first, len(steps)-maxValueDiffs)
	}
	for i := first; i < len(steps); i++ {
		section.Add(a.step(steps[i-1], steps[i])...)
	}
	return section
}

func (a *author) step(from, to *store.Experiment) []document.Block {
	blocks := []document.Block{document.Subheading(from.ID + " → " + to.ID)}
	if to.Title != "" {
		blocks = append(blocks, document.Paragraph(to.Title))
	}
	switch diff, err := Diff(a.project, a.Run, from, to); {
	case err != nil:
		return append(blocks, document.Remark("The changes cannot be shown: "+err.Error()))
	case diff == "":
		return append(blocks, document.Remark("Nothing changed."))
	default:
		return append(blocks, document.Code{Text: clipped(diff, maxDiffLines), Diff: true})
	}
}

func (a *author) hypotheses() document.Section {
	section := document.Section{Title: "Hypotheses"}
	stated := slices.DeleteFunc(slices.Clone(a.Experiments), func(e *store.Experiment) bool { return e.Title == "" })
	if len(stated) == 0 {
		return section
	}
	rank := func(e *store.Experiment) uint { return uint(slices.Index(figure.Outcomes, e.Verdict)) } // those with none go last
	slices.SortStableFunc(stated, func(x, y *store.Experiment) int { return cmp.Compare(rank(x), rank(y)) })
	if len(stated) > maxHypotheses {
		section.Add(document.Remark(fmt.Sprintf("%d of %s, supported ones first. The CSV report has them all.", maxHypotheses, whole(len(stated)))))
	}
	table := document.Table{Head: []string{"Experiment", "Verdict", "Fitness", "Hypothesis"}}
	for _, e := range stated[:min(len(stated), maxHypotheses)] {
		table.Rows = append(table.Rows, []string{e.ID, e.Verdict, qualified(e), firstLine(e.Title)})
	}
	section.Add(table)
	return section
}

func (a *author) failures() document.Section {
	section := document.Section{Title: "Failures"}
	byCause, recorded, free := map[string][]*store.Experiment{}, 0, 0
	for _, e := range a.Experiments {
		if e.Status == store.StatusFailed {
			cause := cmp.Or(string(e.Cause), "unknown")
			byCause[cause] = append(byCause[cause], e)
			if recorded++; e.Free || e.Inherited || e.Seq == a.Run.Baseline {
				free++
			}
		}
	}
	causes := slices.SortedFunc(maps.Keys(byCause), func(x, y string) int {
		return cmp.Or(len(byCause[y])-len(byCause[x]), strings.Compare(x, y))
	})
	table := document.Table{Head: []string{"Cause", "Count", "First in", "Its reason"}}
	for _, cause := range causes {
		first := byCause[cause][0]
		table.Rows = append(table.Rows, []string{cause, whole(len(byCause[cause])), first.ID, firstLine(first.Error)})
	}
	if recorded > 0 {
		section.Add(table)
	}
	if free > 0 && !a.Run.Imported {
		section.Add(document.Remark(whole(free) + " of these used no evaluation, as when rejected or known from the cache, and so are not among the failed evaluations."))
	}
	if unrecorded := a.Run.Failures - recorded; unrecorded > 0 {
		section.Add(document.Paragraph(Count(unrecorded, "candidate") + " that the built-in evaluator could not score went unrecorded."))
	} else if recorded == 0 {
		section.Add(document.Paragraph("No experiment failed."))
	}
	return section
}

// qualified is an experiment's outcome, with any doubt about it.
func qualified(e *store.Experiment) string {
	if standing := Standing(e); standing != string(e.Status) {
		return Outcome(e) + " (" + standing + ")"
	}
	return Outcome(e)
}
