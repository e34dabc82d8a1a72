package core_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"cultivar/core"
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

func TestRunStopsWhenItsDataChangesButNotWhenACopiedFileDoes(t *testing.T) {
	weighted := Files{"Branch_example/exp_example/data/weight": "1", "Branch_example/exp_example/score.sh": `echo "Best metric: $(($(cat answer.txt) * $(cat data/weight)))"`}
	p := countdown(t, 3, `[ $name = exp1.2.1 ] && until [ -e "$ROOT/out/go" ]; do sleep 0.01; done; `+lower, weighted)
	engine := p.Start(core.Start{})
	Await(t, "the second edit begins", func() bool { return strings.Contains(p.Read("out/calls"), "exp1.2.1 edit") })
	p.Write("Branch_example/exp_example/value.txt", "7\n")
	p.Write("Branch_example/exp_example/data/weight", "-1")
	p.Write("out/go", "")
	run := engine.Wait().Run
	contains(t, run.Message, "data/weight has changed during the run")
	equal(t, "best", run.BestFitness, 99999)

	p.Write("Branch_example/exp_example/value.txt", "100000\n")
	p.Write("Branch_example/exp_example/data/weight", "1")
	equal(t, "best once it is changed back", p.Run().Run.BestFitness, 99997)
}

func TestEvaluatorNeverScoresTheSeedInACandidatesPlace(t *testing.T) {
	p := countdown(t, 1, lower).Set("evaluator.command", `cp "$CULTIVAR_PROJECT/Branch_example/exp_example/value.txt" answer.txt`)
	contains(t, p.Fail(), "would never score a candidate")

	p = countdown(t, 1, lower).Set("evaluator.command", "cat link > answer.txt")
	Must(t, os.Symlink(p.Path("Branch_example/exp_example/value.txt"), p.Path("Branch_example/exp_example/link")))
	equal(t, "best through an absolute link", p.Run().Run.BestFitness, 99999)
}

func TestHiddenFilesCannotBeReadFromGit(t *testing.T) {
	const commit = "git add . && git -c user.name=a -c user.email=a@b commit -qm x"
	const seed = "Branch_example/exp_example"
	for _, c := range []struct{ name, repository, script string }{
		{"tracked", ".git", "git init -q && " + commit},
		{"tracked in the seed", seed + "/.git", "cd " + seed + " && git init -q && " + commit},
		{"once tracked under another name", ".git", "git init -q && mv " + seed + "/labels old && " + commit + " && mv old " + seed + "/labels"},
		{"kept elsewhere", "store", "git init -q --separate-git-dir store && echo /store > .gitignore && " + commit},
	} {
		p := countdown(t, 1, `cp -r "$ROOT/`+c.repository+`" "$TMPDIR/copy"; for git in "$TMPDIR/copy" .git; do
git --git-dir "$git" grep -h '^answers' HEAD >> "$ROOT/out/found"; done; `+lower, Files{seed + "/labels": "answers"})
		script := exec.Command("sh", "-c", c.script)
		script.Dir = p.Root
		Must(t, script.Run())
		p.Set("sandbox.hidden", []string{"labels"}).Run()
		equal(t, c.name+": best", p.Snapshot().Run.BestFitness, 99999)
		equal(t, c.name+": found", p.Read("out/found"), "")

		_, err := p.Set("sandbox.readable", []string{c.repository}).Try(core.Start{New: true})
		Must(t, err)
		equal(t, c.name+": found once it is opened", strings.Contains(p.Read("out/found"), "answers"), true)
	}
}

func TestEvaluatorMayWriteWhereTheConfigAllows(t *testing.T) {
	p := countdown(t, 1, lower).Set("sandbox.writable", ".").Set("evaluator.command", `cp value.txt "$CULTIVAR_PROJECT/$$"; cp "$CULTIVAR_PROJECT/$$" answer.txt`)
	equal(t, "best in a writable project", p.Run().Run.BestFitness, 99999)

	p = countdown(t, 2, lower, Files{"elsewhere/cache/count": "\n"}).Set("evaluator.command", "echo >> data/cache/count; cp value.txt answer.txt")
	Must(t, os.Symlink(p.Path("elsewhere"), p.Path("Branch_example/exp_example/data")))
	equal(t, "best with a linked cache", p.Set("sandbox.writable", []string{"out", "Branch_example/exp_example/data/cache"}).Run().Run.BestFitness, 99998)
}
