package inspector

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/camera"
	"cultivar/ui/editor/board"
	"cultivar/ui/style"
)

// The labels of the editor's actions that the panel has buttons for.
const (
	OpenAction      = "Open body"
	TryAction       = "Try this node alone"
	FoldAction      = "Fold into a subloop"
	DuplicateAction = "Duplicate"
	DeleteAction    = "Delete"
	MendAction      = "Remove broken wires"
)

const maxListed = 30 // problems

// form is the Settings tab for one subject.
type form struct {
	*Inspector
	inputs map[fyne.Focusable]bool
	first  fyne.Focusable
	name   *line
	notes  map[string]*fyne.Container // for the problems of each field, and of none
	shown  []workflow.Problem
}

func (f *form) build() fyne.CanvasObject {
	switch subject := f.subject; {
	case f.node() != nil:
		return f.nodeForm(f.node())
	case subject.Wire != nil:
		return f.wireForm(*subject.Wire)
	case len(subject.IDs) > 1:
		return style.Column(style.Gap, style.Title(fmt.Sprintf("%d nodes", len(subject.IDs))),
			f.button(FoldAction, "layers"), f.button(DuplicateAction, style.IconCopy), f.button(DeleteAction, style.IconTrash))
	}
	return f.overview()
}

func (f *form) button(action string, glyph style.Glyph) *style.Button {
	return style.NewButton(action, glyph, func() { f.host.Perform(action) })
}

func (f *form) notesFor(key string) *fyne.Container {
	f.notes[key] = style.Column(style.Tight)
	f.notes[key].Hide()
	return f.notes[key]
}

func (f *form) nodeForm(node *workflow.Node) fyne.CanvasObject {
	spec := layout.SpecOf(f.catalog, node)
	glyph, ink := board.Look(spec)
	f.name = f.newLine(node.Label, spec.Title, func(text string) {
		f.change("Rename", "label", func(d *edit.Draft, id string) {
			d.Update([]string{id}, func(node *workflow.Node) { node.Label = strings.TrimSpace(text) })
		})
	})
	column := style.Column(style.Margin+2,
		style.Column(style.Gap, style.Row(style.Gap, style.Tile(glyph, ink, 32), style.Grow(f.name)), style.Help(spec.Title+". "+spec.Help)),
		f.notesFor(""))
	f.first = nil
	if node.Body != nil {
		column.Add(f.button(OpenAction, style.IconExternal))
	}
	var advanced []workflow.Field
	for _, field := range spec.Fields {
		if field.Advanced {
			advanced = append(advanced, field)
		} else {
			column.Add(f.field(field))
		}
	}
	if len(advanced) > 0 {
		column.Add(f.folded(advanced))
	}
	if !spec.NoInput && !spec.NoOutput {
		column.Add(f.button(TryAction, style.IconFlask))
	}
	return column
}

// folded makes its fields when they are first asked for.
func (f *form) folded(fields []workflow.Field) fyne.CanvasObject {
	body := style.Column(style.Margin + 2)
	body.Hide()
	toggle := style.NewButton("More settings", style.IconForward, nil).Quiet()
	toggle.OnTapped = func() {
		for _, field := range fields[len(body.Objects):] {
			body.Add(f.field(field))
		}
		style.SetVisible(body, !body.Visible())
		toggle.Set(toggle.Label, map[bool]style.Glyph{true: style.IconDown, false: style.IconForward}[body.Visible()])
		f.shown = nil
		f.showProblems()
		f.relayout()
	}
	return style.Column(style.Gap, style.Rule(), style.Row(0, style.Pad(-style.Margin, 0, toggle)), body)
}

// change edits the node. Changes to one key in a row are one step to undo.
func (f *form) change(name, key string, change func(d *edit.Draft, id string)) {
	if f != f.Inspector.form || f.node() == nil {
		return
	}
	id := f.node().ID
	done := f.host.Amend(edit.Step{Name: name, Level: f.subject.Level, Merge: string(f.path().Child(key))}, func(d *edit.Draft) error {
		change(d, id)
		return nil
	})
	if !done {
		f.rebuild(false)
	}
}

func (f *form) wireForm(edge workflow.Edge) fyne.CanvasObject {
	level := edit.Level(f.subject.Graph, f.subject.Level)
	source, target := level.Node(edge.Source), level.Node(edge.Target)
	column := style.Column(style.Margin, style.Title("Wire"),
		style.NewParagraph(fmt.Sprintf("From “%s” to “%s”.", f.title(source), f.title(target)), style.Foreground))
	if layout.SpecOf(f.catalog, source).FreePorts || edge.Label != "" {
		label := f.newLine(edge.Label, "Taken if no other wire is", nil)
		label.OnSubmitted = func(text string) {
			f.host.Amend(edit.Step{Name: "Label wire", Level: f.subject.Level}, func(d *edit.Draft) error {
				return d.Relabel(edge, strings.TrimSpace(text))
			})
			f.host.Reveal(f.subject.Level.Child(edge.Source))
		}
		column.Add(style.Field("Label", label, "The result that sends the run this way. Press Enter to change it."))
	}
	column.Add(style.Help("Drag the wire to another node to move its end. Double-click it to put a node in the middle."))
	column.Add(f.button(DeleteAction, style.IconTrash))
	return column
}

var tips = [][2]string{
	{"Add a node", "Tab, or double-click"},
	{"Pan", "Scroll, or Space and drag"},
	{"Zoom", "+ and −, or " + camera.CommandName + " and scroll"},
	{"Fit everything", "1"},
	{"Tidy up", "L"},
	{"Find a node", camera.CommandName + "+F"},
	{"Everything else", "Right-click"},
}

func (f *form) overview() fyne.CanvasObject {
	title, help := "Workflow", "It runs from Start along the wires. Select a node to see its settings."
	if around := f.subject.Graph.Find(f.subject.Level); around != nil {
		title, help = f.title(around), "This is its body. Escape goes back out."
	}
	column := style.Column(style.Margin, style.Title(title).Elided(), style.Help(help), f.notesFor(""))
	if len(f.subject.Broken) > 0 {
		column.Add(f.button(MendAction, style.IconTrash))
	}
	list := style.Column(6, style.Pad(0, style.Tight, style.Heading("Getting around")))
	for _, tip := range tips {
		list.Add(style.Row(style.Gap, style.Grow(style.NewText(tip[0]).Sized(12)), style.Caption(tip[1])))
	}
	column.Add(list)
	return column
}

// showProblems reports whether anything changed.
func (f *form) showProblems() bool {
	path := f.path()
	problems := slices.DeleteFunc(slices.Clone(f.problems), func(p workflow.Problem) bool {
		return path != "" && p.Path != path && !strings.HasPrefix(string(p.Path), string(path)+"/")
	})
	problems = problems[:min(len(problems), maxListed)]
	if f.notes[""] == nil || slices.Equal(problems, f.shown) {
		return false
	}
	f.shown = problems
	notes := map[string][]fyne.CanvasObject{}
	for _, problem := range problems {
		key, note := f.note(problem)
		notes[key] = append(notes[key], note)
	}
	for key, box := range f.notes {
		style.Replace(box, notes[key]...)
		style.SetVisible(box, len(notes[key]) > 0)
	}
	return true
}

func (f *form) note(problem workflow.Problem) (key string, note fyne.CanvasObject) {
	ink, node := style.Failure, f.subject.Graph.Find(problem.Path)
	if problem.Warning {
		ink = style.Warning
	}
	text := Explain(f.catalog, node, problem)
	switch {
	case node == nil || problem.Path == f.path() && (problem.Field == "" || f.notes[problem.Field] == nil):
		return "", container.NewStack(style.Wash(ink, 6), style.Pad(style.Gap, 6, style.NewParagraph(text, ink)))
	case problem.Path == f.path():
		return problem.Field, style.NewParagraph(withoutHelp(text, fieldOf(f.catalog, node, problem.Field).Help), ink)
	}
	content := style.Pad(style.Gap, 6, style.Column(2, style.NewText(f.title(node)).In(ink).Sized(12).Bold().Elided(), style.Help(text)))
	return "", style.NewPressable(container.NewStack(style.Wash(ink, 6), content), func() { f.host.Reveal(problem.Path) })
}

// withoutHelp drops a remedy that only repeats the help below the field.
func withoutHelp(text, help string) string {
	if fault, remedy, _ := strings.Cut(text, "; "); help != "" && strings.EqualFold(remedy, help) {
		return fault + "."
	}
	return text
}

func fieldOf(catalog workflow.Catalog, node *workflow.Node, key string) workflow.Field {
	for _, field := range layout.SpecOf(catalog, node).Fields {
		if field.Key == key {
			return field
		}
	}
	return workflow.Field{Label: key}
}

// Explain words a problem of a node, which may be nil, with its field named as the form names it.
func Explain(catalog workflow.Catalog, node *workflow.Node, problem workflow.Problem) string {
	if problem.Field == "" || node == nil {
		return style.Capital(problem.Message)
	}
	label := fieldOf(catalog, node, problem.Field).Label
	if strings.HasPrefix(problem.Message, "is ") || strings.HasPrefix(problem.Message, "must ") {
		return label + " " + problem.Message
	}
	return label + ": " + problem.Message
}
