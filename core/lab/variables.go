package lab

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"sync"

	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

// RuntimeFile holds variables that may be changed while a run goes.
const RuntimeFile = "runtime_vars.json"

// Globals reads the user's own variables, which win over a workflow's: those of the
// workflow file, then the config's, then the runtime file's. They are sound even
// if that file is not.
func Globals(p *project.Project, g *workflow.Graph) (map[string]any, error) {
	globals := map[string]any{}
	if p.Evaluator.Command != "" {
		globals["eval_cmd"] = p.Evaluator.Command
	}
	if g != nil {
		maps.Copy(globals, g.Globals)
	}
	maps.Copy(globals, p.GlobalVars)
	runtime, err := RuntimeVariables(p)
	maps.Copy(globals, runtime)
	for name, value := range globals {
		globals[name], _ = template.Storable(value) // it came from JSON
	}
	return globals, err
}

// RuntimeVariables reads the runtime file, which need not exist.
func RuntimeVariables(p *project.Project) (variables map[string]any, err error) {
	file := p.Path(RuntimeFile)
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	data, err := jsonfile.Read(file)
	if err == nil {
		err = jsonfile.Decode(file, "", data, &variables, jsonfile.RefuseUnknown)
	}
	return variables, err
}

// variables keeps the Globals until the runtime file changes.
type variables struct {
	mutex   sync.Mutex
	current map[string]any
	file    fs.FileInfo // nil if there is none
}

// Globals returns the user's own variables as they now stand. The map is read-only.
func (l *Lab) Globals() map[string]any {
	file, _ := os.Stat(l.Project.Path(RuntimeFile))
	v := &l.variables
	v.mutex.Lock()
	defer v.mutex.Unlock()
	unchanged := file == nil && v.file == nil ||
		file != nil && v.file != nil && os.SameFile(file, v.file) && file.ModTime().Equal(v.file.ModTime()) && file.Size() == v.file.Size()
	if v.current != nil && unchanged {
		return v.current
	}
	globals, err := Globals(l.Project, l.Graph)
	if err != nil {
		l.Logger(FromEngine, "").Warnf("The variables stay as they were: %v", err)
	}
	if v.file = file; err == nil || v.current == nil {
		v.current = globals
	}
	return v.current
}
