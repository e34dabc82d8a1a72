package importer

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cultivar/agents"
	"cultivar/core/jsonfile"
	"cultivar/core/python"
)

// task is what was found in a task's folder, in this app's terms.
type task struct {
	Notes
	format             format
	folder             string
	program, evaluator string
	settings           *settings

	statement                   string
	adapter                     string
	arguments                   []string // for the adapter, after the evaluator and the program
	agent                       agents.Config
	timeout, usd                float64
	evaluations, workers, seed  int
	islands, migrateEvery, bins int
	niches                      []string
}

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// read returns a file of the task, or "" if there is none.
func (t *task) read(name string) string {
	text, _, _ := jsonfile.ReadText(filepath.Join(t.folder, name), jsonfile.MaxBytes) // copying reports what cannot be read
	return text
}

func (t *task) addModel(choice agents.Choice) {
	choice.Backend = "openai"
	all := t.agent
	if all.Models = append(slices.Clip(all.Models), choice); choice.Model == "" {
		t.skip("a model with no name")
	} else if err := all.Validate(); err != nil {
		t.skip("the model %s: %v", choice.Model, err)
	} else {
		t.agent = all
		t.carry("the model %s at %s, with the key in %s", choice.Model, cmp.Or(choice.BaseURL, "OpenAI"), cmp.Or(choice.KeyVariable, "OPENAI_API_KEY"))
	}
}

var (
	importLine = regexp.MustCompile(`(?m)^[ \t]*(?:from|import)[ \t]+([\w.]+)`)
	standIns   = []string{"openevolve.evaluation_result", "shinka.core", "shinka.core.wrap_eval"}
	// commonPackages are what tasks import without listing them, by module.
	commonPackages = map[string]string{
		"numpy": "numpy", "scipy": "scipy", "pandas": "pandas", "sklearn": "scikit-learn",
		"sympy": "sympy", "networkx": "networkx", "yaml": "pyyaml", "psutil": "psutil",
	}
)

func (t *task) imports() (modules []string) {
	for _, match := range importLine.FindAllStringSubmatch(t.read(t.evaluator)+"\n"+t.read(t.program), -1) {
		modules = append(modules, match[1])
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}

func isTool(name string) bool {
	return strings.HasPrefix(name, "openevolve") || strings.HasPrefix(name, "shinka")
}

// packages lists those in requirements.txt, and the common ones that the task imports.
func (t *task) packages() (packages []string) {
	for line := range strings.Lines(t.read("requirements.txt")) {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" || isTool(line) {
			continue
		} else if python.IsRequirement(line) {
			packages = append(packages, line)
		} else {
			t.skip("a line of requirements.txt that is not a plain package: %.40s", strings.Fields(line)[0])
		}
	}
	for _, module := range t.imports() {
		top, _, _ := strings.Cut(module, ".")
		name := commonPackages[top]
		if !slices.ContainsFunc(packages, func(listed string) bool { return strings.HasPrefix(strings.ToLower(listed), name) }) && name != "" {
			packages = append(packages, name)
		}
	}
	return packages
}

var scriptPart = regexp.MustCompile(`(?ms)^if __name__ ==.*|^[^\n]*(default=|help=)[^\n]*|#[^\n]*|""".*?"""`)

// readsOriginal reports whether the evaluator loads the initial program itself, as one
// that measures a speed-up does.
func (t *task) readsOriginal() bool {
	return slices.Contains(t.imports(), strings.TrimSuffix(t.program, ".py")) ||
		strings.Contains(scriptPart.ReplaceAllString(t.read(t.evaluator), ""), t.program)
}

func (t *task) noteTheRest() {
	if t.statement == "" {
		t.skip(`a task statement, since none is written out; describe the task under "task" in config.json`)
	} else {
		t.carry("the task statement")
	}
	if len(t.agent.Models) == 0 {
		t.skip("a model; choose an agent before running")
	}
	for _, module := range t.imports() {
		if isTool(module) && !slices.Contains(standIns, module) {
			t.skip("the module %s, which the task imports; install %s itself to run it", module, t.Format)
		}
	}
	for _, name := range []string{t.program, t.evaluator} {
		if t.holdsKey(name) {
			t.carry("what looks like a key, in %s; agents can read it there, so take it out and use sandbox.keep_env", name)
		}
	}
	if left := slices.Sorted(maps.Keys(t.settings.values)); len(left) > 0 {
		t.skip("these settings: %s", strings.Join(left, ", "))
	}
}
