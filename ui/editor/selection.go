package editor

import (
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
)

// selectedNode returns the selected node, if there is exactly one.
func (e *Editor) selectedNode() *workflow.Node {
	if ids := e.board.Selection(); len(ids) == 1 {
		return e.shownLevel().Node(ids[0])
	}
	return nil
}

// onSelection returns an action that changes the selected nodes.
func (e *Editor) onSelection(name string, change func(*edit.Draft, []string)) func() {
	return func() {
		e.edit(name, func(d *edit.Draft) error {
			change(d, e.board.Selection())
			return nil
		})
	}
}

func (e *Editor) toggle(name string, flag func(*workflow.Node) *bool) func() {
	return e.onSelection(name, func(d *edit.Draft, ids []string) { d.Toggle(ids, flag) })
}

func (e *Editor) deleteSelection() {
	if wire := e.board.SelectedWire(); wire != nil {
		e.disconnect(*wire)
	} else {
		e.onSelection("Delete", (*edit.Draft).Remove)()
	}
}

func (e *Editor) disconnect(edges ...workflow.Edge) {
	e.edit("Disconnect", func(d *edit.Draft) error {
		d.Disconnect(edges...)
		return nil
	})
}

func (e *Editor) nudge(way fyne.Delta, far bool) {
	ids, step := e.board.Selection(), float64(layout.Grid/2)
	if far {
		step = 2 * layout.Gap
	}
	e.editAs(edit.Step{Name: "Move", Level: e.level, Merge: "nudge " + strings.Join(ids, " ")}, func(d *edit.Draft) error {
		d.Move(ids, workflow.Point{X: float64(way.DX) * step, Y: float64(way.DY) * step})
		return nil
	})
	e.board.RevealSelection()
}

func (e *Editor) selectAll() {
	var ids []string
	for _, node := range e.shownLevel().Nodes {
		ids = append(ids, node.ID)
	}
	e.board.Select(ids...)
}

func (e *Editor) selectReach(backwards bool) func() {
	return func() { e.board.Select(edit.Reach(e.shownLevel(), e.board.Selection(), backwards)...) }
}

func (e *Editor) copySelection() {
	text, err := edit.Copy(e.shownLevel(), e.board.Selection())
	if err != nil {
		e.board.Say(err.Error())
		return
	}
	fyne.CurrentApp().Clipboard().SetContent(text)
}

func (e *Editor) cutSelection() {
	e.copySelection()
	e.onSelection("Cut", (*edit.Draft).Remove)()
}

func (e *Editor) paste() {
	part, err := edit.ReadClipboard(fyne.CurrentApp().Clipboard().Content())
	if err != nil {
		e.board.Say("The clipboard holds no nodes. Copy some, here or in another window, or the text of a workflow file.")
		return
	}
	edit.Unpile(e.catalog, part)
	at, _ := e.board.Pointer()
	e.insert("Paste", part, layout.Snap(at))
}

func (e *Editor) duplicate() {
	area, _ := e.board.SelectionArea()
	e.insert("Duplicate", edit.Extract(e.shownLevel(), e.board.Selection()), workflow.Point{X: area.Left, Y: area.Top})
}

// insert adds nodes at a point, or at the first place below it where they cover no others.
func (e *Editor) insert(name string, part *workflow.Graph, at workflow.Point) {
	size := layout.Measure(e.catalog, part).Bounds
	at = e.board.Diagram().Vacancy(layout.Rect{Left: at.X, Top: at.Y, Right: at.X + size.Width(), Bottom: at.Y + size.Height()})
	var ids []string
	if e.edit(name, func(d *edit.Draft) (err error) { ids, err = d.Paste(part, at); return err }) {
		e.board.Select(ids...)
		e.board.RevealSelection()
	}
}

func (e *Editor) fold() {
	var id string
	if e.edit("Fold", func(d *edit.Draft) (err error) { id, err = d.Fold(e.board.Selection()); return err }) {
		e.board.Select(id)
	}
}

func (e *Editor) arrange() {
	e.edit("Tidy up", func(d *edit.Draft) error {
		d.Arrange()
		return nil
	})
	e.board.Fit()
}
