package core_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cultivar/core"
	. "cultivar/core/coretest"
	"cultivar/core/jsonfile"
	"cultivar/core/store"
)

func bowl(t testing.TB, workflow string, evaluations, workers int) *Project {
	return New(t, fmt.Sprintf(`%s, "workflow": %s, "workers": %d, "evaluator": {"command": "sh bowl.sh", "deterministic": true}, "budget": {"evaluations": %d}`,
		Plane, workflow, workers, evaluations), Bowl)
}

func evolve(settings string) string {
	return Graph("start>search>end", "search evolve {"+settings+"}")
}

func TestNeitherWorkersNorStopsChangeASeededRun(t *testing.T) {
	for _, algorithm := range []string{"auto", "ga", "pso", "random"} {
		t.Run(algorithm, func(t *testing.T) {
			t.Parallel()
			workflow := evolve(`"population": 6, "algorithm": "` + algorithm + `"`)
			alone := bowl(t, workflow, 31, 1)
			want := Story(alone.Run())
			equal(t, "evaluator runs", len(alone.Lines("out/evaluations")), 31)

			interrupted := bowl(t, workflow, 31, 4)
			for _, after := range []int{3, 14} {
				engine := interrupted.Start(core.Start{})
				Await(t, "some are scored", func() bool { return len(interrupted.Lines("out/evaluations")) >= after })
				engine.Close()
			}
			if _, err := interrupted.Try(core.Start{}); !errors.Is(err, core.ErrFinished) {
				Must(t, err)
			}
			equal(t, "the run", Story(interrupted.Snapshot()), want)
		})
	}
}

func TestFinishedRunGoesOnOnlyWithALargerBudget(t *testing.T) {
	workflow := Graph("start>search>after>end", `search evolve {"algorithm": "ga", "population": 6}`,
		`after run_shell {"command": "echo {evaluations} >> out/after"}`)
	p := bowl(t, workflow, 9, 2)
	p.Run()
	if _, err := p.Try(core.Start{}); !errors.Is(err, core.ErrFinished) {
		t.Fatalf("got %v", err)
	}
	raised := p.Set("budget.evaluations", 20).Set("workers", 3).Run()
	equal(t, "the run", Story(raised), Story(bowl(t, workflow, 20, 1).Run()))
	equal(t, "evaluator runs", len(p.Lines("out/evaluations")), 20)
	equal(t, "the node after the search", p.Read("out/after"), "9\n20\n")
}

func TestChangeToTheScoreNeedsANewRun(t *testing.T) {
	p := bowl(t, `"builtin:random"`, 2, 1)
	p.Run()
	p.Set("budget.evaluations", 4).Write("bowl.sh", "echo Best metric: 1")
	_, err := p.Try(core.Start{})
	if !jsonfile.IsProblem(err) {
		t.Fatalf("got %v", err)
	}
	contains(t, err.Error(), "bowl.sh", "--new")
	status, err := p.Try(core.Start{New: true})
	Must(t, err)
	equal(t, "run", status.Run.ID, 2)
}

func TestFailuresNeverOutrankAScore(t *testing.T) {
	script := `case $(tr -d '{}" \n' < params.json) in
*crash) echo "Best metric: 9e9"; exit 3;; *nan) echo "Best metric: nan";; *inf) echo "Best metric: inf";; *-infinity) echo "Best metric: -inf";;
*silent) ;; *hang) sleep 60;; *low) echo "Best metric: -3.2E+20";; *high) echo "Best metric: -5e-05";; esac`
	for direction, want := range map[string]float64{"min": -3.2e20, "max": -5e-5} {
		t.Run(direction, func(t *testing.T) {
			t.Parallel()
			p := New(t, `"candidate": {"kind": "params", "space": {"case": {"choices": ["crash", "nan", "inf", "-infinity", "silent", "hang", "low", "high"]}}},
				"workers": 8, "evaluator": {"command": "sh e.sh", "timeout": 3, "direction": "`+direction+`"}, "budget": {"evaluations": 100}`, Files{"e.sh": script})
			s := p.Run()
			equal(t, "best", s.At(s.Run.Best).Fitness, want)
			equal(t, "evaluations", s.Run.Evaluations, 8)
			equal(t, "failures", s.Run.Failures, 6)
			for _, e := range s.Experiments {
				equal(t, e.ID+" has a reason", e.Error != "", e.Status == store.StatusFailed)
			}
		})
	}
}

func TestRunThatScoresNothingFails(t *testing.T) {
	p := New(t, Plane+`, "evaluator": {"command": "echo no licence; exit 1"}, "budget": {"evaluations": 3}`)
	contains(t, p.Fail(), "nothing could be scored", "no licence")
	p.Set("evaluator.command", "echo Best metric: 2")
	equal(t, "best once mended", p.Run().Run.BestFitness, 2)
}

func TestSearchEndsWhenAFiniteSpaceIsExhausted(t *testing.T) {
	for _, settings := range []string{`"algorithm": "auto"`, `"algorithm": "ga"`, `"algorithm": "pso"`, `"algorithm": "random"`, `"algorithm": "ga", "async": true`} {
		p := New(t, `"candidate": {"kind": "params", "space": {"a": {"min": -8, "max": 8, "step": 1}, "b": {"min": 0, "max": 9, "step": 1}}},
			"evaluator": {"builtin": "sphere"}, "budget": {"evaluations": 1000000}, "workflow": `+evolve(settings))
		s := p.Run()
		equal(t, settings+": evaluations", s.Run.Evaluations, 170)
		equal(t, settings+": best", s.Run.BestFitness, 0)
	}
}

func TestMinutesAreAHardBudget(t *testing.T) {
	p := New(t, Plane+`, "evaluator": {"command": "[ ${PWD##*exp} -lt 2 ] || sleep 600; echo Best metric: 1"}, "budget": {"minutes": 0.03}, "workflow": "builtin:random"`)
	s := p.Run()
	contains(t, s.Run.Message, "minutes")
	equal(t, "evaluations", s.Run.Evaluations, 1)
}

func TestHugeBudgetRecordsOnlyImprovementsAndResumesExactly(t *testing.T) {
	config := Plane + `, "evaluator": {"builtin": "rastrigin"}, "budget": {"evaluations": 150001}, "workflow": "builtin:random"`
	whole := New(t, config).Run()
	equal(t, "evaluations", whole.Run.Evaluations, 150001)
	equal(t, "few rows", len(whole.Experiments) < 100, true)
	equal(t, "generations are thinned", len(whole.Generations) > 10 && len(whole.Generations) < 3000, true)

	p := New(t, config)
	engine := p.Start(core.Start{})
	<-engine.Statuses()
	<-engine.Statuses()
	engine.Close()
	if _, err := p.Try(core.Start{}); !errors.Is(err, core.ErrFinished) {
		Must(t, err)
	}
	equal(t, "the run", Story(p.Snapshot()), Story(whole))
}

func TestAsyncSearchKeepsToItsBudgetAcrossAStop(t *testing.T) {
	p := bowl(t, evolve(`"algorithm": "ga", "population": 6, "async": true`), 40, 4)
	engine := p.Start(core.Start{})
	Await(t, "some are scored", func() bool { return len(p.Lines("out/evaluations")) >= 10 })
	engine.Close()
	if _, err := p.Try(core.Start{}); !errors.Is(err, core.ErrFinished) {
		Must(t, err)
	}
	s := p.Snapshot()
	equal(t, "evaluations", s.Run.Evaluations, 40)
	equal(t, "all scored", slices.IndexFunc(s.Experiments, func(e *store.Experiment) bool { return e.Status != store.StatusScored }), -1)
}

func TestTwoSearchesShareOneBudgetAndOneCache(t *testing.T) {
	body := evolve(`"algorithm": "random", "population": 3`)
	p := New(t, `"candidate": {"kind": "params", "space": {"x": {"min": 0, "max": 3, "step": 1}, "y": {"min": 0, "max": 2, "step": 1}}}, "workers": 3,
		"evaluator": {"command": "sh bowl.sh", "deterministic": true}, "budget": {"evaluations": 50}, "workflow": `+Graph("start>both>end", `both parallel_loop {"sub_graph": `+body+`}`), Bowl)
	equal(t, "evaluations", p.Run().Run.Evaluations, 12)
	equal(t, "evaluator runs", len(p.Lines("out/evaluations")), 12)
}

func TestWorkerEvaluator(t *testing.T) {
	p := New(t, Plane+`, "workers": 2, "evaluator": {"worker": "python3 worker.py", "direction": "max"}, "budget": {"evaluations": 300}`, Files{"worker.py": `
import json, sys
for line in sys.stdin:
    job = json.loads(line)
    print(json.dumps({"id": job["id"], "fitness": -abs(job["params"]["x"] - 2), "feasible": job["params"]["y"] > 0}), flush=True)
`})
	s := p.Run()
	best := s.At(s.Run.Best)
	equal(t, "near the optimum", math.Abs(best.Fitness) < 0.05, true)
	equal(t, "feasible", best.Infeasible, false)
	equal(t, "no folder", best.Dir, "")
	dir, err := core.Folder(p.Project, s.Run.ID, best)
	Must(t, err)
	equal(t, "a folder on demand", strings.TrimSpace(p.Read(dir+"/params.json")), string(best.Candidate))
}

func TestSecondControllerIsRefusedAndAReaderIsNot(t *testing.T) {
	p := New(t, Plane+`, "evaluator": {"command": "sleep 600"}`)
	engine := p.Start(core.Start{})
	if _, err := p.Try(core.Start{}); !errors.Is(err, store.ErrLocked) {
		t.Fatalf("got %v", err)
	}
	equal(t, "state", p.Snapshot().Run.State, store.Running)
	Must(t, core.Request{Action: core.RequestPause}.Send(p.Project))
	equal(t, "state", p.Snapshot().Run.State, store.Paused)
	Must(t, core.Request{Action: core.RequestStop}.Send(p.Project))
	equal(t, "state", engine.Wait().Run.State, store.Stopped)
}

func TestSearchThatFailsGivesItsEvaluationsBack(t *testing.T) {
	failing := Graph("start>fail>end", `fail run_shell {"command": "false"}`)
	p := bowl(t, Graph("start>first>end first>second:error second>end", `first evolve {"algorithm": "random", "sub_graph": `+failing+`}`, "second evolve"), 8, 2)
	equal(t, "evaluations", p.Run().Run.Evaluations, 8)
}

func TestLoweredBudgetHolds(t *testing.T) {
	p := New(t, Plane+`, "workflow": "builtin:ga", "budget": {"evaluations": 40},
		"evaluator": {"command": "[ ${PWD##*/} = exp3 ] && [ ! -e \"$ROOT/out/go\" ] && sleep 600; sh bowl.sh", "deterministic": true}`, Bowl)
	engine := p.Start(core.Start{})
	Await(t, "two are scored", func() bool { return (<-engine.Statuses()).Run.Evaluations >= 2 })
	engine.Close()
	p.Write("out/go", "")
	equal(t, "evaluations", p.Set("budget.evaluations", 4).Run().Run.Evaluations, 4)
	equal(t, "evaluations once it is raised again", p.Set("budget.evaluations", 25).Run().Run.Evaluations, 25)
	equal(t, "runs of the evaluator", len(p.Lines("out/evaluations")), 25)
}

func TestRunStopsWhenItsProjectIsMoved(t *testing.T) {
	p := New(t, Plane+`, "workflow": "builtin:random", "budget": {"minutes": 10}, "evaluator": {"builtin": "sphere"}`)
	engine := p.Start(core.Start{})
	moved := filepath.Join(t.TempDir(), "moved")
	Must(t, os.Rename(p.Root, moved))
	contains(t, engine.Wait().Run.Message, "has been moved or deleted during the run")
	Must(t, os.Rename(moved, p.Root))
	equal(t, "the run that goes on", p.Set("budget.minutes", 0.005).Run().Run.ID, 1)
}

func TestFailedHoldoutIsTriedAgain(t *testing.T) {
	p := New(t, Plane+`, "budget": {"evaluations": 2}, "evaluator": {"command": "sh bowl.sh", "deterministic": true, "holdout": {"command": "cat \"$ROOT/out/holdout\""}}`, Bowl)
	equal(t, "it fails", p.Run().Run.HoldoutFailed(), true)
	p.Write("out/holdout", "Best metric: 7\n")
	equal(t, "once mended", p.Run().Run.Holdout.Fitness, 7)
	equal(t, "evaluations", len(p.Lines("out/evaluations")), 2)
}

func TestRunStopsWhenItsLockIsDeleted(t *testing.T) {
	p := New(t, Plane+`, "workflow": "builtin:random", "budget": {"minutes": 10}, "evaluator": {"builtin": "sphere"}`)
	engine := p.Start(core.Start{})
	Must(t, os.Remove(p.StatePath("lock")))
	contains(t, engine.Wait().Run.Message, "lock has been deleted")
	equal(t, "the run that goes on", p.Set("budget.minutes", 0.005).Run().Run.ID, 1)
}

func TestLaterSearchPlansByWhatIsLeft(t *testing.T) {
	later := func(budget int, limit string) string {
		workflow := Graph("start>first>second>end", `first evolve {"algorithm": "random", "evaluations": 200}`, `second evolve {"algorithm": "auto"`+limit+`}`)
		return Story(New(t, fmt.Sprintf(`%s, "workflow": %s, "evaluator": {"builtin": "rastrigin"}, "budget": {"evaluations": %d}`, Plane, workflow, budget)).Run())
	}
	equal(t, "the run", later(260, ""), later(1000, `, "evaluations": 60`))
}

func TestSearchIsReadBackFromItsFoldersIfTheRecordIsLost(t *testing.T) {
	p := New(t, `"candidate": {"kind": "params", "space": {"x": {"min": 0, "max": 11, "step": 1, "default": 9}}}, "workflow": "builtin:ga", "budget": {"evaluations": 11},
		"evaluator": {"command": "sh score.sh", "deterministic": true}`,
		Files{"score.sh": `x=$(tr -cd 0-9 < params.json); [ $x != 5 ] && echo "{\"fitness\": $x, \"feasible\": $([ $x -gt 2 ] && echo true || echo false)}"`})
	before := p.Run()
	Must(t, os.RemoveAll(p.StatePath()))
	Must(t, core.Index(p.Project))
	after := p.Snapshot()
	equal(t, "experiments", len(after.Experiments), 12)
	equal(t, "the best that is feasible", after.Run.BestFitness, 3)
	equal(t, "failures", after.Run.Failures, 1)
	for _, e := range after.Experiments {
		was := before.Experiments[slices.IndexFunc(before.Experiments, func(was *store.Experiment) bool { return was.Dir == e.Dir })]
		equal(t, e.ID, fmt.Sprint(e.Fitness, e.Error, len(e.Parents)), fmt.Sprint(was.Fitness, was.Error, min(1, len(was.Parents))))
	}
	equal(t, "the next run", p.Run().Run.ID, 2)
	Must(t, core.Index(p.Project))
	equal(t, "its experiments", len(p.Snapshot().Experiments), 12)
}
