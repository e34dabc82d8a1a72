package figure

import (
	"math"
	"sync"

	"cultivar/core/candidates/expression"
	"cultivar/core/project"
	"cultivar/core/report/plot"
	"cultivar/core/store"
)

const maxRows = 4000

// Data gives the table that a project's formulas are fitted to.
type Data func() (*expression.Kind, error)

// DataOf reads a project's table when it is first needed.
func DataOf(p *project.Project) Data {
	return sync.OnceValues(func() (*expression.Kind, error) { return expression.Open(p) })
}

// HasFormulas reports whether a run's candidates are formulas.
func HasFormulas(s *store.Snapshot) bool { return s.Run.Kind == "expression" }

// Simplest returns the formulas that are more accurate than every simpler one,
// with complexity as X and error as Y, and all the other formulas.
func Simplest(s *store.Snapshot) (front, all []plot.Point) {
	var best staircase
	for e := range s.All() {
		complexity, sized := e.Metrics["complexity"].(float64)
		if miss, scored := e.Metrics["error"].(float64); sized && scored {
			all = append(all, pointOf(e, complexity, miss))
			best.offer(all[len(all)-1])
		}
	}
	return best.steps, all
}

func front(s Source) (*plot.Plot, error) {
	simplest, all := Simplest(s.Snapshot)
	heldOut := plot.Layer{Name: "On held-out rows", Mark: plot.Rings, Ink: 1}
	for _, p := range simplest {
		if miss, ok := s.At(int(p.Seq)).Metrics["holdout_error"].(float64); ok {
			heldOut.Points = append(heldOut.Points, plot.Point{X: p.X, Y: miss, Seq: p.Seq})
		}
	}
	var labels []plot.Label
	for _, p := range all {
		if int(p.Seq) == s.Run.Best {
			labels = append(labels, plot.Label{X: p.X, Y: p.Y, Text: "best", Beside: true})
		}
	}
	return &plot.Plot{
		Labels: labels,
		X:      plot.Axis{Label: "Complexity", Unit: plot.Whole, FromZero: true},
		Y:      plot.Axis{Label: "Error", Scaling: plot.Log},
		Layers: []plot.Layer{
			{Mark: plot.Dots, Ink: plot.Muted, Points: all},
			{Name: "Best of its size", Mark: plot.Steps, Points: simplest},
			heldOut,
			{Mark: plot.Beads, Points: simplest},
		},
	}, nil
}

func fit(s Source) (*plot.Plot, error) {
	e := s.shown()
	if e == nil {
		return &plot.Plot{}, nil
	}
	data, err := s.Data()
	if err != nil {
		return nil, err
	}
	rows, err := data.Predictions(e.Candidate, maxRows)
	if err != nil {
		return nil, err
	}
	fitted := plot.Layer{Name: "Fitted rows", Mark: plot.Beads}
	heldOut := plot.Layer{Name: "Held-out rows", Mark: plot.Beads, Ink: 1}
	if len(rows) > 200 {
		fitted.Mark, heldOut.Mark = plot.Dots, plot.Dots
	}
	low, high, least := math.Inf(1), math.Inf(-1), math.Inf(1)
	for _, row := range rows {
		low, high, least = min(low, row.Measured), max(high, row.Measured), min(least, row.Predicted)
		layer := &fitted
		if row.HeldOut {
			layer = &heldOut
		}
		layer.Points = append(layer.Points, plot.Point{X: row.Measured, Y: row.Predicted})
	}
	if len(rows) == 0 {
		return &plot.Plot{}, nil
	}
	scaling := plot.Linear
	if low > 0 && least > 0 && high > 100*low {
		scaling = plot.Log
	}
	diagonal := plot.Layer{Mark: plot.Dashes, Ink: plot.Muted, Points: []plot.Point{{X: low, Y: low}, {X: high, Y: high}}}
	return &plot.Plot{
		X:      plot.Axis{Label: "Measured " + data.Target(), Scaling: scaling},
		Y:      plot.Axis{Label: "Predicted by " + e.ID, Scaling: scaling},
		Layers: []plot.Layer{diagonal, fitted, heldOut},
	}, nil
}
