package optimizers_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	. "cultivar/optimizers"
)

// agents plays the caller of a guided strategy. A child's ref is its ticket plus 1, after the founder's.
type agents struct {
	Strategy[Guided]
}

func newAgents(s Settings, founder Outcome[any]) agents {
	founder.Candidate, founder.Ref = Guided{Identity: "founder"}, 1
	s.Founders = []Outcome[any]{founder}
	return agents{must(NewGuided(s, 2, nil))}
}

// generation answers each proposal with a loss, NaN for a failure, after edit has had its say.
func (a agents) generation(edit func(slot int, o *Outcome[Guided]), losses ...float64) (all []Proposal[Guided]) {
	for p, ok := a.Ask(); ok; p, ok = a.Ask() {
		all = append(all, p)
	}
	for i, p := range all {
		o := Outcome[Guided]{Ticket: p.Ticket, Candidate: Guided{Identity: fmt.Sprint(p.Ticket)}, Ref: Ref(p.Ticket + 1), Score: Score{Loss: losses[i%len(losses)]}}
		if edit != nil {
			edit(i, &o)
		}
		a.Tell(o)
	}
	return all
}

func equal[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestRetirementRules(t *testing.T) {
	failure := math.NaN()
	for _, c := range []struct {
		distances []float64 // the founder's, then each child's
		want      Reason
	}{
		{[]float64{200, 201, 202, 203}, MovingAway},
		{[]float64{200, 199, 205, 200}, NoProgress},
		{[]float64{200, 198, 205, 210}, ""},
		{[]float64{200, 200.2, 200.4, 201}, NoProgress},
		{[]float64{200, 198, 205, 210, 211}, MovingAway},
		{[]float64{0, 5, 9, 0}, ""},
		{[]float64{200, failure, failure, failure}, ExecutionFailures},
		{[]float64{200, failure, failure, 150, failure, failure}, ""},
	} {
		a := newAgents(Settings{Lifecycle: true, Population: 1}, Outcome[any]{Score: Score{Loss: c.distances[0]}, Distance: &c.distances[0]})
		for _, distance := range c.distances[1:] {
			a.generation(func(_ int, o *Outcome[Guided]) { o.Distance = &distance }, distance)
		}
		var got Reason
		for _, retirement := range Inspect(a.Strategy).Retirements {
			got += retirement.Reason
		}
		if got != c.want {
			t.Errorf("%v: got %q, want %q", c.distances, got, c.want)
		}
	}
}

func TestElitesKeepTheirPlaceButRetire(t *testing.T) {
	a := newAgents(Settings{Lifecycle: true, Population: 2, Elites: new(1)}, Outcome[any]{Score: Score{Loss: 10}})
	for _, p := range a.generation(nil, 1, 9) {
		if p.Cross || !p.Mutate || p.Lineage != p.Slot+1 || !slices.Equal(p.Parents, []Ref{1}) {
			t.Errorf("a lineage begins with %+v", p)
		}
	}
	a.generation(nil, 2, 9.5)
	equal(t, "the elite stays and the other takes a worse child", Inspect(a.Strategy).Population, 2, 5)
	a.generation(nil, 3, 8)
	a.generation(nil, 4, 7)
	held := Inspect(a.Strategy)
	equal(t, "the elite's slot holds the founder again", held.Population, 1, 9)
	if len(held.Retirements) != 1 || held.Best != 2 {
		t.Fatalf("got %+v", held)
	}
	equal(t, "gaps in fitness", held.Retirements[0].Distances, 0, 1, 2, 3)
	if next := a.generation(nil, 5)[0]; next.Lineage != 3 || held.Retirements[0].Successor != 3 || !slices.Equal(next.Parents, []Ref{1}) {
		t.Errorf("the slot restarts with %+v", next)
	}
}

func TestAsyncLineageHasOneChildAtATime(t *testing.T) {
	a := newAgents(Settings{Lifecycle: true, Population: 3, Async: true}, Outcome[any]{})
	for range 3 {
		a.Ask()
	}
	if p, ok := a.Ask(); ok {
		t.Fatalf("a busy lineage proposed %+v", p)
	}
	a.Tell(Outcome[Guided]{Ticket: 2, Ref: 3})
	if p, _ := a.Ask(); p.Lineage != 2 {
		t.Errorf("got lineage %d, want the idle one", p.Lineage)
	}
}

func TestReplacement(t *testing.T) {
	for replacement, want := range map[string][]Ref{ReplaceGenerational: {2, 6, 5}, ReplaceBest: {2, 3, 6}} {
		a := newAgents(Settings{Population: 3, Elites: new(1), Replacement: replacement}, Outcome[any]{Score: Score{Loss: 10}})
		a.generation(nil, 1, 2, 6)
		a.generation(nil, 8, 5, 9)
		equal(t, replacement, Inspect(a.Strategy).Population, want...)
	}
}

func TestFailedAndInfeasibleNeverOutrankScored(t *testing.T) {
	a := newAgents(Settings{Population: 4, Tournament: 4, Crossover: new(1.0)}, Outcome[any]{Score: Score{Failed: true}})
	a.generation(func(slot int, o *Outcome[Guided]) { o.Score.Failed, o.Score.Infeasible = slot == 0, slot == 1 }, -9, -5, 3, math.Inf(-1))
	for _, p := range a.generation(nil, 7) {
		equal(t, "parent and donor", p.Parents, 4, 3)
	}
}

func TestIslandsMixOnlyByMigration(t *testing.T) {
	a := newAgents(Settings{Population: 2, Islands: 2, MigrateEvery: 2, Replacement: ReplaceBest}, Outcome[any]{Score: Score{Loss: 10}})
	a.generation(nil, 1, 5, 2, 6)
	for _, p := range a.generation(nil, 9) {
		if slices.ContainsFunc(p.Parents, func(ref Ref) bool { return int(ref)%2 != p.Island }) {
			t.Errorf("%+v has a parent from another island", p)
		}
	}
	equal(t, "the best replaces the other island's worst", Inspect(a.Strategy).Population, 2, 3, 4, 2)
}

func TestArchiveKeepsTheBestOfEachNiche(t *testing.T) {
	a := newAgents(Settings{Population: 5, Replacement: ReplaceBest, Niches: []string{"size"}, Bins: 2}, Outcome[any]{Score: Score{Loss: 10}})
	sizes := []any{1.0, 2, 100.0, int64(90), "text"}
	a.generation(func(slot int, o *Outcome[Guided]) { o.Metrics = map[string]any{"size": sizes[slot]} }, 2, 1, 50, 60, 0)
	var kept []Ref
	for _, cell := range Inspect(a.Strategy).Archive {
		kept = append(kept, cell.Ref)
	}
	equal(t, "archive", kept, 3, 4)
	a.generation(nil, 0.5)
	bred := false
	for range 10 {
		bred = bred || slices.ContainsFunc(a.generation(nil, 0.5), func(p Proposal[Guided]) bool { return p.Parents[0] == 4 })
	}
	if !bred || slices.Contains(Inspect(a.Strategy).Population, 4) {
		t.Error("a poor candidate in a niche of its own should leave the population, yet still breed")
	}
}

func TestSettingErrorsNameTheField(t *testing.T) {
	for field, s := range map[string]Settings{
		"algorithm":      {Algorithm: "cma"},
		"population":     {Population: -1},
		"elites":         {Algorithm: GA, Population: 4, Elites: new(4)},
		"crossover":      {Crossover: new(math.NaN())},
		"mutation":       {Mutation: new(1.5)},
		"topology":       {Topology: "star"},
		"islands":        {Algorithm: PSO, Islands: 2},
		"lifecycle":      {Algorithm: Random, Lifecycle: true},
		"migrants":       {Islands: 2, Population: 3, Migrants: 4},
		"niches":         {Niches: []string{""}},
		"velocity_clamp": {VelocityClamp: 2},
	} {
		var fault *SettingError
		if _, err := mixed.Search(s); !errors.As(err, &fault) || fault.Field != field {
			t.Errorf("%s: got %v", field, err)
		}
	}
}
