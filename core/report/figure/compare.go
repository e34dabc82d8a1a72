package figure

import (
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"cultivar/core/report/plot"
)

// Group is several runs of one method.
type Group struct {
	Name string
	// Runs holds each run's best so far, as Progress gives it along Evaluations.
	Runs [][]plot.Point
	// Evaluations is how far the runs went.
	Evaluations int
}

// Compare charts each group's median best so far, in a band that holds the middle half of its runs.
func Compare(groups []Group, maximize bool) *plot.Plot {
	p := &plot.Plot{
		X:    plot.Axis{Label: Evaluations.String(), Unit: plot.Whole, FromZero: true},
		Y:    fitnessAxis(maximize),
		Note: "median and quartiles",
	}
	var medians []plot.Layer
	for i, group := range groups {
		median := plot.Layer{Name: group.Name, Mark: plot.Steps, Ink: plot.Ink(i)}
		band := plot.Layer{Mark: plot.Band, Ink: plot.Ink(i)}
		for _, x := range group.turns() {
			values := group.at(x)
			quantile := func(q float64) float64 { return stat.Quantile(q, stat.Empirical, values, nil) }
			middle := values[(len(values)-1)/2]/2 + values[len(values)/2]/2
			median.Points = append(median.Points, plot.Point{X: x, Y: middle})
			band.Points, band.Upper = append(band.Points, plot.Point{X: x, Y: quantile(0.25)}), append(band.Upper, quantile(0.75))
		}
		p.Layers, medians = append(p.Layers, band), append(medians, median)
	}
	p.Layers = append(p.Layers, medians...)
	return p
}

// turns lists where any run improves, from the point at which all that ever score have a score.
func (g Group) turns() (turns []float64) {
	var start float64
	for _, run := range g.Runs {
		for i, p := range run {
			if turns = append(turns, p.X); i == 0 {
				start = max(start, p.X)
			}
		}
	}
	if len(turns) == 0 {
		return nil
	}
	turns = slices.DeleteFunc(append(turns, float64(g.Evaluations)), func(x float64) bool { return x < start })
	slices.Sort(turns)
	return slices.Compact(turns)
}

// at returns the runs' best values at a point, sorted.
func (g Group) at(x float64) (values []float64) {
	for _, run := range g.Runs {
		if reached := sort.Search(len(run), func(i int) bool { return run[i].X > x }); reached > 0 {
			values = append(values, run[reached-1].Y)
		}
	}
	slices.Sort(values)
	return values
}
