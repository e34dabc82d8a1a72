package optimizers_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "cultivar/optimizers"
)

func sq(x float64) float64 { return x * x }

func valley(p Point) (sum float64) {
	for i := range p[1:] {
		x, y := 4*p[i]-2, 4*p[i+1]-2
		sum += 100*sq(y-x*x) + sq(1-x)
	}
	return sum
}

// edge fails on one side of a plane through its optimum.
func edge(p Point) float64 {
	inside := p[0] + 2*p[1] - p[2] - 0.4
	if inside < 0 {
		return math.NaN()
	}
	return inside + bowl(p)
}

func TestSearchesReachTheOptimum(t *testing.T) {
	beyond := func(p Point) float64 { return sq(p[0]+p[1]-2.5) + sq(p[2]-p[1]+0.6) - 0.25 }
	cliff := func(p Point) float64 {
		if p[0] < 0.19 || p[1] > 0.6 {
			return math.NaN()
		}
		return math.Sqrt(bowl(p))
	}
	needle := func(p Point) float64 {
		along := 0.0
		for i, x := range p {
			along += (x - 0.2 - 0.1*float64(i%5)) / math.Sqrt(float64(len(p)))
		}
		return 1e8*bowl(p) - (1e8-100)*sq(along)
	}
	nearest := bowl(mixed.At([]float64{0.2, 0.3, 0.4, 0.5, 0.6, 0.2}))
	for _, c := range []struct {
		name, algorithm string
		box             Box
		loss            func(Point) float64
		evaluations     int
		want            float64
	}{
		{"a bowl", GA, make(Box, 10), bowl, 2000, 1e-4},
		{"a bowl", PSO, make(Box, 10), bowl, 2000, 1e-5},
		{"a bowl", Auto, make(Box, 10), bowl, 50, 1e-12},
		{"a bowl in blocks", Auto, make(Box, 60), bowl, 420, 1e-10},
		{"a slanted needle", Auto, make(Box, 12), needle, 110, 1e-8},
		{"a valley high above zero", Auto, make(Box, 2), func(p Point) float64 { return 1000 + valley(p) }, 200, 1000 + 1e-7},
		{"a curved valley", Auto, make(Box, 4), valley, 400, 1e-8},
		{"a rough landscape", Auto, make(Box, 5), rough, 500, 1e-8},
		{"an optimum on the bounds", Auto, make(Box, 3), beyond, 40, 1e-10},
		{"an optimum beside failures", Auto, make(Box, 3), cliff, 200, 1e-4},
		{"an optimum on the edge of failures", Auto, make(Box, 3), edge, 120, 1e-5},
		{"mixed parameters", Auto, mixed, func(p Point) float64 { return bowl(p) - nearest }, 80, 1e-10},
	} {
		best := math.Inf(1)
		for _, p := range search(must(c.box.Search(Settings{Algorithm: c.algorithm, Seed: 1})), c.evaluations, c.loss) {
			if loss := c.loss(p.Candidate); loss < best {
				best = loss
			}
		}
		if best > c.want {
			t.Errorf("%s on %s reaches %g in %d evaluations, want %g", c.algorithm, c.name, best, c.evaluations, c.want)
		}
	}
}

func TestAutoSpendsTheEndOfItsBudgetNearTheBest(t *testing.T) {
	sweeps := func(proposals []Proposal[Point]) int {
		return slices.IndexFunc(proposals, func(p Proposal[Point]) bool { return p.Operator == "sweep" })
	}
	run := func(budget, evaluations int) []Proposal[Point] {
		return search(must(make(Box, 3).Search(Settings{Seed: 1, Population: 1, Budget: budget})), evaluations, rough)
	}
	budget := sweeps(run(0, 200)) + 12
	if proposals := run(budget, budget); sweeps(proposals) < 0 || sweeps(proposals[budget-5:]) >= 0 {
		t.Errorf("a sweep should begin, and give way before the last five of %d proposals: %+v", budget, proposals[budget-12:])
	}
}

func TestAutoEscapesRipplesAtEveryScale(t *testing.T) {
	rippled := func(p Point) float64 {
		distance := math.Sqrt(bowl(p))
		return distance * (2 + math.Sin(12*math.Log(distance+1e-300)))
	}
	best := math.Inf(1)
	for _, p := range search(must(make(Box, 3).Search(Settings{Seed: 1, Budget: 500})), 500, rippled) {
		best = min(best, rippled(p.Candidate))
	}
	if best > 1e-3 {
		t.Errorf("it stops at %g", best)
	}
}

func TestAutoPolishesAnOptimumFarFromZero(t *testing.T) {
	cone := func(p Point) float64 { return math.Sqrt(bowl(p)) }
	for name, loss := range map[string]func(Point) float64{"valley": valley, "cone": cone, "rough": rough} {
		best := math.Inf(1)
		for _, p := range search(must(make(Box, 4).Search(Settings{Seed: 1, Budget: 700})), 700, func(p Point) float64 { return 100 + loss(p) }) {
			best = min(best, loss(p.Candidate))
		}
		if best > 1e-8 {
			t.Errorf("on the %s it stops %g above", name, best)
		}
	}
}

func TestAutoTriesAllOfASmallSpaceWithoutRepeats(t *testing.T) {
	box, tried := mixed[2:5], map[uint64]bool{}
	for _, p := range search(must(box.Search(Settings{})), 18, rough)[:18] {
		tried[box.Hash(p.Candidate)] = true
	}
	if len(tried) < 18 {
		t.Errorf("18 proposals from %v points hold only %d different ones", box.Size(), len(tried))
	}
}

func TestAGoodFounderLeadsTheSearch(t *testing.T) {
	founder := Outcome[any]{Candidate: Point{0.21, 0.31, 0.41}, Score: Score{Loss: -1}, Ref: 9999}
	for _, algorithm := range []string{Auto, GA} {
		proposals := search(must(make(Box, 3).Search(Settings{Algorithm: algorithm, Founders: []Outcome[any]{founder}})), 60, rough)
		if !slices.ContainsFunc(proposals, func(p Proposal[Point]) bool { return slices.Contains(p.Parents, founder.Ref) }) {
			t.Errorf("%s never starts from the founder", algorithm)
		}
	}
}

func TestAnyBoxAndLossGiveValidPoints(t *testing.T) {
	axes := rapid.Custom(func(t *rapid.T) Axis {
		levels := rapid.SampledFrom([]int{1, 2, 3, 9, 40, 1e9}).Draw(t, "levels")
		return rapid.SampledFrom([]Axis{{}, {Levels: levels}, {Levels: min(levels, 40), Unordered: true}, {Levels: levels, LogFrom: 0.1}}).Draw(t, "axis")
	})
	rapid.Check(t, func(t *rapid.T) {
		box := Box(rapid.SliceOfN(axes, 1, 4).Draw(t, "box"))
		settings := Settings{Algorithm: rapid.SampledFrom([]string{Auto, GA, PSO}).Draw(t, "algorithm"), Seed: rapid.Uint64().Draw(t, "seed")}
		factors := rapid.SliceOfN(rapid.SampledFrom([]float64{1, 0, -1, 1e-310, 1e308, -1e308, math.NaN()}), 1, 3).Draw(t, "factors")
		loss := func(p Point) float64 { return rough(p) * factors[int(p[0]*7)%len(factors)] }
		for _, p := range search(must(box.Search(settings)), 90, loss) {
			if !slices.Equal(box.At(p.Candidate), p.Candidate) {
				t.Fatalf("%+v is not a point of the box", p)
			}
		}
	})
}

func BenchmarkAuto(b *testing.B) {
	flaky := func(p Point) float64 { return valley(p) + 0*math.Log(0.5+math.Sin(1e6*bowl(p))) } // a third fail
	for _, dimensions := range []int{3, 10, 30, 48, 100, 1000} {
		for name, loss := range map[string]func(Point) float64{"valley": valley, "rough": rough, "edge": edge, "flaky": flaky} {
			b.Run(fmt.Sprint(name, dimensions), func(b *testing.B) {
				const proposals = 1000
				for b.Loop() {
					search(must(make(Box, dimensions).Search(Settings{Budget: proposals})), proposals, loss)
				}
				b.ReportMetric(b.Elapsed().Seconds()*1000/proposals/float64(b.N), "ms/proposal")
			})
		}
	}
}
