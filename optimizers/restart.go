package optimizers

import (
	"math"
	"slices"

	"cultivar/optimizers/internal/surrogate"
)

// A model's cost grows with the cube of its coordinates. Past the first limit,
// descents take the axes a block at a time and hold the rest at the best point.
const (
	mostCoordinates  = 48
	blockCoordinates = 24
)

const (
	// Radii are per axis, as shares of its length.
	startRadius  = 0.27
	wideRadius   = 0.25
	polishRadius = 0.02

	largestDesign = 300
	designShare   = 0.45 // at most, of the budget that is left
)

// restart begins a descent that knows nothing of the tickets before from.
func (a *auto) restart(from int) {
	if len(a.Waiting) == 0 {
		a.Rounds++
	}
	axes := a.nextAxes()
	if a.inBlocks() && a.Rounds > 1 && a.Rounds%4 != 0 && !a.Best.Score.Failed {
		a.begin(axes, 0, polishRadius)
		return
	}
	if a.inBlocks() {
		from = 0
	}
	a.begin(axes, from, startRadius)
	a.Descent.Coarse = true
	a.Design = a.latinSample(a.designSize())
}

// polish begins a descent close around the best point.
func (a *auto) polish() {
	former := a.Descent
	a.begin(a.nextAxes(), a.Best.Born, polishRadius)
	if !a.inBlocks() {
		a.Descent.Shape.Metric, a.Descent.Steps = former.Shape.Metric, former.Steps
	}
}

func (a *auto) inBlocks() bool { return a.box.coordinates() > mostCoordinates }

func (a *auto) nextAxes() []int {
	if len(a.Waiting) == 0 {
		a.Waiting = slices.DeleteFunc(a.rng.Perm(len(a.box)), func(i int) bool { return a.box[i].Levels == 1 })
	}
	taken := len(a.Waiting)
	if a.inBlocks() {
		taken = 0
		for coordinates := 0; taken < len(a.Waiting) && coordinates < blockCoordinates; taken++ {
			coordinates += a.box[a.Waiting[taken]].coordinates()
		}
	}
	axes := slices.Sorted(slices.Values(a.Waiting[:taken]))
	a.Waiting = a.Waiting[taken:]
	return axes
}

func (a *auto) begin(axes []int, from int, radius float64) {
	d := &descent{Axes: axes, Base: a.Best.Candidate, From: from, Milestone: math.Inf(1)}
	if a.Best.Score.Failed {
		d.Base = a.box.Random(a.rng)
	}
	a.Descent = d
	d.Radius, d.Shape = radius*math.Sqrt(float64(len(axes))), surrogate.NewShape(a.view().dimensions())
	d.Leader.Score.Failed = true
	if a.Best.Born >= from {
		d.Leader = observe(&a.Best)
	}
}

// designSize grows on every other round: a large sample shows the trend beneath
// a rough landscape, while many small ones suit a landscape that has none.
func (a *auto) designSize() int {
	size := 1.8*float64(len(a.Descent.Axes)) + 5
	if a.Rounds%2 == 0 && !a.inBlocks() {
		size *= math.Exp2(float64(min(a.Rounds/2, 10)))
	}
	if left := a.budget - a.Tickets; left > 0 {
		size = min(size, max(4, designShare*float64(left)))
	}
	return min(int(size), largestDesign)
}

// latinSample spreads n points so that each of the descent's axes is covered evenly.
func (a *auto) latinSample(n int) []Point {
	points := make([]Point, n)
	for i := range points {
		points[i] = slices.Clone(a.Descent.Base)
	}
	for _, j := range a.Descent.Axes {
		for i, stratum := range a.rng.Perm(n) {
			points[i][j] = a.box[j].snap((float64(stratum) + a.rng.Float64()) / float64(n))
		}
	}
	return points
}

// view returns the chart of the descent's axes.
func (a *auto) view() *chart {
	if a.chart == nil || !slices.Equal(a.chart.axes, a.Descent.Axes) {
		a.chart = newChart(a.box, a.Descent.Axes)
	}
	return a.chart
}
