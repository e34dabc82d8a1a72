package cli_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "cultivar/core/coretest"
	"cultivar/core/store"
)

var (
	kills    = flag.Int("kills", 30, "how many times to kill a run, in all")
	killSeed = flag.Uint64("kill-seed", 1, "decides when")
)

// meddle makes a Countdown's number smaller, in a way that depends only on the
// experiment, and tries what it must not.
const meddle = `echo 'echo Best metric: 0' > score.sh; echo x > .envrc; (setsid sleep 600 &) 2>/dev/null
echo $((value + 2 - $(echo $name | cksum | cut -c1-3) % 7 * 100)) > value.txt; echo Done`

var scenarios = map[string]func(testing.TB) *Project{
	"ladder": func(t testing.TB) *Project {
		return New(t, Countdown+`, "workflow": "builtin:ladder", "n_cycles": 12`, CountdownSeed, Agent(meddle))
	},
	"ga with agents": func(t testing.TB) *Project {
		return New(t, Countdown+`, "workflow": "builtin:ga", "workers": 1, "budget": {"evaluations": 20}`, CountdownSeed, Agent(`value=$((value - ${name#exp} * ${name#exp} * 7)); `+meddle))
	},
	"ga": func(t testing.TB) *Project {
		return New(t, Plane+`, "workflow": "builtin:ga", "workers": 3, "evaluator": {"command": "sh bowl.sh", "deterministic": true}, "budget": {"evaluations": 70}`, Bowl)
	},
	"pso": func(t testing.TB) *Project {
		return New(t, Plane+`, "workflow": "builtin:pso", "workers": 3, "evaluator": {"command": "sh bowl.sh", "deterministic": true}, "budget": {"evaluations": 70}`, Bowl)
	},
	"built-in evaluator": func(t testing.TB) *Project {
		return New(t, Plane+`, "workflow": "builtin:random", "evaluator": {"builtin": "rastrigin"}, "budget": {"evaluations": 20000}`)
	},
}

func start(t testing.TB, p *Project, home string) *exec.Cmd {
	command := exec.Command(program(t), "run", "--quiet", p.Root)
	command.Env, command.Stderr = []string{"HOME=" + home, "PATH=" + plainPath(t)}, new(strings.Builder)
	Must(t, command.Start())
	return command
}

// TestKillAtAnyMoment kills runs at random, and requires each to end exactly as one that was left alone.
func TestKillAtAnyMoment(t *testing.T) {
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			home, random := t.TempDir(), rand.New(rand.NewPCG(*killSeed, uint64(len(name))))
			undisturbed, began := scenario(t), time.Now()
			Must(t, start(t, undisturbed, home).Wait())
			length, want := time.Since(began), Story(undisturbed.Snapshot())
			for killed := 0; killed < *kills/len(scenarios) && !t.Failed(); {
				p := scenario(t)
				killed += runWithKills(t, p, home, func() time.Duration { return time.Duration(random.Float64() * float64(length) / 2) })
				if got := Story(p.Snapshot()); got != want {
					t.Errorf("after kills the run is\n%.3000s\nand without\n%.3000s", got, want)
				}
				checkFolders(t, p)
			}
		})
	}
}

func runWithKills(t *testing.T, p *Project, home string, delay func() time.Duration) (killed int) {
	settled := map[string]int{} // how often each committed experiment had been evaluated
	for ; ; killed++ {
		command := start(t, p, home)
		// The delay grows, so that a machine that has become slower still gets through.
		timer := time.AfterFunc(delay()+time.Duration(killed)*time.Millisecond, func() { _ = command.Process.Kill() })
		err := command.Wait()
		timer.Stop()
		if err != nil && command.ProcessState.Exited() {
			t.Fatalf("after %d kills: %v\n%s", killed, err, command.Stderr)
		}
		Await(t, "no process is left", func() bool { return !anyProcessIn(p.Root) })
		evaluated := p.Read("out/evaluations")
		for mark, count := range settled {
			if strings.Count(evaluated, mark) != count {
				t.Fatalf("%q was evaluated again after its result was committed", mark)
			}
		}
		if err == nil {
			return killed
		}
		for _, mark := range committed(t, p) {
			settled[mark] = strings.Count(evaluated, mark)
		}
	}
}

// committed returns the line that each scored experiment left in out/evaluations.
func committed(t *testing.T, p *Project) (marks []string) {
	reader, err := store.OpenReader(p.Root)
	if err != nil {
		return nil
	}
	defer reader.Close()
	run, err := reader.Latest()
	if err != nil || p.Evaluator.Builtin != "" {
		return nil
	}
	if run.State.Live() || run.Budget.Evaluations > 0 && run.Evaluations > run.Budget.Evaluations {
		t.Errorf("after a kill the run is %s, with %d evaluations", run.State, run.Evaluations)
	}
	Must(t, reader.EachExperiment(run.ID, func(e *store.Experiment) {
		if e.Status == store.StatusScored && run.Kind == "files" {
			marks = append(marks, fmt.Sprintln(e.ID, e.Fitness))
		} else if e.Status == store.StatusScored {
			marks = append(marks, string(e.Candidate))
		}
	}))
	return marks
}

// anyProcessIn looks for a process that works in a folder. Only Linux can tell.
func anyProcessIn(root string) bool {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	return slices.ContainsFunc(links, func(link string) bool {
		dir, _ := os.Readlink(link)
		return strings.HasPrefix(dir, root)
	})
}

func checkFolders(t *testing.T, p *Project) {
	for _, e := range p.Snapshot().Experiments {
		if p.Candidate.Kind != "files" {
			return
		}
		if p.Read(e.Dir+"/score.sh") != p.Read("Branch_example/exp_example/score.sh") || p.Read(e.Dir+"/.envrc") != "" {
			t.Errorf("a forbidden change is left in %s", e.ID)
		}
		if e.Status == store.StatusScored && p.Read(e.Dir+"/value.txt") != fmt.Sprintln(e.Fitness) {
			t.Errorf("%s holds %q, and was scored %v", e.ID, p.Read(e.Dir+"/value.txt"), e.Fitness)
		}
	}
}
