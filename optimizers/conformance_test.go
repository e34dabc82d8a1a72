package optimizers_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "cultivar/optimizers"
	"cultivar/optimizers/strategytest"
)

var mixed = Box{{}, {}, {Levels: 7}, {Levels: 3, Unordered: true}, {Levels: 1}, {Levels: 50, LogFrom: 1}}

func bowl(p Point) (sum float64) {
	for i, x := range p {
		sum += sq(x - 0.2 - 0.1*float64(i%5))
	}
	return sum
}

// rough has a local minimum about every sixth of each axis.
func rough(p Point) float64 {
	sum := bowl(p)
	for i, x := range p {
		sum += 0.1 * (1 - math.Cos(12*math.Pi*(x-0.2-0.1*float64(i%5))))
	}
	return sum
}

var variants = map[string]Settings{
	"auto":            {},
	"random":          {Algorithm: Random},
	"ga":              {Algorithm: GA},
	"ga-generational": {Algorithm: GA, Replacement: ReplaceGenerational},
	"ga-of-one":       {Algorithm: GA, Population: 1},
	"ga-islands":      {Population: 5, Islands: 3, MigrateEvery: 2, Niches: []string{"loss", "digit"}},
	"lifecycle":       {Population: 5, Islands: 2, MigrateEvery: 2, Lifecycle: true, Niches: []string{"loss"}},
	"pso":             {Algorithm: PSO},
	"pso-of-one":      {Algorithm: PSO, Population: 1, Topology: Ring},
	"pso-ring":        {Algorithm: PSO, Population: 4, Topology: Ring, GlobalMix: new(0.2)},
	"pso-similarity":  {Algorithm: PSO, Topology: Similarity, Realized: new(true)},
}

func combine(variant, given Settings) Settings {
	variant.Seed, variant.Async = given.Seed, given.Async
	return variant
}

func boxSubject(t *testing.T, box Box, variant Settings, evaluations int) strategytest.Subject[Point] {
	return strategytest.Subject[Point]{
		New:         func(s Settings) (Strategy[Point], error) { return box.Search(combine(variant, s)) },
		Evaluations: evaluations,
		Loss: func(p Point) float64 {
			if slices.ContainsFunc(p, math.IsNaN) || !slices.Equal(box.At(p), p) {
				t.Errorf("%v is not a point of the box", p)
			}
			return rough(p)
		},
	}
}

func TestConformance(t *testing.T) {
	for name, variant := range variants {
		t.Run(name, func(t *testing.T) { strategytest.Run(t, boxSubject(t, mixed, variant, 100)) })
	}
	founder := []Outcome[any]{{Candidate: Point{0.9}, Score: Score{Loss: rough(Point{0.9})}, Ref: 1}}
	t.Run("auto through every stage", func(t *testing.T) {
		strategytest.Run(t, boxSubject(t, Box{{}}, Settings{Founders: founder, Budget: 220}, 220))
	})
	t.Run("auto in a small space", func(t *testing.T) { strategytest.Run(t, boxSubject(t, mixed[2:5], Settings{}, 40)) })
	t.Run("auto in blocks", func(t *testing.T) {
		strategytest.Run(t, boxSubject(t, slices.Repeat(mixed, 8), Settings{Budget: 30}, 24))
	})
}

func TestGuidedConformance(t *testing.T) {
	for name, variant := range variants {
		if name == "ga-of-one" {
			continue // it has nothing to choose, so no seed can change it
		}
		variant.Founders = []Outcome[any]{{Candidate: Guided{Identity: "seed"}, Score: Score{Loss: 9}, Ref: 1}}
		t.Run(name, func(t *testing.T) {
			strategytest.Run(t, strategytest.Subject[any]{
				New: func(s Settings) (Strategy[any], error) {
					strategy, err := NewGuided(combine(variant, s), 3, nil)
					return Erase(strategy), err
				},
				Make: func(p Proposal[any]) any {
					return Guided{Identity: fmt.Sprint(p.Ticket), Position: p.Candidate.(Guided).Position}
				},
				Loss: func(c any) float64 {
					return rough(c.(Guided).Position) + float64(c.(Guided).Identity[len(c.(Guided).Identity)-1])
				},
			})
		})
	}
}

// search runs whole generations until at least n proposals are answered, and returns them.
func search(strategy Strategy[Point], n int, loss func(Point) float64) (all []Proposal[Point]) {
	for told := 0; told < n; {
		for p, ok := strategy.Ask(); ok; p, ok = strategy.Ask() {
			all = append(all, p)
		}
		for ; told < len(all); told++ {
			p := all[told]
			strategy.Tell(Outcome[Point]{Ticket: p.Ticket, Candidate: p.Candidate, Score: Score{Loss: loss(p.Candidate)}, Ref: Ref(p.Ticket)})
		}
	}
	return all
}

func TestAutoResumesExactlyWithAPolishPutOff(t *testing.T) {
	box, settings := make(Box, 3), Settings{Seed: 4, Budget: 450}
	loss := func(p Point) float64 { return 100 + edge(p) + rough(p) + 0.02*math.Sin(1e6*bowl(p)) }
	whole, strategy := search(must(box.Search(settings)), settings.Budget, loss), must(box.Search(settings))
	var resumed []Proposal[Point]
	for len(resumed) < len(whole) {
		resumed = append(resumed, search(strategy, 1, loss)...)
		saved := must(strategy.MarshalBinary())
		strategy = must(box.Search(settings))
		must(0, strategy.UnmarshalBinary(saved))
	}
	if !reflect.DeepEqual(resumed, whole) {
		t.Error("a search restored after every generation went another way")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var addCheckpoints = flag.Bool("add-checkpoints", false, "store a checkpoint of each strategy that has none in testdata")

func TestStoredCheckpointsOpen(t *testing.T) {
	for _, name := range []string{"auto", "random", "ga", "lifecycle", "pso"} {
		file := filepath.Join("testdata", name+".checkpoint")
		strategy := must(mixed.Search(variants[name]))
		if _, err := os.Stat(file); err != nil && *addCheckpoints {
			search(strategy, 40, rough)
			must(0, os.WriteFile(file, must(strategy.MarshalBinary()), 0o644))
		}
		if err := strategy.UnmarshalBinary(must(os.ReadFile(file))); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		held := Inspect(strategy)
		next := search(strategy, 40, rough)[0]
		if held.Best == 0 || next.Ticket <= 40 || (name != "random" && len(next.Parents) == 0) {
			t.Errorf("%s holds %+v and goes on with %+v", name, held, next)
		}
	}
}

func TestCheckpointOfAnotherSearchIsRefused(t *testing.T) {
	data := must(must(mixed.Search(variants["ga"])).MarshalBinary())
	for _, other := range []Settings{variants["pso"], {Algorithm: GA, Population: 7}, {Algorithm: GA, Async: true}} {
		if err := must(mixed.Search(other)).UnmarshalBinary(data); err == nil || !strings.Contains(err.Error(), "another search") {
			t.Errorf("%+v: got %v", other, err)
		}
	}
}

func BenchmarkAskTell(b *testing.B) {
	for _, name := range []string{"ga", "pso", "random"} {
		b.Run(name, func(b *testing.B) {
			strategy := must(make(Box, 10).Search(variants[name]))
			var batch []Proposal[Point]
			for b.Loop() {
				if len(batch) == 0 {
					for p, ok := strategy.Ask(); ok; p, ok = strategy.Ask() {
						batch = append(batch, p)
					}
				}
				p := &batch[0]
				strategy.Tell(Outcome[Point]{Ticket: p.Ticket, Candidate: p.Candidate, Score: Score{Loss: math.Abs(p.Candidate[p.Ticket%10] - 0.3)}, Ref: Ref(p.Ticket)})
				batch = batch[1:]
			}
		})
	}
}

func BenchmarkCheckpoint(b *testing.B) {
	for _, name := range []string{"ga", "pso", "auto"} {
		b.Run(name, func(b *testing.B) {
			strategy := must(make(Box, 10).Search(variants[name]))
			search(strategy, 1000, rough)
			for b.Loop() {
				b.ReportMetric(float64(len(must(strategy.MarshalBinary()))), "bytes")
			}
		})
	}
}
