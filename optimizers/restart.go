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

	designShare = 0.45 // at most, of the budget that is left
	nearShare   = 0.3  // of each axis, for a sample near the best
)

// restart begins a descent that knows nothing of the tickets before from.
func (a *auto) restart(from int) {
	if len(a.Waiting) == 0 {
		a.Rounds++
	}
	former, axes, scored := a.Descent, a.nextAxes(), !a.Best.Score.Failed
	if a.inBlocks() && a.Rounds > 1 && a.Rounds%4 != 0 && scored {
		a.begin(axes, 0, polishRadius)
		return
	}
	if a.inBlocks() {
		from = 0
	}
	a.begin(axes, from, startRadius)
	d, size, share := a.Descent, a.designSize(), 1.0
	d.Coarse = true
	if a.Rounds%2 == 0 && scored && !a.inBlocks() {
		d.Crowd, d.Shape.Metric = a.crowdSize(), former.Shape.Metric
		if size = 2 * d.Crowd; a.Rounds%4 == 2 {
			share = nearShare
		}
	}
	a.Design = a.latinSample(size, share)
}

// followSweep begins a descent close around the point that a sweep found.
func (a *auto) followSweep() {
	former := a.Descent
	a.begin(a.nextAxes(), a.Best.Born, polishRadius)
	if d := a.Descent; !a.inBlocks() {
		d.Shape.Metric, d.Steps, d.Coarse = former.Shape.Metric, former.Steps, a.worthWaiting()
	}
}

// polish takes up the shelved descent again, to the last digits.
func (a *auto) polish() {
	d := a.Shelved
	a.Descent, a.Shelved, a.Design = d, nil, nil
	d.Coarse, d.Leader, d.Milestone, d.Stalled, d.Hopeless = false, observe(&a.Best), math.Inf(1), 0, 0
	d.Radius = clip(polishRadius*math.Sqrt(float64(len(d.Axes))), d.Radius, 8*d.Radius)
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

func (a *auto) designSize() int {
	size := 3*len(a.Descent.Axes)/2 + 7
	if left := a.left(); left > 0 {
		return min(size, max(4, int(designShare*float64(left))))
	}
	return size
}

// latinSample spreads n points evenly over a share of each of the descent's axes,
// which holds its base. Categories have no nearer part.
func (a *auto) latinSample(n int, share float64) []Point {
	points := make([]Point, n)
	for i := range points {
		points[i] = slices.Clone(a.Descent.Base)
	}
	for _, j := range a.Descent.Axes {
		for i, stratum := range a.rng.Perm(n) {
			x := (float64(stratum) + a.rng.Float64()) / float64(n)
			if !a.box[j].Unordered {
				x = share*x + (1-share)*points[i][j]
			}
			points[i][j] = a.box[j].snap(x)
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
