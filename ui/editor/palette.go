package editor

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"cultivar/core/workflow"
	"cultivar/ui/editor/board"
	"cultivar/ui/style"
)

const paletteWidth = 178

// palette lists the node types by group.
type palette struct {
	panel fyne.CanvasObject
	items map[string]*paletteItem // by type
}

func newPalette(e *Editor) *palette {
	p, list := &palette{items: map[string]*paletteItem{}}, style.Column(0)
	var group workflow.Group
	for _, spec := range e.catalog.Sorted() {
		if spec.Group != group {
			group = spec.Group
			list.Add(style.Pad(style.Gap, 0, style.Sized(0, 28, style.Heading(string(group)))))
		}
		p.items[spec.Type] = newPaletteItem(e, spec)
		list.Add(p.items[spec.Type])
	}
	search := style.NewButton("Add a node", style.IconAdd, e.action(addAction).perform).WithTip(e.action(addAction).tip())
	scroll := container.NewVScroll(style.Pad(6, style.Tight, list))
	p.panel = style.On(style.Panel, style.Sized(paletteWidth, 0, style.Frame(style.Toolbar(style.Grow(search)), nil, nil, nil, scroll)))
	return p
}

// paletteItem adds its type where it is dragged to, or beside the selection when it is clicked.
type paletteItem struct {
	widget.BaseWidget
	editor *Editor
	spec   *workflow.Spec
	button *style.Pressable
}

func newPaletteItem(e *Editor, spec *workflow.Spec) *paletteItem {
	glyph, ink := board.Look(spec)
	row := style.Pad(style.Gap, 3, style.Row(style.Gap, style.Picture(glyph.In(ink), 16), style.Grow(style.NewText(spec.Title).Sized(12.5).Elided())))
	item := &paletteItem{editor: e, spec: spec, button: style.NewPressable(row, func() { e.add(spec, e.nextSpot(false)) })}
	item.button.Tip = spec.Help
	item.ExtendBaseWidget(item)
	return item
}

func (item *paletteItem) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(item.button)
}

func (item *paletteItem) Dragged(drag *fyne.DragEvent) {
	style.HideTooltip()
	canvas := item.editor.board
	canvas.Offer(item.spec, drag.AbsolutePosition.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(canvas)))
}

func (item *paletteItem) DragEnd() {
	if spot, over := item.editor.board.Drop(); over {
		item.editor.add(item.spec, spot)
	}
}
