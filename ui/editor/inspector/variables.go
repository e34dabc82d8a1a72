package inspector

import (
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
	"github.com/goccy/go-json"

	"cultivar/core"
	"cultivar/core/template"
	"cultivar/core/workflow"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/style"
	"cultivar/ui/textarea"
)

// variables is the tab that shows the context, and changes it.
type variables struct {
	*Inspector
	page  fyne.CanvasObject
	help  *style.Text
	list  *widget.List
	names []string // that the workflow declares; nil until needed
	rows  []variable
}

type variable struct {
	name, brief string
	set         bool
}

func newVariables(in *Inspector) *variables {
	v := &variables{Inspector: in, help: style.Caption("").Elided()}
	v.list = widget.NewList(func() int { return len(v.rows) }, newVariableRow, v.fillRow)
	v.list.OnSelected = func(i int) {
		v.list.UnselectAll()
		v.change(v.rows[i].name)
	}
	v.page = style.Frame(style.Pad(style.Margin, style.Gap, v.help), nil, nil, nil, v.list)
	return v
}

func newVariableRow() fyne.CanvasObject {
	return style.Pad(style.Margin, style.Tight, style.Column(0, style.NewText("").Sized(12).Bold().Elided(), style.Caption("").Mono().Elided()))
}

func (v *variables) fillRow(i int, row fyne.CanvasObject) {
	texts, ink := row.(*fyne.Container).Objects[0].(*fyne.Container).Objects, style.Faint
	if v.rows[i].set {
		ink = style.Muted
	}
	texts[0].(*style.Text).SetText(v.rows[i].name)
	texts[1].(*style.Text).Set(v.rows[i].brief, ink)
}

func (v *variables) values() map[string]any {
	values := map[string]any{}
	for _, layer := range []map[string]any{v.status.Context, v.subject.Graph.Globals, v.subject.Project.GlobalVars, core.Overrides(v.subject.Project)} {
		maps.Copy(values, layer)
	}
	return values
}

func (v *variables) refresh() {
	if v.names == nil {
		v.names = v.available()
	}
	values, help := v.values(), "Click one to see all of it or to change it."
	if node := v.node(); node != nil {
		help = "Set by the time of “" + v.title(node) + "”."
	}
	var set, unset []variable
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if v.node() == nil || slices.Contains(v.names, name) {
			set = append(set, variable{name, excerpt.Ends(template.Text(values[name]), 400), true})
		}
	}
	for _, name := range v.names {
		if _, known := values[name]; !known {
			unset = append(unset, variable{name, "no value until the run sets it", false})
		}
	}
	v.help.SetText(help)
	if rows := append(set, unset...); !slices.Equal(rows, v.rows) {
		v.rows = rows
		v.list.Refresh()
	}
}

func (v *variables) change(name string) {
	project, value := v.subject.Project, v.values()[name]
	area := textarea.New(workflow.Config{"": value}.Text(""))
	save := func(value any) {
		style.ShowError(v.window, "The variable was not changed", core.SetVariable(project, name, value))
		v.refresh()
	}
	choices := []style.Choice{style.Cancel}
	if _, overridden := core.Overrides(project)[name]; overridden {
		choices = append(choices, style.Choice{Label: "Stop overriding", Do: func() { save(nil) }})
	}
	body := style.Column(style.Gap, style.Sized(0, textarea.Height(12), area),
		style.Help("A value that you set here wins over the workflow's, from the next node on, until you stop overriding it."))
	area.OnEscape = style.ShowDialog(v.window, name, style.DialogWidth+120, body,
		append(choices, style.Choice{Label: "Override", Do: func() { save(typed(area.Text(), value)) }})...).Hide
	v.window.Canvas().Focus(area)
}

// typed reads text as JSON, unless it is none or the variable held text.
func typed(text string, before any) (value any) {
	if _, wasText := before.(string); wasText || json.Unmarshal([]byte(strings.TrimSpace(text)), &value) != nil {
		return text
	}
	return value
}
