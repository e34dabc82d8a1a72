package evaluate

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"
)

// scriptedWorker runs the Python that each job carries, then answers with its process id.
const scriptedWorker = `import json, os, sys, time
print("loading", {"id": 0})
for line in sys.stdin:
    job = json.loads(line)
    answer = {"id": job["id"], "fitness": os.getpid()}
    exec(job["params"])
    print(json.dumps(answer))
open(os.environ["CULTIVAR_OUTPUT"] + "/left", "w").write("cleanly")
`

type workerBench struct {
	*bench
	Evaluator
}

func newWorkerBench(t testing.TB, worker string, timeout float64) workerBench {
	b := newBench(t, fmt.Sprintf(`{"workers": 3, "evaluator": {"worker": %q, "timeout": %v}}`, worker, timeout), nil)
	b.write(b.project.Root, files{"worker.py": scriptedWorker})
	return workerBench{b, b.open()}
}

func (w workerBench) try(id, code string) (Result, error) {
	return w.Evaluate(w.Context(), Job{ID: id, Candidate: fmt.Appendf(nil, "%q", code)})
}

func (w workerBench) ask(id, code string) Result {
	w.Helper()
	result, err := w.try(id, code)
	w.must(err)
	return result
}

func TestWorkerOutlivesStrayOutputAndBadResults(t *testing.T) {
	w := newWorkerBench(t, "PYTHON worker.py", 60)
	pid := w.ask("first", "").Fitness
	for i, code := range []string{
		`print("working", end="")`,
		`print(line, end=""); print({"fitness": 0}); print("x" * 5_000_000)`,
		`print(json.dumps({"id": "other", "fitness": 0}))`,
		`print(json.dumps({"id": job["id"], "error": None}))`,
		`print(json.dumps(answer))`,
		`answer["id"] = int(job["id"])`,
		`"` + strings.Repeat("long ", 100_000) + `"`,
	} {
		w.scores(w.ask(fmt.Sprint(i), code), pid)
	}
	w.fails(w.ask("nan", `answer["fitness"] = float("nan")`), CauseNotFinite, "NaN")
	w.fails(w.ask("error", `answer = {"id": job["id"], "error": "diverged"}`), CauseRejected, "diverged")
	result := w.ask("last", `print("noted")`)
	if w.scores(result, pid); result.Output != "noted\n" {
		t.Errorf("got %q", result.Output)
	}
	w.must(w.Close())
	if read(w.project.Root, "worker_out/left") != "cleanly" {
		t.Error("the worker was not let finish")
	}
}

func TestWorkerIsRestarted(t *testing.T) {
	for _, c := range []struct {
		code, reason string
		cause        Cause
		timeout      float64
	}{
		{`1 / 0`, "ZeroDivisionError", CauseExit, 60},
		{`sys.exit(0)`, "status 0", CauseExit, 60},
		{`open("config.json", "w")`, `"sandbox.writable"`, CauseExit, 60},
		{`time.sleep(60)`, "timed out", CauseTimeout, 2},
		{`answer["id"] = "wrong"`, `id "wrong"`, CauseNoResult, 60},
		{`print('{"id": "1", "fitness": NA}'); input()`, "valid JSON", CauseNoResult, 60},
		{`print(json.dumps(answer, indent=1)); input()`, "on one line", CauseNoResult, 60},
		{`answer["feedback"] = "x" * 9_000_000`, "longer than", CauseNoResult, 60},
		{`del answer["id"]`, `must repeat the "id"`, CauseNoResult, 60},
	} {
		t.Run(c.code, func(t *testing.T) {
			t.Parallel()
			w := newWorkerBench(t, "PYTHON worker.py", c.timeout)
			w.fails(w.ask("1", c.code), c.cause, c.reason)
			w.scores(w.ask("2", `answer["fitness"] = 5`), 5)
		})
	}
}

func TestWorkerThatLeavesBetweenJobsCostsNothing(t *testing.T) {
	w := newWorkerBench(t, `read -r line; echo "${line%%,*}, \"fitness\": 1}"`, 60)
	for i := range 2 * maxStarts {
		w.scores(w.ask(fmt.Sprint(i), ""), 1)
	}
}

func TestBrokenWorkerEndsTheRun(t *testing.T) {
	w := newWorkerBench(t, "PYTHON -c 'import missing_module'", 60)
	if _, err := w.try("1", ""); !errors.Is(err, ErrBroken) || !strings.Contains(err.Error(), "missing_module") {
		t.Errorf("got %v", err)
	}
	w = newWorkerBench(t, "read -r line; exit 1", 60)
	for i := range maxUnanswered - 1 {
		w.fails(w.ask(fmt.Sprint(i), ""), CauseExit, "status 1")
	}
	if _, err := w.try("last", ""); !errors.Is(err, ErrBroken) {
		t.Errorf("got %v", err)
	}
}

func TestWorkerThatChangesItsAnswerEndsTheRun(t *testing.T) {
	w := newWorkerBench(t, "PYTHON worker.py", 60)
	_, first := w.try("1", `print(json.dumps({**answer, "fitness": 0.5}))`)
	_, second := w.try("2", "")
	if err := errors.Join(first, second); !errors.Is(err, ErrBroken) || !strings.Contains(err.Error(), "two results, 0.5 and") {
		t.Errorf("got %v", err)
	}
}

func TestSilentWorkerGetsAHint(t *testing.T) {
	defer func(usual time.Duration) { firstHint = usual }(firstHint)
	firstHint = time.Millisecond
	w := newWorkerBench(t, "PYTHON worker.py", 60)
	if first, next := w.ask("1", "time.sleep(0.2)"), w.ask("2", "time.sleep(0.1)"); !strings.Contains(first.Output, silenceHint) || next.Output != "" {
		t.Errorf("got %q, then %q", first.Output, next.Output)
	}
}

func FuzzWorkerLines(f *testing.F) {
	f.Add("\x1b[0m\n{\"id\": \"a\", \"fitness\": 1}\n{'id': 'a', 'fitness': nan}\n{\"id\": \"a\", \"fitness\": NA}")
	f.Fuzz(func(t *testing.T, output string) {
		w, r := new(worker), &request{id: "a", answer: make(chan map[string]any, 1), complaint: make(chan string, 1)}
		w.output.Store(newTranscript(tailOnly(), nil))
		w.pending.Store(r)
		_, _ = (&lineWriter{line: w.readLine, overflow: w.readOverflow}).Write([]byte(output + "\n"))
		if len(r.answer) > 0 && (<-r.answer)["id"] != "a" {
			t.Error("it took another job's answer")
		}
	})
}

func TestWorkersAreBoundedAndAnswersNotMixed(t *testing.T) {
	w := newWorkerBench(t, "PYTHON worker.py", 60)
	var jobs sync.WaitGroup
	results := make([]Result, 40)
	for i := range results {
		jobs.Go(func() { results[i], _ = w.try(fmt.Sprint(i), `answer["feedback"] = job["id"]`) })
	}
	jobs.Wait()
	pids := map[float64]bool{}
	for i, result := range results {
		if pids[result.Fitness] = true; result.Feedback != fmt.Sprint(i) || len(pids) > 3 {
			t.Fatalf("job %d got %+v, from %d workers", i, result, len(pids))
		}
	}
}

func TestWorkerReadsNewBranches(t *testing.T) {
	w := newWorkerBench(t, "PYTHON worker.py", 60)
	for _, dir := range []string{w.project.Path("Branch1/a"), w.project.Path("Branch2/a")} {
		w.write(dir, files{"f": "3"})
		result, err := w.Evaluate(t.Context(), Job{ID: dir, Dir: dir, Candidate: []byte(`"answer['fitness'] = int(open(job['dir'] + '/f').read())"`)})
		w.must(err)
		w.scores(result, 3)
	}
}

func BenchmarkWorker(b *testing.B) {
	w := newWorkerBench(b, "PYTHON worker.py", 60)
	for i := 0; b.Loop(); i++ {
		w.ask(fmt.Sprint(i), "")
	}
}
