package figure

import (
	"fmt"
	"math"

	"cultivar/core/report/plot"
	"cultivar/core/store"
)

// Outcomes lists the verdicts that a hypothesis can have.
var Outcomes = []string{"supported", "refuted", "inconclusive", "not tested"}

func hasVerdicts(s *store.Snapshot) bool {
	return s.Find(func(e *store.Experiment) bool { return e.Verdict != "" }) != 0
}

func verdicts(s Source) (*plot.Plot, error) {
	counts := map[string]float64{}
	for e := range s.Outlines() {
		if e.Verdict != "" {
			counts[e.Verdict]++
		}
	}
	p := &plot.Plot{X: plot.Axis{Names: Outcomes}, Y: plot.Axis{Label: "Hypotheses", Unit: plot.Whole, FromZero: true}}
	for i, ink := range []plot.Ink{plot.Good, plot.Bad, 2, plot.Muted} {
		bar := plot.Point{X: float64(i), Y: counts[Outcomes[i]]}
		p.Layers = append(p.Layers, plot.Layer{Mark: plot.Bars, Ink: ink, Points: []plot.Point{bar}})
		p.Labels = append(p.Labels, plot.Label{X: bar.X, Y: bar.Y, Text: plot.Whole.Format(bar.Y)})
	}
	return p, nil
}

// spending shows money if any price is known, and tokens otherwise.
func spending(s Source) (*plot.Plot, error) {
	spent, limit := Cost, s.Run.Budget.USD
	if !Cost.Known(s.Run) {
		spent, limit = Tokens, float64(s.Run.Budget.Tokens)
	}
	p := &plot.Plot{X: s.Along.axis(s.Run), Y: spent.axis(s.Run)}
	if s.Run.Unpriced > 0 {
		p.Note = fmt.Sprintf("cost unknown for %d of %d calls", s.Run.Unpriced, s.Run.Calls)
	}
	total := staircase{maximize: true, steps: []plot.Point{{}}}
	for e := range s.Outlines() {
		if e.Done() {
			total.offer(pointOf(e, s.Along.at(&s.Run, e), spent.at(&s.Run, e)))
		}
	}
	total.offer(plot.Point{X: s.Along.total(s.Run), Y: spent.total(s.Run)})
	p.Layers = []plot.Layer{{Name: "Spent", Mark: plot.Steps, Points: total.until(s.Along.total(s.Run))}}
	if limit > 0 {
		level := []plot.Point{{Y: limit}, {X: math.Max(s.Along.total(s.Run), 1), Y: limit}}
		// A budget far above the spending would flatten it, so then only the legend gives it.
		far := limit > 5*spent.total(s.Run)
		p.Layers = append(p.Layers, plot.Layer{Name: "Budget " + p.Y.Unit.Format(limit), Mark: plot.Dashes, Ink: plot.Bad, Guide: far, Points: level})
	}
	return p, nil
}
