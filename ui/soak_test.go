package ui

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"testing"

	"cultivar/core/store"
)

var soak = flag.Int("soak", 100_000, "the number of experiments in BenchmarkSoak")

// BenchmarkSoak watches a long run of an external evaluator in the Results view. It
// reports what the program holds after a tenth of the run, and after nine tenths.
func BenchmarkSoak(b *testing.B) {
	for b.Loop() {
		d := openDesk(b, fmt.Sprintf(`{"workflow": "builtin:random", "workers": 2, "budget": {"evaluations": %d},
			"candidate": {"kind": "params", "space": {"x": {"min": 0, "max": 1}}}, "evaluator": {"worker": "python3 worker.py"}}`, *soak))
		d.write("worker.py", `import json, sys
for line in sys.stdin:
    job = json.loads(line)
    print(json.dumps({"id": job["id"], "fitness": job["params"]["x"]}), flush=True)
`)
		d.tap("Run")
		d.workspace.showView(resultsView)
		reach := func(percent int) {
			for seen := 0; seen < *soak*percent/100; seen = d.workspace.state.Latest.Evaluations {
				d.Until("the run goes on", func() bool { return d.workspace.state.Latest.Evaluations > seen })
			}
		}
		for _, percent := range []int{10, 90} {
			reach(percent)
			reportHeld(b, fmt.Sprintf("@%d%%", percent))
		}
		reach(100)
		d.untilRun(1, store.Finished)
	}
}

func reportHeld(b *testing.B, when string) {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	files, err := os.ReadDir("/dev/fd")
	must(b, err)
	b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "MiB"+when)
	b.ReportMetric(float64(runtime.NumGoroutine()), "goroutines"+when)
	b.ReportMetric(float64(len(files)), "files"+when)
}
