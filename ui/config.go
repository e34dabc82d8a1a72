package ui

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"

	"cultivar/core"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/ui/style"
)

// change is a new value for a field of the config.
type change struct {
	value any
	path  []string
}

// apply saves changes to the config, and calls next with the result.
func (w *workspace) apply(next func(*project.Project), changes ...change) {
	p, err := project.Load(w.project.File)
	for _, c := range changes {
		if err == nil {
			p, err = p.With(c.value, c.path...)
		}
	}
	if err == nil {
		err = p.Save()
	}
	if err != nil {
		w.explain(err)
		return
	}
	w.adopt(p)
	next(p)
}

func (w *workspace) showSettings(title string) {
	w.showView(settingsView)
	w.settings.Show(title)
}

// explain says why the project cannot run, and leads to where that is mended.
func (w *workspace) explain(err error) {
	const title = "The project cannot run yet"
	problem, ok := errors.AsType[*jsonfile.Problem](err)
	if !ok {
		style.ShowError(w.window, title, err)
		return
	}
	mend := style.Choice{Label: "Show the workflow", Do: func() { w.showView(workflowView) }}
	if problem.File == w.project.File {
		mend = style.Choice{Label: "Show the settings", Do: func() { w.mend(problem.Place) }}
	}
	style.Ask(w.window, title, w.brief(err), style.Choice{Label: "Close"}, mend)
}

func (w *workspace) mend(field string) {
	if w.showView(settingsView); !w.settings.Dirty() {
		w.settings.Reload()
	}
	w.settings.ShowField(field)
}

// withNewFlag ends the advice to start a new run, which is meant for the command line.
const withNewFlag = ` with "--new"`

// brief words an error for the window, naming the project's files without their folder.
func (w *workspace) brief(err error) string {
	return strings.NewReplacer(w.project.Root+"/", "", filepath.Dir(w.project.File)+"/", "", withNewFlag, "").Replace(err.Error())
}

func (w *workspace) settingsSaved(p *project.Project) {
	if p.File != w.project.File {
		w.shell.toasts.show("Saved as "+style.ShortPath(p.File), style.Choice{Label: "Open it", Do: func() { w.shell.openPath(p.File) }})
		return
	}
	style.ShowError(w.window, "The run did not get the variables", w.passVariables(w.project.GlobalVars, p))
	w.adopt(p)
}

// passVariables hands changed variables to a run that is going. Otherwise it
// clears what an earlier run was handed, which would outrank the config.
func (w *workspace) passVariables(before map[string]any, p *project.Project) (err error) {
	for _, variables := range []map[string]any{before, p.GlobalVars} {
		for name := range variables {
			value := p.GlobalVars[name]
			if reflect.DeepEqual(value, before[name]) {
				continue
			}
			if !w.phase.state.Live() {
				value = nil
			}
			err = errors.Join(err, core.SetVariable(p, name, value))
		}
	}
	return err
}
