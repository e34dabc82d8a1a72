package figure

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cultivar/core/report/plot"
	"cultivar/core/report/reporttest"
	"cultivar/core/store"
)

func layer(t *testing.T, f *Figure, s Source, name string) []plot.Point {
	t.Helper()
	p, err := f.Build(s)
	if err != nil {
		t.Fatal(err)
	}
	return named(t, p, name).Points
}

func named(t *testing.T, p *plot.Plot, name string) plot.Layer {
	t.Helper()
	index := slices.IndexFunc(p.Layers, func(l plot.Layer) bool { return l.Name == name })
	if index < 0 {
		t.Fatalf("no layer is named %q", name)
	}
	return p.Layers[index]
}

func expect(t *testing.T, points []plot.Point, want string) {
	t.Helper()
	var got []string
	for _, p := range points {
		got = append(got, fmt.Sprintf("%.6g:%.6g", p.X, p.Y))
	}
	if text := strings.Join(got, " "); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestOnlyConfirmedFeasibleScoresLeadEachBranch(t *testing.T) {
	s := Source{Snapshot: reporttest.Ladder(t).Snapshot()}
	expect(t, layer(t, Fitness, s, "Branch1"), "0:0.41 1:0.45 4:0.512 5:0.512")
	expect(t, layer(t, Fitness, s, "Branch2"), "0:0.41 1:0.43 2:0.43")
	expect(t, layer(t, Fitness, s, "Unconfirmed or infeasible"), "5:0.513 2:0.9")
	expect(t, layer(t, Fitness, s, "Failed"), "3:0")
	s.Along = Time
	expect(t, layer(t, Fitness, s, "Branch2"), "0:0.41 3:0.43 6:0.43")
}

func TestABranchStartsFromItsParentWithoutChartingItsAncestors(t *testing.T) {
	s := Source{Snapshot: &store.Snapshot{Run: store.Run{Baseline: 1, Evaluations: 2}, Experiments: []*store.Experiment{
		{Seq: 1, Status: store.StatusScored, Fitness: 9},
		{Seq: 2, Status: store.StatusScored, Fitness: 1, Search: "Branch1", Inherited: true},
		{Seq: 3, Status: store.StatusScored, Fitness: 5, Search: "Branch1", Inherited: true, Candidate: []byte("{}")}, // scored again
		{Seq: 4, Status: store.StatusScored, Fitness: 4, Search: "Branch2", Evaluation: 2},
	}}}
	expect(t, layer(t, Fitness, s, "Best so far"), "0:5 2:4")
	expect(t, layer(t, Fitness, s, "Unconfirmed or infeasible"), "")
}

func TestASparseRecordStillSpansEachSearch(t *testing.T) {
	scored := func(seq int, search string, evaluation int, fitness float64) *store.Experiment {
		return &store.Experiment{Seq: seq, Status: store.StatusScored, Search: search, Evaluation: evaluation, Fitness: fitness}
	}
	s := Source{Snapshot: &store.Snapshot{
		Run:         store.Run{Evaluations: 2000},
		Experiments: []*store.Experiment{scored(1, "GA", 1, 9), scored(2, "GA", 40, 2), scored(3, "PSO", 1001, 8), scored(4, "PSO", 1500, 1)},
		Generations: []store.Generation{{Search: "GA", Evaluation: 1000, Scored: 1, Best: 2}, {Search: "PSO", Evaluation: 2000, Scored: 1, Best: 1}},
	}}
	expect(t, layer(t, Fitness, s, "GA"), "1:9 40:2 1000:2")
	expect(t, layer(t, Fitness, s, "PSO"), "1:8 500:1 1000:1")
	expect(t, layer(t, Generations, s, "PSO best"), "1000:1")
}

func TestAnOverlaidRunHasItsOwnLineAndNoExperiments(t *testing.T) {
	r := reporttest.Params(t)
	r.Put(store.Experiment{Fitness: 7})
	first := r.Snapshot()
	r.NextRun()
	r.Put(store.Experiment{Fitness: 3})
	s := Source{Snapshot: r.Snapshot(), Overlay: []*store.Snapshot{first}}
	expect(t, layer(t, Fitness, s, "Run 2"), "1:3")
	if got := layer(t, Fitness, s, "Run 1"); !slices.Equal(got, []plot.Point{{X: 1, Y: 7}}) {
		t.Errorf("got %v", got)
	}
}

func TestAStaircaseIsTheSameInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := staircase{maximize: rapid.Bool().Draw(t, "maximize")}
		var all, want []plot.Point
		for _, code := range rapid.SliceOf(rapid.IntRange(0, 99)).Draw(t, "points") {
			all = append(all, plot.Point{X: float64(code / 10), Y: float64(code % 10)})
			s.offer(all[len(all)-1])
		}
		for x := range 10 {
			for _, p := range all {
				beaten := slices.ContainsFunc(all, func(q plot.Point) bool { return q != p && q.X <= p.X && !s.better(p.Y, q.Y) })
				if p.X == float64(x) && !beaten && !slices.Contains(want, p) {
					want = append(want, p)
				}
			}
		}
		if !slices.Equal(s.steps, want) {
			t.Fatalf("got %v, want %v", s.steps, want)
		}
	})
}

func TestEachRunGetsTheFiguresThatSuitIt(t *testing.T) {
	swarm := reporttest.Params(t)
	swarm.Evolve("PSO", 120)
	for want, r := range map[string]*reporttest.Record{
		"fitness generations diversity trajectories parameters": swarm,
		"fitness verdicts spending":                             reporttest.Ladder(t),
		"fitness front fit":                                     formulas(t),
	} {
		var names []string
		s := Source{Snapshot: r.Snapshot(), Data: DataOf(r.Project)}
		for _, f := range For(s.Snapshot) {
			if p, err := f.Build(s); err != nil || p.Empty() {
				t.Errorf("%s is empty: %v", f.Name, err)
			}
			names = append(names, f.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func formulas(t *testing.T) *reporttest.Record {
	r := reporttest.New(t, `{"candidate": {"kind": "expression", "data": "data.csv", "target": "y"}}`)
	r.WriteFile("data.csv", "x,y\n1,1\n2,4\n3,9\n4,16\n5,25\n")
	for _, f := range []struct {
		formula    string
		size, miss float64
	}{{"x", 1, 0.5}, {"x + x + 1", 5, 0.3}, {"x*x", 3, 0}} {
		r.Put(store.Experiment{Fitness: f.miss, Candidate: fmt.Appendf(nil, "%q", f.formula), Metrics: map[string]any{"complexity": f.size, "error": f.miss}})
	}
	return r
}

func TestFormulaFigures(t *testing.T) {
	r := formulas(t)
	s := Source{Snapshot: r.Snapshot(), Data: DataOf(r.Project), Selected: 1}
	expect(t, layer(t, Front, s, "Best of its size"), "1:0.5 3:0")
	rows := layer(t, Fit, s, "Fitted rows")
	slices.SortFunc(rows, func(a, b plot.Point) int { return int(a.X - b.X) })
	expect(t, rows, "1:1 4:2 9:3 16:4 25:5")
}

func TestParallelCoordinatesScaleEachParameter(t *testing.T) {
	r := reporttest.Params(t)
	for i, candidate := range []string{`{"x":0,"rate":1e-4,"loss":"l1"}`, `{"x":10,"rate":1,"loss":"l1"}`, `{"x":5,"rate":0.01,"loss":"l2"}`} {
		r.Put(store.Experiment{Fitness: float64(3 - i), Candidate: []byte(candidate)})
	}
	expect(t, layer(t, Parameters, Source{Snapshot: r.Snapshot()}, "e3"), "0:0.5 1:0.5 2:1 3:0")
}

func TestSpendingSaysWhatIsUnknown(t *testing.T) {
	p, _ := Spending.Build(Source{Snapshot: reporttest.Ladder(t).Snapshot()})
	if p.Note != "cost unknown for 2 of 8 calls" {
		t.Errorf("the note is %q", p.Note)
	}
}

func TestCompareDrawsMediansAndQuartiles(t *testing.T) {
	p := Compare([]Group{{Name: "GA", Evaluations: 10, Runs: [][]plot.Point{
		{{X: 1, Y: 9}, {X: 5, Y: 1}}, {{X: 2, Y: 5}}, {{X: 1, Y: 7}, {X: 8, Y: 2}}, nil,
	}}}, false)
	expect(t, named(t, p, "GA").Points, "2:7 5:5 8:2 10:2")
	expect(t, p.Layers[0].Points, "2:5 5:1 8:1 10:1")
	if got := p.Layers[0].Upper; !slices.Equal(got, []float64{9, 7, 5, 5}) {
		t.Errorf("the band's top is %v", got)
	}
}

// BenchmarkRefresh builds and paints the fitness chart of 100,000 experiments, at the window's size on a dense screen.
func BenchmarkRefresh(b *testing.B) {
	r := reporttest.Params(b)
	r.Evolve("GA", 100_000)
	r.Must(r.Commit())
	followed, err := r.Reader.Follow(r.Run.ID).Poll() // as the window has it
	r.Must(err)
	s := Source{Snapshot: followed}
	start := reporttest.ProcessCPU()
	for b.Loop() {
		p, _ := Fitness.Build(s)
		if _, err := p.Draw(plot.View{Width: 840, Height: 280, Scale: 2, Theme: plot.Light}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric((reporttest.ProcessCPU()-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
}
