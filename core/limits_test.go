package core_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/goccy/go-json"

	"cultivar/core"
	. "cultivar/core/coretest"
	"cultivar/core/store"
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

func TestSortingTheConfigDoesNotChangeARun(t *testing.T) {
	const x, y = `"x": {"min": -5, "max": 5}`, `"y": {"min": 10, "max": 99}`
	const config = `"workflow": "builtin:ga", "evaluator": {"builtin": "rosenbrock"}, "budget": {"evaluations": 30}, "candidate": {"kind": "params", "space": {` + y + "," + x + `}}`
	var stories []string
	for _, space := range []string{y + "," + x, x + "," + y} {
		p := New(t, config)
		p.Run()
		p.Set("candidate.space", json.RawMessage("{"+space+"}")).Set("budget.evaluations", 60).Run()
		stories = append(stories, Story(p.Set("budget.evaluations", 90).Run()))
	}
	equal(t, "after sorting", stories[1], stories[0])
}

func TestUnlabelledEdgeIsNotTakenAfterTheLastCycle(t *testing.T) {
	p := New(t, Countdown+`, "n_cycles": 2`, CountdownSeed, Files{"agent.sh": `echo $(($(cat value.txt) - 1)) > value.txt`})
	p.Set("workflow", json.RawMessage(Graph("start>next>ask>score>next", "next next_experiment", `ask llm_generate {"user_template": "Go"}`, "score evaluate")))
	run := p.Run().Run
	equal(t, "calls and best", fmt.Sprint(run.Calls, run.BestFitness), "2 99998")
	equal(t, "with one more", p.Set("n_cycles", 3).Run().Run.BestFitness, 99997)
}

func TestPaidSearchThatMakesNothingEndsSoon(t *testing.T) {
	p := New(t, Countdown+`, "workflow": "builtin:ga", "budget": {"evaluations": 100}`, CountdownSeed, Files{"agent.sh": "echo Nothing"})
	contains(t, p.Run().Run.Message, "last 16 proposals")
}

func TestPaidRunStopsWhenItsEvaluatorBreaks(t *testing.T) {
	licensed := Files{"Branch_example/exp_example/score.sh": `[ -e "$ROOT/out/licence" ] || { echo no licence; exit 1; }; echo "Best metric: $(cat answer.txt)"`}
	p := countdown(t, 8, `[ $name = exp1.2.1 ] && rm -f "$ROOT/out/licence"; echo $((value - 1 - 10 * ${name##*.})) > value.txt`, licensed)
	p.Write("out/licence", "")
	contains(t, p.Fail(), "the evaluator has stopped working", "exp1.0.0", "no licence")
	equal(t, "failures", p.Snapshot().Run.Failures, 10)

	p.Write("out/licence", "")
	run := p.Run().Run
	equal(t, "failures once mended", run.Failures, 10)
	equal(t, "cycles", run.Cycles, 8)
}

func TestBadCandidatesDoNotStopARun(t *testing.T) {
	p := countdown(t, 6, `echo "$name$value" > value.txt`)
	run := p.Run().Run
	equal(t, "failures", run.Failures, 24)
	equal(t, "tests of the evaluator", run.Repeats, 2)
}

func TestRunStaysFinishedIfItsWorkflowCannotGoOn(t *testing.T) {
	p := countdown(t, 1, lower)
	p.Run()
	p.Set("n_cycles", 2).Set("workflow", json.RawMessage(Graph("start>other>end", "other evaluate")))
	_, err := core.PlanRun(p.Project, false)
	contains(t, fmt.Sprint(err), `node "next"`, "--new")
	contains(t, p.Fail(), `node "next"`)
	equal(t, "state", p.Snapshot().Run.State, store.Finished)
}

func TestPlanWarnsOfAnAgentThatIsNotInstalled(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	plan, err := core.PlanRun(countdown(t, 1, lower).Set("agent", map[string]string{"backend": "gemini"}).Project, false)
	Must(t, err)
	contains(t, fmt.Sprint(plan.Warnings), "is not installed")
}

func TestLadderThatMakesNothingStopsBeforeItsBudgetIsSpent(t *testing.T) {
	for edit, cause := range map[string]string{"echo Nothing": "changed nothing", "echo too long >&2; exit 1": "too long"} {
		p := countdown(t, 17, `if [ -e "$ROOT/out/mended" ]; then `+lower+`; else `+edit+`; fi`).Set("budget.tokens", 10_000_000)
		contains(t, p.Fail(), "16 cycles in a row", cause)
		p.Write("out/mended", "")
		equal(t, "best once it is mended", p.Run().Run.BestFitness, 99999)
	}
}
