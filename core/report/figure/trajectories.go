package figure

import (
	"cmp"
	"slices"

	"cultivar/core/report/plot"
	"cultivar/core/store"
)

const (
	maxParticles = 40
	maxFlight    = 60 // positions drawn of each
)

func flies(e *store.Experiment) bool { return e.Operator == "flight" }

func hasSwarm(s *store.Snapshot) bool { return hasParameters(s) && s.Find(flies) != 0 }

// flights returns each particle's scored experiments, in the swarm of an experiment or else the first one.
func flights(s *store.Snapshot, of *store.Experiment) (flights [][]int) {
	first := s.At(cmp.Or(s.Find(func(e *store.Experiment) bool { return flies(e) && e.Search == of.Search }), s.Find(flies)))
	for e := range s.Outlines() {
		if first != nil && e.Search == first.Search && e.Status == store.StatusScored && e.Slot < maxParticles {
			for len(flights) <= e.Slot {
				flights = append(flights, nil)
			}
			flights[e.Slot] = append(flights[e.Slot], e.Seq)
		}
	}
	return flights
}

func trajectories(s Source) (*plot.Plot, error) {
	names, shown := ParameterNames(s.Snapshot), s.shown()
	if len(names) == 0 {
		return &plot.Plot{}, nil
	}
	drawn := []*store.Experiment{shown}
	for _, flight := range flights(s.Snapshot, shown) {
		early := min(len(flight), maxFlight/2) // it travels furthest at first
		drawn = append(drawn, experiments(s.Snapshot, slices.Concat(flight[:early], Spread(flight[early:], maxFlight/2)))...)
	}
	if len(drawn) > 1 && drawn[1].Search != shown.Search {
		shown = slices.MinFunc(drawn[1:], func(a, b *store.Experiment) int {
			return cmp.Compare(a.Score(s.Run.Maximize).Loss, b.Score(s.Run.Maximize).Loss)
		})
		drawn[0] = shown
	}
	across := dimensionsOf(drawn, []string{cmp.Or(s.Pair[0], names[0])})[0]
	up := dimension{name: "fitness"}
	if len(names) > 1 {
		up = dimensionsOf(drawn, []string{cmp.Or(s.Pair[1], names[1])})[0]
	} else {
		for _, e := range drawn {
			up.values = append(up.values, e.Fitness)
		}
	}
	ranking := Rank(&store.Snapshot{Run: s.Run, Experiments: drawn})
	var all, own []plot.Point
	for i, e := range drawn {
		point := plot.Point{X: across.values[i], Y: up.values[i], Seq: int32(e.Seq), Strand: int32(e.Slot), Shade: ranking.Shade(e.Fitness)}
		if all = append(all, point); i > 0 && e.Slot == shown.Slot && e.Search == shown.Search {
			own = append(own, point)
		}
	}
	return &plot.Plot{X: across.axis(), Y: up.axis(), Layers: []plot.Layer{
		{Mark: plot.Strands, Ink: plot.Muted, Points: all[1:]},
		{Name: "Worst to best", Mark: plot.Dots, Ink: plot.Ramp, Points: all[1:]},
		{Name: "Particle of " + shown.ID, Mark: plot.Strands, Ink: plot.Strong, Points: own},
		{Mark: plot.Beads, Ink: plot.Strong, Points: all[:1]},
	}}, nil
}
