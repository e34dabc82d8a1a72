package results

import (
	"image/color"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"cultivar/core/store"
	"cultivar/ui/charts"
	"cultivar/ui/style"
)

const (
	rowHeight  = 24
	dotsWidth  = 28
	maxColumns = 7
)

// table shows a listing. Only the rows in view have widgets.
type table struct {
	widget.List
	content  fyne.CanvasObject
	head     *fyne.Container
	listing  *listing
	order    order
	selected int
	pick     func(seq int)
	onSorted func()
}

func newTable(pick func(seq int), onSorted func()) *table {
	t := &table{listing: &listing{}, order: order{by: fitnessColumn}, pick: pick, onSorted: onSorted}
	t.head = container.New(cellLayout{t})
	t.Length = func() int { return len(t.listing.rows) }
	t.CreateItem = func() fyne.CanvasObject { return newRow(t) }
	t.UpdateItem = func(index int, item fyne.CanvasObject) {
		item.(*row).show(t.listing.snapshot.At(int(t.listing.rows[index])))
	}
	t.HideSeparators = true
	t.ExtendBaseWidget(t)
	t.content = style.Frame(style.Column(0, t.head, style.Rule()), nil, nil, nil, t)
	return t
}

func (t *table) show(l *listing) {
	old := t.listing
	if t.listing = l; !slices.Equal(l.columns, old.columns) {
		t.buildHead()
	}
	t.Refresh()
	t.keepPlace(old)
}

// keepPlace holds the rows still under the reader's eye as others arrive above them.
func (t *table) keepPlace(old *listing) {
	const pitch = rowHeight + style.Tight
	offset := t.GetScrollOffset()
	if top := int(offset / pitch); offset > 0 && top < len(old.rows) && old.snapshot.Run.ID == t.listing.snapshot.Run.ID {
		if row := t.listing.rowOf(int(old.rows[top])); row >= 0 && row != top {
			t.ScrollToOffset(offset + float32(row-top)*pitch)
		}
	}
}

func (t *table) buildHead() {
	var titles []fyne.CanvasObject
	for _, c := range t.listing.columns {
		title := style.Row(style.Tight, style.Heading(c.title))
		if c == t.order.by {
			title.Add(style.Picture(map[bool]style.Glyph{false: style.IconDown, true: style.IconUp}[t.order.reversed].In(style.Accent), 12))
		}
		button := style.NewPressable(title, func() { t.sortBy(c) })
		button.Tip = "Sort by " + strings.ToLower(c.title)
		titles = append(titles, button)
	}
	style.Replace(t.head, titles...)
}

func (t *table) sortBy(c *column) {
	t.order = order{c, c == t.order.by && !t.order.reversed}
	t.buildHead()
	t.ScrollToTop()
	t.onSorted()
}

func (t *table) setSelected(seq int) {
	if seq != t.selected {
		t.selected = seq
		t.Refresh()
	}
}

func (t *table) reveal() {
	if row := t.listing.rowOf(t.selected); row >= 0 {
		t.ScrollTo(row)
	}
}

// FocusGained does nothing: the selection is the keyboard's place, and the list's own would be a second one.
func (t *table) FocusGained() {}

// TypedKey moves the selection.
func (t *table) TypedKey(key *fyne.KeyEvent) {
	all, page := len(t.listing.rows), int(t.Size().Height/(rowHeight+style.Tight))
	steps := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -all, fyne.KeyEnd: all}
	if step := steps[key.Name]; step != 0 && all > 0 {
		t.pick(int(t.listing.rows[min(max(t.listing.rowOf(t.selected)+step, 0), all-1)]))
	}
}

// cellLayout puts one object in each of the table's columns.
type cellLayout struct{ table *table }

func (cellLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, rowHeight) }

func (l cellLayout) Layout(cells []fyne.CanvasObject, size fyne.Size) {
	x := float32(dotsWidth)
	for i, c := range l.table.listing.columns[:min(len(cells), len(l.table.listing.columns))] {
		width := c.width
		if width == 0 {
			width = size.Width - x
		}
		cells[i].Move(fyne.NewPos(x, 0))
		cells[i].Resize(fyne.NewSize(max(0, min(width, size.Width-x)-style.Gap), size.Height))
		x += width
	}
}

// row shows one experiment.
type row struct {
	widget.BaseWidget
	table    *table
	seq      int
	backdrop *canvas.Rectangle
	dot      *canvas.Circle
	cells    *fyne.Container
}

func newRow(t *table) *row {
	r := &row{table: t, backdrop: &canvas.Rectangle{CornerRadius: 5}, dot: &canvas.Circle{StrokeWidth: 1.5}, cells: container.New(cellLayout{t})}
	for range maxColumns {
		r.cells.Objects = append(r.cells.Objects, style.NewText("").Sized(12.5).Elided())
	}
	r.dot.Move(fyne.NewPos(10, rowHeight/2-5))
	r.dot.Resize(fyne.NewSquareSize(10))
	r.ExtendBaseWidget(r)
	return r
}

func (r *row) show(e *store.Experiment) {
	l := r.table.listing
	r.seq, r.backdrop.FillColor = e.Seq, color.Transparent
	if e.Seq == r.table.selected {
		r.backdrop.FillColor = style.Color(style.Selection)
	}
	r.dot.FillColor, r.dot.StrokeColor = color.Transparent, style.Color(statusInk(e))
	if e.Status == store.StatusScored && !e.Infeasible {
		r.dot.FillColor = charts.Theme(style.Dark()).Shade(l.ranking.Shade(e.Fitness))
		r.dot.StrokeColor = r.dot.FillColor
	}
	r.backdrop.Refresh()
	r.dot.Refresh()
	r.cells.Layout.Layout(r.cells.Objects, r.cells.Size())
	for i, cell := range r.cells.Objects {
		switch text := cell.(*style.Text); {
		case i >= len(l.columns):
			text.SetText("")
		case l.columns[i] == statusColumn && e.Seq == l.snapshot.Run.Best:
			text.Set("best", style.Best)
		default:
			text.Set(l.columns[i].text(e), l.columns[i].ink(e))
		}
	}
}

// Tapped selects the row's experiment.
func (r *row) Tapped(*fyne.PointEvent) {
	if on := fyne.CurrentApp().Driver().CanvasForObject(r.table); on != nil {
		on.Focus(r.table)
	}
	r.table.pick(r.seq)
}

func (r *row) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(r.backdrop, container.NewWithoutLayout(r.dot), r.cells))
}
