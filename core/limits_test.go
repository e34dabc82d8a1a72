package core_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/goccy/go-json"

	"cultivar/core"
	. "cultivar/core/coretest"
)

const lowerByOne = `echo "value=$((value - 1))" > strategy.py; echo Done`

func TestPaidLoopThatSpendsNoEvaluationsEnds(t *testing.T) {
	p := New(t, Countdown+`, "budget": {"evaluations": 3}`, CountdownSeed, Files{"agent.sh": "echo Nothing"})
	p.Set("workflow", json.RawMessage(Graph("start>next>ask:next>score>ask", "next next_experiment", `ask llm_generate {"user_template": "Go"}`, "score evaluate")))
	contains(t, p.Fail(), "50 agent calls in a row")
}

func TestDollarsOfUnknownPriceAreNoCeiling(t *testing.T) {
	p := New(t, Countdown+`, "workflow": "builtin:ga", "n_cycles": 2, "budget": {"usd": 5}`, CountdownSeed)
	contains(t, p.Fail(), "budget.usd", "price")
}

func TestRunThatScoredNothingInItsTimeFails(t *testing.T) {
	contains(t, New(t, Plane+`, "evaluator": {"command": "sleep 60"}, "budget": {"minutes": 0.02}`).Fail(), "nothing could be scored")
}

func TestScriptedLadderGoesOnWithMoreCycles(t *testing.T) {
	p := commander(t, `"n_cycles": 1`, lowerByOne)
	p.Run()
	_, err := p.Try(core.Start{})
	equal(t, "finished", errors.Is(err, core.ErrFinished), true)
	s := p.Set("n_cycles", 3).Run()
	equal(t, "tree", tree(s), "exp1.0.0 exp1.1.1<exp1.0.0 exp1.2.1<exp1.1.1 exp1.3.1<exp1.2.1")
	equal(t, "run and cycles", fmt.Sprint(s.Run.ID, s.Run.Cycles), "1 3")
}

func TestBareCommanderConfigRunsOneCycle(t *testing.T) {
	p := commander(t, `"mode": "new"`, lowerByOne).Set("workflow", nil)
	s := p.Set("global_vars.venv", "sh").Set("global_vars.eval_cmd", "{venv} {current_exp_path}/evaluator.sh").Run()
	equal(t, "cycles and best", fmt.Sprint(s.Run.Cycles, s.Run.BestFitness), "1 49")
}
