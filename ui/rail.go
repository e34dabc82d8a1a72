package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"cultivar/ui/style"
)

// view is one of a workspace's pages.
type view int

const (
	workflowView view = iota
	resultsView
	filesView
	settingsView
	viewCount
)

var (
	viewNames  = [viewCount]string{"Workflow", "Results", "Files", "Settings"}
	viewGlyphs = [viewCount]style.Glyph{style.IconWorkflow, style.IconChart, style.IconFolder, style.IconSettings}
)

// rail switches between the views.
type rail struct {
	content fyne.CanvasObject
	items   [viewCount]railItem
}

type railItem struct {
	button  *style.Pressable
	icon    *canvas.Image
	label   *style.Text
	unsaved *style.Box
}

func newRail(show func(view)) *rail {
	r, column := &rail{}, style.Column(style.Tight)
	for v := range viewCount {
		item := railItem{icon: style.Picture(nil, 21), label: style.NewText(viewNames[v]).Sized(10.5), unsaved: style.NewBox("", "", 3.5)}
		dot := style.Pad(6, 0, style.Column(0, style.Row(0, style.Grow(), style.Sized(7, 7, item.unsaved))))
		face := container.NewStack(style.Column(3, item.icon, container.NewCenter(item.label)), dot)
		item.button = style.NewPressable(style.Pad(0, 7, face), func() { show(v) })
		if r.items[v] = item; v == settingsView {
			column.Add(layout.NewSpacer())
		}
		column.Add(item.button)
	}
	r.content = style.Frame(nil, nil, nil, style.Rule(), style.On(style.Chrome, style.Sized(72, 0, style.Pad(6, 6, column))))
	return r
}

func (r *rail) setCurrent(current view) {
	for v, item := range r.items {
		item.button.Fill, item.label.Ink = "", style.Muted
		if view(v) == current {
			item.button.Fill, item.label.Ink = style.Selection, style.Accent
		}
		item.icon.Resource = viewGlyphs[v].In(item.label.Ink)
		item.button.Refresh()
	}
}

func (r *rail) setUnsaved(v view, unsaved bool) {
	var ink style.ColorName
	if unsaved {
		ink = style.Warning
	}
	if dot := r.items[v].unsaved; dot.Fill != ink {
		dot.Fill = ink
		dot.Refresh()
	}
}
