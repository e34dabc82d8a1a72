package ui

import (
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/dustin/go-humanize"

	"cultivar/core"
	"cultivar/core/report"
	"cultivar/core/store"
	"cultivar/ui/live"
	"cultivar/ui/style"
)

const maxTitleWidth = 200

// header is the strip above every view: the project, the run's controls and its progress.
type header struct {
	content                fyne.CanvasObject
	project                *style.Pressable
	title                  *style.Text
	run, pause, step, stop *style.Button
	controls, progress     *fyne.Container
	state, line, best      *style.Text
	meter                  *style.Meter
	bestButton             *style.Pressable
	export, terminal       *style.Button
}

func newHeader(w *workspace) *header {
	h := &header{
		title: style.NewText("").Sized(14).Bold(), meter: style.NewMeter(),
		state: style.NewText("").Sized(12).Bold(), line: style.NewText("").Sized(12).In(style.Muted).Elided(), best: style.NewText("").Sized(14).Bold(),
		run:      style.NewButton("Run", style.IconPlay, w.run).Primary(),
		pause:    style.IconButton(style.IconPause, "Pause once the work in flight has finished", w.pause),
		step:     style.IconButton(style.IconStep, "Run one more node", w.step),
		stop:     style.IconButton(style.IconStop, "Stop now; Run goes on from the same place", w.stop),
		export:   style.NewButton("Export report", style.IconExport, nil).Quiet(),
		terminal: style.IconButton(style.IconTerminal, "Open the selection in a terminal", w.openSelectionInTerminal),
	}
	h.pause.Ink, h.step.Ink, h.stop.Ink = style.Foreground, style.Foreground, style.Foreground
	h.project = style.NewPressable(style.Pad(style.Gap, style.Tight, style.Row(style.Gap,
		style.Picture(style.AppIcon, 28), h.title, style.Picture(style.IconDown.In(style.Muted), 14))), nil)
	h.project.OnTapped = func() { h.project.ShowMenu(w.shell.projectMenu()...) }
	h.export.OnTapped = func() { h.export.ShowMenu(w.exportMenu()...) }
	h.bestButton = style.NewPressable(style.Pad(style.Margin, 2, style.Column(-2, style.Heading("Best"), style.Sized(92, 0, h.best))), w.showBest)
	h.bestButton.Tip = "Show the best experiment"
	h.controls = style.Row(2, style.Sized(96, 0, h.run), style.Sized(2, 0, style.Grow()), h.pause, h.step, h.stop)
	h.progress = style.Grow(style.Column(5, style.Row(style.Gap, h.state, style.Grow(h.line)), h.meter))
	h.content = style.Header(h.project, style.Pad(style.Gap, 0, h.controls), h.progress, h.bestButton,
		container.NewCenter(style.Sized(1, 24, style.Rule())), style.Row(2, h.export, h.terminal, w.shell.helpButton()))
	return h
}

// phase is what the controls can do. Menus follow it too.
type phase struct {
	state             store.State
	foreign, starting bool
	asking            bool // an approval node waits
	working           bool // a pause is waiting for work in flight
}

func (p phase) canRun() bool   { return !p.starting && !p.asking && p.state != store.Running }
func (p phase) canPause() bool { return p.state == store.Running }
func (p phase) canStep() bool  { return !p.foreign && !p.asking && p.state == store.Paused }
func (p phase) canStop() bool  { return p.state.Live() }

func (p phase) runLabel() string {
	if p.state == store.Paused || p.state == store.Stopped || p.state == store.Failed {
		return "Resume"
	}
	return "Run"
}

func (p phase) describe() (string, style.ColorName) {
	switch {
	case p.starting:
		return "Starting", style.Running
	case p.asking:
		return "Waiting for you", style.Warning
	case p.working:
		return "Pausing", style.Warning
	case p.state == "":
		return "Ready", style.Muted
	}
	return style.Capital(string(p.state)), style.State(p.state)
}

func (h *header) setPhase(p phase) {
	h.run.Set(p.runLabel(), style.IconPlay)
	h.run.SetEnabled(p.canRun())
	h.pause.SetEnabled(p.canPause())
	h.step.SetEnabled(p.canStep())
	h.stop.SetEnabled(p.canStop())
	h.state.Set(p.describe())
	h.progress.Refresh()
}

func (h *header) setState(state *live.State) {
	h.title.SetText(style.Elide(state.Project.Title(), maxTitleWidth, 14, h.title.Style))
	run := state.Latest
	fraction, _, _ := core.Remaining(run)
	if run.State == store.Finished {
		fraction = 1
	}
	h.meter.Set(fraction, style.State(run.State))
	if run.ID == 0 {
		h.line.SetText("Press Run to start the search")
	} else {
		h.line.SetText(progressLine(run))
	}
	if run.Best == 0 {
		h.best.Set("–", style.Faint)
	} else {
		h.best.Set(report.Number(run.BestFitness), style.Foreground)
	}
	h.bestButton.SetEnabled(run.Best != 0)
	h.export.SetEnabled(state.Shown != nil)
}

func progressLine(run store.Run) string {
	outOf := func(used, limit int, unit string) string {
		if limit == 0 {
			return humanize.Comma(int64(used)) + " " + unit
		}
		return humanize.Comma(int64(used)) + " / " + humanize.Comma(int64(limit)) + " " + unit
	}
	parts := []string{outOf(run.Evaluations, run.Budget.Evaluations, "evaluations")}
	if run.MaxCycles > 0 {
		parts = append(parts, outOf(run.Cycles, run.MaxCycles, "cycles"))
	}
	if _, left, known := core.Remaining(run); known && run.State == store.Running {
		parts = append(parts, roughly(left)+" left")
	} else if run.Elapsed > 0 {
		parts = append(parts, "in "+roughly(run.Elapsed))
	}
	if run.Failures > 0 {
		parts = append(parts, humanize.Comma(int64(run.Failures))+" failed")
	}
	switch {
	case run.Unpriced > 0:
		parts = append(parts, outOf(run.Tokens, run.Budget.Tokens, "tokens"), "cost unknown")
	case run.Calls > 0:
		parts = append(parts, fmt.Sprintf("$%.2f", run.USD))
	}
	return strings.Join(parts, "  ·  ")
}

func roughly(d time.Duration) string {
	switch {
	case d < 90*time.Second:
		return fmt.Sprintf("%.0f s", max(1, d.Seconds()))
	case d < 90*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}
