package figure

import (
	"cultivar/core/report/plot"
	"cultivar/core/store"
)

// Measure is a way to count a run's progress.
type Measure int

// The measures.
const (
	Evaluations Measure = iota
	Time
	Cost
	Tokens
)

func (m Measure) String() string { return [...]string{"Evaluations", "Time", "Cost", "Tokens"}[m] }

// Known reports whether a run has any of the measure.
func (m Measure) Known(run store.Run) bool {
	return [...]bool{true, run.Elapsed > 0, run.USD > 0, run.Tokens > 0}[m]
}

func (m Measure) axis(run store.Run) plot.Axis {
	axis := plot.Axis{Label: m.String(), Unit: [...]plot.Unit{plot.Whole, plot.Seconds, plot.Dollars, plot.Whole}[m], FromZero: true}
	if m == Cost && run.Unpriced > 0 {
		axis.Label = "Cost, without calls of unknown price"
	}
	return axis
}

// at is the run's progress when an experiment was scored.
func (m Measure) at(run *store.Run, e *store.Experiment) float64 {
	switch {
	case m == Time:
		return e.Elapsed.Seconds()
	case m == Cost:
		return e.RunUSD
	case m == Tokens:
		return float64(e.RunTokens)
	case run.Imported: // it has no count of evaluations
		return float64(e.Seq)
	default:
		return float64(e.Evaluation)
	}
}

// ofGeneration is the run's progress at the end of a generation, or 0 if that is not recorded.
func (m Measure) ofGeneration(g *store.Generation) float64 {
	return [...]float64{float64(g.Evaluation), g.Elapsed.Seconds(), 0, 0}[m]
}

// total is the run's progress now.
func (m Measure) total(run store.Run) float64 {
	return [...]float64{float64(run.Evaluations), run.Elapsed.Seconds(), run.USD, float64(run.Tokens)}[m]
}
