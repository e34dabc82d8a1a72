package core_test

import (
	"os"
	"testing"

	. "cultivar/core/coretest"
)

const seed = "Branch_example/exp_example/"

func TestScriptsBesideTheConfigAreFound(t *testing.T) {
	for _, agent := range []string{"sh agent.sh", "true && sh -e ./agent.sh", `sh "$CULTIVAR_PROJECT/agent.sh"`} {
		p := New(t, Countdown+`, "n_cycles": 1`, CountdownSeed, Agent(`echo 7 > value.txt`), Files{
			"mine/score.sh": `echo "Best metric: $(cat answer.txt)"`, "answer.txt": "0",
		})
		p.Set("agent.command", agent).Set("evaluator.score", "sh mine/score.sh")
		equal(t, agent, p.Run().Run.BestFitness, 7)
	}
}

func TestEvaluatorOutsideTheSeedIsExplained(t *testing.T) {
	p := New(t, Countdown+`, "n_cycles": 1`, CountdownSeed, Files{"run.sh": ""}).Set("evaluator.command", "sh run.sh")
	contains(t, p.Fail(), "evaluator.command", "has no run.sh")
}

func TestHiddenNamesHideOrAreRefused(t *testing.T) {
	p := New(t, Countdown+`, "n_cycles": 1`, CountdownSeed, Agent("true"), Files{seed + "data/labels": "7"})
	p.Set("evaluator.command", "! cat data/labels").Set("evaluator.score", "echo Best metric: $(cat data/labels)")
	for _, slip := range []string{"data/lables", "data/*"} {
		contains(t, p.Set("sandbox.hidden", []string{slip}).Fail(), "sandbox.hidden[0]", "nothing would be hidden")
	}
	equal(t, "named from the seed", p.Set("sandbox.hidden", []string{"data/labels"}).Run().Run.BestFitness, 7)
}

func TestParametersAreScoredFromHiddenFilesAndSurviveAMove(t *testing.T) {
	p := New(t, Plane+`, "budget": {"evaluations": 1}, "sandbox": {"hidden": ["hidden"]},
		"evaluator": {"command": "! cat hidden/score.sh", "score": "sh hidden/score.sh"}`, Files{"hidden/score.sh": "echo Best metric: 7"})
	equal(t, "score", p.Run().Run.BestFitness, 7)
	moved := t.TempDir() + "/moved"
	Must(t, os.Rename(p.Root, moved))
	_, err := os.Stat(moved + "/Run1/exp1/hidden/score.sh")
	Must(t, err)
}

func TestRefusedWriteOfAnAgentIsExplained(t *testing.T) {
	p := New(t, Countdown+`, "n_cycles": 1, "sandbox": {"writable": ["log"]}`, CountdownSeed, Files{"agent.sh": `echo x > "$ROOT/log.txt"`})
	p.Fail()
	contains(t, p.Read(".cultivar/logs/run-1.log"), "create it first", "refused "+p.Path("log.txt")+": this process writes only in")
}
