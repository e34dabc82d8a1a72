package reporttest

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"cultivar/core/evaluate"
	"cultivar/core/store"
)

// Hostile is text that would be markup, a script or a formula if it were not kept as text.
const Hostile = `=1+1 <script>alert("x")</script> | *bold* ![i](x) 学习率 Скорость 🙂`

// Ladder writes a run of agents that maximises: two branches, and one of everything that a record can hold.
func Ladder(tb testing.TB) *Record {
	r := New(tb, `{"name": "Diabetes model", "task": "Raise the R² of the model in strategy.py.", "budget": {"evaluations": 40, "usd": 2},
		"evaluator": {"command": "python3 train.py", "score": "python3 score.py", "direction": "max"}}`)
	r.Run.Baseline, r.Run.Branch, r.Run.Noise = 1, 2, 0.004
	step := func(e store.Experiment, model string, notes ...store.Note) {
		e.Dir, e.Candidate, e.Duration = e.Search+"/"+e.ID, fmt.Appendf(nil, `{"strategy.py":"%x"}`, sha256.Sum256([]byte(model))), 2*time.Second
		if e.Search == "" {
			e.Dir = "Branch_example/exp_example"
		} else {
			notes = append(notes, r.call(e.Title))
		}
		r.WriteFile(e.Dir+"/strategy.py", "def make_model():\n    \"\"\"Return the model to fit.\"\"\"\n    return "+model+"\n")
		r.Put(e, notes...)
	}
	step(store.Experiment{ID: "baseline", Fitness: 0.41}, "LinearRegression()")
	step(store.Experiment{ID: "exp1.1.1", Search: "Branch1", Parents: []int{1}, Fitness: 0.45, Title: "Ridge tames the collinear serum columns", Verdict: "supported"}, "Ridge(alpha=0.5)")
	step(store.Experiment{ID: "exp1.2.1", Search: "Branch1", Parents: []int{2}, Fitness: 0.38, Title: Hostile, Verdict: "refuted", Unsealed: true}, "Tree(depth=12)")
	step(store.Experiment{
		ID: "exp1.2.2", Search: "Branch1", Parents: []int{2}, Status: store.StatusFailed, Cause: evaluate.CauseExit,
		Error: "exit status 1: NameError: name 'Boost' is not defined", Title: "Boosting finds interactions", Verdict: "not tested",
	}, "Boost()")
	step(store.Experiment{
		ID: "exp1.2.3", Search: "Branch1", Parents: []int{2}, Fitness: 0.512, Title: "Splines capture the curve of BMI", Verdict: "supported",
		Metrics: map[string]any{"rmse": 53.2, "model": "spline ridge"},
	}, "make_pipeline(Splines(4), Ridge(alpha=0.5))", evidence()...)
	step(store.Experiment{ID: "exp1.3.1", Search: "Branch1", Parents: []int{5}, Fitness: 0.513, Unconfirmed: true, Title: "One more knot", Verdict: "inconclusive"}, "Splines(5)")
	step(store.Experiment{ID: "exp2.1.1", Search: "Branch2", Parents: []int{1}, Fitness: 0.43, Title: "Neighbours need no shape", Verdict: "supported"}, "Neighbours(20)")
	step(store.Experiment{ID: "exp2.2.1", Search: "Branch2", Parents: []int{7, 2}, Fitness: 0.9, Infeasible: true, Retired: "no gain in 3 steps", Title: "Stack both"}, "Stack()")
	step(store.Experiment{ID: "exp2.2.2", Search: "Branch2", Parents: []int{7}, Status: store.StatusQueued}, "Forest()")
	r.Run.Holdout, r.Run.HoldoutOf, r.Run.Repeats = &evaluate.Result{Fitness: 0.498}, 5, 2
	r.Must(r.Commit())
	return r
}

// call charges the run for an agent's call. The price of every third is unknown.
func (r *Record) call(reply string) store.Note {
	call := &store.Call{Backend: "command", Model: "small", Prompt: "Improve strategy.py.", Reply: reply, Tokens: 12000, Duration: 14 * time.Second}
	r.Run.Calls++
	r.Run.Tokens += call.Tokens
	if r.Run.Calls%3 == 0 {
		r.Run.Unpriced++
	} else {
		call.USD = new(0.11)
		r.Run.USD += *call.USD
	}
	return store.Note{Node: "Edit", Call: call}
}

func evidence() []store.Note {
	return []store.Note{
		{Passages: []store.Passage{
			{ID: "p1", File: "features.md", Heading: "BMI", Text: "Risk rises faster than linearly above a BMI of 30."},
			{ID: "p2", File: "models.md", Heading: "Trees", Text: "Trees overfit small tables."},
		}},
		{Prediction: &store.Prediction{Text: "Splines capture the curve of BMI, which a line misses.", Direction: "increase", Size: 0.03, Cites: []string{"p1"}}},
		{Reverted: []store.Reverted{{Path: "score.py", Change: "modified"}}},
		{Evaluation: &store.Evaluation{Purpose: store.ForScore, Result: evaluate.Result{Fitness: 0.4404}}}, // before a second edit
		{Evaluation: &store.Evaluation{Purpose: store.ForScore, Result: evaluate.Result{Fitness: 0.512, Output: "fold 1: 0.50\nfold 2: 0.52"}}},
		{Evaluation: &store.Evaluation{Purpose: store.ForRepeat, Result: evaluate.Result{Fitness: 0.508}}},
		{Verdict: &store.Verdict{Outcome: "supported", Change: new(0.062)}},
		{Reflection: "Most of the gain came from two columns."},
	}
}
