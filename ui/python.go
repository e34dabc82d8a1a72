package ui

import (
	"context"
	"errors"
	"io"
	"strings"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/ui/settings"
	"cultivar/ui/style"
	"cultivar/ui/task"
)

func (w *workspace) offerPython(p *project.Project, reason error, next func(*project.Project)) {
	packages, lacks := strings.Join(core.Packages(p), ", "), core.Lacks(p)
	pick := style.Choice{Label: "Use my own…", Do: func() {
		path := style.NewPathEntry(w.window, p.Python.Interpreter, style.PickAnyFile)
		body := style.Field("Interpreter, or an environment's folder", path, "It needs "+packages+". Nothing is installed into it.")
		style.ShowDialog(w.window, "Use an existing Python", 560, body, style.Cancel, style.Choice{Label: "Use it", Do: func() {
			w.apply(next, change{path.Path(), []string{"python", "interpreter"}})
		}})
	}}
	create := style.Choice{Label: "Create an environment", Do: func() { w.setUpPython(func() { next(p) }) }}
	text := "It needs " + packages + ". An environment with that can be downloaded into the project's folder, which changes no other Python on this computer."
	if lacks != "" {
		text += " It also needs " + lacks + ", which all your projects then share."
	}
	if errors.Is(reason, core.ErrUnequipped) {
		create.Label = "Set it up"
		style.Ask(w.window, "One more thing to set up", "This project needs "+lacks+". All your projects then share it.", style.Cancel, create)
		return
	}
	if p.Python.Interpreter != "" || p.GlobalVars["venv"] != nil || packages == "" {
		text, create = w.brief(reason), style.Choice{Label: "Show the settings", Do: func() { w.showSettings(settings.PythonTitle) }}
	}
	style.ShowDialog(w.window, "This project needs Python packages", 520, style.NewParagraph(text, style.Foreground), style.Cancel, pick, create)
}

// setUpPython creates the environment and calls next, which may be nil.
func (w *workspace) setUpPython(next func()) {
	w.permit(func() {
		p := w.project
		task.Show(w.window, w.do, "Setting the project up", func(ctx context.Context, progress io.Writer) (string, error) {
			return "The project has all that it needs.", core.Equip(ctx, p, progress)
		}, next)
	})
}
