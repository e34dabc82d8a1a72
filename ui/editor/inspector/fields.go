package inspector

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/style"
)

// field returns the input for a setting, with its label, problems and help.
func (f *form) field(field workflow.Field) fyne.CanvasObject {
	settings := layout.SpecOf(f.catalog, f.node()).Settings(f.node())
	heading := style.Row(0, style.Grow(style.NewText(field.Label).Sized(12).Bold()))
	var input fyne.CanvasObject
	switch field.Kind {
	case workflow.Bool:
		if field.Default == nil {
			input = f.choice(field, []string{"true", "false"}, settings.Text(field.Key))
		} else {
			heading.Hide()
			input = f.check(field, settings.Bool(field.Key))
		}
	case workflow.Choice:
		input = f.choice(field, field.Choices, settings.Text(field.Key))
	case workflow.Prose, workflow.Template, workflow.Shell, workflow.Python, workflow.Script, workflow.JSON:
		input = f.longText(field, settings.Text(field.Key), heading)
	default:
		input = f.shortText(field, settings)
	}
	return style.Column(5, heading, input, f.notesFor(field.Key), style.Help(field.Help))
}

func (f *form) set(field workflow.Field, value any) {
	f.change("Change "+field.Label, field.Key, func(d *edit.Draft, id string) { d.Set(id, field.Key, value) })
}

func (f *form) register(input fyne.Focusable) {
	f.inputs[input] = true
	if f.first == nil {
		f.first = input
	}
}

func (f *form) check(field workflow.Field, on bool) fyne.CanvasObject {
	check := &tick{form: f}
	check.Text, check.Checked, check.OnChanged = field.Label, on, func(on bool) { f.set(field, on) }
	check.ExtendBaseWidget(check)
	f.register(check)
	return style.Pad(-style.Tight, -style.Tight, check)
}

// choice can be left open if the field has no default of its own.
func (f *form) choice(field workflow.Field, choices []string, chosen string) fyne.CanvasObject {
	const open = "(default)"
	list, values := &menu{form: f}, map[string]any{}
	if list.Selected, list.PlaceHolder = chosen, open; field.Default == nil && !field.Required {
		list.Options = []string{open}
	}
	for _, choice := range choices {
		label := cmp.Or(field.Labels[choice], choice)
		if list.Options, values[label] = append(list.Options, label), choice; field.Kind == workflow.Bool {
			values[label] = choice == "true"
		}
		if choice == chosen {
			list.Selected = label
		}
	}
	list.OnChanged = func(label string) { f.set(field, values[label]) }
	list.ExtendBaseWidget(list)
	f.register(list)
	return style.Outlined(list)
}

func (f *form) shortText(field workflow.Field, settings workflow.Config) fyne.CanvasObject {
	text, usual := settings.Text(field.Key), workflow.Config{"": field.Default}.Text("")
	switch field.Kind {
	case workflow.Files, workflow.List, workflow.Variables:
		text = strings.Join(settings.List(field.Key), ", ")
	case workflow.Model:
		usual = projectModel
	}
	entry := f.newLine(text, usual, func(text string) { f.set(field, parse(field.Kind, text)) })
	row := style.Row(style.Tight, style.Grow(entry))
	switch field.Kind {
	case workflow.Model:
		row.Add(f.modelPicker(entry))
	case workflow.Files:
		row.Add(style.NewButton("", style.IconFolder, func() { f.pickFiles(field.Label, entry) }).WithTip("Choose among the seed's files"))
	case workflow.Reference:
		row.Add(f.variablePicker(entry.SetText))
	case workflow.Expression:
		entry.TextStyle.Monospace = true
		row.Add(f.variablePicker(func(name string) {
			f.window.Canvas().Focus(entry)
			for _, letter := range name {
				entry.TypedRune(letter)
			}
		}))
	}
	return row
}

// parse turns what was typed into a setting. What is no number stays as typed, for validation to name.
func parse(kind workflow.FieldKind, text string) any {
	if kind != workflow.Integer && kind != workflow.Number {
		return text
	}
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
		return number
	}
	return text
}
