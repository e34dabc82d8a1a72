package results

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"cultivar/core/report"
	"cultivar/core/report/plot"
	"cultivar/core/store"
	"cultivar/ui/style"
)

var (
	runColumns = []string{"Run", "Started", "State", "Best", "Evaluations", "Time", "Cost"}
	runShares  = []float32{2.2, 1.3, 0.9, 1.2, 1.1, 1.1, 1.1}
)

const overlayWidth = 60

func (v *View) showRuns() {
	root := v.snapshot.Root
	style.Go(v.options.Do, func() ([]store.Run, error) { return read(root, (*store.Reader).Runs) }, func(runs []store.Run, err error) {
		if err != nil {
			style.ShowError(v.options.Window, "Cannot list the runs", err)
			return
		}
		var dialog *style.Dialog
		var heads []fyne.CanvasObject
		for _, name := range runColumns {
			heads = append(heads, style.Heading(name).Elided())
		}
		rows := style.Column(0)
		for _, run := range slices.Backward(runs) {
			rows.Objects = append(rows.Objects, v.runRow(run, func() {
				dialog.Hide()
				v.options.ShowRun(run.ID)
			}))
		}
		head := style.Row(0, style.Grow(style.Pad(style.Gap, 0, style.Shares(style.Gap, runShares, heads...))), style.Sized(overlayWidth, 0, style.Heading("Overlay")))
		list := style.Sized(0, min(rows.MinSize().Height, 340), container.NewVScroll(rows))
		dialog = style.ShowDialog(v.options.Window, "Runs", 860, style.Column(style.Tight, head, style.Rule(), list), style.Choice{Label: "Close"})
	})
}

func (v *View) runRow(run store.Run, open func()) fyne.CanvasObject {
	var best, cost string
	if run.Best != 0 {
		best = report.Number(run.BestFitness)
	}
	if run.Calls > 0 {
		cost = report.Cost(run)
	}
	cell := func(text string) *style.Text { return style.NewText(text).Elided() }
	line := style.NewPressable(style.Pad(style.Gap, 7, style.Shares(style.Gap, runShares,
		cell(strings.TrimSpace(runName(run)+" "+run.Comparison)).Bold(), cell(run.Started.Local().Format("2 Jan 15:04")), cell(string(run.State)).In(style.State(run.State)), cell(best),
		cell(plot.Whole.Format(float64(run.Evaluations))), cell(plot.Seconds.Format(run.Elapsed.Seconds())), cell(cost),
	)), open)
	overlaid := widget.NewCheck("", func(on bool) { v.setOverlaid(run.ID, on) })
	overlaid.Checked = slices.ContainsFunc(v.overlay, func(s *store.Snapshot) bool { return s.Run.ID == run.ID })
	if run.ID == v.snapshot.Run.ID {
		line.Fill = style.Selection
		overlaid.Hide()
	}
	return style.Row(0, style.Grow(line), style.Sized(overlayWidth, 0, container.NewCenter(overlaid)))
}

// setOverlaid adds another run to the fitness chart, or takes it off.
func (v *View) setOverlaid(run int, on bool) {
	root, shown := v.snapshot.Root, v.snapshot.Run.ID
	v.overlay = slices.DeleteFunc(slices.Clone(v.overlay), func(s *store.Snapshot) bool { return s.Run.ID == run })
	if v.wanted[run] = on; !on {
		v.showCharts()
		return
	}
	style.Go(v.options.Do, func() (*store.Snapshot, error) {
		return read(root, func(r *store.Reader) (*store.Snapshot, error) { return r.Follow(run).Poll() }) // its line needs only the outlines
	}, func(s *store.Snapshot, err error) {
		style.ShowError(v.options.Window, "Cannot read the run", err)
		if err == nil && v.wanted[run] && v.snapshot.Run.ID == shown {
			v.wanted[run], v.overlay = false, append(slices.Clip(v.overlay), s)
			v.showCharts()
		}
	})
}
