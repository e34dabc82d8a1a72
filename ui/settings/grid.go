package settings

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/goccy/go-json"

	"cultivar/core/jsonfile"
	"cultivar/ui/style"
)

// maxGridRows keeps a page of live inputs quick to draw.
const maxGridRows = 60

// column is one input of every row of a grid. The form that it is given edits the row.
type column struct {
	title string
	share float32
	input func(row form) fyne.CanvasObject
}

// grid edits a list, or an object if key is set, as a table.
type grid struct {
	path    string
	key     string // the title of the column of names
	columns []column
	add     string // the label of the button that adds a row
	blank   string // a new row's JSON
}

type gridRow struct {
	name string
	draft
}

type gridEditor struct {
	grid
	form  form
	rows  []*gridRow
	table *fyne.Container
}

func (f form) grid(g grid) fyne.CanvasObject {
	e := &gridEditor{grid: g, form: f, table: style.Column(6)}
	members, _ := jsonfile.Members(f.get(g.path))
	if g.key == "" {
		for _, element := range elements(f.get(g.path)) {
			members = append(members, jsonfile.Member{Value: element})
		}
	}
	if len(members) > maxGridRows {
		return style.Callout(style.Running, fmt.Sprintf("There are %d of these, too many for a table. Edit them on the JSON page.", len(members)))
	}
	for _, member := range members {
		e.addRow(member.Key, member.Value)
	}
	add := style.NewButton(g.add, style.IconAdd, func() {
		e.addRow("", []byte(g.blank))
		e.store()
		if on := fyne.CurrentApp().Driver().CanvasForObject(e.table); on != nil {
			style.FocusFirst(e.table.Objects[len(e.rows)], on)
		}
	})
	return style.Column(style.Gap, e.table, style.Row(0, add))
}

func (e *gridEditor) line(name fyne.CanvasObject, cell func(column) fyne.CanvasObject, last fyne.CanvasObject) fyne.CanvasObject {
	var cells []fyne.CanvasObject
	var shares []float32
	if e.key != "" {
		cells, shares = append(cells, name), append(shares, 1.5)
	}
	for _, c := range e.columns {
		cells, shares = append(cells, cell(c)), append(shares, c.share)
	}
	return style.Row(2, style.Grow(style.Shares(6, shares, cells...)), style.Sized(30, 0, last))
}

func (e *gridEditor) addRow(name string, value []byte) {
	if len(e.rows) == 0 {
		title := func(c column) fyne.CanvasObject { return style.Caption(c.title).Elided() }
		e.table.Objects = []fyne.CanvasObject{e.line(style.Caption(e.key), title, style.Grow())}
	}
	row := &gridRow{name, draft{value, e.store}}
	e.rows = append(e.rows, row)
	rowForm := form{draft: &row.draft, window: e.form.window, root: e.form.root, rebuild: func() {}}
	nameEntry := style.NewEntry(name, "")
	nameEntry.OnChanged = func(typed string) {
		row.name = strings.TrimSpace(typed)
		e.store()
	}
	remove := style.IconButton(style.IconClose, "Remove", func() { e.removeRow(row) })
	e.table.Add(e.line(nameEntry, func(c column) fyne.CanvasObject { return c.input(rowForm) }, remove))
	e.table.Refresh()
}

func (e *gridEditor) removeRow(row *gridRow) {
	at := slices.Index(e.rows, row)
	e.rows = slices.Delete(e.rows, at, at+1)
	if e.table.Remove(e.table.Objects[at+1]); len(e.rows) == 0 {
		e.table.RemoveAll()
	}
	e.table.Refresh()
	e.store()
}

// store leaves out rows that have no name yet. A name given twice is kept twice, for the check to refuse.
func (e *gridEditor) store() {
	var members []jsonfile.Member
	var list []json.RawMessage
	for _, row := range e.rows {
		value := row.get("")
		if value == nil {
			value = []byte(e.blank)
		}
		if e.key == "" {
			list = append(list, value)
		} else if row.name != "" {
			members = append(members, jsonfile.Member{Key: row.name, Value: value})
		}
	}
	switch {
	case list != nil:
		e.form.set(e.path, list)
	case members != nil:
		e.form.set(e.path, json.RawMessage(jsonfile.Object(members)))
	default:
		e.form.set(e.path, nil)
	}
}

func cell[T fyne.CanvasObject](title string, share float32, input func(form, string, string) T, path, placeholder string) column {
	return column{title, share, func(row form) fyne.CanvasObject { return input(row, path, placeholder) }}
}

func spaceGrid(path string) grid {
	return grid{path: path, key: "Name", add: "Add a parameter", blank: "{}", columns: []column{
		cell("Min", 0.8, form.number, "min", ""),
		cell("Max", 0.8, form.number, "max", ""),
		cell("Step", 0.6, form.number, "step", ""),
		{"Log", 0.4, func(row form) fyne.CanvasObject { return row.check("log", "", false) }},
		cell("Or choices", 2.2, form.choices, "choices", ""),
		cell("Default", 1, form.value, "default", ""),
	}}
}

// SpaceEditor returns a table for a space of parameters, and a function that returns it as JSON.
func SpaceEditor(space string) (fyne.CanvasObject, func() []byte) {
	f := form{draft: &draft{[]byte(`{"space":` + space + "}"), func() {}}}
	return f.grid(spaceGrid("space")), func() []byte { return f.get("space") }
}
