package core_test

import (
	"testing"

	. "cultivar/core/coretest"
)

func TestLuckyScoreDoesNotBecomeTheBest(t *testing.T) {
	// The nth evaluation is off by the nth number.
	p := countdown(t, 2, `case $name in exp1.1.1) echo 99999 > value.txt;; *) echo 99000 > value.txt;; esac`, Files{
		"Branch_example/exp_example/score.sh": `read -r value < answer.txt; echo . >> "$ROOT/out/evaluations"
set -- 0 5 -5 -20 10 3 -3; shift $(wc -l < "$ROOT/out/evaluations"); echo "Best metric: $((value + $1))"`,
	}).Set("evaluator.deterministic", false)
	s := p.Run()
	equal(t, "baseline", s.At(1).Fitness, 100000)
	equal(t, "the lucky one", s.At(2).Unconfirmed && !s.At(2).Improved, true)
	equal(t, "tree", tree(s), "exp1.0.0 exp1.1.1<exp1.0.0 exp1.1.2<exp1.0.0")
	equal(t, "best", s.Run.BestFitness, 99000)
	equal(t, "evaluations", s.Run.Evaluations, 2)
	equal(t, "repeats", s.Run.Repeats, 3)
}

func TestNoiseIsMeasuredEvenIfTheBaselinesRepeatFails(t *testing.T) {
	p := New(t, `"candidate": {"kind": "params", "space": {"x": {"min": 0, "max": 1, "default": 0}}}, "budget": {"evaluations": 3},
		"evaluator": {"command": "echo >> \"$ROOT/out/n\"; n=$(wc -l < \"$ROOT/out/n\"); [ $n != 2 ] && echo Best metric: $((100 - n))"}`)
	equal(t, "noise", p.Run().Run.Noise > 0, true)
}

func TestBestKeepsUpWhenNoiseShrinksWithTheScore(t *testing.T) {
	// Each candidate halves the value, and every other score is a tenth too high.
	noisy := Files{"Branch_example/exp_example/score.sh": `echo >> "$ROOT/out/scores"; read -r value < answer.txt
echo "Best metric: $((value + value * ($(wc -l < "$ROOT/out/scores") % 2) / 10))"`}
	p := countdown(t, 1, `echo $((value / 2)) > value.txt`, noisy).Set("evaluator.deterministic", false).Set("n_cycles", 14)
	if best := p.Run().Run.BestFitness; best > 200 {
		t.Errorf("the best is stuck at %v", best)
	}
}

func TestSteadyEvaluatorWithoutABaselineRepeatsOneScore(t *testing.T) {
	p := New(t, Plane+`, "workers": 8, "evaluator": {"command": "sleep 0.05; sh bowl.sh"}, "budget": {"evaluations": 16}`, Bowl)
	run := p.Run().Run
	equal(t, "noise", run.Noise, 0)
	equal(t, "repeats", run.Repeats, 1)
	equal(t, "runs of the evaluator", len(p.Lines("out/evaluations")), 17)
}

// noisy searches Plane with a worker that gives the fitness by a Python expression in x, y and a normal z.
func noisy(t *testing.T, fitness string) *Project {
	return New(t, Plane+`, "workers": 1, "evaluator": {"worker": "python3 worker.py"}, "budget": {"evaluations": 80}`, Files{"worker.py": `
import json, random, sys
random.seed(1)
for line in sys.stdin:
    job = json.loads(line)
    x, y, z = job["params"]["x"], job["params"]["y"], random.gauss(0, 1)
    print(json.dumps({"id": job["id"], "fitness": ` + fitness + `}), flush=True)
`})
}

func TestLuckDoesNotMakeTheBestWithoutABaseline(t *testing.T) {
	if run := noisy(t, "z").Run().Run; run.BestFitness < -1.5 || run.Noise < 0.3 {
		t.Errorf("of pure noise, the best is %v and the noise %v", run.BestFitness, run.Noise)
	}
}

func TestBestKeepsUpWithNoiseThatShrinksAMillionfold(t *testing.T) {
	if best := noisy(t, "((x - 1) ** 2 + (y + 2) ** 2) ** 3 * (1 + z / 20)").Run().Run.BestFitness; best > 1e-3 {
		t.Errorf("the best is stuck at %v", best)
	}
}
