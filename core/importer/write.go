package importer

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cultivar/agents"
	"cultivar/assets"
	"cultivar/core/candidates/files"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/sandbox"
	"cultivar/sandbox/guard"
)

const (
	seedFolder    = "Branch_example/exp_example"
	adapterFolder = "cultivar_adapter"

	defaultEvaluations = 100
	// defaultTimeout ends a hung candidate where the task sets no limit.
	defaultTimeout = 1800
	// sharedFrom is the size above which a file is linked into experiments, not copied.
	sharedFrom = 1 << 20
)

// config is the part of config.json that an import writes.
type config struct {
	Name      string         `json:"name"`
	Task      string         `json:"task"`
	Workflow  any            `json:"workflow"`
	Seed      int            `json:"seed,omitempty"`
	Workers   int            `json:"workers,omitempty"`
	Candidate map[string]any `json:"candidate"`
	Evaluator map[string]any `json:"evaluator"`
	Agent     agents.Config  `json:"agent"`
	Budget    project.Budget `json:"budget"`
	Python    map[string]any `json:"python,omitempty"`
}

func (t *task) write(dir string) error {
	editable := t.program
	if t.readsOriginal() {
		editable = "evolved_program" + path.Ext(t.program)
		t.carry("%s stays as it is, since the evaluator reads it; agents edit a copy, %s", t.program, editable)
	}
	shared, err := t.writeSeed(filepath.Join(dir, seedFolder), editable)
	if err != nil {
		return err
	}
	c, err := t.config(editable, shared)
	if err != nil {
		return err
	}
	if err := jsonfile.Write(filepath.Join(dir, project.ConfigName), c); err != nil {
		return err
	}
	p, err := project.Load(dir)
	if err == nil {
		_, err = files.Open(p)
	}
	return errors.Join(err, os.WriteFile(filepath.Join(dir, "README.md"), []byte("# "+c.Name+"\n\n"+t.String()), 0o644))
}

func (t *task) config(editable string, shared []string) (*config, error) {
	workflow, err := t.workflow()
	if err != nil {
		return nil, err
	}
	command := append([]string{"python3", path.Join(adapterFolder, t.adapter), t.evaluator, editable}, t.arguments...)
	c := &config{
		Name: filepath.Base(t.folder), Task: t.statement, Workflow: workflow, Seed: t.seed, Workers: t.workers, Agent: t.agent,
		Candidate: map[string]any{"kind": "files", "edit": []string{editable}},
		Evaluator: map[string]any{"command": sandbox.Quote(command...), "direction": "max", "timeout": cmp.Or(t.timeout, defaultTimeout)},
		Budget:    project.Budget{Evaluations: cmp.Or(t.evaluations, defaultEvaluations), USD: t.usd},
	}
	t.carry("a budget of %d evaluations, each of at most %v seconds", c.Budget.Evaluations, c.Evaluator["timeout"])
	if len(shared) > 0 {
		c.Candidate["shared"] = shared
	}
	if packages := t.packages(); len(packages) > 0 {
		c.Python = map[string]any{"packages": packages}
		t.carry(`the Python packages %s, which "cultivar setup" installs`, strings.Join(packages, ", "))
	}
	if len(c.Agent.Models) == 1 {
		only := c.Agent.Models[0]
		c.Agent.Backend, c.Agent.Model, c.Agent.BaseURL, c.Agent.KeyVariable, c.Agent.Models = only.Backend, only.Model, only.BaseURL, only.KeyVariable, nil
	} else if len(c.Agent.Models) == 0 {
		c.Agent = agents.Config{}
	}
	return c, nil
}

var (
	earlierRuns = regexp.MustCompile(`^(openevolve_output.*|results(_.*)?|\.git|\.?venv)$`)
	writtenKey  = regexp.MustCompile(`(?i)api_?key["']?\]?[ \t]*[:=][ \t]*["']?[\w-]{8,}`)
	// keyFiles hold keys by their name; launchers and settings may.
	keyFiles     = regexp.MustCompile(`^\.env(rc|\..*)?$|\.env$`)
	settingFiles = regexp.MustCompile(`\.(ya?ml|sh)$|^run_evo.*\.py$`)
)

// leavesOut reports what agents should not find in their folder.
func (t *task) leavesOut(name string) bool {
	if earlierRuns.MatchString(name) {
		info, err := os.Stat(filepath.Join(t.folder, name))
		return err == nil && info.IsDir()
	}
	return keyFiles.MatchString(path.Base(name)) || settingFiles.MatchString(name) && t.holdsKey(name)
}

// holdsKey passes over what only stands for a key, such as YOUR_API_KEY: real ones have digits.
func (t *task) holdsKey(name string) bool {
	return slices.ContainsFunc(writtenKey.FindAllString(t.read(name), -1), func(text string) bool { return strings.ContainsAny(text, "0123456789-") })
}

// writeSeed copies the task and adds the adapter. It returns the paths worth sharing.
func (t *task) writeSeed(seed, editable string) (shared []string, err error) {
	adapter, err := adapterFiles()
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(filepath.Join(t.folder, t.program))
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(filepath.Join(t.folder, t.program))
	if err != nil {
		return nil, err
	}
	adapter[editable] = guard.Content{Data: program, Executable: info.Mode()&0o100 != 0}
	if err := os.MkdirAll(filepath.Dir(seed), 0o755); err != nil {
		return nil, err
	}
	dir, _ := os.Stat(filepath.Dir(filepath.Dir(seed))) // just made, perhaps inside the task
	var left []string
	err = guard.Clone(t.folder, seed, guard.Layout{Add: adapter, Skip: func(name string) bool {
		if t.leavesOut(name) {
			left = append(left, name)
			return true
		}
		info, err := os.Lstat(filepath.Join(t.folder, name))
		return err == nil && os.SameFile(info, dir)
	}})
	if err != nil {
		return nil, err
	}
	t.carry("%s and %s, unchanged, in %s", t.program, t.evaluator, seedFolder)
	if slices.Sort(left); len(left) > 0 {
		t.skip("%s: earlier runs, environments and files that hold keys are not copied", strings.Join(left, ", "))
	}
	return bulky(seed, editable)
}

func adapterFiles() (map[string]guard.Content, error) {
	const source = "python/adapter"
	found := map[string]guard.Content{}
	return found, fs.WalkDir(assets.Adapter, source, func(name string, item fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".py" {
			return err
		}
		data, err := fs.ReadFile(assets.Adapter, name)
		found[adapterFolder+strings.TrimPrefix(name, source)] = guard.Content{Data: data}
		return err
	})
}

// bulky lists the data folder and large files, or nothing if the default will do.
func bulky(seed, editable string) (shared []string, err error) {
	listed, err := guard.List(seed, guard.Layout{Skip: guard.Patterns{"data"}.Match})
	for _, file := range listed {
		if file.Size > sharedFrom && file.Path != editable && !strings.ContainsAny(file.Path, "[]{}") {
			shared = append(shared, file.Path)
		}
	}
	if _, missing := os.Lstat(filepath.Join(seed, "data")); missing == nil && len(shared) > 0 {
		shared = append(shared, "data")
	}
	return shared, err
}
