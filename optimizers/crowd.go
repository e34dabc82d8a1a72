package optimizers

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	largestCrowd = 100
	crowdGrowth  = 1.5 // from one crowd to the next
	crowdTurns   = 20  // the budget must allow this many evaluations for each member
	crowdShare   = 0.4 // at most, of the descent's points
	crowdStall   = 5   // results without a gain, for each member, that end it
	crowdRadius  = 1e-3

	crowdDraws = 5    // of which the model picks one; with more, it leads the crowd into a local minimum
	widening   = 1.25 // offsets the narrowing that selection alone would cause
	roundShare = 0.3  // of a draw's variance, which keeps a few members from flattening it
	hopChance  = 0.3
)

func (a *auto) crowdSize() int {
	size := (1.6*float64(len(a.Descent.Axes)) + 8) * math.Pow(crowdGrowth, float64(a.Rounds/2-1))
	if left := a.left(); left > 0 {
		size = min(size, max(4, float64(left)/crowdTurns))
	}
	return int(min(size, largestCrowd))
}

// followCrowd draws from the normal distribution of a descent's best points. That
// averages over the ripples and noise which trap a model. It returns nil once the crowd's work is done.
func (a *auto) followCrowd() Point {
	d := a.Descent
	if d.Crowd == 0 {
		return nil
	}
	if members := a.members(); len(members) >= 3 && d.Stalled < crowdStall*d.Crowd && d.Radius > crowdRadius && !a.closing(crowdSteps) {
		c := a.newCrowd(members)
		d.Radius = c.radius
		a.refit()
		q := a.newAcquisition()
		for range crowdDraws {
			q.consider(c.draw())
		}
		if q.choice != nil {
			return q.choice
		}
	}
	d.Crowd, d.Stalled = 0, 0
	return nil
}

// members are the descent's best points and, of equals, the latest.
func (a *auto) members() []Point {
	var ranked []*observation
	for i := range slices.Backward(a.History) {
		if o := &a.History[i]; a.Descent.usable(o.Score) && a.Descent.covers(o) {
			ranked = append(ranked, o)
		}
	}
	slices.SortStableFunc(ranked, func(p, q *observation) int { return compareScores(p.Score, q.Score) })
	members := make([]Point, min(a.Descent.Crowd, len(ranked), max(3, int(crowdShare*float64(len(ranked))))))
	for i := range members {
		members[i] = ranked[i].Point
	}
	return members
}

type crowd struct {
	*auto
	points  []Point
	centre  []float64
	offsets [][]float64
	radius  float64 // their root mean square, in the shape's metric
}

func (a *auto) newCrowd(points []Point) *crowd {
	c, n := &crowd{auto: a, points: points, centre: make([]float64, a.view().dimensions())}, float64(len(points))
	for i, p := range points {
		c.offsets = append(c.offsets, a.view().embed(p))
		floats.AddScaled(c.centre, 1/n, c.offsets[i])
	}
	for _, x := range c.offsets {
		c.radius = math.Hypot(c.radius, a.Descent.Shape.Metric.Distance(x, c.centre)/math.Sqrt(n))
		floats.Sub(x, c.centre)
	}
	return c
}

// draw takes each category from some member, and now and then tries another level.
func (c *crowd) draw() Point {
	d, z := c.Descent, normal(c.rng, len(c.centre))
	floats.Scale(c.radius*math.Sqrt(roundShare/float64(len(z))), z)
	x := d.Shape.Metric.Step(z)
	for _, offset := range c.offsets {
		floats.AddScaled(x, c.rng.NormFloat64()*math.Sqrt((1-roundShare)/float64(len(c.offsets))), offset)
	}
	p := c.view().point(floats.AddScaledTo(x, c.centre, widening, x), d.Leader.Point)
	for _, i := range d.Axes {
		if c.box[i].Unordered {
			p[i] = c.points[c.rng.IntN(len(c.points))][i]
		}
	}
	if i := d.Axes[c.rng.IntN(len(d.Axes))]; c.box[i].Levels > 0 && c.rng.Float64() < hopChance {
		p[i] = c.box[i].beside(c.rng, p[i])
	}
	return p
}
