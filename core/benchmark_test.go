package core_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"cultivar/agents/agentstest"
	"cultivar/core"
	. "cultivar/core/coretest"
	"cultivar/core/store"
	"cultivar/core/workflow"
)

func cpuTime(who ...int) (total time.Duration) {
	for _, each := range who {
		var usage syscall.Rusage
		_ = syscall.Getrusage(each, &usage) // it cannot fail with these arguments
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// measure runs a project and returns the run with the CPU time that it took.
func measure(b *testing.B, p *Project, who ...int) (store.Run, time.Duration) {
	before := cpuTime(who...)
	status, err := p.Try(core.Start{})
	Must(b, err)
	Must(b, status.Err)
	return status.Run, cpuTime(who...) - before
}

func reportHeap(b *testing.B) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys-memory.HeapReleased)/(1<<20), "MiB")
}

// BenchmarkRecordedSearch has a target of 24 µs for each evaluation.
func BenchmarkRecordedSearch(b *testing.B) {
	var space []string
	for i := range 10 {
		space = append(space, fmt.Sprintf(`"x%d": {"min": -4, "max": 6}`, i))
	}
	for _, algorithm := range []string{"ga", "pso"} {
		for _, evaluations := range []int{10_000, 100_000, 2_000_000} {
			b.Run(fmt.Sprint(algorithm, "/", evaluations), func(b *testing.B) {
				for b.Loop() {
					run, cpu := measure(b, New(b, fmt.Sprintf(`"workflow": "builtin:%s", "candidate": {"kind": "params", "space": {%s}},
						"evaluator": {"builtin": "rosenbrock"}, "budget": {"evaluations": %d}`, algorithm, strings.Join(space, ","), evaluations)), syscall.RUSAGE_SELF)
					b.ReportMetric(float64(cpu.Microseconds())/float64(run.Evaluations), "cpu-µs/evaluation")
					b.ReportMetric(float64(run.Elapsed.Microseconds())/float64(run.Evaluations), "µs/evaluation")
				}
			})
		}
	}
}

// BenchmarkLadderCycle has a target of 10 ms of CPU for four agent processes and
// one evaluator, children included, however long the run.
func BenchmarkLadderCycle(b *testing.B) {
	for _, cycles := range []int{200, 10_000} {
		b.Run(fmt.Sprint(cycles), func(b *testing.B) {
			for b.Loop() {
				// The agent edits on its second call in a folder, which is the implementation.
				p := New(b, fmt.Sprintf(`"candidate": {"kind": "files", "edit": ["value.txt"]}, "workflow": "builtin:ladder", "n_cycles": %d,
					"evaluator": {"command": "read -r value < value.txt; echo Best metric: $value", "deterministic": true},
					"agent": {"backend": "command", "command": "set -- logs/call-*; if [ $# = 1 ] && [ -e $1 ]; then read -r value < value.txt; echo $((value - 1)) > value.txt; fi; echo Done"}`,
					cycles), CountdownSeed)
				run, cpu := measure(b, withFourthCall(b, p), syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN)
				equal(b, "calls", run.Calls, 4*cycles)
				b.ReportMetric(cpu.Seconds()*1000/float64(cycles), "cpu-ms/cycle")
				b.ReportMetric(run.Elapsed.Seconds()*1000/float64(cycles), "ms/cycle")
			}
		})
	}
}

// withFourthCall makes the ladder's cycle as long as AgentCommander's.
func withFourthCall(b *testing.B, p *Project) *Project {
	g, err := core.LoadWorkflow(p.Project)
	Must(b, err)
	body := g.Node("experiment").Body
	fourth := body.Node("analysis").Clone()
	fourth.ID = "fourth"
	for i := range body.Edges {
		if body.Edges[i].Target == "analysis" {
			body.Edges[i].Target = fourth.ID
		}
	}
	body.Nodes, body.Edges = append(body.Nodes, fourth), append(body.Edges, workflow.Edge{Source: fourth.ID, Target: "analysis"})
	return p.Set("workflow", g)
}

// BenchmarkCandidateOverHTTP has targets of 4 ms of the app's CPU and 80 MiB, however
// long the run. The model's server shares the process, so its CPU is counted too.
func BenchmarkCandidateOverHTTP(b *testing.B) {
	body := Graph("start>propose>express express>evaluate:valid evaluate>end", "propose propose", "express express", "evaluate evaluate")
	for _, candidates := range []int{200, 20_000} {
		b.Run(fmt.Sprint(candidates), func(b *testing.B) {
			for b.Loop() {
				var next atomic.Int64
				p := overHTTP(b, 1, func(agentstest.Call) agentstest.Answer {
					return agentstest.Answer{Text: fmt.Sprintf("Hypothesis: lower\nDirection: decrease\nSize: 1\n\nvalue.txt\n```\n%d\n```\n", 100_000-next.Add(1))}
				}).Set("workflow", json.RawMessage(evolve(`"algorithm": "ga", "sub_graph": `+body))).Set("budget.evaluations", candidates)
				p.Set("evaluator", map[string]any{"command": "read -r value < value.txt; echo Best metric: $value", "deterministic": true})
				run, cpu := measure(b, p, syscall.RUSAGE_SELF)
				b.ReportMetric(cpu.Seconds()*1000/float64(run.Evaluations), "cpu-ms/candidate")
				reportHeap(b)
			}
		})
	}
}

// BenchmarkUnevenEvaluations has a target of workers that are busy 95% of the time.
func BenchmarkUnevenEvaluations(b *testing.B) {
	const workers = 16
	for _, algorithm := range []string{"auto", "ga", "pso"} {
		b.Run(algorithm, func(b *testing.B) {
			for b.Loop() {
				p := New(b, fmt.Sprintf(`%s, "workers": %d, "budget": {"evaluations": 640}, "evaluator": {"command": "sh slow.sh"}, "workflow": %s`,
					Plane, workers, evolve(`"async": true, "algorithm": "`+algorithm+`"`)), Bowl,
					Files{"slow.sh": `sleep $(cksum < params.json | awk '{ print 0.05 + 1.95 * ($1 % 1000) / 1000 }'); sh bowl.sh`})
				s := p.Run()
				var busy time.Duration
				for _, e := range s.Experiments {
					busy += e.Duration
				}
				b.ReportMetric(100*busy.Seconds()/(workers*s.Run.Elapsed.Seconds()), "%busy")
			}
		})
	}
}
