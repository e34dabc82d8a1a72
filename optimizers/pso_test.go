package optimizers_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	. "cultivar/optimizers"
)

func TestSocialPacket(t *testing.T) {
	a := newAgents(Settings{Algorithm: PSO, Population: 5, GlobalMix: new(0.15)}, Outcome[any]{Score: Score{Loss: 10}})
	equal(t, "first parent", a.generation(nil, 5, 4, 1, 3, 6)[0].Parents, 1)
	a.generation(nil, 7, 8, 8, 8, math.NaN())
	next := a.generation(nil, 9)
	s := next[0].Social
	equal(t, "previous, personal, local and global", []Ref{s.Previous, s.PersonalBest, s.LocalBest, s.GlobalBest}, 7, 2, 3, 4)
	equal(t, "neighbours", s.Neighbours, 8, 11)
	equal(t, "a particle edits its latest, even if worse", next[0].Parents, 7)
	equal(t, "but not a failure", next[4].Parents, 6)
	if sum := s.Shares.Inertia + s.Shares.Personal + s.Shares.Local + s.Shares.Global; math.Abs(sum-1) > 1e-12 || s.Shares.Global == 0 {
		t.Errorf("the shares are %+v", s.Shares)
	}
}

func TestAParticleCanEditItsNeighbourhoodsBest(t *testing.T) {
	a := newAgents(Settings{Algorithm: PSO, Population: 5, EditBest: new(true)}, Outcome[any]{Score: Score{Loss: 10}})
	a.generation(nil, 5, 4, 1, 3, 6)
	equal(t, "parent", a.generation(nil, 9)[0].Parents, 3)
}

func TestSimilarityTopology(t *testing.T) {
	distance := func(a, b string) float64 { return float64((must(strconv.Atoi(a)) + must(strconv.Atoi(b))) % 2) }
	a := agents{Strategy: must(NewGuided(Settings{Algorithm: PSO, Population: 6, Topology: Similarity, Neighbours: 2}, 2, distance))}
	a.generation(nil, 5, 1, 4, 1, 3, 1)
	s := a.generation(nil, 9)[0].Social
	equal(t, "neighbours", s.Neighbours, 4, 6)
	equal(t, "local best", []Ref{s.LocalBest}, 6)
}

func TestRealizedPositions(t *testing.T) {
	for _, realized := range []bool{true, false} {
		a := newAgents(Settings{Algorithm: PSO, Population: 1, Realized: &realized, VelocityClamp: 0.01}, Outcome[any]{})
		from := a.generation(func(_ int, o *Outcome[Guided]) { o.Candidate.Position = []float64{7, 0} }, 1)[0].Candidate.Position
		to := a.generation(nil, 2)[0].Candidate.Position
		if realized {
			equal(t, "it goes on from what was done, inside the box", to, 1, 0)
		} else {
			equal(t, "it is drawn to what was done, at the clamped speed", to, from[0]+0.01, max(0, from[1]-0.01))
		}
	}
}

func TestFailuresResampleButKeepTheBest(t *testing.T) {
	a := newAgents(Settings{Algorithm: PSO, Population: 1}, Outcome[any]{})
	var operators []string
	var last Proposal[Guided]
	for _, loss := range []float64{1, math.NaN(), math.NaN(), 3} {
		last = a.generation(nil, loss)[0]
		operators = append(operators, last.Operator)
	}
	equal(t, "operators", operators, "random", "flight", "flight", "resample")
	equal(t, "personal best", []Ref{last.Social.PersonalBest}, 2)
}

func TestAsyncStrategiesFeedAnyNumberOfWorkers(t *testing.T) {
	for _, algorithm := range []string{Auto, GA, PSO, Random} {
		strategy := must(make(Box, 3).Search(Settings{Algorithm: algorithm, Async: true}))
		var running []Proposal[Point]
		for range 250 {
			p, ok := strategy.Ask()
			if !ok || slices.ContainsFunc(running, func(q Proposal[Point]) bool { return slices.Equal(p.Candidate, q.Candidate) && algorithm == Auto }) {
				t.Fatalf("%s has nothing new for worker %d", algorithm, len(running)+1)
			}
			if running = append(running, p); len(running) == 100 {
				strategy.Tell(Outcome[Point]{Ticket: running[0].Ticket, Candidate: running[0].Candidate, Score: Score{Loss: rough(running[0].Candidate)}})
				running = running[1:]
			}
		}
	}
}
