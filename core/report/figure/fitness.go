package figure

import (
	"cmp"
	"fmt"
	"math"

	"cultivar/core/report/plot"
	"cultivar/core/store"
)

// search gathers the trials of one of a run's searches. Its X values are the
// run's totals until shift makes them its own.
type search struct {
	name                    string
	trials, doubted, failed []plot.Point
	best                    staircase
	first, last             float64
	// origin is the run's progress when the search began.
	origin float64
}

// searchesOf splits a run into its searches, in the order they began.
func searchesOf(s *store.Snapshot, along Measure) (searches []*search) {
	named := map[string]*search{}
	var current *search
	find := func(name string, x float64) *search {
		if current == nil || current.name != name {
			if current = named[name]; current == nil {
				current = &search{name: name, best: staircase{maximize: s.Run.Maximize}, first: math.Inf(1)}
				if searches == nil { // usually the only one
					current.trials = make([]plot.Point, 0, s.Len())
				}
				named[name], searches = current, append(searches, current)
			}
		}
		if x > 0 && x < current.first {
			current.first = x
		}
		if x > current.last {
			current.last = x
		}
		return current
	}
	for e := range s.Outlines() {
		if e.Done() && !given(&s.Run, e) {
			x := along.at(&s.Run, e)
			find(e.Search, x).add(&s.Run, e, x)
		}
	}
	for i := range s.Generations {
		if g := &s.Generations[i]; named[g.Search] != nil {
			find(g.Search, along.ofGeneration(g))
		}
	}
	if len(searches) == 1 {
		searches[0].last = max(searches[0].last, along.total(s.Run))
	} else {
		align(searches)
	}
	return searches
}

func (t *search) add(run *store.Run, e *store.Experiment, x float64) {
	switch p := pointOf(e, x, e.Fitness); {
	case e.Status == store.StatusFailed:
		t.failed = append(t.failed, p)
	case contends(run, e):
		t.trials = append(t.trials, p)
		t.best.offer(p)
	default:
		t.doubted = append(t.doubted, p)
	}
}

// align counts each search's progress from its own start, so that searches that
// ran one after the other can be compared.
func align(searches []*search) {
	for _, t := range searches {
		for _, other := range searches {
			if other.last < t.first && !math.IsInf(t.first, 1) {
				t.origin = max(t.origin, other.last)
			}
		}
	}
	for _, t := range searches {
		t.last = max(t.last-t.origin, 0)
		for _, points := range [][]plot.Point{t.trials, t.doubted, t.failed, t.best.steps} {
			for i := range points {
				points[i].X = max(points[i].X-t.origin, 0)
			}
		}
	}
}

// given reports whether a run began with an experiment: the baseline, or an ancestor of its branch.
func given(run *store.Run, e *store.Experiment) bool {
	return e.Seq == run.Baseline || e.Inherited && !run.Imported
}

// startingPoints are the scores that a run began with, and that still count.
func startingPoints(s *store.Snapshot) (points []plot.Point) {
	for e := range s.Outlines() {
		if given(&s.Run, e) && contends(&s.Run, e) {
			points = append(points, pointOf(e, 0, e.Fitness))
		}
	}
	return points
}

// line is the search's best so far, from the best of the starting points on.
func (t *search) line(start []plot.Point) []plot.Point {
	for _, p := range start {
		t.best.offer(p)
	}
	return t.best.until(t.last)
}

func fitness(s Source) (*plot.Plot, error) {
	p := &plot.Plot{X: s.Along.axis(s.Run), Y: fitnessAxis(s.Run.Maximize)}
	searches, start := searchesOf(s.Snapshot, s.Along), startingPoints(s.Snapshot)
	var lines, beads []plot.Layer
	doubted := plot.Layer{Name: "Unconfirmed or infeasible", Mark: plot.Rings, Ink: plot.Muted}
	failed := plot.Layer{Name: "Failed", Mark: plot.Crosses, Ink: plot.Bad}
	for i, t := range searches {
		ink := plot.Ink(i)
		lines = append(lines, plot.Layer{Name: s.lineName(s.Run, t, len(searches)), Mark: plot.Steps, Ink: ink, Points: t.line(start)})
		beads = append(beads, plot.Layer{Mark: plot.Beads, Ink: ink, Points: t.best.steps})
		p.Layers = append(p.Layers, plot.Layer{Mark: plot.Dots, Ink: ink, Points: t.trials})
		doubted.Points, failed.Points = append(doubted.Points, t.doubted...), append(failed.Points, t.failed...)
		if t.origin > 0 {
			p.X.Label = s.Along.String() + " of each search"
		}
	}
	p.Layers = append(p.Layers, lines...)
	p.Layers = append(p.Layers, s.overlaid(len(searches))...)
	p.Layers = append(p.Layers, s.baseline()...)
	p.Layers = append(append(p.Layers, doubted, failed), beads...)
	if HasFormulas(s.Snapshot) && s.Along == Evaluations {
		p.X.Scaling = plot.Log // most of the climb is over in the first few hundred
	}
	if s.Run.Noise > 0 {
		p.Note = "noise ± " + plot.Number(s.Run.Noise, 2)
	}
	return p, nil
}

func (s Source) lineName(run store.Run, t *search, searches int) string {
	name := cmp.Or(t.name, "Other")
	switch {
	case len(s.Overlay) == 0 && searches == 1:
		return "Best so far"
	case len(s.Overlay) == 0:
		return name
	case searches == 1:
		return fmt.Sprintf("Run %d", run.ID)
	default:
		return fmt.Sprintf("Run %d, %s", run.ID, name)
	}
}

// overlaid draws the best so far of the other runs, in the inks from first on.
func (s Source) overlaid(first int) (layers []plot.Layer) {
	for _, other := range s.Overlay {
		searches, start := searchesOf(other, s.Along), startingPoints(other)
		for _, t := range searches {
			line := t.line(start)
			for i := range line {
				line[i].Seq = 0 // they are not this run's experiments
			}
			name := s.lineName(other.Run, t, len(searches))
			layers = append(layers, plot.Layer{Name: name, Mark: plot.Steps, Ink: plot.Ink(first + len(layers)), Points: line})
		}
	}
	return layers
}

func (s Source) baseline() []plot.Layer {
	e := s.At(s.Run.Baseline)
	if e == nil || e.Status != store.StatusScored {
		return nil
	}
	level := []plot.Point{{Y: e.Fitness}, {X: math.MaxFloat64, Y: e.Fitness}}
	return []plot.Layer{
		{Name: "Baseline", Mark: plot.Dashes, Ink: plot.Muted, Guide: true, Points: level},
		{Mark: plot.Beads, Ink: plot.Muted, Points: []plot.Point{pointOf(e, 0, e.Fitness)}},
	}
}
