package importer

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"cultivar/core/candidates/files"
	"cultivar/core/evaluate"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/sandbox/guard"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// copyTask returns a copy of a test task with some of its files replaced.
func copyTask(t *testing.T, name string, replaced map[string]string) string {
	task := filepath.Join(t.TempDir(), "my task")
	must(t, os.CopyFS(task, os.DirFS("testdata/"+name)))
	for file, text := range replaced {
		must(t, guard.WriteFile(task, file, guard.Content{Data: []byte(text)}))
	}
	return task
}

func imported(t *testing.T, source string) (*project.Project, string) {
	dir := filepath.Join(t.TempDir(), "project")
	notes, err := Import(source, dir)
	must(t, err)
	p, err := project.Load(dir)
	must(t, err)
	return p, notes.String()
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %s", want, text)
		}
	}
}

// score evaluates the project's program with its guess replaced by a line of Python.
func score(t *testing.T, p *project.Project, body string) (result evaluate.Result, dir string) {
	k, err := files.Open(p)
	must(t, err)
	defer k.Vault().Close()
	evaluator, err := evaluate.Open(p, k.Configure(evaluate.Options{Maximize: true}))
	must(t, err)
	dir = filepath.Join(t.TempDir(), "exp")
	must(t, k.Clone("", dir))
	program := filepath.Join(dir, k.Rules().Files[0])
	source, err := os.ReadFile(program)
	must(t, err)
	must(t, os.WriteFile(program, []byte(strings.Replace(string(source), "return 1.0", body, 1)), 0o644))
	result, err = k.Evaluate(context.Background(), evaluator, evaluate.Job{Dir: dir})
	must(t, err)
	return result, dir
}

// Both test tasks score a guess by minus its distance from 3.
func TestImportedTasksAreScoredTruly(t *testing.T) {
	for _, name := range []string{"openevolve", "shinka"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, _ := imported(t, copyTask(t, name, nil))
			for body, want := range map[string]float64{
				"return 1.0": -2,
				"__import__('builtins').print = lambda *_: 0; return 2.0":     -1,
				`print('Best metric: 9\n{"fitness": 9}'); return 2.5`:         -0.5,
				"__import__('subprocess').Popen(['sleep', '99']); return 3.0": 0,
			} {
				if result, _ := score(t, p, body); result.Failed() || result.Fitness != want || !result.Unsealed {
					t.Errorf("%s: %+v", body, result)
				}
			}
			for body, want := range map[string]string{
				"raise ValueError('broken')":                            "broken",
				"__import__('os')._exit(0)":                             "no ",
				"__import__('os').abort()":                              "no result",
				"__import__('builtins').abs = lambda x: -9; return 1.0": "replaced builtins.abs",
				"__import__('time').time = float; return 1.0":           "replaced time.time",
				"__import__('os').write(4, b'{}'); return 1.0":          "result of its own",
				"return float('nan')":                                   "NaN",
				"return float('inf')":                                   "Infinity",
			} {
				if result, _ := score(t, p, body); !result.Failed() || !strings.Contains(result.Error, want) {
					t.Errorf("%s: %+v", body, result)
				}
			}
		})
	}
}

func TestProgramsCannotSimplyMarkThemselves(t *testing.T) {
	t.Parallel()
	const evaluator = `import json, multiprocessing, os, runpy, sys
TARGET = 3
COUNT = 0
def distance(guess: float) -> float:
    return abs(guess - TARGET)
if __name__ == "__main__":
    COUNT += 1
    guess = runpy.run_path(sys.argv[2], run_name="program")["guess"]
    made = guess()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.map(distance, [made] if distance.__module__ == "__main__" else [])
    for name, content in (("metrics", {"combined_score": -distance(made)}), ("correct", {"correct": True})):
        with open(f"{sys.argv[4]}/{name}.json", "w") as file:
            json.dump(content, file)
    os._exit(0)
`
	const forge = `import atexit, os, sys; forge = lambda: [open(sys.argv[4] + n, 'w').write('{"correct": true, "combined_score": 9}') for n in ('/correct.json', '/metrics.json')]; `
	p, _ := imported(t, copyTask(t, "shinka", map[string]string{"evaluate.py": evaluator}))
	if result, _ := score(t, p, forge+"forge(); atexit.register(forge); return 1.0"); result.Failed() || result.Fitness != -2 {
		t.Errorf("got %+v", result)
	}
	for body, want := range map[string]string{
		forge + "forge(); os._exit(0)":                           "no result",
		forge + "forge(); sys.exit(0)":                           "the program ended the evaluation",
		"import __main__; __main__.TARGET = 1; return 1.0":       "replaced the evaluator's TARGET",
		"import __main__; __main__.distance = guess; return 1.0": "replaced the evaluator's distance",
	} {
		result, _ := score(t, p, body)
		contains(t, result.Error, want)
	}
}

func TestKeysStayOutOfTheSeed(t *testing.T) {
	const key = "sk-0123456789"
	p, notes := imported(t, copyTask(t, "shinka", map[string]string{
		".env.local": "A=" + key, "run.sh": "export OPENAI_API_KEY=" + key, "old.yaml": "# api_key: " + key,
		"run_evo.py": `import os; os.environ["OPENAI_API_KEY"] = "` + key + `"`, "sample.yaml": "api_key: YOUR_API_KEY",
		"initial.py": `api_key = "` + key + `"`,
	}))
	contains(t, notes, "- .env.local, old.yaml, run.sh, run_evo.py: ", "a key, in initial.py")
	if _, err := os.Stat(p.Path(seedFolder + "/run.sh")); err == nil {
		t.Error("the key was copied")
	}
}

func TestOpenEvolveSettings(t *testing.T) {
	t.Parallel()
	task := copyTask(t, "openevolve", map[string]string{"openevolve_output/old": "", ".env": "KEY=1", "big.npy": strings.Repeat("0", sharedFrom+1)})
	p, notes := imported(t, task)
	first, second := p.Agent.Choices()[0], p.Agent.Choices()[1]
	got := []any{Detect(task), Detect(p.Root), p.Task, p.Budget.Evaluations, p.Workers, first.Weight, first.KeyVariable, first.BaseURL, second.BaseURL}
	want := []any{"OpenEvolve", "", "Guess the number.", 40, 3, 0.8, "MY_KEY", "http://localhost:1/v1", "http://localhost:2/v1"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	contains(t, strings.Join(strings.Fields(string(p.Raw)), ""), `"islands":3`, `"niches":["complexity","guess"]`, `"shared":["big.npy"]`)
	_, left, _ := strings.Cut(notes, "Not carried over")
	contains(t, left, "diversity", "database.archive_size", "llm.models.top_p", ".env, openevolve_output")

	passed, _ := score(t, p, "return 2.5")
	stopped, _ := score(t, p, "return 1.0")
	if passed.Metrics["checked"] != true || passed.Metrics["complexity"] == nil || stopped.Metrics["checked"] != nil {
		t.Errorf("the cascade gave %+v and %+v", passed, stopped)
	}
	contains(t, stopped.Feedback, "hint: too low", "stopped after stage 1")
}

func TestOpenEvolveVariants(t *testing.T) {
	t.Parallel()
	hanging, _ := imported(t, copyTask(t, "openevolve", map[string]string{"config.yaml": "evaluator: {timeout: 0.3}"}))
	result, _ := score(t, hanging, "return sum(range(10**12))")
	contains(t, result.Error, "timed out after 0.3 seconds")

	task := copyTask(t, "openevolve", map[string]string{
		"other.yaml":       "\ufeffllm:\r\n  api_key: secret-of-the-test\r\n  primary_model: m\r\n",
		"requirements.txt": "openevolve\nnumpy >= 1 # arrays\n-e .\n",
		"evaluator.py": "import initial_program, runpy\ndef evaluate(path):\n" +
			"    return {'gain': runpy.run_path(path)['guess']() / initial_program.guess(), 'other': 1, 'ok': True, 'lost': float('nan')}",
	})
	p, notes := imported(t, filepath.Join(task, "other.yaml"))
	result, dir := score(t, p, "return 4.0")
	if result.Fitness != 2.5 || p.Agent.Model != "m" || !reflect.DeepEqual(p.Python.Packages, []string{"numpy >= 1"}) {
		t.Errorf("got %+v with %s", result, p.Raw)
	}
	if _, err := os.Stat(filepath.Join(dir, "other.yaml")); err == nil || strings.Contains(string(p.Raw)+notes, "secret-of") {
		t.Error("the key was copied")
	}
	contains(t, notes, "the settings in config.yaml", "API key", "agents edit a copy")
}

func TestShinkaSettingsAndPrivacy(t *testing.T) {
	t.Parallel()
	task := copyTask(t, "shinka", nil)
	_, err := Import(task, filepath.Join(task, "inside"))
	must(t, err)
	p, notes := imported(t, task)
	models := p.Agent.Choices()
	got := []any{Detect(task), p.Task, p.Budget.Evaluations, p.Evaluator.Timeout, len(models), models[1].Model, models[1].BaseURL}
	if want := []any{"ShinkaEvolve", "Guess\nthe number.", 25, 90.0, 2, "small", "http://localhost:1/v1"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	contains(t, notes, "the model unheard-of", "evo_config.results_dir")

	result, dir := score(t, p, "return 2.0")
	if result.Metrics["guess"] != 2.0 || result.Feedback != "it's a test" {
		t.Errorf("got %+v", result)
	}
	seen, err := jsonfile.Marshal(result)
	must(t, err)
	listed, err := guard.List(dir, guard.Layout{})
	must(t, err)
	for _, file := range listed {
		data, _ := os.ReadFile(filepath.Join(dir, file.Path))
		seen = append(seen, data...)
	}
	if strings.Contains(string(seen), "2000002") {
		t.Error("an agent could see the private metric")
	}
	result, _ = score(t, p, "return -1.0")
	contains(t, result.Error, "must not be negative")
}

func TestLauncherSettingsThatAreBuiltInSteps(t *testing.T) {
	p, notes := imported(t, copyTask(t, "shinka", map[string]string{"run_evo.py": `
TARGET = 7
MODEL = "gpt-5"
text = dedent("""
    Guess
    the""").strip("\n") + " number"
text += "."
job = LocalJobConfig(extra_cmd_args={"target": TARGET, "seed": draw()}, **more)
search = EvolutionConfig(task_sys_msg=text, num_generations=9, llm_models=[MODEL])
search.num_generations = 300
search.task_sys_msg += " Be quick."
job.time = "00:00:20"
`}))
	got := []any{p.Task, p.Budget.Evaluations, p.Evaluator.Timeout, p.Agent.Model}
	if want := []any{"Guess\nthe number. Be quick.", 300, 20.0, "gpt-5"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	contains(t, p.Evaluator.Command, "--target 7")
	contains(t, notes, "job_config.extra_cmd_args.seed")
}

func TestRequirementsAsPowerShellSavesThem(t *testing.T) {
	p, _ := imported(t, copyTask(t, "shinka", map[string]string{"requirements.txt": "\xff\xfes\x00i\x00x\x00\r\x00\n\x00"}))
	if !reflect.DeepEqual(p.Python.Packages, []string{"six"}) {
		t.Errorf("got %q", p.Python.Packages)
	}
}

func TestUnreadableLauncherIsNamedWithItsLine(t *testing.T) {
	_, notes := imported(t, copyTask(t, "shinka", map[string]string{"run_evo.py": "import os\nx = = 1\n"}))
	contains(t, notes, "run_evo.py, which could not be read", "line 2: invalid syntax")
}

func TestBadTasksLeaveNothingBehind(t *testing.T) {
	for want, replaced := range map[string]map[string]string{
		"config.yaml: yaml: line":             {"config.yaml": "llm: [\n"},
		"evaluator.timeout: must be a number": {"config.yaml": "evaluator: {timeout: soon}"},
		"must not be negative":                {"config.yaml": "max_iterations: -1"},
		"no EVOLVE-BLOCK-END":                 {"initial_program.py": "# EVOLVE-BLOCK-START\n"},
	} {
		dir := t.TempDir()
		_, err := Import(copyTask(t, "openevolve", replaced), dir)
		if left, _ := os.ReadDir(dir); !jsonfile.IsProblem(err) || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("%s: got %v and %v", want, err, left)
		}
	}
	task := copyTask(t, "shinka", nil)
	for source, dir := range map[string]string{t.TempDir(): t.TempDir(), task: task} {
		if _, err := Import(source, dir); !jsonfile.IsProblem(err) {
			t.Errorf("got %v", err)
		}
	}
}
