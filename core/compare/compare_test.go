package compare

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"cultivar/core/coretest"
)

func TestMain(m *testing.M) {
	cleanup := coretest.Isolate()
	code := m.Run()
	cleanup()
	os.Exit(code)
}

const space = `"candidate": {"kind": "params", "space": {"x": {"min": 1, "max": 2}}}, "budget": {"evaluations": 6}, `

func compared(t *testing.T, p *coretest.Project, algorithms ...string) (rows [][]string, evaluations []int) {
	entries, err := Plan(p.Project, algorithms, 1)
	coretest.Must(t, err)
	for _, entry := range entries {
		p.Project = entry.Start.Project
		status, err := p.Try(entry.Start)
		coretest.Must(t, err)
		evaluations = append(evaluations, status.Run.Evaluations)
	}
	result, err := Read(p.Project, entries)
	coretest.Must(t, err)
	return result.Table.Rows, evaluations
}

func TestEachSearchRunsOnceWithTheWholeBudget(t *testing.T) {
	for _, limit := range []string{`"evaluations": 2`, `"budget_share": 0.5`, `"generations": 1, "population": 2`} {
		graph := coretest.Graph("start>search search>end", `search evolve {"algorithm": "ga", `+limit+`}`)
		p := coretest.New(t, space+`"evaluator": {"builtin": "sphere"}, "workflow": `+graph)
		if _, evaluations := compared(t, p, "ga", "random", "ga"); !slices.Equal(evaluations, []int{6, 6}) {
			t.Errorf("with %s, the runs had %v evaluations", limit, evaluations)
		}
	}
}

func TestRunsThatEndEarlyAreOwnedUpTo(t *testing.T) {
	for choices, want := range map[string]string{"3": "1, the shortest after 3 evaluations", "900": "none"} {
		p := coretest.New(t, `"candidate": {"kind": "params", "space": {"x": {"min": 1, "max": `+choices+`, "step": 1}}},
			"budget": {"evaluations": 6}, "evaluator": {"command": "echo Best metric: 1", "deterministic": true}`)
		if rows, _ := compared(t, p, "random"); rows[0][5] != want {
			t.Errorf("with %s choices: %v", choices, rows)
		}
	}
}

func TestAnInfeasibleScoreIsNoResult(t *testing.T) {
	p := coretest.New(t, space+`"evaluator": {"command": "sh score.sh", "direction": "min"}`,
		coretest.Files{"score.sh": `echo '{"fitness": -5, "feasible": false}'`})
	if rows, _ := compared(t, p, "random"); rows[0][2] != "none feasible" {
		t.Errorf("got %v", rows)
	}
}

func TestMedianIntervalCoversAsOftenAsItSays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{2, 5, 11, 30} {
		const trials = 4000
		covered, claimed := 0.0, 0.0
		for range trials {
			values := make([]float64, n)
			for i := range values {
				values[i] = random.Float64() - 0.5
			}
			var low, high float64
			if _, low, high, claimed = median(values); low <= 0 && 0 <= high {
				covered++
			}
		}
		if seen := covered / trials; seen < claimed-0.03 || seen > claimed+0.03 || n >= 5 && claimed < 0.9 {
			t.Errorf("with %d values it claims %.3f and covers %.3f", n, claimed, seen)
		}
	}
}
