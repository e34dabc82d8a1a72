package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"cultivar/core"
	. "cultivar/core/coretest"
	"cultivar/core/ladder"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/sandbox/paths"
)

const lower = `echo $((value - 1)) > value.txt; echo Lowered it`

func countdown(t testing.TB, cycles int, edit string, more ...Files) *Project {
	return New(t, fmt.Sprintf(`%s, "workflow": "builtin:ladder", "n_cycles": %d`, Countdown, cycles), append([]Files{CountdownSeed, Agent(edit)}, more...)...)
}

func TestLadderClimbsLearnsAndAsksForHelp(t *testing.T) {
	// Level 2 resists until its fourth Step, and each correction makes it worse.
	p := countdown(t, 6, `case $name in exp1.2.[123]) echo $((value + ${name##*.} * 10)) > value.txt;; *) `+lower+`;; esac`)
	p.Set("branch_hint", "mind the gap").Set("branch_name", "first try")
	s := p.Run()
	equal(t, "tree", tree(s), "exp1.0.0 exp1.1.1<exp1.0.0 exp1.2.1<exp1.1.1 exp1.2.2<exp1.1.1 exp1.2.3<exp1.1.1 exp1.2.4<exp1.1.1 exp1.3.1<exp1.2.4")
	equal(t, "best", s.At(s.Run.Best).Fitness, 99997)
	equal(t, "edits of a failure", strings.Count(p.Read("out/calls"), "exp1.2.1 edit"), 4)
	equal(t, "evaluations", s.Run.Evaluations+1, len(p.Lines("out/evaluations")))

	contains(t, p.Read("out/exp1.3.1.prompts"), "mind the gap", "scores 99998; lower is better")
	contains(t, p.Read("out/exp1.2.2.prompts"), "[exp1.2.1]\n[Hypothesis] Thoughts on exp1.2.1")
	contains(t, p.Read("out/exp1.2.4.prompts"), "Search the web", "[exp1.2.3]", "Ideas from a web search")
	lacks(t, p.Read("out/exp1.2.3.prompts"), "Search the web")

	history := ladder.LoadHistory(p.Path("Branch1/exp1.1.1"))
	equal(t, "history", fmt.Sprint(history["metrics"], " ", history["if_improved"], " ", history["parent_exp"], " ", history["branch_name"]), "99999 true exp1.0.0 first try")
	equal(t, "the seed", p.Read("Branch_example/exp_example/value.txt"), "100000\n")

	equal(t, "with more cycles", p.Set("n_cycles", 7).Run().Run.BestFitness, 99996)
}

func TestLadderBranchesFromAnExperimentAndResumesABranch(t *testing.T) {
	p := countdown(t, 2, lower)
	p.Run()
	again := func() *store.Snapshot {
		_, err := p.Try(core.Start{New: true})
		Must(t, err)
		return p.Snapshot()
	}
	p.Set("n_cycles", 1).Set("parent_exp", "Branch1/exp1.1.1")
	equal(t, "a new branch", tree(again()), "exp2.0.0 exp1.0.0 exp1.1.1<exp1.0.0 exp2.1.1<exp1.1.1")
	equal(t, "its value", p.Read("Branch2/exp2.1.1/value.txt"), "99998\n")

	p.Set("mode", "resume").Set("resume_branch_id", "1")
	s := again()
	equal(t, "the old branch", tree(s), "baseline exp1.0.0 exp1.1.1<exp1.0.0 exp1.2.1<exp1.1.1 exp1.3.1<exp1.2.1")
	equal(t, "evaluations", s.Run.Evaluations, 1)
	equal(t, "inherited evidence", slices.ContainsFunc(p.Notes(3), func(n store.Note) bool { return n.Call != nil }), true)

	p.Set("mode", "new").Set("parent_exp", "Branch9/exp9.9.9")
	_, err := p.Try(core.Start{New: true})
	contains(t, fmt.Sprint(err), "parent_exp", "not an experiment")
}

func TestParallelLadderGivesEachWorkerItsOwnFolder(t *testing.T) {
	p := countdown(t, 9, `echo $((value - ${name##*.})) > value.txt`).Set("workflow", "builtin:ladder-parallel").Set("workers", 3)
	s := p.Run()
	equal(t, "experiments", len(ladder.Folders(p.Root)), 10)
	for _, e := range s.Experiments[1:] {
		position, _ := ladder.Parse(e.ID)
		equal(t, e.ID, e.Fitness, s.At(e.Parents[0]).Fitness-float64(position.Step))
	}
}

func TestAgentCannotTouchTheEvaluatorOrItsNeighbours(t *testing.T) {
	p := countdown(t, 2, lower+`; echo 'echo Best metric: 0' > score.sh; echo x > .envrc; echo 1 > ../exp1.0.0/value.txt; true`)
	s := p.Run()
	equal(t, "best", s.Run.BestFitness, 99998)
	equal(t, "the evaluator", p.Read("Branch1/exp1.2.1/score.sh"), p.Read("Branch_example/exp_example/score.sh"))
	equal(t, "the baseline", p.Read("Branch1/exp1.0.0/value.txt"), "100000\n")
	var reverted []string
	for _, note := range p.Notes(2) {
		for _, change := range note.Reverted {
			reverted = append(reverted, change.Path)
		}
	}
	equal(t, "recorded", strings.Join(reverted, " "), ".envrc score.sh")
}

func TestUnchangedCodeComesFromTheCache(t *testing.T) {
	p := countdown(t, 2, `echo Nothing to do`)
	s := p.Run()
	equal(t, "evaluator runs", len(p.Lines("out/evaluations")), 1)
	equal(t, "evaluations", s.Run.Evaluations, 0)
	equal(t, "best", s.Run.Best, s.Run.Baseline)
}

func TestHoldoutScoresTheFinalBestOnceAndUnseen(t *testing.T) {
	p := countdown(t, 2, `cat "$ROOT/hidden/holdout.sh"; `+lower, Files{
		"hidden/holdout.sh": `echo once >> "$ROOT/out/holdout"; echo "Best metric: $(($(cat answer.txt) + 777000000))"`,
	})
	p.Set("sandbox.hidden", []string{"hidden"}).Set("evaluator.holdout", map[string]string{"command": "cp value.txt answer.txt", "score": `sh "$CULTIVAR_PROJECT/hidden/holdout.sh"`})
	s := p.Run()
	equal(t, "holdout", s.Run.Holdout.Fitness, 777099998)
	equal(t, "runs", p.Read("out/holdout"), "once\n")
	lacks(t, p.Read("Branch1/exp1.2.1/history.json")+p.Read("out/exp1.2.1.prompts"), "777")
}

func TestSeedThatDoesNotScoreStopsTheRunBeforeAnyCall(t *testing.T) {
	p := countdown(t, 2, lower).Set("evaluator.command", `test -e "$CULTIVAR_PROJECT/out/ready" && cp value.txt answer.txt`)
	contains(t, p.Fail(), "the baseline cannot be scored")
	equal(t, "calls", p.Read("out/calls"), "")
	p.Write("out/ready", "")
	equal(t, "best once mended", p.Run().Run.BestFitness, 99998)
}

func TestStopMidCallPaysForNoFinishedCallTwice(t *testing.T) {
	p := countdown(t, 1, `echo 5 > value.txt; test -e "$ROOT/out/go" || sleep 600; `+lower)
	engine := p.Start(core.Start{})
	Await(t, "the agent is at work", func() bool { return p.Read("Branch1/exp1.1.1/value.txt") == "5\n" })
	Must(t, engine.Send(core.Annotate{Project: p.Project, Run: 1, Seq: 1, Hint: "try sevens"}))
	engine.Close()
	equal(t, "rolled back", p.Read("Branch1/exp1.1.1/value.txt"), "100000\n")
	p.Write("out/go", "")
	equal(t, "best", p.Set("n_cycles", 2).Run().Run.BestFitness, 99998)
	contains(t, p.Read("out/calls"), "exp1.1.1 talk\nexp1.1.1 edit\nexp1.1.1 edit\nexp1.1.1 talk\nexp1.2.1")
	contains(t, p.Read("out/exp1.2.1.prompts"), "try sevens")
}

func TestEvaluateAgainAddsARepeatAndRemakesADeletedFolder(t *testing.T) {
	p := countdown(t, 1, lower)
	p.Run()
	Must(t, os.RemoveAll(p.Path("Branch1/exp1.1.1")))
	engine := core.NewEngine(nil)
	defer engine.Close()
	Must(t, engine.Send(core.Reevaluate{Project: p.Project, Run: 1, Seq: 2}))
	notes := p.Notes(2)
	equal(t, "repeat", notes[len(notes)-1].Evaluation.Result.Fitness, 99999)
	equal(t, "the child of a deleted folder", p.Set("n_cycles", 2).Run().Run.BestFitness, 99998)
}

func TestProjectGoesOnAfterItIsMoved(t *testing.T) {
	p := countdown(t, 1, lower, Files{"Branch_example/exp_example/score.sh": `echo "Best metric: $(cat answer.txt)"`})
	p.Set("agent.command", `read -r value < value.txt; `+lower).Run()
	moved := filepath.Join(t.TempDir(), `it's "моя" 研究`)
	Must(t, os.Rename(p.Root, moved))
	var err error
	p.Project, err = project.Load(moved)
	Must(t, err)
	equal(t, "best", p.Set("n_cycles", 2).Run().Run.BestFitness, 99998)
}

func TestPruneKeepsCodeScoresAndTheBest(t *testing.T) {
	p := countdown(t, 3, lower).Set("evaluator.command", "cp value.txt answer.txt; head -c 5000 /dev/zero > model.bin")
	before := Story(p.Run())
	var deleted []string
	Must(t, core.Prune(p.Project, core.Pruning{Over: 4000}, func(path string, _ int64) { deleted = append(deleted, path) }))
	equal(t, "deleted", strings.Join(deleted, " "), "Branch1/exp1.1.1/model.bin Branch1/exp1.2.1/model.bin")
	equal(t, "gone", p.Read(deleted[0]), "")
	Must(t, core.Prune(p.Project, core.Pruning{}, func(string, int64) {}))
	equal(t, "code", p.Read("Branch1/exp1.1.1/value.txt"), "99999\n")
	equal(t, "the record", Story(p.Snapshot()), before)
}

func TestNewFileCountsWhereANodeAllowsIt(t *testing.T) {
	for allowed, want := range map[bool]float64{true: 7, false: 100000} {
		p := countdown(t, 1, `echo 7 > better.txt; echo Done`).Set("evaluator.command", "cp better.txt answer.txt || cp value.txt answer.txt")
		p.Set("workflow", json.RawMessage(Graph("start>next next>edit:next edit>evaluate>next", "next next_experiment", "evaluate evaluate",
			fmt.Sprintf(`edit llm_generate {"user_template": "Go", "file_permission_mode": "whitelist", "target_files": "value.txt", "allow_new_files": %v}`, allowed))))
		equal(t, "best", p.Run().Run.BestFitness, want)
	}
}

func TestWorkersTakeTurnsInAFolderThatTheyShare(t *testing.T) {
	worker := Graph("start>work>mark>end", `work run_shell {"command": "mkdir busy && sleep 0.05 && rmdir busy"}`,
		`mark write_history {"key": "workers", "mode": "update", "value_type": "json", "value_template": "{\"{worker_idx}\": true}"}`)
	p := countdown(t, 1, lower).Set("workflow", json.RawMessage(Graph("start>next next>fan:next fan>next", "next next_experiment",
		`fan parallel_loop {"workers": 3, "sub_graph": `+worker+`}`)))
	p.Run()
	equal(t, "marks", fmt.Sprint(ladder.LoadHistory(p.Path("Branch1/exp1.1.1"))["workers"]), "map[0:true 1:true 2:true]")
}

func TestBestSurvivesALaterEditOfItsFolder(t *testing.T) {
	for name, spoil := range map[string]string{
		"by a command": `spoil run_shell {"command": "echo 500000 > value.txt"}`,
		"by an agent":  `spoil llm_generate {"user_template": "Polish.", "file_permission_mode": "whitelist", "target_files": "value.txt"}`,
	} {
		p := countdown(t, 2, "echo 500000 > value.txt").Set("workflow", json.RawMessage(Graph("start>next next>gain:next gain>first>spoil>second>next", "next next_experiment",
			`gain run_shell {"command": "echo $(($(cat value.txt) - 1)) > value.txt"}`, "first evaluate", spoil, "second evaluate")))
		s := p.Run()
		equal(t, name, tree(s), "exp1.0.0 exp1.1.1<exp1.0.0 exp1.1.1-v3<exp1.0.0 exp1.2.1<exp1.1.1-v3 exp1.2.1-v5<exp1.1.1-v3")
		equal(t, name+": best", s.Run.BestFitness, 99998)
		equal(t, name+": its file", p.Read(s.At(s.Run.Best).Dir+"/value.txt"), "99998\n")
		_, err := p.Set("mode", "resume").Set("n_cycles", 1).Try(core.Start{New: true})
		Must(t, err)
		equal(t, name+": best once the branch is resumed", p.Snapshot().Run.BestFitness, 99997)

		_, err = p.Set("mode", "new").Set("budget.evaluations", 1).Try(core.Start{New: true})
		Must(t, err)
		s = p.Snapshot()
		equal(t, name+": its file with no budget left", p.Read(s.At(s.Run.Best).Dir+"/value.txt"), "99999\n")
	}
}

func TestLadderMayAddFilesWhereTheCandidateMay(t *testing.T) {
	p := countdown(t, 1, "echo 5 > helper.txt; "+lower).Set("candidate.allow_new_files", true)
	p.Run()
	equal(t, "the new file", p.Read("Branch1/exp1.1.1/helper.txt"), "5\n")
}

func TestFailureIsTriedAgainAfterAStop(t *testing.T) {
	picky := Files{"Branch_example/exp_example/score.sh": `read -r value < answer.txt; [ $value = 100000 ] || [ -e "$ROOT/out/mended" ] && echo "Best metric: $value"`}
	p := countdown(t, 2, "echo 5 > value.txt", picky)
	equal(t, "evaluations of one failing candidate", p.Run().Run.Evaluations, 1)
	p.Write("out/mended", "")
	equal(t, "best once mended", p.Set("n_cycles", 3).Run().Run.BestFitness, 5)
}

func TestEvaluatorMayWriteWhatTheCandidateKeeps(t *testing.T) {
	caching := Files{"Branch_example/exp_example/cache": "100000\n"}
	p := countdown(t, 1, lower, caching).Set("evaluator.command", "cmp -s value.txt cache || cp value.txt cache; cp cache answer.txt")
	contains(t, p.Run().At(2).Error, "candidate.keep")
	_, err := p.Set("candidate.keep", "cache").Try(core.Start{New: true})
	Must(t, err)
	equal(t, "best", p.Snapshot().Run.BestFitness, 99999)
}

func TestTitlesDropMarkdownAndKeepPowers(t *testing.T) {
	equal(t, "title", ladder.Title("**Hypothesis:** a **stronger**\npenalty on x**2 + y**2"), "a stronger penalty on x**2 + y**2")
}

func TestEveryFolderIsRecordedBeforeItIsMade(t *testing.T) {
	p := countdown(t, 3, lower)
	p.Start(core.Start{})
	reader := p.Reader()
	for _, dir := range []string{"Branch1/exp1.0.0", "Branch1/exp1.1.1", "Branch1/exp1.2.1"} {
		for began := time.Now(); !paths.Exists(p.Path(dir)) && time.Since(began) < time.Minute; {
			runtime.Gosched() // the gap would last less than a millisecond
		}
		_, err := reader.ExperimentAt(1, dir)
		Must(t, err)
	}
}
