package optimizers

import (
	"cmp"
	"slices"

	"cultivar/optimizers/internal/surrogate"
)

const (
	largestWindow = 140 // points; it bounds the cost of a proposal
	windowReach   = 12  // radii
)

// data returns the leader and the descent's usable points among the latest observations.
func (a *auto) data(latest int) (points [][]float64, values []float64) {
	d, chart := a.Descent, a.view()
	points, values = append(points, chart.embed(d.Leader.Point)), append(values, d.Leader.Score.Loss)
	for i := max(0, len(a.History)-latest); i < len(a.History); i++ {
		if o := &a.History[i]; o.Ticket != d.Leader.Ticket && d.usable(o.Score) && d.covers(o) {
			points, values = append(points, chart.embed(o.Point)), append(values, o.Score.Loss)
		}
	}
	return points, values
}

// refit relearns the shape, less often as that grows costly.
func (a *auto) refit() {
	d := a.Descent
	interval := func(points int) int { return 1 + points/40 }
	if d.Model != nil && d.Unfit < interval(len(d.Model.Points)) {
		return
	}
	points, values := a.window()
	// The metric is drawn back towards the box's own, firmly while the data are few.
	relax := 0.02 / (1 + float64(d.Steps)/100)
	for range clip(d.Unfit/interval(len(points)), 1, 3) {
		if d.Model = surrogate.New(d.Shape, points, values, d.Radius); len(points) > 3 {
			d.Shape = d.Model.Learn(a.view().coupled, relax)
		}
	}
	d.Unfit = 0
}

// window picks the points to fit, leader first: the nearest, without those so
// far away that they would drown the rest.
func (a *auto) window() (points [][]float64, values []float64) {
	d, dimensions := a.Descent, a.view().dimensions()
	size := min(9*dimensions+20, largestWindow)
	all, losses := a.data(3 * size)
	order, distances := make([]int, len(all)), make([]float64, len(all))
	for i, x := range all {
		order[i], distances[i] = i, d.Shape.Metric.Distance(x, all[0])
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(distances[i], distances[j]), i-j) })
	for rank, i := range order[:min(size, len(order))] {
		if rank > 2*dimensions+4 && distances[i] > windowReach*d.Radius {
			break
		}
		points, values = append(points, all[i]), append(values, losses[i])
	}
	return points, values
}
