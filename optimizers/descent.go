package optimizers

import (
	"math"
	"slices"

	"cultivar/optimizers/internal/surrogate"
)

// descent is a trust-region search: it fits a model to the points nearest the
// best, and evaluates where the model expects the most improvement.
type descent struct {
	Axes   []int
	Base   Point // gives the other axes
	From   int   // the first ticket that it may learn from
	Leader observation
	Radius float64 // in the shape's metric
	// Overtaken is the last ticket given out before the latest gain. That those lose to it says nothing of the radius.
	Overtaken int

	Shape     surrogate.Shape
	Model     *surrogate.Model
	Unfit     int // results since the shape was last learned
	Noisiness float64
	Fenced    bool // an edge of failures cuts its steps short, so their length says nothing of the radius

	NextTrend, TrendWait int // in tickets
	Rest                 int // no trend before this ticket, which spreads the cost of a large one

	Crowd int // the size of the crowd that it follows, or 0

	Coarse    bool    // it leaves the last digits to a polish
	Start     float64 // the loss before the first step
	Steps     int
	Milestone float64 // the loss after the last gain worth the name
	Stalled   int     // steps since then
	Hopeless  int     // proposals in a row from which the model expected nothing
}

const (
	growth      = 2    // of a successful step, to give the next radius
	slack       = 4    // a radius more than this many successful steps wide is drawn in
	noisyLimit  = 0.2  // of the variance; beyond it, noise hides the slope
	trailingCut = 0.01 // of the gap to the best: the least gain that counts
	coarseCut   = 2e-4 // of the loss, or of its fall if that is less: the same for a coarse descent
	roughCut    = 2e-3 // the same on a rough landscape
)

// covers reports whether a point lies in the descent's part of the box and of the history.
func (d *descent) covers(o *observation) bool {
	if len(d.Axes) < len(d.Base) {
		for i, x := range d.Base {
			if _, free := slices.BinarySearch(d.Axes, i); !free && o.Point[i] != x {
				return false
			}
		}
	}
	return o.Ticket >= d.From
}

// usable reports whether a loss can be compared with the leader's.
func (d *descent) usable(s Score) bool {
	return !s.Failed && s.Infeasible == d.Leader.Score.Infeasible
}

// tolerance is the least gain worth pursuing. A descent that trails the best is not polished.
func (a *auto) tolerance() float64 {
	d, loss := a.Descent, a.Descent.Leader.Score.Loss
	least := max(1e-12*math.Abs(loss), trailingCut*(loss-a.Best.Score.Loss), 1e-300)
	if !d.Coarse {
		return least
	}
	cut := coarseCut
	if a.Rough {
		cut = roughCut
	}
	return max(least, cut*min(math.Abs(loss), d.Start-loss))
}

func (a *auto) descentLearn(o observation, operator string) {
	d := a.Descent
	if !d.covers(&o) {
		return
	}
	former := d.Leader
	if !o.Score.Failed && !former.Score.Better(o.Score) {
		d.Leader = o
	}
	if former.Score.Infeasible != d.Leader.Score.Infeasible {
		d.Model, d.Milestone = nil, math.Inf(1)
	}
	if d.Unfit++; d.Model != nil && d.usable(o.Score) {
		d.Model.Observe(a.view().embed(o.Point), o.Score.Loss)
	}
	if former.Score.Failed {
		return
	}
	if d.Steps == 0 {
		d.Start = d.Leader.Score.Loss
	}
	if d.Leader.Score.Loss < d.Milestone-a.tolerance() {
		d.Milestone, d.Stalled, d.Hopeless = d.Leader.Score.Loss, 0, 0
	}
	step := d.Shape.Metric.Distance(a.view().embed(o.Point), a.view().embed(former.Point))
	gained := o.Score.Better(former.Score)
	switch {
	case operator == "model":
		d.resize(o, former.Score, step)
	case operator == "crowd":
		d.Stalled++
	case operator == "trend" && gained:
		d.Model, d.TrendWait, d.NextTrend = nil, 0, 0
		d.Radius = max(d.Radius, min(0.3*step, wideRadius))
	}
	if gained {
		d.Overtaken = a.Tickets
	}
}

// resize widens the region after a gain and narrows it after a loss. Where noise
// or a plateau hides the differences within it, only a wider one can show the way.
func (d *descent) resize(o observation, former Score, step float64) {
	axes := float64(len(d.Axes))
	patience := 0.7*axes + 3.5 // misses to halve the radius, and fewer as a stall goes on
	shrink := math.Exp2(-(1 + 0.2*float64(d.Stalled)/patience) / patience)
	d.Steps, d.Stalled = d.Steps+1, d.Stalled+1
	missed := !o.Score.Better(former)
	tied := missed && !former.Better(o.Score)
	if (tied || d.Noisiness > noisyLimit/4) && d.Radius < 2*polishRadius*math.Sqrt(axes) {
		d.Stalled += 2 // it is down to the grain of the objective, as of a test set's error rate
	}
	switch {
	case d.Noisiness > noisyLimit || tied:
		d.Radius /= shrink
	case missed && o.Ticket <= d.Overtaken:
	case o.Score.Failed:
		d.Radius *= math.Sqrt(shrink)
	case missed:
		d.Radius *= shrink
	case step*slack < d.Radius && d.Noisiness < noisyLimit/10 && !d.Fenced:
		d.Radius *= max(math.Pow(step*slack/d.Radius, 0.3), 0.5)
	default:
		d.Radius = max(d.Radius, min(step, d.Radius)*growth)
	}
	d.Radius = min(d.Radius, 2*wideRadius*math.Sqrt(axes))
}

func (a *auto) spent() bool {
	d := a.Descent
	stalled, converged := d.Stalled > 5*len(d.Axes)+20, d.Hopeless > 1+len(a.Trials) || d.Radius < 1e-15
	return stalled || converged || (a.inBlocks() && d.Steps > 3*len(d.Axes))
}

func (a *auto) descend(p *Proposal[Point]) bool {
	d := a.Descent
	switch {
	case d.Crowd == 0 && a.spent():
		return false
	case d.Leader.Score.Failed:
		a.draw(p)
		return !a.inBlocks() || a.Best.Score.Failed
	}
	p.Parents = refs(d.Leader.Ref)
	if p.Candidate, p.Operator = a.followTrend(), "trend"; p.Candidate == nil {
		p.Candidate, p.Operator = a.followCrowd(), "crowd"
	}
	if p.Candidate == nil {
		a.refit()
		p.Candidate, p.Operator = a.acquire(), "model"
	}
	return p.Candidate != nil
}
