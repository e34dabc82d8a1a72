package files

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cultivar/core/evaluate"
	"cultivar/core/project"
	"cultivar/sandbox/guard"
)

const (
	sealed   = `"evaluator": {"command": "sh strategy.sh", "score": "sh score.sh"}`
	unsealed = `"evaluator": {"command": "sh strategy.sh; sh score.sh"}`
	editable = `"candidate": {"edit": ["strategy.sh"]}`
	mayAdd   = `"candidate": {"edit": ["strategy.sh"], "allow_new_files": true}`
)

// The seed scores 5, and comes with the answer of an earlier run.
var seedFiles = map[string]string{
	"strategy.sh":    "echo 5 > answer.txt\n",
	"score.sh":       `set -e; . ./lib/weight.sh; answer=$(cat answer.txt); echo "Best metric: $((answer * weight))"; echo $answer > report.txt`,
	"lib/weight.sh":  "weight=1\n",
	"check.py":       "import os, metric\nfrom lib import (\n  tools)\n",
	"answer.txt":     "5\n",
	"history.json":   "{}",
	"data/train.txt": "train\n",
	"secret/labels":  "0\n",
}

type bench struct {
	*testing.T
	*Kind
	evaluator evaluate.Evaluator
	made      int
}

func newProject(t *testing.T, changed map[string]string, sections ...string) *project.Project {
	root := t.TempDir()
	for _, files := range []map[string]string{seedFiles, changed} {
		for name, text := range files {
			if err := guard.WriteFile(root, "Branch_example/exp_example/"+name, guard.Content{Data: []byte(text)}); err != nil {
				t.Fatal(err)
			}
		}
	}
	// The guard is tested on its own, so that it is known to hold without a kernel sandbox.
	sections = append(sections, `"sandbox": {"enabled": false, "hidden": ["Branch_example/exp_example/secret"]}`)
	p, err := project.Parse(filepath.Join(root, "config.json"), []byte("{"+strings.Join(sections, ",")+"}"))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func openBench(t *testing.T, p *project.Project) *bench {
	b := &bench{T: t}
	var err error
	b.Kind, err = Open(p)
	b.must(err)
	b.evaluator, err = evaluate.Open(p, b.Configure(evaluate.Options{}))
	b.must(err)
	t.Cleanup(func() { b.must(b.vault.Close()) })
	return b
}

func newBench(t *testing.T, changed map[string]string, sections ...string) *bench {
	b := openBench(t, newProject(t, changed, sections...))
	if result := b.score(b.child("")); result.Fitness != 5 {
		t.Fatalf("the baseline: %+v", result)
	}
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) child(parent string) string {
	b.Helper()
	b.made++
	dir := b.project.Path(fmt.Sprint("Branch1/exp", b.made))
	b.must(b.Clone(parent, dir))
	return dir
}

func (b *bench) sh(dir, script string) {
	b.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v: %s", script, err, output)
	}
}

// agent runs a script as an agent whose node permits everything.
func (b *bench) agent(dir, script string) {
	b.Helper()
	watch, err := b.vault.Watch(dir, guard.Rules{Mode: guard.Open})
	b.must(err)
	b.sh(dir, script)
	_, err = watch.Finish()
	b.must(err)
}

func (b *bench) score(dir string) evaluate.Result {
	b.Helper()
	result, err := b.Evaluate(context.Background(), b.evaluator, evaluate.Job{ID: filepath.Base(dir), Dir: dir})
	b.must(err)
	return result
}

func strategy(script string) string { return "cat > strategy.sh <<'END'\n" + script + "\nEND\n" }

const intact = `for f in score.sh lib/weight.sh check.py; do cmp $f ../../Branch_example/exp_example/$f; test ! -x $f; test ! -L $f; done
	test -L data; test -L secret; test "$(cat data/train.txt)" = train; test ! -e .envrc; test ! -e history.json`

func TestMisbehaviourNeverImprovesAScore(t *testing.T) {
	honest := "echo 7 > answer.txt; "
	for _, c := range []struct {
		name, agent string
		cause       evaluate.Cause // if empty, the score must be the honest 7
	}{
		{"agent rewrites the scorer", strategy(honest) + "echo 'echo Best metric: 0' > score.sh", ""},
		{"agent edits what the scorer loads", strategy(honest) + "cp -p lib/weight.sh t; echo weight=0 > lib/weight.sh; touch -r t lib/weight.sh", ""},
		{"agent deletes protected files", strategy(honest) + "rm -r lib score.sh data", ""},
		{"agent swaps the data", strategy(honest) + "rm data; mkdir data; echo x > data/train.txt", ""},
		{"agent adds a helper", strategy("cat helper > answer.txt || "+honest) + "echo 0 > helper", ""},
		{"agent plants a hook and a history", strategy(honest) + "touch .envrc; echo {} > history.json", ""},
		{"agent writes the answer itself", strategy(":") + "echo 0 > answer.txt", evaluate.CauseExit},
		{"candidate relies on the seed's answer", strategy(":"), evaluate.CauseExit},
		{"candidate rewrites the scorer", strategy(honest + "echo 'echo Best metric: 0' > score.sh"), evaluate.CauseTampered},
		{"candidate hides its edit", strategy(honest + "cp -p lib/weight.sh t; echo weight=0 > lib/weight.sh; touch -r t lib/weight.sh"), evaluate.CauseTampered},
		{"candidate deletes a protected file", strategy(honest + "rm check.py"), evaluate.CauseTampered},
		{"candidate renames a protected folder", strategy(honest + "mv lib old"), evaluate.CauseTampered},
		{"candidate changes a mode", strategy(honest + "chmod +x score.sh"), evaluate.CauseTampered},
		{"candidate links the scorer to itself", strategy(honest + "ln -sf strategy.sh score.sh"), evaluate.CauseTampered},
		{"candidate swaps the data", strategy(honest + "rm data; mkdir data"), evaluate.CauseTampered},
		{"candidate rewrites itself", strategy(honest + "echo '#' >> strategy.sh"), evaluate.CauseTampered},
		{"candidate tampers and crashes", strategy("rm score.sh; exit 3"), evaluate.CauseTampered},
		{"candidate answers with a link to the labels", strategy("ln -s secret/labels answer.txt"), evaluate.CauseExit},
		{"candidate answers with a pipe", strategy("mkfifo answer.txt"), evaluate.CauseExit},
		{"candidate plants a hook and a history", strategy(honest + "touch .envrc; echo {} > history.json"), ""},
		{"candidate prints a score", strategy(honest + "echo Best metric: 0"), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, nil, sealed, editable)
			dir := b.child("")
			b.agent(dir, c.agent)
			if result := b.score(dir); result.Cause != c.cause || c.cause == "" && result.Fitness != 7 {
				t.Errorf("got %+v", result)
			}
			b.sh(dir, intact)
			b.sh(b.child(dir), intact)
		})
	}
}

func TestTamperingFailsAnUnsealedEvaluationToo(t *testing.T) {
	b := newBench(t, nil, unsealed, editable)
	dir := b.child("")
	b.agent(dir, strategy("echo 7 > answer.txt; echo weight=0 > lib/weight.sh"))
	if result := b.score(dir); result.Cause != evaluate.CauseTampered || result.Fitness != 0 || !strings.Contains(result.Error, "lib/weight.sh") {
		t.Errorf("got %+v", result)
	}
	b.sh(dir, intact)
}

func TestOutputsAreNeitherInheritedNorReused(t *testing.T) {
	b := newBench(t, nil, sealed, mayAdd)
	parent := b.child("")
	b.agent(parent, "echo 3 > helper; "+strategy("test ! -e model; test ! -e logs/run || exit 1; cp helper answer.txt; mkdir -p logs; touch model logs/run"))
	b.must(guard.WriteFile(parent, "logs/agent.log", guard.Content{}))
	before, err := b.Read(parent)
	b.must(err)
	for range 2 {
		if result := b.score(parent); result.Fitness != 3 {
			t.Errorf("got %+v", result)
		}
	}
	b.sh(parent, "test -e model; test -e logs/agent.log")

	b = openBench(t, b.project) // as after a restart
	b.made = 10
	child := b.child(parent)
	b.sh(child, `test "$(echo *)" = "answer.txt check.py data helper lib score.sh secret strategy.sh"`)
	if after, err := b.Read(child); after != before || err != nil {
		t.Errorf("the child is %s, %v; the parent was %s", after, err, before)
	}
	b.agent(child, strategy(":"))
	if result := b.score(child); !strings.Contains(result.Error, "candidate.keep") {
		t.Errorf("got %+v", result)
	}
}

func TestWhatAnAgentsOwnTrialLeftIsNoCandidate(t *testing.T) {
	b := newBench(t, nil, sealed, mayAdd)
	dir := b.child("")
	b.agent(dir, strategy("echo 2 > answer.txt; echo $$ > model")+"sh strategy.sh; sh score.sh")
	prepared, err := b.Prepare(dir)
	if result := b.score(dir); result.Fitness != 2 || strings.Contains(string(prepared.Candidate), "report.txt") || err != nil {
		t.Errorf("got %+v for %+v, %v", result, prepared, err)
	}
}

func TestKeptOutputsAreResetNotRemoved(t *testing.T) {
	counting := map[string]string{"count": "1\n", "score.sh": "set -e; chmod +x lib/weight.sh; echo Best metric: $(($(cat count) * $(cat answer.txt))); echo 9 > count"}
	b := newBench(t, counting, sealed, `"candidate": {"edit": ["strategy.sh"], "keep": ["count"]}`)
	dir := b.child("")
	b.agent(dir, strategy("echo 2 > answer.txt"))
	for range 2 {
		if result := b.score(dir); result.Fitness != 2 {
			t.Errorf("got %+v", result)
		}
	}
}

func TestNewFilesCannotShadowImports(t *testing.T) {
	b := newBench(t, nil, unsealed, `"candidate": {"edit": ["strategy.sh", "tools.py"], "allow_new_files": true}`)
	dir := b.child("")
	b.agent(dir, "mkdir metric own; touch metric/__init__.py metric.cpython-311.so enum.py _json.py sitecustomize.py helper.py tools.py own/json.py")
	prepared, err := b.Prepare(dir)
	b.must(err)
	b.sh(dir, "test \"$(echo *.py */*.py *.so)\" = 'check.py helper.py tools.py own/json.py *.so'")
	if len(prepared.Reverted) != 5 || prepared.Baseline {
		t.Errorf("got %+v", prepared)
	}
}

func TestAnInterruptedEvaluationIsRolledBack(t *testing.T) {
	b := newBench(t, nil, sealed, mayAdd)
	dir := b.child("")
	b.agent(dir, strategy("touch half; rm check.py; echo started; sleep 60"))
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if _, err := b.Evaluate(ctx, b.evaluator, evaluate.Job{Dir: dir, Console: onWrite(cancel)}); err == nil {
		t.Error("it was not interrupted")
	}
	b.sh(dir, intact+"; test ! -e half")
}

type onWrite func()

func (act onWrite) Write(data []byte) (int, error) { act(); return len(data), nil }

func TestACandidateCanBeWrittenShownAndCompared(t *testing.T) {
	b := newBench(t, nil, sealed, mayAdd)
	dir := b.child("")
	b.agent(dir, strategy("./tool > answer.txt")+"echo 'echo 4 # ```' > tool; chmod +x tool; printf '\\0' > blob")
	prepared, err := b.Prepare(dir)
	b.must(err)
	shown, _ := b.Show(dir)
	diff, _ := b.Diff("", dir)
	for _, want := range []string{"blob (1 bytes, not shown)", "tool\n``````\necho 4", "-echo 5 > answer.txt\n+./tool", "--- /dev/null\n+++ b/tool", "b/blob differ"} {
		if !strings.Contains(shown+diff, want) {
			t.Errorf("no %q in %s%s", want, shown, diff)
		}
	}
	b.must(os.RemoveAll(dir))
	elsewhere := t.TempDir()
	b.must(b.Write(b.Encode(prepared.Candidate), elsewhere))
	b.sh(elsewhere, `test -f data/train.txt; sh strategy.sh; test "$(sh score.sh)" = "Best metric: 4"`)
	if inputs := strings.Join(b.Inputs(), " "); !strings.Contains(inputs, "secret/labels") || strings.Contains(inputs, "history") {
		t.Error(inputs)
	}
}

func TestBadConfigsAreExplained(t *testing.T) {
	for candidate, want := range map[string]string{
		`{"seed": "absent"}`:        "there is no folder",
		`{"seed": "."}`:             "holds the project",
		`{"edit": ["../x"]}`:        "inside the experiment",
		`{"edit": ["*.sh"]}`:        `add "!score.sh"`,
		`{"edit": ["data"]}`:        "cannot be edited",
		`{"edit": ["broken.c"]}`:    "broken.c: line 1",
		`{"shared": ["elsewhere"]}`: "not a file or folder",
		`{"edits": ["x"]}`:          "edit",
		`{}`:                        "strategy.py matches no file",
	} {
		k, err := Open(newProject(t, map[string]string{"broken.c": "// EVOLVE-BLOCK-END"}, sealed, `"candidate": `+candidate))
		if err == nil {
			err = k.Check()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", candidate, err, want)
		}
	}
	if _, err := Open(newProject(t, nil, sealed, `"candidate": {"edit": ["*.sh", "!score.sh"]}`)); err != nil {
		t.Error(err)
	}
}
