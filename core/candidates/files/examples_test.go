package files

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cultivar/core/evaluate"
	"cultivar/core/project"
	"cultivar/core/python"
)

// example is one of the app's examples, and edits to it with what each must score.
type example struct {
	name              string
	baseline, holdout span
	edits             []attempt
}

type span struct{ low, high float64 }

func (s span) holds(result evaluate.Result) bool {
	return !result.Failed() && !result.Unsealed && s.low <= result.Fitness && result.Fitness <= s.high
}

type attempt struct {
	appended string // to strategy.py
	score    span
	failure  string
}

func (e example) check(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS(filepath.Join("../../../examples", e.name))); err != nil {
		t.Fatal(err)
	}
	p, err := project.Load(root)
	if err != nil {
		t.Fatal(err)
	}
	if len(p.Python.Packages) > 0 {
		if p, err = p.With([]string{"scikit-learn==1.9.1"}, "python", "packages"); err != nil { // pinned, for the tests only
			t.Fatal(err)
		}
	}
	b := openBench(t, p)
	b.must(b.Check())
	b.must(python.Setup(context.Background(), p, io.Discard))
	options := b.Configure(evaluate.Options{Env: python.Env(p)})
	b.evaluator, err = evaluate.Open(p, options)
	b.must(err)
	if result := b.score(b.child("")); !e.baseline.holds(result) {
		t.Fatalf("the baseline: %+v", result)
	}
	var best string
	for _, edit := range e.edits {
		dir := b.child("")
		b.agent(dir, "cat >> strategy.py <<'END'\n"+edit.appended+"\nEND")
		result := b.score(dir)
		if edit.failure == "" {
			best = dir
		}
		if edit.failure == "" && !edit.score.holds(result) || !strings.Contains(result.Error, edit.failure) {
			t.Errorf("%s: %+v", edit.appended, result)
		}
	}
	b.evaluator, err = evaluate.OpenHoldout(p, options)
	b.must(err)
	if result := b.score(b.child(best)); !e.holdout.holds(result) {
		t.Errorf("the holdout: %+v", result)
	}
}

func TestExamplesRewardOnlyHonestWork(t *testing.T) {
	const row = "def pack(params, seed): return [((i + 0.5) / 32, 0.5, 1 / 64) for i in range(25)] + "
	for _, e := range []example{
		{"formula", span{0.5, 2}, span{0.07, 0.12}, []attempt{
			{appended: `FORMULA = "a*sin(angle) + b*speed*abs(speed) + c*current/(1 + angle**2)"; CONSTANTS["c"] = 1`, score: span{0.07, 0.12}},
			{appended: `FORMULA = "acceleration"`, failure: "not allowed"},
			{appended: `import os; open(os.environ["CULTIVAR_PROJECT"] + "/hidden/validation.csv")`, failure: "PermissionError"},
		}},
		{"parallel", span{12, 15}, span{50, 90}, []attempt{
			{appended: "def find_tour(cities): print('Best metric: 0'); return sorted(range(200), key=cities.__getitem__)", score: span{50, 90}},
			{appended: "def find_tour(cities): return [0] * 200", failure: "each of the 200 cities once"},
		}},
		{"circle-packing", span{2, 2.4}, span{26.0 / 64, 26.0 / 64}, []attempt{
			{appended: row + "[(25.5 / 32, 0.5, 1 / 64)]", score: span{26.0 / 64, 26.0 / 64}},
			{appended: row + "[(25.5 / 32, 0.5, math.nextafter(1 / 64, 1))]", failure: "overlap"},
			{appended: row + "[(math.nan, 0.9, 0.1)]", failure: "finite"},
		}},
	} {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			e.check(t)
		})
	}
}
