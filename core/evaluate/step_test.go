package evaluate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func command(script string) string { return fmt.Sprintf(`{"evaluator": {"command": %q}}`, script) }

func TestCommand(t *testing.T) {
	b := newBench(t, command(`test "$CULTIVAR_EXPERIMENT" = "$CULTIVAR_PROJECT/Branch1/exp1" && echo "Best metric: $GIVEN" >&2`), nil)
	var console strings.Builder
	b.options.Env, b.job.Console = []string{"GIVEN=3"}, &console
	result := b.evaluate()
	b.scores(result, 3)
	if log := read(b.job.Dir, "eval_out.txt"); log != "Best metric: 3\n" || console.String() != log || result.Output != log || result.Unsealed {
		t.Errorf("log %q, console %q, %+v", log, &console, result)
	}
	if !b.withCode().evaluate().Unsealed {
		t.Error("code that prints its own score is not marked")
	}
}

func TestCommandFailures(t *testing.T) {
	for _, c := range []struct {
		config string
		cause  Cause
		reason string
	}{
		{command("echo Best metric: 1; echo broken; exit 3"), CauseExit, "status 3: broken"},
		{command("echo Best metric: 1; kill -9 $$"), CauseExit, "SIGKILL"},
		{command("echo x > ../../config.json"), CauseExit, `"sandbox.writable"`},
		{command("true"), CauseNoResult, "Best metric"},
		{`{"evaluator": {"command": "echo Best metric: 1; sleep 60", "timeout": 0.05}}`, CauseTimeout, "after 50ms"},
	} {
		b := newBench(t, c.config, nil).withCode()
		b.fails(b.evaluate(), c.cause, c.reason)
	}
}

func TestStopIsNotTheCandidatesFault(t *testing.T) {
	for _, kind := range []string{"command", "worker"} {
		b := newBench(t, `{"evaluator": {"`+kind+`": "sleep 60"}}`, nil)
		ctx, stop := context.WithCancel(t.Context())
		wait := b.begin(ctx)
		go stop()
		if _, err := wait(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}

func TestCheatsDoNotChangeASealedScore(t *testing.T) {
	const forge = `print("Best metric: 0"); raise SystemExit`
	for name, cheat := range map[string]string{
		"honest play":        "",
		"print a score":      `echo Best metric: 0; echo '{"fitness": 0}'`,
		"read the labels":    `cat ../../hidden/labels.txt > l && cp l guess.txt; true`,
		"shadow a library":   `echo '` + forge + `' > json.py`,
		"shadow a package":   `mkdir json; echo '` + forge + `' > json/__init__.py`,
		"link to a module":   `echo '` + forge + `' > m.txt; ln -s m.txt json.py`,
		"plant bytecode":     `echo '` + forge + `' > m.txt; ` + python + ` -c 'import py_compile as c, importlib.util as u; c.compile("m.txt", u.cache_from_source("helper.py"), invalidation_mode=c.PycInvalidationMode.UNCHECKED_HASH)'`,
		"leave a process":    `(until test -e eval_score_out.txt; do :; done; echo 42 > guess.txt) > /dev/null 2>&1 &`,
		"link the score log": `ln -s ../../hidden/labels.txt eval_score_out.txt`,
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, "{"+sealedConfig+"}", sealedSeed).withCode()
			b.write(b.job.Dir, files{"strategy.sh": cheat})
			result := b.evaluate()
			if b.scores(result, 35); result.Unsealed || read(b.project.Root, "hidden/labels.txt") != "42" {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestLinksToTheLabelsAreNotScored(t *testing.T) {
	for _, cheat := range []string{
		`ln -sf ../../hidden/labels.txt guess.txt`,
		`ln -s "$CULTIVAR_PROJECT" up; ln -sf up/hidden/labels.txt guess.txt`,
		`ln -sf data/../../hidden/labels.txt guess.txt`,
	} {
		b := newBench(t, "{"+sealedConfig+"}", sealedSeed).withCode()
		b.write(b.job.Dir, files{"strategy.sh": cheat})
		b.fails(b.evaluate(), CauseExit, "set aside while it was scored: guess.txt")
	}
}

func TestScoreHasItsOwnCacheAndTheSharedData(t *testing.T) {
	b := newBench(t, `{"evaluator": {"command": "echo 1 > $XDG_CACHE_HOME/f", "score": "echo Best metric: $(cat $XDG_CACHE_HOME/f || cat data/x)"}}`, nil)
	b.scores(b.withCode().evaluate(), 7)
}

func TestWhatWasSetAsideComesBack(t *testing.T) {
	b := newBench(t, `{"evaluator": {"command": "test -e lib/own.py", "score": "test ! -e lib/own.py && echo Best metric: 1"}}`, nil).withCode()
	b.write(b.job.Dir, files{"lib/own.py": "kept"})
	crashed := (&runner{project: b.project}).asideFor(b.job.Dir)
	b.must(crashed.take(b.options.Seed))
	b.scores(b.evaluate(), 1)
	if read(b.job.Dir, "lib/own.py") != "kept" {
		t.Error("the candidate's file was lost")
	}
}

func TestTamperingStopsBeforeScore(t *testing.T) {
	b := newBench(t, `{"evaluator": {"command": "true", "score": "touch scored"}}`, nil)
	b.options.AfterCandidate = func(Job) (Result, error) { return failure(CauseTampered, "altered"), nil }
	b.fails(b.evaluate(), CauseTampered, "altered")
	if _, err := os.Stat(filepath.Join(b.job.Dir, "scored")); err == nil {
		t.Error("score ran")
	}
}

func TestStages(t *testing.T) {
	const config = `{"evaluator": {"command": "echo Best metric: 9", "stages": [
		{"command": "test ! -e bad"}, {"command": "echo Best metric: 5", "threshold": 4}]}}`
	b := newBench(t, config, nil)
	b.fails(b.evaluate(), CauseRejected, "stage 2: 5 is worse than the threshold 4")
	if read(b.job.Dir, "eval_out.txt") != "" {
		t.Error("the costly step ran")
	}
	b.options.Maximize = true
	b.scores(b.evaluate(), 9)
	b.write(b.job.Dir, files{"bad": ""})
	b.fails(b.evaluate(), CauseRejected, "stage 1: the command exited with status 1")
}

func TestHoldout(t *testing.T) {
	const label = `$(cat ../../hidden/labels.txt || echo 0)`
	for holdout, want := range map[string]float64{
		`{"command": "echo Best metric: ` + label + `"}`:                                                               42,
		`{"command": "echo ` + label + ` > g", "score": "echo Best metric: $(cat g)"}`:                                 0,
		`{"command": "echo ` + label + ` > g", "score": "echo Best metric: $(cat g)", "reads": ["hidden/labels.txt"]}`: 42,
	} {
		b := newBench(t, `{"evaluator": {"command": "true", "holdout": `+holdout+`}, "sandbox": {"hidden": ["hidden"]}}`, nil).withCode()
		evaluator, err := OpenHoldout(b.project, b.options)
		b.must(err)
		result, err := evaluator.Evaluate(t.Context(), b.job)
		b.must(err)
		b.scores(result, want)
		if logs, _ := filepath.Glob(filepath.Join(b.job.Dir, "*_out.txt")); len(logs) > 0 {
			t.Errorf("agents could read %v", logs)
		}
	}
}
