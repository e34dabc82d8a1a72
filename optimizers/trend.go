package optimizers

import "cultivar/optimizers/internal/surrogate"

const (
	trendWait     = 8   // tickets between attempts, at first
	trendMostMiss = 0.3 // of the variance; a trend that misses more is not followed
)

// followTrend now and then returns the bottom of a quadratic through all of a
// descent's points. It waits longer after each attempt that brings nothing.
func (a *auto) followTrend() Point {
	d := a.Descent
	if a.Tickets < max(d.NextTrend, d.Rest) {
		return nil
	}
	d.TrendWait = max(trendWait, d.TrendWait*3/2)
	d.NextTrend = a.Tickets + d.TrendWait
	points, values := a.data(keptObservations)
	var best *surrogate.Trend
	for _, full := range []bool{false, true} {
		coefficients := surrogate.Coefficients(a.view().dimensions(), full)
		if lacking := coefficients + 3 - len(points); lacking > 0 {
			d.NextTrend = min(d.NextTrend, a.Tickets+lacking)
			break
		}
		d.Rest = a.Tickets + coefficients*coefficients/2000
		if t := surrogate.FitTrend(points, values, full); t != nil && (best == nil || t.Error < best.Error) {
			best = t
		}
	}
	if best == nil || best.Error > trendMostMiss {
		return nil
	}
	point := a.view().settle(d.Leader.Point, func(_, low, high []float64) []float64 { return best.Lowest(low, high) })
	if a.known(point) {
		return nil
	}
	return point
}
