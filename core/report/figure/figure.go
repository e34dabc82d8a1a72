// Package figure turns a run into plots: the charts of the window and of reports.
package figure

import (
	"cultivar/core/report/plot"
	"cultivar/core/store"
)

// Source is a run, and the choices made about how to chart it.
type Source struct {
	*store.Snapshot
	Data Data
	// Overlay holds other runs to draw beside it.
	Overlay []*store.Snapshot
	Along   Measure
	// Selected is the experiment to single out, or 0.
	Selected int
	// Pair names the parameters to draw trajectories in. Empty names stand for the first two.
	Pair [2]string
}

// Figure is one kind of chart.
type Figure struct {
	Name, Title, Caption string
	// Measures lists what its x axis can show, if there is a choice.
	Measures []Measure
	// Subject returns a comparable value that changes whenever the run or the selection changes the chart.
	Subject func(Source) any
	applies func(*store.Snapshot) bool
	Build   func(Source) (*plot.Plot, error)
}

func wholeRun(s Source) any { return s.Snapshot }

func runAndSelection(s Source) any { return [2]any{s.Snapshot, s.Selected} }

// The figures.
var (
	Fitness = &Figure{
		Name: "fitness", Title: "Fitness", Caption: "Every trial, the best so far, and failures.",
		Measures: []Measure{Evaluations, Time, Cost, Tokens}, Subject: wholeRun, Build: fitness,
		applies: func(*store.Snapshot) bool { return true },
	}
	Generations = &Figure{
		Name: "generations", Title: "Generations", Caption: "The best and the mean of each generation.",
		Measures: []Measure{Evaluations, Time}, Subject: wholeRun, Build: generations, applies: hasGenerations,
	}
	Diversity = &Figure{
		Name: "diversity", Title: "Diversity", Caption: "How much each generation's members differ. Near zero, the search has converged.",
		Measures: []Measure{Evaluations, Time}, Subject: wholeRun, Build: diversity, applies: hasGenerations,
	}
	Trajectories = &Figure{
		Name: "trajectories", Title: "Trajectories", Caption: "The flight of each particle, in two of the parameters.",
		Subject: runAndSelection, Build: trajectories, applies: hasSwarm,
	}
	Parameters = &Figure{
		Name: "parameters", Title: "Parameters", Caption: "One line for each experiment, through its parameters to its fitness.",
		Subject: runAndSelection, Build: parallel, applies: hasParameters,
	}
	Front = &Figure{
		Name: "front", Title: "Error and complexity", Caption: "The most accurate formula of each size.",
		Subject: wholeRun, Build: front, applies: HasFormulas,
	}
	Fit = &Figure{
		Name: "fit", Title: "Fit to the data", Caption: "The formula's predictions against the measurements. A perfect fit lies on the diagonal.",
		Subject: func(s Source) any { return s.shown() }, Build: fit, applies: HasFormulas,
	}
	Verdicts = &Figure{
		Name: "verdicts", Title: "Hypotheses", Caption: "The verdicts on hypotheses that were declared before the evaluation.",
		Subject: wholeRun, Build: verdicts, applies: hasVerdicts,
	}
	Spending = &Figure{
		Name: "spending", Title: "Spending", Caption: "What the agents have used, against the budget.",
		Measures: []Measure{Evaluations, Time}, Subject: wholeRun, Build: spending,
		applies: func(s *store.Snapshot) bool { return s.Run.Tokens > 0 || s.Run.USD > 0 },
	}
)

// For lists the figures that have something to show of a run.
func For(s *store.Snapshot) (figures []*Figure) {
	for _, figure := range []*Figure{Wavelength, Fitness, Front, Fit, Generations, Diversity, Trajectories, Parameters, Verdicts, Spending} {
		if figure.applies(s) {
			figures = append(figures, figure)
		}
	}
	return figures
}

// shown is the selected experiment if it has a score, and otherwise the best, or nil.
func (s Source) shown() *store.Experiment {
	if e := s.At(s.Selected); e != nil && e.Status == store.StatusScored {
		return e
	}
	return s.At(s.Run.Best)
}

// Direction says in words which way fitness improves.
func Direction(maximize bool) string {
	if maximize {
		return "higher is better"
	}
	return "lower is better"
}

func fitnessAxis(maximize bool) plot.Axis {
	axis := plot.Axis{Label: "Fitness, " + Direction(maximize), Scaling: plot.Auto, Worst: plot.High}
	if maximize {
		// Here the small values are the poor ones, and a log scale would give them all the room.
		axis.Scaling, axis.Worst = plot.Linear, plot.Low
	}
	return axis
}

func pointOf(e *store.Experiment, x, y float64) plot.Point {
	return plot.Point{X: x, Y: y, Seq: int32(e.Seq)}
}
