package editor

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"cultivar/ui/style"
)

const (
	chooserWidth = 380
	chooserRows  = 8
)

// option is one line of a chooser.
type option struct {
	glyph         style.Glyph
	ink           style.ColorName
	title, detail string
	keywords      string // searched, but not shown
	pick          func()
}

// chooser is a list that narrows as one types. Enter picks, and Escape cancels.
type chooser struct {
	widget.Entry
	options, matches []option
	current          int
	list             *widget.List
	popup            *widget.PopUp
	closed           func()
	none             fyne.CanvasObject
}

// choose opens a chooser at a point on the board.
func (e *Editor) choose(prompt string, at fyne.Position, options []option) {
	style.HideTooltip()
	c := &chooser{options: options, matches: options, closed: e.Focus}
	c.PlaceHolder, c.OnChanged, c.Wrapping = prompt, c.narrow, fyne.TextWrap(fyne.TextTruncateClip)
	c.ExtendBaseWidget(c)
	c.list = widget.NewList(func() int { return len(c.matches) }, newOptionRow, c.fillRow)
	c.list.HideSeparators, c.list.OnSelected = true, c.pick
	on := e.options.Window.Canvas()
	c.none = container.NewCenter(style.Caption("Nothing matches"))
	content := style.Frame(style.Pad(style.Tight, style.Tight, c), nil, nil, nil, container.NewStack(c.list, c.none))
	c.popup = widget.NewPopUp(container.NewStack(style.Pad(-style.Tight, -style.Tight, style.NewBox("", theme.ColorNameInputBorder, 0)), content), on)
	c.fit()
	c.popup.ShowAtPosition(fyne.CurrentApp().Driver().AbsolutePositionForObject(e.board).Add(at))
	on.Focus(c)
}

// chooserPlace is where a chooser goes that belongs to no point.
func (e *Editor) chooserPlace() fyne.Position {
	return fyne.NewPos((e.board.Size().Width-chooserWidth)/2, 2*style.Wide)
}

type optionRow struct {
	widget.BaseWidget
	option  option
	current bool
}

func newOptionRow() fyne.CanvasObject {
	row := &optionRow{option: option{glyph: style.IconAdd, ink: style.Muted}}
	row.ExtendBaseWidget(row)
	return row
}

func (r *optionRow) CreateRenderer() fyne.WidgetRenderer {
	light, icon := style.NewBox("", "", 6), style.Picture(nil, 18)
	title, detail := style.NewText("").Elided(), style.Caption("").Elided()
	return style.Painted(func() {
		icon.Resource, title.Text, detail.Text, light.Fill = r.option.glyph.In(r.option.ink), r.option.title, r.option.detail, ""
		if r.current {
			light.Fill = theme.ColorNameSelection
		}
	}, container.NewStack(light, style.Pad(style.Margin, 3, style.Row(style.Margin, icon, style.Grow(style.Column(0, title, detail))))))
}

func (c *chooser) fillRow(i int, object fyne.CanvasObject) {
	row := object.(*optionRow)
	row.option, row.current = c.matches[i], i == c.current
	row.Refresh()
}

// narrow keeps the options that have every word typed, those named so first.
func (c *chooser) narrow(query string) {
	query = strings.ToLower(strings.TrimSpace(query))
	var ranks [5][]option
	for _, option := range c.options {
		title := strings.ToLower(option.title)
		all := title + " " + strings.ToLower(option.detail+" "+option.keywords)
		if !slices.ContainsFunc(strings.Fields(query), func(word string) bool { return !strings.Contains(all, word) }) {
			rank := slices.Index([]bool{title == query, strings.HasPrefix(title, query), strings.Contains(title, query), strings.Contains(all, query), true}, true)
			ranks[rank] = append(ranks[rank], option)
		}
	}
	c.matches = slices.Concat(ranks[:]...)
	c.fit()
	c.moveTo(0)
}

func (c *chooser) fit() {
	style.SetVisible(c.none, len(c.matches) == 0)
	rows := float32(min(max(len(c.matches), 1), chooserRows))
	c.popup.Resize(fyne.NewSize(chooserWidth, c.MinSize().Height+rows*(c.list.MinSize().Height+theme.Padding())+style.Margin))
}

func (c *chooser) moveTo(i int) {
	c.current = max(min(i, len(c.matches)-1), 0)
	c.list.ScrollTo(c.current)
	c.list.Refresh()
}

func (c *chooser) TypedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeyDown:
		c.moveTo(c.current + 1)
	case fyne.KeyUp:
		c.moveTo(c.current - 1)
	case fyne.KeyReturn, fyne.KeyEnter:
		c.pick(c.current)
	case fyne.KeyEscape:
		c.close()
	default:
		c.Entry.TypedKey(key)
	}
}

func (c *chooser) pick(i int) {
	if i < len(c.matches) {
		c.close()
		c.matches[i].pick()
	}
}

func (c *chooser) close() {
	c.popup.Hide()
	c.closed()
}
