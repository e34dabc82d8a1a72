//go:build integration

package scaffold_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cultivar/core/evaluate"
	"cultivar/core/python"
	"cultivar/core/scaffold"
)

var scikitPython, _ = filepath.Abs("../../.tools/scikit-learn/bin/python")

func runPython(t *testing.T, dir, script string) {
	t.Helper()
	process := exec.Command(scikitPython, "-c", "import numpy as np\n"+script)
	process.Dir = dir
	if output, err := process.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestIntegrationATableIsSplitSealedAndCheckedForLeaks(t *testing.T) {
	rng, rows := rand.New(rand.NewPCG(1, 1)), ",id,area,town,tax,price\n"
	for i := range 200 {
		area, town := 30+170*rng.Float64(), rng.IntN(3)
		price := 3*area + 100*float64(town) + 20*rng.NormFloat64()
		rows += strings.Repeat(fmt.Sprintf("%d,h%d,%f,%c,%f,%f\n", i, i, area, 'A'+town, price/100, price), 2)
	}
	data := source(t, map[string]string{"houses.csv": rows + "200,unsold,50,A,1,\n"}) + "/houses.csv"
	recipe := scaffold.Dataset{Data: data, Target: "price", Metric: scaffold.RMSE}
	leaky := create(t, recipe, scikitPython)
	for _, want := range []string{"leakage: tax alone", "column1 was left out", "id was left out", "1 rows have no label", "200 rows repeat"} {
		if !strings.Contains(leaky.notes, want) {
			t.Errorf("the notes lack %q:\n%s", want, leaky.notes)
		}
	}

	recipe.LeftOut = []string{"tax"}
	m := create(t, recipe, scikitPython)
	if score := m.Baseline.Fitness; score < 10 || score > 30 || m.Baseline.Unsealed || strings.Contains(m.notes, "leakage") {
		t.Errorf("with noise of 20 the baseline is %+v; notes: %s", m.Baseline, m.notes)
	}
	runPython(t, m.Root, `
parts = [{row.tobytes() for row in np.load(f)} for f in
    ["Branch_example/exp_example/data/X_train.npy", "Branch_example/exp_example/data/X_validation.npy", "hidden/X_holdout.npy"]]
assert [len(part) for part in parts] == [140, 30, 30] and len(set.union(*parts)) == 200, [len(part) for part in parts]`)

	for _, labels := range []string{data, m.Path("hidden/y_validation.npy")} {
		if err := os.WriteFile(m.Path("Branch_example/exp_example/strategy.py"), fmt.Appendf(nil, "open(%q, 'rb').read()", labels), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := scaffold.Try(t.Context(), m.Project, nil); err == nil || !strings.Contains(err.Error(), "Permission") {
			t.Errorf("a strategy that reads %s gave %v", labels, err)
		}
	}
}

func TestIntegrationArraysOfClassesAreScoredOnTheHoldoutToo(t *testing.T) {
	dir := source(t, nil)
	runPython(t, dir, `
x = np.random.default_rng(0).normal(size=(300, 2, 3)).astype("float32")
np.save("X.npy", np.asfortranarray(x))
np.save("Y.npy", np.where(x[:, 0, 0] + x[:, 1, 2] > 0, "up", "down"))`)
	m := create(t, scaffold.Dataset{Data: dir + "/X.npy", Labels: dir + "/Y.npy", Metric: scaffold.Accuracy}, scikitPython)
	if m.Baseline.Fitness < 0.9 || m.Evaluator.Direction != "max" || m.notes != "" {
		t.Errorf("the baseline is %+v; notes: %s", m.Baseline, m.notes)
	}
	seed := m.Path("Branch_example/exp_example")
	holdout, err := evaluate.OpenHoldout(m.Project, evaluate.Options{Env: python.Env(m.Project), CandidateIsCode: true, Seed: seed, Maximize: true})
	if err != nil {
		t.Fatal(err)
	}
	defer holdout.Close()
	if result, err := holdout.Evaluate(t.Context(), evaluate.Job{ID: "best", Dir: seed}); err != nil || result.Fitness < 0.9 {
		t.Errorf("the holdout gave %+v (%v)", result, err)
	}
}
