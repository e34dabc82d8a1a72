package evaluate

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cultivar/core/project"
	"cultivar/sandbox"
)

// appVariable makes the test binary an app that evaluates one job of a project.
const appVariable = "EVALUATE_TEST_APP"

// python is the real interpreter, since a version manager's shim is slow and needs the real home.
var python = os.Getenv(pythonVariable)

const pythonVariable = "EVALUATE_TEST_PYTHON"

// aroundTests lets the integration tests provide their servers.
var aroundTests = func(m *testing.M) int { return m.Run() }

func TestMain(m *testing.M) {
	if root := os.Getenv(appVariable); root != "" {
		p, _ := project.Load(root)
		evaluator, _ := Open(p, Options{})
		_, err := evaluator.Evaluate(context.Background(), Job{ID: "exp1", Dir: p.Path("Branch1/exp1")})
		panic(err)
	}
	if python == "" {
		found, _ := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
		python = strings.TrimSpace(string(found))
	}
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	os.Setenv("HOME", home)
	os.Unsetenv("XDG_CACHE_HOME")
	status := aroundTests(m)
	os.RemoveAll(home)
	os.Exit(status)
}

type files = map[string]string

// bench is a project with one experiment, cloned from its seed.
type bench struct {
	testing.TB
	project *project.Project
	options Options
	job     Job
}

// newBench writes PYTHON in the config as the interpreter's path.
func newBench(t testing.TB, config string, seed files) *bench {
	b := &bench{TB: t}
	root := filepath.Join(t.TempDir(), "it's a project")
	b.write(root, files{"config.json": strings.ReplaceAll(config, "PYTHON", python+" -S"), "hidden/labels.txt": "42", "seed/data/x": "7"})
	var err error
	b.project, err = project.Load(root)
	b.must(err)
	b.job = Job{ID: "exp1", Dir: b.project.Path("Branch1/exp1")}
	b.must(os.MkdirAll(b.job.Dir, 0o755))
	b.write(b.project.Path("seed"), seed)
	b.write(b.job.Dir, seed)
	b.must(os.Symlink(b.project.Path("seed/data"), filepath.Join(b.job.Dir, "data")))
	return b
}

// withCode makes the candidate code that the user did not write.
func (b *bench) withCode() *bench {
	if !sandbox.Probe().Available {
		b.Skip("this machine has no kernel sandbox")
	}
	b.options.CandidateIsCode, b.options.Seed = true, b.project.Path("seed")
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) write(dir string, contents files) {
	for name, content := range contents {
		b.must(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		b.must(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755))
	}
}

func read(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return string(data)
}

func (b *bench) open() Evaluator {
	b.Helper()
	evaluator, err := Open(b.project, b.options)
	b.must(err)
	b.Cleanup(func() { b.must(evaluator.Close()) })
	return evaluator
}

func (b *bench) evaluate() Result {
	b.Helper()
	result, err := b.open().Evaluate(b.Context(), b.job)
	b.must(err)
	return result
}

func (b *bench) scores(result Result, fitness float64) {
	b.Helper()
	if result.Failed() || result.Fitness != fitness {
		b.Fatalf("want %v, got %+v", fitness, result)
	}
}

func (b *bench) fails(result Result, cause Cause, reason string) {
	b.Helper()
	if result.Cause != cause || !strings.Contains(result.Error, reason) {
		b.Fatalf("want %s with %q, got %+v", cause, reason, result)
	}
}

func (b *bench) eventually(what string, holds func() bool) {
	b.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("never happened: %s", what)
		}
	}
}

// begin evaluates in the background.
func (b *bench) begin(ctx context.Context) (wait func() (Result, error)) {
	var result Result
	evaluator, done := b.open(), make(chan error, 1)
	go func() {
		var err error
		result, err = evaluator.Evaluate(ctx, b.job)
		done <- err
	}()
	return func() (Result, error) { err := <-done; return result, err }
}

// sealedSeed scores a guess at the hidden label by its distance, so honest play gives 35.
var sealedSeed = files{
	"run.sh":      "cp data/x guess.txt; . ./strategy.sh",
	"strategy.sh": "",
	"helper.py":   "def distance(a: float, b: float) -> float:\n    return abs(a - b)\n",
	"score.py": `import json, helper
print(json.dumps({"fitness": helper.distance(float(open("guess.txt").read()), float(open("../../hidden/labels.txt").read()))}))`,
}

const sealedConfig = `"evaluator": {"command": "sh run.sh", "score": "PYTHON score.py"}, "sandbox": {"hidden": ["hidden"]}`
