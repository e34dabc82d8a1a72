// Package importer turns the task folders of OpenEvolve and ShinkaEvolve into projects.
package importer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cultivar/core/jsonfile"
	"cultivar/core/project"
)

// format is one tool's way to lay out a task.
type format struct {
	name string
	// find returns the names of the program and the evaluator, or empty ones.
	find func(folder string) (program, evaluator string)
	// sections are the top-level keys that mark a YAML file as this tool's settings.
	sections []string
	convert  func(*task) error
}

var formats = []format{openEvolve, shinkaEvolve}

// Detect names the tool whose task a folder is. It returns "" for any other folder,
// and for one that is already a project.
func Detect(folder string) string {
	if p, err := project.Load(folder); err == nil && p.Evaluator.Command+p.Evaluator.Worker+p.Evaluator.Builtin != "" {
		return ""
	}
	return recognize(folder).format.name
}

func recognize(folder string) *task {
	for _, f := range formats {
		if program, evaluator := f.find(folder); program != "" && evaluator != "" {
			return &task{format: f, folder: folder, program: program, evaluator: evaluator}
		}
	}
	return &task{}
}

// Notes tell the user what an import did.
type Notes struct {
	Format     string
	Carried    []string
	NotCarried []string
}

func (n Notes) String() string {
	text := "Imported from " + n.Format + ".\n\nCarried over:\n- " + strings.Join(n.Carried, "\n- ") + "\n"
	if len(n.NotCarried) > 0 {
		text += "\nNot carried over:\n- " + strings.Join(n.NotCarried, "\n- ") + "\n"
	}
	return text
}

// Import makes a project in dir, which must be new or empty, from a task's folder or
// from one of the YAML files in it. It changes and runs nothing of the task.
func Import(source, dir string) (Notes, error) {
	t, err := openTask(source)
	if err != nil {
		return Notes{}, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return Notes{}, err
	}
	if held, err := os.ReadDir(dir); len(held) > 0 || err != nil && !os.IsNotExist(err) {
		return Notes{}, &jsonfile.Problem{File: dir, Message: "it already holds something; name a new folder for the project"}
	}
	if err := t.format.convert(t); err != nil {
		return Notes{}, err
	}
	if err := t.settings.err; err != nil {
		return Notes{}, err
	}
	t.noteTheRest()
	if err := t.write(dir); err != nil {
		written, _ := os.ReadDir(dir) // it was empty, so all of it is this import's
		for _, item := range written {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, item.Name())))
		}
		return Notes{}, err
	}
	return t.Notes, nil
}

func openTask(source string) (*task, error) {
	folder, err := filepath.Abs(source)
	if err != nil {
		return nil, err
	}
	var chosen string
	if info, err := os.Stat(folder); err != nil {
		return nil, &jsonfile.Problem{File: source, Message: "there is no such folder"}
	} else if !info.IsDir() {
		folder, chosen = filepath.Dir(folder), filepath.Base(folder)
	}
	if folder, err = filepath.EvalSymlinks(folder); err != nil {
		return nil, err
	}
	t := recognize(folder)
	if t.Format = t.format.name; t.Format == "" {
		return nil, &jsonfile.Problem{File: folder, Message: "not a task: OpenEvolve's has initial_program.* and evaluator.py, ShinkaEvolve's has initial.* and evaluate.py"}
	}
	return t, t.loadSettings(chosen)
}

// loadSettings reads the chosen YAML file, else config.yaml, else the first that is the tool's.
func (t *task) loadSettings(chosen string) (err error) {
	var found []string
	for _, name := range matching(t.folder, "config.yaml", "config.yml", "*.yaml", "*.yml") {
		s, err := readSettings(filepath.Join(t.folder, name))
		if err != nil && strings.HasPrefix(name, "config.") && !isYAML(chosen) {
			return err
		}
		if err == nil && slices.ContainsFunc(t.format.sections, s.has) {
			found = append(found, name)
		}
	}
	t.settings = &settings{values: map[string]any{}}
	if !isYAML(chosen) {
		if len(found) == 0 {
			return nil
		}
		chosen = found[0]
	}
	if others := slices.DeleteFunc(found, func(name string) bool { return name == chosen }); len(others) > 0 {
		t.skip("the settings in %s; import one of these files instead of the folder to use it", strings.Join(others, ", "))
	}
	t.carry("settings from %s", chosen)
	t.settings, err = readSettings(filepath.Join(t.folder, chosen))
	return err
}

func isYAML(name string) bool { return filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml" }

// matching lists a folder's files in the order of the patterns that they match.
func matching(folder string, patterns ...string) (names []string) {
	items, _ := os.ReadDir(folder) // what cannot be read is no task
	for _, pattern := range patterns {
		for _, item := range items {
			if ok, _ := filepath.Match(pattern, item.Name()); ok && !item.IsDir() && !slices.Contains(names, item.Name()) {
				names = append(names, item.Name())
			}
		}
	}
	return names
}

func firstMatching(folder string, patterns ...string) string {
	for _, name := range matching(folder, patterns...) {
		if !slices.Contains([]string{".bak", ".orig", ".pyc"}, filepath.Ext(name)) && !strings.HasSuffix(name, "~") {
			return name
		}
	}
	return ""
}

func (t *task) carry(format string, args ...any) {
	t.Carried = append(t.Carried, fmt.Sprintf(format, args...))
}

func (t *task) skip(format string, args ...any) {
	t.NotCarried = append(t.NotCarried, fmt.Sprintf(format, args...))
}
