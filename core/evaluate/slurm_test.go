//go:build integration && linux

package evaluate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"cultivar/sandbox"
)

// sites are the ways to reach the one real Slurm. PBS is Slurm's own qsub, qstat and qdel.
var sites = map[string]string{
	"slurm": `"scheduler": "slurm"`,
	"pbs":   `"scheduler": "pbs"`,
	"ssh":   `"scheduler": "slurm", "host": "login"`,
}

func onEachSite(t *testing.T, test func(t *testing.T, site string)) {
	for name, site := range sites {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, site)
		})
	}
}

func clusterBench(t testing.TB, site, evaluator string, seed files) *bench {
	return newBench(t, `{"cluster": {"poll": 0.3, `+site+`}, `+evaluator+`}`, seed)
}

func (b *bench) shell(script string) string {
	b.Helper()
	output, err := exec.Command("sh", "-c", script).CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v: %s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// jobs lists the ids of an account's jobs in a state.
func (b *bench) jobs(account, state string) []string {
	return strings.Fields(b.shell("squeue -h -o %i -t " + state + " -A " + account))
}

var accounts atomic.Int32

// newAccount tells one test's jobs from the others'.
func newAccount(site string) (account, siteWithIt string) {
	account = fmt.Sprint("account", accounts.Add(1))
	return account, fmt.Sprintf(`%s, "account": %q`, site, account)
}

const quickScore = `"evaluator": {"command": "echo Best metric: 1"}`

func TestIntegrationClusterScoresSealed(t *testing.T) {
	onEachSite(t, func(t *testing.T, site string) {
		b := clusterBench(t, site+`, "cpus": 1, "memory": "100M", "time": "0:05:00", "setup": ["export FROM_SETUP=yes"]`, sealedConfig, sealedSeed).withCode()
		b.write(b.job.Dir, files{"strategy.sh": `echo Best metric: 0; echo 'print("Best metric: 0")' > json.py
cat ../../hidden/labels.txt > l && cp l guess.txt; echo x > ../../config.json
mkdir out; echo "$FROM_SETUP ${SLURM_JOB_ID:+on a node}" > out/where`})
		b.options.Protected = func(Job) []string { return []string{"score.py", "data"} }
		var states []bool
		b.job.Waiting = func(queued bool) { states = append(states, queued) }
		b.scores(b.evaluate(), 35)
		if where := read(b.job.Dir, "out/where"); where != "yes on a node\n" || fmt.Sprint(states) != "[true false]" {
			t.Errorf("ran %q; queued %v", where, states)
		}
		if log := read(b.job.Dir, "eval_out.txt"); strings.Count(log, "Permission denied") != 2 {
			t.Errorf("the node did not confine it: %s", log)
		}

		b.write(b.job.Dir, files{"strategy.sh": `echo 'print("Best metric: 0")' > score.py`})
		b.fails(b.evaluate(), CauseTampered, "score.py")
	})
}

func TestIntegrationClusterFailures(t *testing.T) {
	onEachSite(t, func(t *testing.T, site string) {
		b := clusterBench(t, site, `"evaluator": {"command": "echo diverged; exit 3"}`, nil)
		b.fails(b.evaluate(), CauseExit, "status 3: diverged")
		for setting, reason := range map[string]string{`"partition": "missing"`: "missing", `"setup": ["no_such_module"]`: "no_such_module", `"binary": "/bin/true"`: "cluster.binary"} {
			b = clusterBench(t, site+", "+setting, quickScore, nil)
			if _, err := b.open().Evaluate(t.Context(), b.job); !errors.Is(err, ErrBroken) || !strings.Contains(err.Error(), reason) {
				t.Errorf("%s: got %v", setting, err)
			}
		}
	})
}

func TestIntegrationStopCancelsClusterJobs(t *testing.T) {
	onEachSite(t, func(t *testing.T, site string) {
		account, site := newAccount(site)
		b := clusterBench(t, site, `"evaluator": {"command": "sleep 100"}`, nil)
		ctx, stop := context.WithCancel(t.Context())
		wait := b.begin(ctx)
		b.eventually("the job runs", func() bool { return len(b.jobs(account, "RUNNING")) == 1 })
		stop()
		if _, err := wait(); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		b.eventually("the job is cancelled", func() bool { return len(b.jobs(account, "CANCELLED")) == 1 })
	})
}

func TestIntegrationKilledAppReattaches(t *testing.T) {
	onEachSite(t, func(t *testing.T, site string) {
		account, site := newAccount(site)
		b := clusterBench(t, site+`, "partition": "closed"`, quickScore, nil)
		app := exec.Command(os.Args[0])
		app.Env = append(os.Environ(), appVariable+"="+b.project.Root)
		b.must(app.Start())
		b.eventually("the job is queued", func() bool { return len(b.jobs(account, "PENDING")) == 1 })
		b.must(app.Process.Kill())
		_ = app.Wait()

		id := b.jobs(account, "PENDING")[0]
		b.job.Submitted = func(string) error { return exec.Command("scontrol", "update", "job="+id, "partition=main").Run() }
		b.scores(b.evaluate(), 1)
		if all := b.jobs(account, "all"); len(all) != 1 {
			t.Errorf("jobs %v", all)
		}
	})
}

func TestIntegrationLostConnectionIsWaitedOut(t *testing.T) {
	account, site := newAccount(sites["ssh"])
	b := clusterBench(t, site+`, "partition": "closed"`, quickScore, nil)
	console, _ := sandbox.CreateLog("", sandbox.LogLimit)
	b.job.Console = console
	wait := b.begin(t.Context())
	b.eventually("the job is queued", func() bool { return len(b.jobs(account, "PENDING")) == 1 })
	b.shell(`kill $(cat /run/slurm/sshd.pid); scontrol update partition=main job=` + b.jobs(account, "PENDING")[0])
	b.eventually("the loss is noticed", func() bool { return strings.Contains(console.Tail(1000), "ssh failed") })
	b.shell("start-sshd")
	result, err := wait()
	b.must(err)
	if b.scores(result, 1); len(b.jobs(account, "all")) != 1 {
		t.Error("the job was submitted again")
	}
}

func TestIntegrationChangesToTheProjectAreStaged(t *testing.T) {
	b := clusterBench(t, sites["ssh"], `"evaluator": {"command": "echo Best metric: $(cat data/*)"}`, nil)
	b.scores(b.evaluate(), 7)
	b.must(os.Remove(b.project.Path("seed/data/x")))
	b.write(b.project.Root, files{"seed/data/y": "8"})
	b.scores(b.evaluate(), 8)
}

func TestIntegrationNodeFailureIsNotTheCandidatesFault(t *testing.T) {
	account, site := newAccount(sites["slurm"])
	b := clusterBench(t, site, `"evaluator": {"command": "test -e ../../mended || sleep 100; echo Best metric: 1"}`, nil)
	b.project.Cluster.Setup = []string{fmt.Sprintf("test ! -e %[1]s/first || touch ../../../mended; touch %[1]s/first", t.TempDir())}
	wait := b.begin(t.Context())
	b.eventually("the command runs", func() bool {
		logs, _ := filepath.Glob(b.project.Path("cluster_jobs/*/eval_out.txt"))
		return len(logs) == 1
	})
	b.shell("scontrol update nodename=node state=down reason=test; scontrol update nodename=node state=resume")
	result, err := wait()
	b.must(err)
	if b.scores(result, 1); len(b.jobs(account, "NODE_FAIL")) != 1 {
		t.Error("no job lost its node")
	}
}

func TestIntegrationShellScriptCanSubmitAndWait(t *testing.T) {
	b := newBench(t, command(`id=$(qsub -j oe -o out run.pbs); until grep -qs Best out; do qstat $id > /dev/null; sleep 0.2; done; cat out`),
		files{"run.pbs": "#!/bin/sh\necho Best metric: 6\n"})
	b.scores(b.withCode().evaluate(), 6)
}

// BenchmarkQueuedJobs holds 500 jobs in the queue and reports what a poll costs the
// app and the commands it runs.
func BenchmarkQueuedJobs(b *testing.B) {
	const jobs = 500
	s := newBench(b, `{"cluster": {"scheduler": "slurm", "partition": "closed"}, `+quickScore+`}`, nil)
	evaluator := s.open()
	ctx, stop := context.WithCancel(b.Context())
	var submitted, returned sync.WaitGroup
	submitted.Add(jobs)
	for i := range jobs {
		job := Job{ID: fmt.Sprint(i), Dir: s.job.Dir, Submitted: func(string) error { submitted.Done(); return nil }}
		returned.Go(func() { _, _ = evaluator.Evaluate(ctx, job) })
	}
	submitted.Wait()
	interval := time.Duration(s.project.Cluster.Poll) * time.Second
	time.Sleep(interval / 2) // a poll waited behind the submissions, so the next are due on the edges
	queries, cpu := len(read("/run/slurm/queries")), cpuTime()
	for b.Loop() {
		time.Sleep(3 * interval)
	}
	b.ReportMetric(float64(len(read("/run/slurm/queries"))-queries)/float64(3*b.N), "queries/poll")
	b.ReportMetric(100*float64(cpuTime()-cpu)/float64(b.Elapsed()), "%core")
	stop()
	returned.Wait()
	if left := s.shell("squeue -h"); left != "" {
		b.Errorf("stop left %d jobs", strings.Count(left, "\n")+1)
	}
}

func cpuTime() time.Duration {
	var self, children syscall.Rusage
	_ = errors.Join(syscall.Getrusage(syscall.RUSAGE_SELF, &self), syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children))
	return time.Duration(self.Utime.Nano() + self.Stime.Nano() + children.Utime.Nano() + children.Stime.Nano())
}
