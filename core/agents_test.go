package core_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/goccy/go-json"

	"cultivar/agents/agentstest"
	"cultivar/core"
	. "cultivar/core/coretest"
	"cultivar/core/store"
)

var shownValue = regexp.MustCompile("value.txt\\\\n```\\\\n(\\d+)")

// lowerOverHTTP answers a request to edit with the number that it was shown, less step.
func lowerOverHTTP(call agentstest.Call, step int) agentstest.Answer {
	shown := shownValue.FindAllStringSubmatch(call.Body, -1)
	if len(shown) == 0 || !strings.Contains(call.Prompt, "SEARCH") {
		return agentstest.Answer{Text: "Some thoughts."}
	}
	value, _ := strconv.Atoi(shown[len(shown)-1][1])
	return agentstest.Answer{Text: fmt.Sprintf("value.txt\n```\n%d\n```\n", value-step)}
}

func overHTTP(t testing.TB, cycles int, script func(agentstest.Call) agentstest.Answer) *Project {
	server := agentstest.NewServer(t, script)
	return countdown(t, cycles, "").Set("agent", map[string]any{"backend": "openai", "base_url": server.URL + "/v1", "model": "m"})
}

func TestModelWithoutToolsClimbsAndItsCostIsKept(t *testing.T) {
	const key = "sk-test-0123456789abcdefghij"
	t.Setenv("TEST_MODEL_KEY", key)
	p := overHTTP(t, 2, func(call agentstest.Call) agentstest.Answer {
		answer := lowerOverHTTP(call, 1)
		answer.Text += "\nYour key is " + call.Key
		return answer
	}).Set("agent.key_variable", "TEST_MODEL_KEY").Set("agent.price", map[string]int{"input": 1, "output": 10})
	run := p.Run().Run
	equal(t, "best", run.BestFitness, 99998)
	equal(t, "tokens", run.Tokens, 6*1100)
	equal(t, "cost", fmt.Sprintf("%.4f", run.USD), "0.0120")
	contains(t, p.Read("Branch1/exp1.1.1/logs/call-1.md"), "state one hypothesis", "Your key is")
	Must(t, filepath.WalkDir(p.Root, func(path string, _ fs.DirEntry, err error) error {
		equal(t, path+" holds the key", strings.Contains(p.Read(path), key), false)
		return err
	}))
}

func TestEarlierTurnsAreRecalledOnceAndWithoutTheirFiles(t *testing.T) {
	p := countdown(t, 1, `echo $((value - 1)) > value.txt`)
	p.Run()
	equal(t, "copies of the first turn in the third call", strings.Count(p.Read("Branch1/exp1.1.1/logs/call-3.md"), "state one hypothesis"), 1)

	var last atomic.Value
	overHTTP(t, 1, func(call agentstest.Call) agentstest.Answer {
		last.Store(call.Body)
		return lowerOverHTTP(call, 1)
	}).Run()
	equal(t, "copies of the file in the third request", len(shownValue.FindAllString(last.Load().(string), -1)), 1)
}

func TestBadKeyStopsTheRunAtOnce(t *testing.T) {
	var requests atomic.Int32
	p := overHTTP(t, 5, func(agentstest.Call) agentstest.Answer {
		requests.Add(1)
		return agentstest.Answer{Status: 401, Text: "bad key"}
	})
	contains(t, p.Fail(), "bad key")
	equal(t, "requests", requests.Load(), 1)
}

func TestAgentThatNeverAnswersDoesNotFinish(t *testing.T) {
	for _, cycles := range []int{1, 50} {
		p := countdown(t, cycles, "").Set("agent.command", "exit 1")
		contains(t, p.Fail(), "never answered")
		equal(t, "it gives up early", p.Snapshot().Run.Cycles <= 3, true)
	}
}

func TestOutagePausesTheRunAndSpendsNothing(t *testing.T) {
	var back atomic.Bool
	p := overHTTP(t, 1, func(call agentstest.Call) agentstest.Answer {
		if !back.Load() {
			return agentstest.Answer{Status: 429, RetryAfter: "3600"}
		}
		return lowerOverHTTP(call, 1)
	})
	engine := p.Start(core.Start{})
	for status := range engine.Statuses() {
		if status.Run.State != store.Running {
			equal(t, "state", status.Run.State, store.Paused)
			contains(t, status.Run.Message, "provider")
			break
		}
	}
	engine.Close()
	back.Store(true)
	run := p.Run().Run
	equal(t, "cycles", run.Cycles, 1)
	equal(t, "tokens", run.Tokens, 3*1100)
}

func TestTokenBudgetHoldsWithCallsInFlight(t *testing.T) {
	p := overHTTP(t, 1000, func(call agentstest.Call) agentstest.Answer {
		answer := lowerOverHTTP(call, 1)
		answer.Input, answer.Output = len(call.Body)/5, 10
		return answer
	}).Set("workflow", "builtin:ladder-parallel").Set("budget.tokens", 20_000)
	run := p.Run().Run
	if run.Tokens > 20_000 || run.Tokens < 15_000 {
		t.Errorf("%d tokens were spent", run.Tokens)
	}
}

func TestPaidRunNeedsACeiling(t *testing.T) {
	p := countdown(t, 1, lower).Set("n_cycles", nil)
	contains(t, p.Fail(), "budget: nothing limits")
	contains(t, p.Set("budget.usd", 5).Fail(), "budget.usd", "price")
	plan, err := core.PlanRun(p.Set("budget.tokens", 900).Project, false)
	Must(t, err)
	contains(t, strings.Join(plan.Lines, "\n"), "900 tokens or $5.00", "Cost: unknown")
}

func TestCallsShiftToTheModelThatImproves(t *testing.T) {
	calls := map[string]*atomic.Int32{"good": {}, "bad": {}}
	p := overHTTP(t, 14, func(call agentstest.Call) agentstest.Answer {
		if strings.Contains(call.Prompt, "state one hypothesis") {
			calls[call.Model].Add(1)
		}
		return lowerOverHTTP(call, map[string]int{"good": 1, "bad": -1000}[call.Model])
	}).Set("agent.model", nil).Set("agent.models", []string{"good", "bad"})
	p.Run()
	if good, bad := calls["good"].Load(), calls["bad"].Load(); good <= 2*bad {
		t.Errorf("the good model had %d experiments, and the bad one %d", good, bad)
	}
	calls["new"] = new(atomic.Int32)
	equal(t, "cycles with a changed list", p.Set("agent.models", []string{"good", "new"}).Set("n_cycles", 15).Run().Run.Cycles, 15)
}

func TestStructuredReplyBecomesAVariable(t *testing.T) {
	p := overHTTP(t, 1, func(call agentstest.Call) agentstest.Answer {
		if strings.Contains(call.Body, "no idea") {
			return agentstest.Answer{Text: `{"size": 7}`}
		}
		return agentstest.Answer{Text: "no idea"}
	}).Set("workflow", json.RawMessage(Graph("start>ask>use>end",
		`ask llm_generate {"user_template": "How large?", "response_output": "answer", "schema": {"type": "object", "required": ["size"]}}`,
		`use run_shell {"command": "echo {answer[size]} > out/said"}`)))
	p.Run()
	equal(t, "value", said(p), "7")
}

func TestAgentThatStopsAnsweringFailsTheRunUntilItIsMended(t *testing.T) {
	for _, workflow := range []string{"builtin:ladder", "builtin:ladder-parallel", "builtin:ga"} {
		p := countdown(t, 1, `echo $((value - $(echo $name | cksum | cut -c1-3))) > value.txt`).Set("workflow", workflow).Set("n_cycles", nil).Set("budget.evaluations", 12)
		p.Set("agent.command", `[ -e "$CULTIVAR_PROJECT/out/mended" ] || [ $(cat "$CULTIVAR_PROJECT/out/evaluations" | wc -l) -lt 2 ] && sh "$CULTIVAR_PROJECT/agent.sh"`)
		contains(t, p.Fail(), "agent calls in a row have failed")
		before := p.Snapshot().Run
		p.Write("out/mended", "")
		if after := p.Run().Run; after.ID != before.ID || after.Evaluations <= before.Evaluations {
			t.Errorf("%s: run %d had %d evaluations, then run %d had %d", workflow, before.ID, before.Evaluations, after.ID, after.Evaluations)
		}
	}
}

func TestAgentsHearWhyALowerScoreDoesNotCount(t *testing.T) {
	infeasible := Files{"Branch_example/exp_example/score.sh": `read -r value < answer.txt
[ $value = 100000 ] && feasible=true || feasible=false; echo "{\"fitness\": $value, \"feasible\": $feasible}"`}
	p := countdown(t, 2, lower, infeasible)
	p.Run()
	contains(t, p.Read("out/exp1.1.1.prompts"), "It scores 99999 but breaks a constraint")
	contains(t, p.Read("out/exp1.1.2.prompts"), "[Result Analysis] It scores 99996 but breaks a constraint", "The last correction")

	p = countdown(t, 1, lower, infeasible).Set("workflow", "builtin:ga").Set("budget.evaluations", 1)
	p.Run()
	contains(t, p.Read("out/exp2.prompts"), "Your candidate scores 99999 but breaks a constraint")
}
