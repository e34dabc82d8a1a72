package evaluate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// scriptedSlurm plays the endings that a real Slurm on one machine cannot be made
// to give. Each submission takes the next line of "plan".
var scriptedSlurm = files{
	"sbatch": `#!/bin/sh
echo "$@" >> "$FAKE/submitted"
id=$(($(wc -l < "$FAKE/submitted")))
name=$(echo "$@" | sed 's/.*--job-name=\([^ ]*\).*/\1/')
case $(sed -n "${id}p" "$FAKE/plan") in
full) echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1;;
mute) SLURM_JOB_ID=$id bash job.sh; echo "sbatch: error: Socket timed out" >&2; exit 1;;
run) bash job.sh; echo "$id|COMPLETED|$name" >> "$FAKE/queue";;
killed) bash job.sh; echo "slurmstepd: error: Detected 1 oom-kill event(s)" > scheduler.log;;
forgotten) echo "$id|TIMEOUT|$name" >> "$FAKE/history";;
*) echo "$id|$(sed -n "${id}p" "$FAKE/plan")|$name" >> "$FAKE/queue";;
esac
echo "$id;cluster"`,
	"squeue": `#!/bin/sh
if rm "$FAKE/down" 2>/dev/null; then exit 1; fi; cat "$FAKE/queue"`,
	"sacct": "#!/bin/sh\ncat \"$FAKE/history\"",
	"queue": "", "down": "",
}

func newScriptedCluster(t *testing.T, script, plan string) (b *bench, submissions func() []string) {
	b = newBench(t, `{"evaluator": {"command": "`+script+`"}, "cluster": {"scheduler": "Slurm", "poll": 0.2,
		"queue": "gpu", "cpus": 2, "gpus": 1, "memory": "8 GB", "time": "1:00:00", "options": ["--constraint=a b"]}}`, nil)
	b.project.Cluster.Poll = 0.01
	fake := t.TempDir()
	b.write(fake, scriptedSlurm)
	b.write(fake, files{"plan": strings.ReplaceAll(plan, " ", "\n")})
	t.Setenv("FAKE", fake)
	t.Setenv("PATH", fake+":"+os.Getenv("PATH"))
	return b, func() []string { return strings.Split(strings.TrimSpace(read(fake, "submitted")), "\n") }
}

func TestClusterEndingsAreToldApart(t *testing.T) {
	const good, killed = "echo Best metric: 1", "kill -9 $$"
	for _, c := range []struct {
		script, plan string
		cause        Cause
		err          string
	}{
		{good, "run", "", ""},
		{good, "PREEMPTED NODE_FAIL run", "", ""},
		{good, "full full run", "", ""},
		{good, "mute", "", ""},
		{killed, "run", CauseExit, ""},
		{killed, "killed", CauseMemory, ""},
		{good, "OUT_OF_MEMORY", CauseMemory, ""},
		{good, "TIMEOUT", CauseWallTime, ""},
		{good, "forgotten", CauseWallTime, ""},
		{good, "PREEMPTED PREEMPTED PREEMPTED PREEMPTED", "", "was preempted"},
		{good, "CANCELLED", "", "cancelled"},
		{good, "FAILED", "", ErrBroken.Error()},
	} {
		t.Run(c.plan, func(t *testing.T) {
			b, submissions := newScriptedCluster(t, c.script, c.plan)
			result, err := b.open().Evaluate(t.Context(), b.job)
			if (err != nil) != (c.err != "") || err != nil && !strings.Contains(err.Error(), c.err) || result.Cause != c.cause {
				t.Fatalf("got %+v, %v", result, err)
			}
			if got := len(submissions()); got != len(strings.Fields(c.plan)) {
				t.Errorf("%d submissions", got)
			}
			if left, _ := filepath.Glob(b.project.StatePath("cluster/*")); len(left) > 0 {
				t.Errorf("left %v", left)
			}
		})
	}
}

func TestClusterSettingsReachTheScheduler(t *testing.T) {
	b, submissions := newScriptedCluster(t, "echo Best metric: 1", "run")
	b.scores(b.evaluate(), 1)
	if got := submissions()[0]; !strings.HasSuffix(got, "--partition=gpu --cpus-per-task=2 --gres=gpu:1 --mem=8G --time=1:00:00 --constraint=a b job.sh") {
		t.Error(got)
	}
}

func TestNodesHideWhatIsHiddenAtHome(t *testing.T) {
	b, _ := newScriptedCluster(t, `cd \"$CULTIVAR_PROJECT\"; echo Best metric: $(cat .git/labels seed/strategy seed/data/x)`, "run")
	b.write(b.project.Root, files{".git/labels": "1", "seed/strategy": "2"})
	b.project.HiddenRepositories = []string{b.project.Path(".git")}
	b.withCode().options.Originals = []string{b.project.Path("seed/strategy")}
	b.scores(b.evaluate(), 7)
}

func TestUnrecordedJobIsNotSubmittedAgain(t *testing.T) {
	b, submissions := newScriptedCluster(t, "echo Best metric: 1", "run")
	crash := errors.New("the record was not written")
	b.job.Submitted = func(string) error { return crash }
	if _, err := b.open().Evaluate(t.Context(), b.job); !errors.Is(err, crash) {
		t.Fatal(err)
	}
	b.job.Submitted = nil
	if b.scores(b.evaluate(), 1); len(submissions()) != 1 {
		t.Error(submissions())
	}
}
