package files

import (
	"path"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"cultivar/ui/style"
)

const indent = 14

// treeList draws the rows that are in view, and takes the keyboard.
type treeList struct {
	widget.List
	view *View
}

func newTreeList(v *View) *treeList {
	l := &treeList{view: v}
	l.HideSeparators = true
	l.Length = func() int { return len(v.tree.rows) }
	l.CreateItem = func() fyne.CanvasObject {
		item := &rowItem{view: v}
		item.ExtendBaseWidget(item)
		return item
	}
	l.UpdateItem = func(i widget.ListItemID, object fyne.CanvasObject) {
		if item := object.(*rowItem); i < len(v.tree.rows) {
			item.row = v.tree.rows[i]
			item.Refresh()
		}
	}
	l.ExtendBaseWidget(l)
	return l
}

// FocusGained leaves out the list's own cursor: here the keys move the selection.
func (l *treeList) FocusGained() {}

func (l *treeList) TypedKey(event *fyne.KeyEvent) {
	v := l.view
	at := v.tree.index(v.selected)
	switch event.Name {
	case fyne.KeyDown:
		v.selectRow(at + 1)
	case fyne.KeyUp:
		v.selectRow(at - 1)
	case fyne.KeyRight, fyne.KeyReturn, fyne.KeySpace:
		if at >= 0 && v.tree.rows[at].Dir {
			v.setOpen(v.selected, event.Name == fyne.KeyRight || !v.open[v.selected])
		}
	case fyne.KeyLeft:
		if at >= 0 && v.open[v.selected] {
			v.setOpen(v.selected, false)
		} else {
			v.selectRow(v.tree.index(path.Dir(v.selected)))
		}
	case fyne.KeyF2:
		v.rename()
	case fyne.KeyDelete:
		v.delete()
	}
}

func (l *treeList) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut.(type) {
	case *fyne.ShortcutCopy:
		l.view.copied = l.view.selected
	case *fyne.ShortcutPaste:
		l.view.paste()
	case *fyne.ShortcutUndo:
		l.view.restore()
	}
}

type rowItem struct {
	widget.BaseWidget
	view *View
	row  row
}

func (r *rowItem) Tapped(*fyne.PointEvent) {
	v, tapped := r.view, r.row
	v.Window.Canvas().Focus(v.list)
	if tapped.Dir {
		v.setOpen(tapped.path, !v.open[tapped.path])
	}
	v.choose(tapped.path, func() {})
}

func (r *rowItem) TappedSecondary(event *fyne.PointEvent) {
	v := r.view
	v.choose(r.row.path, func() {
		widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", v.menu()...), v.Window.Canvas(), event.AbsolutePosition)
	})
}

func (r *rowItem) CreateRenderer() fyne.WidgetRenderer {
	mark, name := style.NewBox("", "", 5), style.NewText("").Elided()
	arrow, icon, margin := style.Picture(nil, 12), style.Picture(nil, 16), style.Picture(nil, 0)
	return style.Painted(func() {
		mark.Fill, arrow.Hidden, name.Text = "", !r.row.Dir, r.row.Name
		if r.row.path == r.view.selected {
			mark.Fill = theme.ColorNameSelection
		}
		switch {
		case r.row.Dir && r.view.open[r.row.path]:
			arrow.Resource = style.IconDown.In(style.Muted)
		case r.row.Dir:
			arrow.Resource = style.IconForward.In(style.Muted)
		}
		icon.Resource = iconOf(r.row)
		margin.SetMinSize(fyne.NewSize(float32(r.row.depth*indent), 1))
	}, mark, style.Sized(0, 22, style.Row(style.Tight+1, margin, style.Sized(12, 12, arrow), icon, style.Grow(name))))
}

func iconOf(r row) fyne.Resource {
	switch {
	case r.Link:
		return style.IconLink.In(style.Muted)
	case r.Dir:
		return style.IconFolder.In(style.Accent)
	}
	switch formatOf(r.Name) {
	case imageFormat:
		return style.IconImage.In(style.Muted)
	case tableFormat:
		return style.IconTable.In(style.Muted)
	}
	if strings.Contains(" .py .sh .go .json .c .cpp .rs .jl .R .js ", " "+path.Ext(r.Name)+" ") {
		return style.IconCode.In(style.Muted)
	}
	return style.IconFile.In(style.Muted)
}
