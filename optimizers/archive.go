package optimizers

import "slices"

// Cell is one occupied place in the diversity archive.
type Cell struct {
	Bins    []int     // its place along each of Settings.Niches
	Metrics []float64 // its occupant's
	Ref     Ref
	Score   Score
}

// archive keeps the best individual in each cell of a grid over the niche
// metrics. The grid spans the values seen so far, so nobody need know them beforehand.
type archive[C any] struct {
	Low, High []float64
	Elites    []individual[C]

	index map[uint64]int // from a cell to its elite; rebuilt when nil
}

func (a *archive[C]) offer(one *individual[C], bins int) {
	if one.Features == nil {
		return
	}
	if widened := a.widen(one.Features); widened || a.index == nil {
		elites := a.Elites
		a.Elites, a.index = nil, map[uint64]int{}
		for i := range elites {
			a.place(&elites[i], bins)
		}
	}
	a.place(one, bins)
}

func (a *archive[C]) widen(features []float64) (widened bool) {
	if a.Low == nil {
		a.Low, a.High = slices.Clone(features), slices.Clone(features)
	}
	for i, value := range features {
		if value < a.Low[i] || value > a.High[i] {
			a.Low[i], a.High[i], widened = min(a.Low[i], value), max(a.High[i], value), true
		}
	}
	return widened
}

func (a *archive[C]) place(one *individual[C], bins int) {
	var cell uint64
	for i, value := range one.Features {
		cell = scramble(cell) + uint64(a.bin(i, value, bins))
	}
	if at, taken := a.index[cell]; !taken {
		a.index[cell] = len(a.Elites)
		a.Elites = append(a.Elites, *one)
	} else if one.Score.Better(a.Elites[at].Score) {
		a.Elites[at] = *one
	}
}

func (a *archive[C]) bin(axis int, value float64, bins int) int {
	// Halves cannot overflow when subtracted.
	width := a.High[axis]/2 - a.Low[axis]/2
	if width == 0 {
		return 0
	}
	return min(bins-1, int((value/2-a.Low[axis]/2)/width*float64(bins)))
}

func (a *archive[C]) cells(bins int) []Cell {
	var cells []Cell
	for _, elite := range a.Elites {
		cell := Cell{Metrics: slices.Clone(elite.Features), Ref: elite.Ref, Score: elite.Score}
		for i, value := range elite.Features {
			cell.Bins = append(cell.Bins, a.bin(i, value, bins))
		}
		cells = append(cells, cell)
	}
	slices.SortFunc(cells, func(a, b Cell) int { return slices.Compare(a.Bins, b.Bins) })
	return cells
}

// features returns the named metrics, or nil unless each is a finite number or a boolean.
func features(metrics map[string]any, names []string) []float64 {
	var values []float64
	for _, name := range names {
		var value float64
		switch metric := metrics[name].(type) {
		case float64:
			value = metric
		case int:
			value = float64(metric)
		case int64:
			value = float64(metric)
		case bool:
			if metric {
				value = 1
			}
		default:
			return nil
		}
		if !finite(value) {
			return nil
		}
		values = append(values, value)
	}
	return values
}
