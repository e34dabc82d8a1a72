package params

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cultivar/core/candidates"
	"cultivar/core/evaluate"
	"cultivar/core/project"
	"cultivar/optimizers/strategytest"
	"cultivar/sandbox/paths"
)

const twoNumbers = `{"x": {"min": -9, "max": 9, "default": 1}, "c": {"choices": ["a"], "default": "a"}, "y": {"min": -9, "max": 9, "default": 2}}`

func open(t *testing.T, space, rest string, files map[string]string) (candidates.Kind, string, error) {
	t.Helper()
	root := paths.Real(t.TempDir())
	write := func(name, text string) {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("config.json", `{"candidate": {"kind": "params", "space": `+space+`}, `+rest+`}`)
	for name, text := range files {
		write(name, text)
	}
	p, err := project.Load(root)
	if err != nil {
		t.Fatal(err)
	}
	kind, err := candidates.Open(p)
	return kind, root, err
}

func scoreBaseline(t *testing.T, space, evaluator string) (evaluate.Result, bool) {
	t.Helper()
	kind, _, err := open(t, space, `"evaluator": `+evaluator, nil)
	if err != nil {
		t.Fatal(err)
	}
	baseline, _ := kind.Baseline()
	scorer := kind.(candidates.SelfScoring).Scorer()
	_, result := scorer.Score(t.Context(), baseline)
	return result, scorer.Maximize()
}

func TestBuiltins(t *testing.T) {
	want := map[string]float64{
		"sphere": 5, "rosenbrock": 100, "rastrigin": 5, "ellipsoid": 4000001, "zakharov": 50.3125,
		"ackley": 5.422132, "griewank": 0.916993, "schwefel": 835.148772,
	}
	for _, name := range Builtins() {
		result, maximize := scoreBaseline(t, twoNumbers, `{"builtin": "`+name+`"}`)
		if math.Abs(result.Fitness-want[name]) > 1e-5 || maximize {
			t.Errorf("%s(1, 2) = %v, maximize %t; want %v", name, result.Fitness, maximize, want[name])
		}
	}
	result, maximize := scoreBaseline(t, `{"x": {"min": 0, "max": 1e300, "default": 1e300}}`, `{"builtin": "Sphere", "direction": "max"}`)
	if result.Cause != evaluate.CauseNotFinite || !maximize {
		t.Errorf("an overflow gives %+v, maximize %t", result, maximize)
	}
}

func TestBuiltinErrors(t *testing.T) {
	for name, want := range map[string]string{"spere": "use one of ackley", "rosenbrock": "needs 2 or more"} {
		_, _, err := open(t, `{"x": {"min": 0, "max": 1}}`, `"evaluator": {"builtin": "`+name+`"}`, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", name, err, want)
		}
	}
}

func openScripted(t *testing.T) (candidates.Kind, string) {
	t.Helper()
	kind, root, err := open(t, twoNumbers, `"evaluator": {"command": "python3 evaluate.py"}, "sandbox": {"hidden": ["answers.csv", "data/labels.csv"]}`, map[string]string{
		"evaluate.py": "import helper, lib.model", "helper.py": "open('table.csv'); open('data/train.csv')", "Runner.py": "",
		"table.csv": "1", "report.csv": "1", "big.bin": strings.Repeat("x", maxCopiedFile+1), "lib/model.py": "", "lib/notes.txt": "",
		"answers.csv": "1", "data/labels.csv": "1", "data/train.csv": "1",
		".git/HEAD": "", ".venv/x": "", ".cultivar/x": "", "Run1/exp1/x": "", "Branch_example/x": "",
	})
	if err != nil {
		t.Fatal(err)
	}
	if kind.(candidates.SelfScoring).Scorer() != nil {
		t.Error("an external evaluator has a built-in scorer")
	}
	return kind, root
}

func TestWriteCopiesLinksAndLeavesOut(t *testing.T) {
	kind, root := openScripted(t)
	dir := t.TempDir()
	if err := os.Symlink(filepath.Join(root, "table.csv"), filepath.Join(dir, FileName)); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if err := kind.Write([]byte(`{"x":1}`), dir); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, item fs.DirEntry, err error) error {
		got = append(got, name+map[fs.FileMode]string{fs.ModeSymlink: "@"}[item.Type()])
		return err
	})
	if want := ". Runner.py answers.csv@ big.bin@ data data/labels.csv@ data/train.csv evaluate.py helper.py lib@ params.json report.csv table.csv"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
	for path, want := range map[string]string{filepath.Join(dir, FileName): "{\"x\":1}\n", filepath.Join(root, "table.csv"): "1"} {
		if text, _ := os.ReadFile(path); string(text) != want {
			t.Errorf("%s holds %q, want %q", path, text, want)
		}
	}
}

func TestInputsFollowNames(t *testing.T) {
	kind, root := openScripted(t)
	got := strings.ReplaceAll(strings.Join(kind.Inputs(), " "), root+"/", "")
	if want := "answers.csv data/labels.csv data/train.csv evaluate.py helper.py lib/model.py table.csv"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInputsIncludeDataThatIsNamedInAnyWay(t *testing.T) {
	kind, root, err := open(t, twoNumbers, `"evaluator": {"command": "make -s"}`, map[string]string{
		"Makefile": "all:\n\tpython3 e.py", "e.py": `open("inputs/o.csv"), open("targets.txt"), open(f"fold{n}.tsv"), save(f"trace{n}.txt", f"{n}.json"), print("my results")`,
		"inputs/o.csv": "", "targets.txt": "", "fold1.tsv": "", "notes.txt": "", "report.csv": "", "runtime_vars.json": "", "results/a.csv": "",
	})
	if err != nil {
		t.Fatal(err)
	}
	got := strings.ReplaceAll(strings.Join(kind.Inputs(), " "), root+"/", "")
	if want := "Makefile e.py fold1.tsv inputs/o.csv targets.txt"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInputsAreOfAnyTypeButReports(t *testing.T) {
	kind, root, err := open(t, twoNumbers, `"evaluator": {"command": "python3 e.py"}`, map[string]string{
		"e.py":        `load("train.jsonl", "model.pt", "Run1_reads/a.fastq.gz", "Branch_lengths/t.nwk"), save("fit.log", "fit.png") # see README.md`,
		"train.jsonl": "", "model.pt": "", "Run1_reads/a.fastq.gz": "", "Branch_lengths/t.nwk": "", "old.pt": "", "fit.log": "", "fit.png": "", "README.md": "",
	})
	if err != nil {
		t.Fatal(err)
	}
	got := strings.ReplaceAll(strings.Join(kind.Inputs(), " "), root+"/", "")
	if want := "Branch_lengths/t.nwk Run1_reads/a.fastq.gz e.py model.pt train.jsonl"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSearchConforms(t *testing.T) {
	kind, _, err := open(t, twoNumbers, `"evaluator": {"builtin": "rastrigin"}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	strategytest.Run(t, strategytest.Subject[candidates.Candidate]{New: kind.Search, Evaluations: 40, Loss: func(c candidates.Candidate) float64 {
		_, result := kind.(candidates.SelfScoring).Scorer().Score(t.Context(), c)
		return result.Fitness
	}})
}
