package ui

import (
	"fmt"
	"slices"

	"cultivar/core/report"
	"cultivar/core/store"
	"cultivar/ui/live"
	"cultivar/ui/style"
)

// announce tells the user of what is new since an earlier state.
func (w *workspace) announce(before *live.State) {
	s, title, now := w.shell, w.project.Title(), w.state.Status
	for _, notice := range now.Notices {
		if !slices.Contains(before.Status.Notices, notice) {
			s.announce(notice.Title, notice.Text)
		}
	}
	for _, question := range w.state.Questions() {
		if !slices.Contains(before.Questions(), question) {
			s.alert(title+" waits for your approval", question.Text)
		}
	}
	run, was := w.state.Latest, before.Latest
	if before.Runs == nil && now.Run.ID == 0 || run.ID == was.ID && run.State == was.State && run.Evaluations == was.Evaluations || !run.Own() {
		return
	}
	if !run.State.Live() && !before.Foreign { // another process's log has that line
		fmt.Fprintf(w.console, "Run %d: %s. %s", run.ID, run.State, run.Message)
	}
	switch {
	case run.State == store.Finished && run.Best != 0:
		summary := "The best score is " + report.Number(run.BestFitness)
		s.announce(title+" has finished", summary, style.Choice{Label: "Show it", Do: w.showBest})
	case run.State == store.Finished:
		s.announce(title+" has finished", "Nothing was scored")
	case run.State == store.Failed:
		s.alert(title+" has failed", run.Message)
	case run.State == store.Paused && was.State != store.Paused && run.Message != "" && !w.held && !w.phase.asking:
		s.alert(title+" is paused", run.Message)
	}
}
