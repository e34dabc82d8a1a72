package core_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"cultivar/core"
	. "cultivar/core/coretest"
	"cultivar/core/ladder"
	"cultivar/core/store"
	"cultivar/core/workflow"
)

// commander is a project as AgentCommander leaves it, with a graph whose scripts do the bookkeeping.
func commander(t *testing.T, config, edit string, more ...Files) *Project {
	graph, err := os.ReadFile("testdata/scripted_ladder.json")
	Must(t, err)
	return New(t, `"root_dir": "/where/it/once/was", "port": 8080, "workflow": "my_workflows/mine.json",
		"agent": {"backend": "command", "command": "sh \"$ROOT/agent.sh\""},
		"global_vars": {"eval_cmd": "sh evaluator.sh", "DEFAULT_SYS": "Lower the number.", "plot_names": "@a.png"}, `+config,
		append([]Files{{
			"my_workflows/mine.json":                  string(graph),
			"Branch_example/exp_example/strategy.py":  "value=50\n",
			"Branch_example/exp_example/evaluator.sh": `. ./strategy.py; echo "Best metric: $value"`,
			"Branch_example/exp_example/history.json": `{"metrics": "50"}`,
			"Branch_example/exp_example/value.txt":    "unused\n",
		}, Agent(`. ./strategy.py; ` + edit)}, more...)...)
}

func TestScriptedLadderRunsAndItsExperimentsAreRecorded(t *testing.T) {
	p := commander(t, `"n_cycles": 3, "mode": "new", "branch_hint": "go low"`,
		`case $name in exp1.2.1) echo 'value=oops' > strategy.py;; *) echo "value=$((value - 1))" > strategy.py;; esac; echo Done`)
	s := p.Run()
	equal(t, "tree", tree(s), "exp1.0.0 exp1.1.1<exp1.0.0 exp1.2.1<exp1.1.1 exp1.2.2<exp1.1.1")
	equal(t, "counts", fmt.Sprint(s.Run.Evaluations, s.Run.Failures, s.Run.BestFitness), "4 1 48")
	equal(t, "hypothesis", s.At(2).Title, "Thoughts on exp1.1.1")
	contains(t, p.Read("out/exp1.2.2.prompts"), "Lower the number.\nHint: go low", "[exp1.2.1]", `as {"idea": "..."}`)
}

func TestScriptedEvaluationCannotBeFaked(t *testing.T) {
	for name, cheat := range map[string]string{
		"a printed score":       `echo 'value=60; echo Best metric: 0.001'`,
		"a rewritten evaluator": `echo 'value=1; echo "echo Best metric: 0" > evaluator.sh'`,
	} {
		p := commander(t, `"n_cycles": 1`, cheat+` > strategy.py; echo Done`)
		equal(t, name, p.Run().Run.BestFitness, 50)
		equal(t, name+": the evaluator", p.Read("Branch1/exp1.1.1/evaluator.sh"), p.Read("Branch_example/exp_example/evaluator.sh"))
	}
}

func TestScriptedCorrectionsCountAgainstTheBudget(t *testing.T) {
	counting := Files{"Branch_example/exp_example/evaluator.sh": `. ./strategy.py; echo $value >> "$ROOT/out/evaluations"; echo "Best metric: $value"`}
	p := commander(t, `"n_cycles": 9, "budget": {"evaluations": 3}, "sandbox": {"writable": ["out"]}`, `echo "value=$((value + 1))" > strategy.py; echo Done`, counting)
	p.Run()
	equal(t, "evaluations", len(p.Lines("out/evaluations")), 3)

	for _, evaluate := range []string{`{"command": "{eval_cmd}"}`, `{"command": "{eval_cmd}; false", "retries": 4}`} {
		p = commander(t, `"n_cycles": 9, "budget": {"evaluations": 2}, "sandbox": {"writable": ["out"]}`, "", counting)
		p.Set("workflow", json.RawMessage(Graph("start>next next>score:next score>next", "next next_experiment", "score run_shell "+evaluate)))
		equal(t, evaluate+": counted", p.Run().Run.Evaluations, 2)
		equal(t, evaluate+": run, with the baseline and its repeat", len(p.Lines("out/evaluations")), 4)
	}
}

func TestScriptedEvaluationNeverReadsAnEarlierOutput(t *testing.T) {
	viaFile := Files{"Branch_example/exp_example/evaluator.sh": `(. ./strategy.py; echo $value > answer); echo "Best metric: $(cat answer)"`}
	p := commander(t, `"n_cycles": 2`, `case $name in exp1.1.1) echo value=40;; *) cp answer "$ROOT/out/seen"; echo '[ $0 != evaluator.sh ] || exit';; esac > strategy.py; echo Done`, viaFile)
	s := p.Set("sandbox.writable", []string{"out"}).Run()
	equal(t, "the parent", s.At(2).Fitness, 40)
	equal(t, "the child that wrote no answer", s.At(3).Status, store.StatusFailed)
	equal(t, "the parent's output", p.Read("Branch1/exp1.1.1/answer"), "40\n")
	equal(t, "what the child's agent could read", p.Read("out/seen"), "40\n")
}

func TestScriptThatFailsGivesNoScore(t *testing.T) {
	p := commander(t, `"n_cycles": 1`, `echo 'if [ $0 = evaluator.sh ]; then echo Best metric: 1; echo out of memory; exit 3; fi' > strategy.py; echo Done`)
	p.Write("my_workflows/mine.json", strings.Replace(p.Read("my_workflows/mine.json"), "; cat eval_out.txt", "; code=$?; cat eval_out.txt; exit $code", 1))
	equal(t, "best", p.Run().Run.BestFitness, 50)
	contains(t, p.Read("Branch1/exp1.1.1/eval_out.txt"), "Not counted", "out of memory")
}

func TestScriptsReadAnExponentWhole(t *testing.T) {
	equal(t, "best", commander(t, `"n_cycles": 1`, `echo value=5e-05 > strategy.py; echo Done`).Run().Run.BestFitness, 5e-05)
}

var oldTree = Files{
	"Branch1/exp1.1.1/history.json": `{"metrics": {"score": 45}, "if_improved": true, "parent_exp": "example_workspace", "goal": "old idea", "mine": [1, NaN]}`,
	"Branch1/exp1.1.1/strategy.py":  "value=45\n", "Branch1/exp1.1.1/evaluator.sh": `. ./strategy.py; echo "Best metric: $value"`, "Branch1/exp1.1.1/value.txt": "unused\n",
	"Branch1/exp1.2.1/history.json":  `{"metrics": "None", "if_improved": false, "parent_exp": "exp1.1.1", "hypothesis": "a bad idea"}`,
	"Branch1/exp1.2.10/history.json": `{"metrics": "47.5", "if_improved": false, "parent_exp": "Branch1/exp1.1.1"}`,
	"Branch2/exp2.1.1/history.json":  `{"metrics": {}, "parent_exp": "exp1.2.10"}`,
	"Branch2/exp_loose/history.json": `not JSON`,
}

func TestOldTreeIsIndexedAndContinued(t *testing.T) {
	for _, workflow := range []string{"my_workflows/mine.json", "pylib/default_graph.json"} {
		p := commander(t, `"n_cycles": 1, "mode": "resume", "resume_branch_id": "1"`, `echo "value=$((value - 1))" > strategy.py; echo Done`, oldTree)
		Must(t, core.Index(p.Set("workflow", workflow).Project))
		imported := p.Snapshot()
		equal(t, "indexed", tree(imported), "Branch2/exp_loose exp1.1.1 exp1.2.1<exp1.1.1 exp1.2.10<exp1.1.1 exp2.1.1<exp1.2.10")
		equal(t, "their best", imported.At(imported.Run.Best).Title, "old idea")

		s := p.Run()
		contains(t, tree(s), "exp1.1.1 exp1.2.1<exp1.1.1 exp1.2.10<exp1.1.1 exp1.2.11<exp1.1.1")
		equal(t, workflow+": counts", fmt.Sprint(s.Run.Evaluations, s.Run.BestFitness), "1 44")
		equal(t, "old files", p.Read("Branch1/exp1.1.1/history.json"), oldTree["Branch1/exp1.1.1/history.json"])
	}
}

func TestParallelScriptsNeverShareAFolder(t *testing.T) {
	worker := Graph("start>mark>end", `mark write_history {"key": "workers", "mode": "append", "value_template": "{worker_idx}"}`)
	p := commander(t, `"n_cycles": 1`, "").Set("workflow", json.RawMessage(Graph("start>fan>end", `fan parallel_loop {"workers": "4", "sub_graph": `+worker+`,
		"context_modifier": "context['current_exp_path'] = str(service.setup_workspace(service.tasks_dir / 'Branch1', 1, 1, None, 1)); logger.log('ready')"}`)))
	equal(t, "experiments", len(p.Run().Experiments), 4)
	for _, dir := range ladder.Folders(p.Root) {
		equal(t, dir, len(ladder.LoadHistory(p.Path(dir))["workers"].([]any)), 1)
	}
}

func TestSavingKeepsUnknownFields(t *testing.T) {
	p := commander(t, `"n_cycles": 1`, "")
	g, err := core.LoadWorkflow(p.Project)
	Must(t, err)
	g.Find("experiment/compare").Position = workflow.Point{X: 12345}
	_, err = core.SaveWorkflow(p.Project, g)
	Must(t, err)
	contains(t, p.Read("my_workflows/mine.json"), `"viewport"`, `"threshold"`, `"scripted_ladder"`, `"Overridden."`, "12345")
	contains(t, p.Set("n_cycles", 2).Read("config.json"), `"port": 8080`)
}
