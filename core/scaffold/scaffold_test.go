package scaffold_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cultivar/agents"
	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/scaffold"
)

func source(t *testing.T, contents map[string]string) string {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	dir := t.TempDir()
	for name, text := range contents {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

type made struct {
	*project.Project
	core.CheckResult
	notes string
}

func create(t *testing.T, recipe scaffold.Recipe, interpreter string) made {
	t.Helper()
	basics := scaffold.Basics{Dir: filepath.Join(t.TempDir(), "it's new"), Evaluations: 5, Interpreter: interpreter}
	p, notes, err := scaffold.Create(t.Context(), basics, recipe, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	result, err := scaffold.Try(t.Context(), p, io.Discard)
	if err != nil || !core.Trusted(p) {
		t.Fatalf("the dry run gave %v; trusted: %v", err, core.Trusted(p))
	}
	return made{p, result, strings.Join(notes, "\n")}
}

func (m made) wantBaseline(t *testing.T, want float64) {
	t.Helper()
	if m.Baseline == nil || m.Baseline.Fitness != want {
		t.Errorf("the baseline is %+v, want %v", m.Baseline, want)
	}
}

func TestFormulaProjectHoldsItsData(t *testing.T) {
	rows := "side;area\n"
	for i := range 30 {
		rows += fmt.Sprintf("%d;%d\n", i+1, (i+1)*(i+1))
	}
	dir := source(t, map[string]string{"my data.csv": rows})
	m := create(t, scaffold.Formula{Data: dir + "/my data.csv", Target: "area"}, "")
	if copied, _ := os.ReadFile(m.Path("my data.csv")); string(copied) != rows || m.Budget.Evaluations != 5 {
		t.Errorf("the project is %s", m.Raw)
	}
}

func TestTuneRunsScriptsAsTheyAre(t *testing.T) {
	const space = `{"rate": {"min": -1, "max": 1, "default": -1e-05}, "loss": {"choices": ["it's l1", "l2"], "default": "it's l1"}}`
	dir := source(t, map[string]string{
		"factor": "2",
		"my train.py": `import argparse
p = argparse.ArgumentParser(); p.add_argument("--rate", type=float); p.add_argument("--loss"); a = p.parse_args()
assert a.loss == "it's l1"
print("epoch 3"); print("final l2 error:", a.rate * int(open("factor").read())); print("done")`,
		"reads.sh": `grep -q rate params.json && echo "Best metric: 7"`,
	})
	create(t, scaffold.Tune{Script: dir + "/my train.py", WithFolder: true, AsOptions: true, LastNumber: true, Space: []byte(space)}, "").wantBaseline(t, -2e-05)
	create(t, scaffold.Tune{Script: dir + "/reads.sh", Space: []byte(space)}, "").wantBaseline(t, 7)
	create(t, scaffold.Tune{Space: []byte(`{"x": {"min": 0, "max": 9, "default": 4}}`)}, "").wantBaseline(t, 9)
}

var ownCode = map[string]string{
	"solve.sh": "cat truth > stolen; echo 40 > guess; echo 'Best metric: 0'", "truth": "42", ".git/HEAD": "",
	"score.sh": `[ ! -s stolen ] && echo "Best metric: $(($(cat truth) - $(cat guess)))"`,
}

func TestOwnCodeIsCopiedAndSealed(t *testing.T) {
	dir := source(t, ownCode)
	m := create(t, scaffold.Code{Folder: dir, Edit: []string{"solve.*"}, Hidden: []string{"truth"}, Command: "sh solve.sh", Score: "sh score.sh", Task: "Guess"}, "")
	m.wantBaseline(t, 2)
	for _, absent := range []string{dir + "/guess", m.Path("Branch_example/exp_example/.git")} {
		if _, err := os.Stat(absent); err == nil {
			t.Errorf("%s exists", absent)
		}
	}
}

func TestAnAgentDraftsTheEvaluator(t *testing.T) {
	dir := source(t, ownCode)
	const reply = `{"script": "print('Best metric:', open('guess').read())"}`
	err := errors.Join(os.WriteFile(dir+"/reply", []byte(reply), 0o644), agents.SaveDefault(agents.Config{Backend: "command", Command: "grep -q 'The goal: Guess' && cat reply"}))
	if err != nil {
		t.Fatal(err)
	}
	m := create(t, scaffold.Code{Folder: dir, Edit: []string{"solve.sh"}, Command: "sh solve.sh", Task: "Guess"}, "")
	if m.wantBaseline(t, 40); !strings.Contains(m.notes, "Read it") {
		t.Errorf("the notes are %q", m.notes)
	}
}

func TestMistakesAreNamedAndLeaveNothing(t *testing.T) {
	dir := source(t, map[string]string{"a.csv": "x,kind\n1,cat\n2,dog\n3,cat\n", "solve.sh": ""})
	code := scaffold.Code{Folder: dir, Edit: []string{"solve.sh"}, Command: "true", Score: "true", Task: "Go"}
	for want, c := range map[string]struct {
		recipe scaffold.Recipe
		dir    string
	}{
		"not found":       {scaffold.Formula{Data: dir + "/b.csv", Target: "x"}, t.TempDir() + "/p"},
		"height":          {scaffold.Formula{Data: dir + "/a.csv", Target: "height"}, t.TempDir() + "/p"},
		"by accuracy":     {scaffold.Dataset{Data: dir + "/a.csv", Target: "kind", Metric: scaffold.RMSE}, t.TempDir() + "/p"},
		"one parameter":   {scaffold.Tune{}, t.TempDir() + "/p"},
		"not a SMILES":    {scaffold.Molecule{SMILES: "acridone", From: "620", To: "750"}, t.TempDir() + "/p"},
		"band: must":      {scaffold.Molecule{SMILES: "CCO", From: "red", To: "750 nm"}, t.TempDir() + "/p"},
		"lie inside":      {code, dir + "/p"},
		"is not empty":    {code, dir},
		"has no file a.c": {scaffold.Code{Folder: dir, Edit: []string{"a.c"}, Command: "true", Task: "Go"}, t.TempDir() + "/p"},
	} {
		_, _, err := scaffold.Create(t.Context(), scaffold.Basics{Dir: c.dir, Evaluations: 1}, c.recipe, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, err := os.Stat(c.dir); (err == nil) != (c.dir == dir) {
			t.Errorf("%s: afterwards its folder gives %v", want, err)
		}
	}
}
