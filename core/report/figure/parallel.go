package figure

import (
	"cmp"
	"fmt"
	"slices"

	"cultivar/core/report/plot"
	"cultivar/core/store"
)

const (
	maxStrands = 160
	maxAxes    = 14
)

// parallel draws parallel coordinates of experiments from all through the run, the best on top.
func parallel(s Source) (*plot.Plot, error) {
	var scored []int
	for e := range s.Outlines() {
		if e.Status == store.StatusScored {
			scored = append(scored, e.Seq)
		}
	}
	names, shown := ParameterNames(s.Snapshot), s.shown()
	if shown == nil {
		return &plot.Plot{}, nil
	}
	ranking, drawn := Rank(s.Snapshot), experiments(s.Snapshot, Spread(scored, maxStrands))
	slices.SortStableFunc(drawn, func(a, b *store.Experiment) int {
		return cmp.Compare(ranking.Shade(a.Fitness), ranking.Shade(b.Fitness))
	})
	p := &plot.Plot{Y: plot.Axis{Bare: true}, Note: sampleNote(len(drawn), len(scored), len(names))}
	drawn = append(drawn, shown)
	score := dimension{name: "fitness"}
	for _, e := range drawn {
		score.values = append(score.values, e.Fitness)
	}
	dimensions := append(dimensionsOf(drawn, names[:min(len(names), maxAxes)]), score)

	points := make([]plot.Point, len(drawn)*len(dimensions))
	axes := plot.Layer{Mark: plot.Strands, Ink: plot.Muted}
	for column, d := range dimensions {
		x, span := float64(column), d.span()
		for row, e := range drawn {
			point := plot.Point{X: x, Y: span.Fraction(d.values[row]), Seq: int32(e.Seq), Strand: int32(row), Shade: ranking.Shade(e.Fitness)}
			points[row*len(dimensions)+column] = point
		}
		p.X.Names = append(p.X.Names, d.name)
		axes.Points = append(axes.Points, plot.Point{X: x, Strand: int32(column)}, plot.Point{X: x, Y: 1, Strand: int32(column)})
		p.Labels = append(p.Labels,
			plot.Label{X: x, Y: 1, Text: d.describe(slices.Max(d.values))},
			plot.Label{X: x, Text: d.describe(slices.Min(d.values)), Below: true})
	}
	last := len(points) - len(dimensions)
	p.Layers = []plot.Layer{
		axes,
		{Name: "Worst to best", Mark: plot.Strands, Ink: plot.Ramp, Points: points[:last]},
		{Name: shown.ID, Mark: plot.Strands, Ink: plot.Strong, Points: points[last:]},
	}
	return p, nil
}

func sampleNote(drawn, scored, parameters int) (note string) {
	if drawn < scored {
		note = fmt.Sprintf("%d of %s experiments", drawn, plot.Whole.Format(float64(scored)))
	}
	if parameters > maxAxes {
		note += fmt.Sprintf("  first %d of %d parameters", maxAxes, parameters)
	}
	return note
}
