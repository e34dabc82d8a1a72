package optimizers

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cultivar/optimizers/internal/surrogate"
)

const (
	scouts    = 16
	meanCalls = 30 // of the model, to minimise its mean
	gainCalls = 8  // to maximise the expected improvement

	// A shape fitted to the same data understates the uncertainty, so that is
	// widened, until too little of the budget is left to profit from exploring.
	boldness     = 1.9
	lastBoldness = 0.5

	roughLength = 0.15 // of the data's spread; bumps shorter than this are ripples

	hopReach     = 5  // times the size of the region or of the data
	mostExpected = 64 // of the pending points; the cost grows with their square
)

// acquisition looks for the most promising new point in a descent's region.
type acquisition struct {
	*auto
	model  *surrogate.Model
	region surrogate.Region

	choice   Point
	futility float64
}

// acquire returns nil if it finds no new point.
func (a *auto) acquire() Point {
	d, q := a.Descent, a.newAcquisition()
	centre := q.chart.point(q.region.Centre, d.Leader.Point)
	q.search(centre, q.climb(centre, q.model.Mean, meanCalls))
	if d.Hopeless++; math.Exp(-q.futility) > a.tolerance()/60 {
		d.Hopeless = 0
	}
	return q.choice
}

func (a *auto) newAcquisition() *acquisition {
	d, chart := a.Descent, a.view()
	q := &acquisition{auto: a, model: d.Model, futility: math.Inf(1)}
	var expected, failures [][]float64
	pending := a.pending()
	for _, p := range pending[max(0, len(pending)-mostExpected):] {
		expected = append(expected, chart.embed(p))
	}
	for _, o := range a.History[max(0, len(a.History)-len(d.Model.Points)-20):] {
		if !d.usable(o.Score) {
			failures = append(failures, chart.embed(o.Point))
		}
	}
	if d.Model.Boldness = boldness; a.closing(lastSteps) {
		d.Model.Boldness = lastBoldness
	}
	d.Model.Prepare(expected)
	d.Model.Shun(failures)
	d.Noisiness = d.Model.Noisiness()
	a.Rough = a.Rough || d.Shape.Length < roughLength || d.Noisiness > noisyLimit/4
	q.region = surrogate.Region{Metric: d.Model.Shape.Metric, Centre: d.Model.Best(), Radius: d.Radius, Fence: d.Model.Fence()}
	d.Fenced = q.region.Fence != nil
	return q
}

// search climbs from the model's minimum, from the best of some random points, and from another level.
func (q *acquisition) search(centre, lowest Point) {
	for range scouts {
		q.consider(q.scout(centre, math.Exp2(-4*q.rng.Float64())))
	}
	if q.choice != nil {
		q.consider(q.climb(q.choice, q.model.Futility, gainCalls))
	}
	q.consider(lowest)
	q.consider(q.climb(lowest, q.model.Futility, gainCalls))
	for i := 0; i < scouts && q.choice != nil; i++ {
		q.consider(q.hop(q.choice))
	}
	for range 3 {
		if hopped := q.hop(lowest); hopped != nil {
			q.region.Centre = q.chart.embed(hopped)
			q.consider(q.climb(hopped, q.model.Futility, gainCalls))
			return
		}
	}
}

func (q *acquisition) consider(p Point) {
	if p == nil {
		return
	}
	x := q.chart.embed(p)
	if futility := q.model.Futility(x, nil); futility < q.futility && !q.region.Fence.Excludes(x) && !q.known(p) {
		q.choice, q.futility = p, futility
	}
}

// scout steps a share of the radius in a random direction, and half the time to another level too.
func (q *acquisition) scout(from Point, share float64) Point {
	z := normal(q.rng, len(q.region.Centre))
	floats.Scale(q.region.Radius*share/floats.Norm(z, 2), z)
	x := q.region.Metric.Step(z)
	floats.Add(x, q.chart.embed(from))
	p := q.chart.point(x, from)
	if q.rng.IntN(2) == 0 {
		if hopped := q.hop(p); hopped != nil {
			return hopped
		}
	}
	return p
}

// hop moves one axis to another level. It returns nil if the axis it tries has
// none, or none near enough for the model to judge.
func (q *acquisition) hop(from Point) Point {
	i := q.chart.axes[q.rng.IntN(len(q.chart.axes))]
	if q.box[i].Levels == 0 {
		return nil
	}
	p := slices.Clone(from)
	p[i] = q.box[i].beside(q.rng, p[i])
	if q.region.Metric.Distance(q.chart.embed(p), q.region.Centre) > hopReach*max(1.5*q.region.Radius, q.model.Scale) {
		return nil
	}
	return p
}

func (q *acquisition) climb(p Point, f func(x, gradient []float64) float64, calls int) Point {
	return q.chart.settle(p, func(start, low, high []float64) []float64 {
		q.region.Low, q.region.High = low, high
		return q.region.Minimize(f, start, calls)
	})
}
