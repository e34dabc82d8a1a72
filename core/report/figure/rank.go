package figure

import (
	"slices"
	"sort"

	"cultivar/core/report/plot"
	"cultivar/core/store"
)

// contends reports whether an experiment may lead a best-so-far line. An inherited
// score may not, if the run has its own baseline: another evaluator may have given it.
func contends(run *store.Run, e *store.Experiment) bool {
	stale := e.Inherited && run.Baseline != 0 && len(e.Candidate) == 0
	return e.Status == store.StatusScored && !e.Infeasible && !e.Unconfirmed && !stale
}

// staircase holds, in order of X, the points that are better than all at or before their X.
type staircase struct {
	maximize bool
	steps    []plot.Point
}

func (s *staircase) better(a, b float64) bool { return a != b && a > b == s.maximize }

// offer adds a point if nothing before it is as good. It is quickest when X mostly rises.
func (s *staircase) offer(p plot.Point) {
	after := len(s.steps)
	if after > 0 && s.steps[after-1].X > p.X {
		after = sort.Search(after, func(i int) bool { return s.steps[i].X > p.X })
	}
	if after > 0 && !s.better(p.Y, s.steps[after-1].Y) {
		return
	}
	from, to := after, after
	if after > 0 && s.steps[after-1].X == p.X {
		from--
	}
	for to < len(s.steps) && !s.better(s.steps[to].Y, p.Y) {
		to++
	}
	s.steps = slices.Replace(s.steps, from, to, p)
}

// until returns the steps as a line that goes on to an X.
func (s *staircase) until(end float64) []plot.Point {
	if len(s.steps) == 0 || s.steps[len(s.steps)-1].X >= end {
		return s.steps
	}
	return append(slices.Clip(s.steps), plot.Point{X: end, Y: s.steps[len(s.steps)-1].Y})
}

// Progress is a run's best so far, one point for each improvement.
func Progress(s *store.Snapshot, along Measure) []plot.Point {
	best := staircase{maximize: s.Run.Maximize}
	for e := range s.Outlines() {
		if contends(&s.Run, e) {
			best.offer(pointOf(e, along.at(&s.Run, e), e.Fitness))
		}
	}
	return best.steps
}

// Ranking places a fitness among a run's others, so that no outlier can take all the colours.
type Ranking struct {
	maximize bool
	sample   []float64
}

// Rank samples a run's scores.
func Rank(s *store.Snapshot) Ranking {
	r := Ranking{maximize: s.Run.Maximize}
	var scratch store.Experiment
	for i, count := 0, min(s.Len(), 2048); i < count; i++ {
		if e := s.Outline(1+i*(s.Len()-1)/max(count-1, 1), &scratch); e.Status == store.StatusScored && !e.Infeasible {
			r.sample = append(r.sample, e.Fitness)
		}
	}
	slices.Sort(r.sample)
	r.sample = slices.Compact(r.sample)
	return r
}

// Shade runs from 0 for the worst fitness to 1 for the best.
func (r Ranking) Shade(fitness float64) float32 {
	if len(r.sample) < 2 {
		return 1
	}
	below, _ := slices.BinarySearch(r.sample, fitness)
	shade := min(float32(below)/float32(len(r.sample)-1), 1)
	if r.maximize {
		return shade
	}
	return 1 - shade
}

// Spread returns at most limit items, evenly spaced from the first to the last.
func Spread[T any](items []T, limit int) []T {
	if len(items) <= limit {
		return items
	}
	chosen := make([]T, limit)
	for i := range chosen {
		chosen[i] = items[i*(len(items)-1)/(limit-1)]
	}
	return chosen
}

// experiments returns those with some sequence numbers.
func experiments(s *store.Snapshot, seqs []int) (found []*store.Experiment) {
	for _, seq := range seqs {
		found = append(found, s.At(seq))
	}
	return found
}
