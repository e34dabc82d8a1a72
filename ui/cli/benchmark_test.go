package cli_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	. "cultivar/core/coretest"
)

const (
	lowerValue = `echo $((value - 1)) > value.txt; echo Done`
	bowlWorker = `import json, sys
for line in sys.stdin:
    job = json.loads(line)
    print(json.dumps({"id": job["id"], "fitness": sum((v - 1) ** 2 for v in job["params"].values())}), flush=True)
`
)

func search(b *testing.B, evaluator string, evaluations int, files ...Files) *Project {
	return New(b, fmt.Sprintf(`%s, "workflow": "builtin:random", "workers": 2, "evaluator": {%s, "deterministic": true}, "budget": {"evaluations": %d}`,
		Plane, evaluator, evaluations), files...)
}

func ladder(b *testing.B, cycles int, files Files) *Project {
	return New(b, fmt.Sprintf(`%s, "workflow": "builtin:ladder", "mode": "resume", "n_cycles": %d`, Countdown, cycles), CountdownSeed, Agent(lowerValue), files)
}

// workloads make a project of a size, which is measured as usual and at ten times that.
var workloads = []struct {
	name  string
	usual int
	make  func(b *testing.B, size int) *Project
}{
	{"built-in evaluations", 10_000, func(b *testing.B, n int) *Project { return search(b, `"builtin": "rastrigin"`, n) }},
	{"worker evaluations", 1000, func(b *testing.B, n int) *Project {
		return search(b, `"worker": "python3 bowl.py"`, n, Files{"bowl.py": bowlWorker})
	}},
	{"command evaluations", 200, func(b *testing.B, n int) *Project { return search(b, `"command": "echo Best metric: $$"`, n) }},
	{"ladder cycles", 100, func(b *testing.B, n int) *Project { return ladder(b, n, nil) }},
	{"files in the seed", 1000, func(b *testing.B, n int) *Project {
		seed := Files{}
		for i := range n {
			seed[fmt.Sprintf("Branch_example/exp_example/lib/%d/%d.txt", i/100, i)] = strings.Repeat(fmt.Sprintln(i), 500)
		}
		return ladder(b, 3, seed)
	}},
	{"experiments of AgentCommander", 1000, func(b *testing.B, n int) *Project {
		tree := Files{}
		for level := 1; level <= n; level++ {
			tree[fmt.Sprintf("Branch1/exp1.%d.1/value.txt", level)] = fmt.Sprintln(100_000 - level)
			tree[fmt.Sprintf("Branch1/exp1.%d.1/history.json", level)] = fmt.Sprintf(
				`{"hypothesis": %q, "metrics": "%d", "if_improved": true, "parent_exp": "exp1.%d.1"}`, strings.Repeat("word ", 600), 100_000-level, level-1)
		}
		return ladder(b, 1, tree)
	}},
}

// BenchmarkCommands times each command by the clock, from the start of its process.
func BenchmarkCommands(b *testing.B) {
	commands := []string{"check", "run --quiet", "status --json", "report --format json", "report --format html", "report --format pdf", "verify"}
	for _, workload := range workloads {
		for _, size := range []int{workload.usual, 10 * workload.usual} {
			b.Run(fmt.Sprint(size, " ", workload.name), func(b *testing.B) {
				for b.Loop() {
					p, home := workload.make(b, size), b.TempDir()
					for _, line := range commands {
						command := exec.Command(program(b), append(strings.Fields(line), p.Root)...)
						command.Env = []string{"HOME=" + home, "PATH=" + plainPath(b)}
						began := time.Now()
						if output, err := command.CombinedOutput(); err != nil {
							b.Fatalf("%s: %v\n%.2000s", line, err, output)
						}
						b.ReportMetric(time.Since(began).Seconds(), "s/"+strings.NewReplacer(" --format ", "-", " --quiet", "", " --json", "").Replace(line))
					}
				}
			})
		}
	}
}
