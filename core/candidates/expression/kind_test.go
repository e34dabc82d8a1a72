package expression

import (
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cultivar/core/candidates/expression/fit"
	"cultivar/core/candidates/expression/formula"
	"cultivar/core/jsonfile"
	"cultivar/optimizers"
)

const small = "name,x,z,y\na,1,5,2\nb,2,3,4\nc,3,9,6\nd,4,1,8\n"

func TestBadInputIsExplained(t *testing.T) {
	for _, c := range []struct{ csv, fields, want string }{
		{"x,w\n1,2\n", "", `candidate.target: `},
		{"x,y\n", "", "it has 0 complete rows"},
		{"x,y\n1,2\n2,\n3,\n4,5\n", "", "it has 2 complete rows"},
		{"x,y\n1,\n2,\n3,\n", "", `column "y" of `},
		{"x,y\n1,2\n2,2\n3,2\n", "", "no formula to find"},
		{"x,y\na,1\nb,2\nc,3\n", "", "no column of varying numbers"},
		{"x,y\n1,a\n2,b\n3,c\n", "", `line 2: "a" in column "y" is not a number`},
		{"x,x,y\n1,2,1\n2,3,2\n3,5,3\n", "", `more than one column is named "x"`},
		{small, `, "inputs": ["name"]`, `line 2: "a" in column "name"`},
		{small, `, "inputs": ["Y"]`, "candidate.inputs"},
		{small, `, "functions": ["sinn"]`, "candidate.functions"},
		{small, `, "holdout": 20`, "candidate.holdout"},
		{small, `, "max_complexity": 0`, "candidate.max_complexity"},
		{small, `, "fit_rows": 1`, "candidate.fit_rows"},
		{small, `, "decimal": "comma"`, "candidate.decimal"},
		{small, `, "input": ["x"]`, `did you mean "inputs"`},
		{small, `}, "evaluator": {"command": "true"`, "built-in evaluator"},
	} {
		if _, err := open(t, c.csv, c.fields); !jsonfile.IsProblem(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q %s: got %v, want %q", c.csv, c.fields, err, c.want)
		}
	}
}

func TestNotesTellWhatWasLeftOut(t *testing.T) {
	k := must(open(t, ",name,k,lambda,Y\n0,a,7,1,2\n1,b,7,2,4\n2,c,7,n/a,5\n3,d,7,4,8\n", ""))
	notes := strings.Join(k.Notes(), "\n")
	for _, want := range []string{`"column1" is not`, `"name" is not`, `"k" is not`, "written lambda_", "left out: 1, the first on line 4", "Y from lambda_: 3 rows"} {
		if !strings.Contains(notes, want) {
			t.Errorf("no %q in:\n%s", want, notes)
		}
	}
}

// Every formula that a search scores, not only the good ones, must mean the same in Python.
func TestPythonReproducesTheErrors(t *testing.T) {
	l := newLaw("a*cos(b)/c + 2", "a:-3:3 b:0:4 c:1:5")
	k := must(open(t, strings.Replace(l.csv(60, proportionalNoise), "a,b,c", `sin,lambda,"size ("""", µm)"`, 1), ""))
	r := newTrial(k, optimizers.Settings{Seed: 1}).run(600)
	var scripts []string
	var want []map[string]any
	for p, ok := r.strategy.Ask(); ok; p, ok = r.strategy.Ask() {
		if scored, result := k.Score(t.Context(), p.Candidate); !result.Failed() {
			metrics, dir := k.Describe(scored), t.TempDir()
			if _, defined := metrics["holdout_error"].(float64); !defined {
				continue
			}
			if err := k.Write(k.Encode(scored), dir); err != nil {
				t.Fatal(err)
			}
			scripts, want = append(scripts, filepath.Join(dir, "formula.py")), append(want, metrics)
		}
	}
	const runAll = "import runpy, sys\nfor path in sys.argv[1:]: runpy.run_path(path, run_name='__main__')"
	output, err := exec.Command("python3", append([]string{"-c", runAll}, scripts...)...).CombinedOutput()
	words := strings.Fields(string(output))
	if err != nil || len(want) < 50 || len(words) != 4*len(want) {
		t.Fatalf("%d scripts: %v\n%s", len(want), err, output)
	}
	for i := 0; i < len(words); i += 2 {
		metrics, got := want[i/4], must(strconv.ParseFloat(words[i+1], 64))
		if ours := metrics[words[i]].(float64); math.Abs(got-ours) > 1e-6*ours {
			t.Errorf("%s: %s is %v in Python but %v here", metrics["formula"], words[i], got, ours)
		}
	}
}

func TestHeldOutRowsDoNotSteerTheSearch(t *testing.T) {
	l := newLaw("x**2 + z", "x:1:5 z:1:5")
	honest := must(open(t, l.csv(100, proportionalNoise), ""))
	spoiled := must(open(t, l.csv(100, func(rng *rand.Rand, target []float64) {
		proportionalNoise(rng, target)
		for i, y := range target {
			if slices.Contains(honest.heldOut().Target, y) {
				target[i] *= 2
			}
		}
	}), ""))
	a, b := newTrial(honest, optimizers.Settings{}).run(1000), newTrial(spoiled, optimizers.Settings{}).run(1000)
	if string(a.Encode(a.best)) != string(b.Encode(b.best)) || a.best.Fitness != b.best.Fitness {
		t.Errorf("%s differs from %s", a.text(), b.text())
	}
	if before, after := a.Describe(a.best)["holdout_error"].(float64), b.Describe(b.best)["holdout_error"].(float64); before > 0.02 || after < 0.5 {
		t.Errorf("held-out errors %v and %v", before, after)
	}
}

func TestTheFormulaShownKeepsTheDigitsThatItNeeds(t *testing.T) {
	for text, want := range map[string]string{"1.2345678*x": "1.235*x", "1.2345678*x - 2468.1234": "1.234568*x - 2468.123"} {
		k := must(open(t, newLaw(text, "x:2000:2020").csv(50, nil), ""))
		if got := k.Describe(fit.Candidate{Formula: must(formula.Parse(text, k.names))})["formula"]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPredictions(t *testing.T) {
	k := must(open(t, newLaw("3*x", "x:1:5").csv(500, nil), ""))
	for limit, want := range map[int][2]int{40: {20, 20}, 300: {200, 100}, 9999: {400, 100}} {
		var counts [2]int
		for _, point := range must(k.Predictions([]byte(`"6*x"`), limit)) {
			if point.Predicted != 2*point.Measured {
				t.Fatalf("got %+v", point)
			}
			if point.HeldOut {
				counts[1]++
			} else {
				counts[0]++
			}
		}
		if counts != want {
			t.Errorf("limit %d: got %v fitted and held out, want %v", limit, counts, want)
		}
	}
	if err := k.Write([]byte(`"open('x')"`), t.TempDir()); err == nil {
		t.Error("a script was written for text that is no formula")
	}
}

func TestOptionsBindEveryFormula(t *testing.T) {
	k := must(open(t, newLaw("z*exp(x)*cos(x)", "x:1:5 z:1:5").csv(80, nil), `, "inputs": ["x"], "functions": ["sin"], "max_complexity": 15`))
	r := newTrial(k, optimizers.Settings{})
	r.observe = func(c fit.Candidate) {
		text := strings.NewReplacer("sqrt", "", "sin", "", "e-", "", "e+", "").Replace(string(k.Encode(c)))
		if strings.Trim(text, `"x0123456789.+-*/() `) != "" || c.Formula.Complexity() > 15 {
			t.Fatalf("scored %s", k.Encode(c))
		}
	}
	r.run(2000)
}
