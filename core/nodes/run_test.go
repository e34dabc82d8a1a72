package nodes_test

import (
	"os"
	"strings"
	"testing"

	"cultivar/core"
	. "cultivar/core/coretest"
)

func TestMain(m *testing.M) {
	cleanup := Isolate()
	code := m.Run()
	cleanup()
	os.Exit(code)
}

// logOf runs a workflow and returns what it logged.
func logOf(t *testing.T, config, edges string, nodes ...string) string {
	engine := New(t, config+`"workflow": `+Graph(edges, nodes...)).Start(core.Start{})
	Must(t, engine.Wait().Err)
	var log strings.Builder
	for len(engine.Lines()) > 0 {
		log.WriteString((<-engine.Lines()).String() + "\n")
	}
	return log.String()
}

func TestAChoiceThatIsNoPortIsNamed(t *testing.T) {
	for result, want := range map[string]bool{"None": true, "1": true, "False": false, "True": false} {
		log := logOf(t, "", "start>test test>end:true test>end:again", `test condition_code {"code": "result = `+result+`"}`)
		if strings.Contains(log, `chose "`+result+`", but its edges are labelled true, again`) != want {
			t.Errorf("%s logged:\n%s", result, log)
		}
	}
}

func TestLongWholeNumbersKeepTheirDigits(t *testing.T) {
	log := logOf(t, `"global_vars": {"one": 12345678901234567891, "some": [{"n": -9007199254740993}, 9007199254740991, 1e20]}, `,
		"start>say>end", `say notify {"message": "{one} {some[0][n]} {{ some[1] - 1 }} {some[2]}"}`)
	if !strings.Contains(log, "12345678901234567891 -9007199254740993 9007199254740990 1e+20") {
		t.Errorf("logged:\n%s", log)
	}
}

func TestACandidateKeepsItsDigits(t *testing.T) {
	log := logOf(t, `"candidate": {"kind": "params", "space": {"n": {"choices": [9007199254740993]}}}, "evaluator": {"builtin": "sphere"}, `,
		"start>search>say>end", "search evolve", `say notify {"message": "n is {best_candidate[n]}"}`)
	if !strings.Contains(log, "n is 9007199254740993") {
		t.Errorf("logged:\n%s", log)
	}
}

func TestAShareOfTheBudgetAlwaysLimitsASearch(t *testing.T) {
	project := func(budget, limits string) *Project {
		return New(t, `"candidate": {"kind": "params", "space": {"x": {"min": 0, "max": 1}}}, "evaluator": {"builtin": "sphere"}, "budget": `+budget+
			`, "workflow": `+Graph("start>search>end", `search evolve {"algorithm": "random", "budget_share": 0.5`+limits+`}`))
	}
	for limits, want := range map[string]int{"": 20, `, "evaluations": 30`: 20, `, "evaluations": 7`: 7} {
		if got := project(`{"evaluations": 40}`, limits).Run().Run.Evaluations; got != want {
			t.Errorf("with %q there were %d evaluations, want %d", limits, got, want)
		}
	}
	if failure := project(`{"minutes": 1}`, "").Fail(); !strings.Contains(failure, "budget.evaluations, which is not set") {
		t.Errorf("got %s", failure)
	}
}
