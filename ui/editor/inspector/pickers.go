package inspector

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"cultivar/agents"
	"cultivar/core"
	"cultivar/core/candidates/files"
	"cultivar/core/project"
	"cultivar/core/workflow"
	"cultivar/ui/style"
)

const (
	projectModel = "The project's model"
	maxOffered   = 300 // files
)

func (f *form) variablePicker(picked func(name string)) *style.Button {
	button := style.NewButton("", "variable", nil).WithTip("Insert a variable that is set by now")
	button.OnTapped = func() {
		var items []*fyne.MenuItem
		for _, name := range f.available() {
			items = append(items, fyne.NewMenuItem(name, func() { picked(name) }))
		}
		button.ShowMenu(items...)
	}
	return button
}

// modelPicker asks the back end for its models only when it is pressed.
func (f *form) modelPicker(entry *line) fyne.CanvasObject {
	button := style.NewButton("", style.IconDown, nil).WithTip("Choose a model")
	item := func(label, name string) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() { entry.SetText(name) })
	}
	button.OnTapped = func() {
		button.Disable()
		p := f.subject.Project
		style.Go(f.do, func() ([]string, error) { return models(p) }, func(names []string, err error) {
			button.Enable()
			items := []*fyne.MenuItem{item(projectModel, "")}
			for _, name := range names {
				items = append(items, item(name, name))
			}
			if err != nil {
				items = append(items, &fyne.MenuItem{Label: style.Elide(err.Error(), 420, style.BodySize, fyne.TextStyle{}), Disabled: true})
			}
			items = append(items, fyne.NewMenuItemSeparator())
			for _, backend := range agents.Backends() {
				items = append(items, item(backend.Title, backend.Name))
			}
			button.ShowMenu(items...)
		})
	}
	return button
}

// models lists those that the project names, then those that its back end suggests.
func models(p *project.Project) (names []string, err error) {
	agent, err := core.OpenAgent(p)
	if err != nil {
		return nil, err
	}
	for _, choice := range agent.Config().Models {
		names = append(names, choice.Label())
	}
	if !core.Trusted(p) { // asking would send the user's key to an address that the project chose
		return names, nil
	}
	suggested, err := agent.Models(context.Background(), "")
	return append(names, suggested...), err
}

// pickFiles ticks off files of the seed, and keeps the globs that were typed.
func (f *form) pickFiles(title string, entry *line) {
	p, listed := f.subject.Project, workflow.Config{"": entry.Text}.List("")
	style.Go(f.do, func() ([]string, error) { return seedFiles(p) }, func(found []string, err error) {
		found = slices.DeleteFunc(found, func(name string) bool { return slices.Contains(listed, name) })
		ticks := widget.NewCheckGroup(slices.Concat(listed, found), nil)
		ticks.Selected = listed
		var body fyne.CanvasObject = style.Boxed(container.NewScroll(ticks), 300)
		if err != nil {
			body = style.Column(style.Gap, style.Callout(style.Warning, err.Error()), body)
		}
		style.ShowDialog(f.window, title, style.DialogWidth, body, style.Cancel,
			style.Choice{Label: "Choose", Do: func() { entry.SetText(strings.Join(ticks.Selected, ", ")) }})
	})
}

// seedFiles lists the files and folders that an experiment starts with, the shallow ones first.
func seedFiles(p *project.Project) (names []string, err error) {
	if p.Candidate.Kind != "files" {
		return nil, nil
	}
	kind, err := files.Open(p)
	if err != nil {
		return nil, err
	}
	seed := os.DirFS(kind.Seed())
	for folders := []string{"."}; len(folders) > 0 && len(names) < maxOffered; folders = folders[1:] {
		entries, err := fs.ReadDir(seed, strings.TrimSuffix(folders[0], "/"))
		if err != nil {
			return names, err
		}
		for _, entry := range entries {
			name := strings.TrimPrefix(folders[0], ".") + entry.Name()
			if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__pycache__" {
				continue
			} else if entry.IsDir() {
				name += "/"
				folders = append(folders, name)
			}
			names = append(names, name)
		}
	}
	return names[:min(len(names), maxOffered)], nil
}
