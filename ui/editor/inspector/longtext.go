package inspector

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"cultivar/core"
	"cultivar/core/workflow"
	"cultivar/ui/style"
	"cultivar/ui/textarea"
)

var syntaxFiles = map[workflow.FieldKind]string{
	workflow.Python: "node.py", workflow.Script: "node.py", workflow.Shell: "node.sh", workflow.JSON: "node.json",
}

func templated(kind workflow.FieldKind) bool {
	return kind == workflow.Template || kind == workflow.Shell
}

// mention is how a kind of text refers to a variable. It is empty if it cannot.
func mention(kind workflow.FieldKind, name string) string {
	switch {
	case templated(kind):
		return "{" + name + "}"
	case kind == workflow.Python:
		return `context["` + name + `"]`
	case kind == workflow.Script:
		return name
	}
	return ""
}

func (f *form) newArea(field workflow.Field, text string) *textarea.Area {
	area := textarea.New(text)
	area.Filename, area.Placeholders = syntaxFiles[field.Kind], templated(field.Kind)
	area.OnChanged = func(text string) { f.set(field, text) }
	return area
}

// longText returns a small editor, and puts the buttons that go with it in a heading.
func (f *form) longText(field workflow.Field, text string, heading *fyne.Container) fyne.CanvasObject {
	area := f.newArea(field, text)
	area.OnEscape, area.OnScrollPast = f.host.Focus, f.scroll.Scrolled
	area.OnFocus = func() { f.reveal(area) }
	f.register(area)
	if mention(field.Kind, "name") != "" {
		heading.Add(small(f.variablePicker(func(name string) { f.insert(area, mention(field.Kind, name)) })))
	}
	tip := "Open in a large editor"
	if templated(field.Kind) {
		tip += ", with a preview"
	}
	heading.Add(small(style.IconButton("fit", tip, func() { f.enlarge(field, area) })))
	rows := min(max(strings.Count(text, "\n")+len(text)/36+2, 4), 12)
	return style.Sized(0, textarea.Height(rows), area)
}

func small(button *style.Button) fyne.CanvasObject {
	button.Quiet().Ink = style.Muted
	return style.Sized(26, 22, button)
}

func (f *form) insert(area *textarea.Area, text string) {
	area.Insert(text)
	f.window.Canvas().Focus(area)
}

// enlarge opens a field in a dialog that fills the window.
func (f *form) enlarge(field workflow.Field, inline *textarea.Area) {
	area, room := f.newArea(field, inline.Text()), f.window.Canvas().Size()
	area.Roomy = true
	var side fyne.CanvasObject
	if mention(field.Kind, "name") != "" {
		side = f.variableList(func(name string) { f.insert(area, mention(field.Kind, name)) })
	}
	body, preview := titled(field.Label, area), style.Loader[string]{Do: f.do}
	if templated(field.Kind) {
		body = container.NewGridWithColumns(2, body, f.previewOf(area, &preview))
	}
	content := style.Column(style.Gap, style.Sized(0, max(room.Height-230, 160), style.Frame(nil, nil, nil, side, body)), style.Help(field.Help))
	dialog := style.ShowDialog(f.window, f.title(f.node()), room.Width-80, content, style.Choice{Label: "Done"})
	area.OnEscape = dialog.Hide
	dialog.OnClosed = func() {
		preview.Cancel()
		inline.SetText(area.Text())
		f.window.Canvas().Focus(inline)
	}
	f.window.Canvas().Focus(area)
}

func titled(title string, content fyne.CanvasObject) *fyne.Container {
	return style.Frame(style.Pad(2, 5, style.Heading(title)), nil, nil, nil, content)
}

// previewOf shows a template filled in, as it is typed.
func (f *form) previewOf(area *textarea.Area, loader *style.Loader[string]) fyne.CanvasObject {
	view, save := style.NewCodeView(), area.OnChanged
	render := func(text string) {
		project, values := f.subject.Project, f.status.Context
		loader.Load(func(context.Context) (string, error) { return core.Preview(project, text, values) }, func(rendered string, err error) {
			if err != nil {
				rendered = "It cannot be filled in: " + err.Error()
			}
			view.Update(style.Prose(rendered))
		})
	}
	area.OnChanged = func(text string) {
		save(text)
		render(text)
	}
	render(area.Text())
	title := "Preview, with the run's values"
	if f.status.Context == nil {
		title = "Preview; a run fills in the rest"
	}
	return titled(title, style.Boxed(view, 0))
}

func (f *form) variableList(picked func(name string)) fyne.CanvasObject {
	list := style.Column(0)
	for _, name := range f.available() {
		list.Add(style.NewPressable(style.Pad(style.Gap, 3, style.NewText(name).Sized(12).Mono().Elided()), func() { picked(name) }))
	}
	return style.Sized(190, 0, style.Pad(style.Tight, 0, titled("Variables here", container.NewVScroll(list))))
}
