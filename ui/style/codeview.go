package style

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

const (
	codeSize       = 12
	codeLineHeight = 18
	codeInset      = 6
	maxCopied      = 16 << 20
)

// CodeView shows a Document of any length, read-only. Lines can be selected and copied.
type CodeView struct {
	widget.BaseWidget
	// Numbered adds line numbers.
	Numbered bool
	// Follow keeps the end in view as the document grows, unless the reader has scrolled away.
	Follow bool

	document     Document
	scroll       *container.Scroll
	sheet        *codeSheet
	rows         *fyne.Container
	pool         codePool
	anchor, head int // the ends of the selection, or -1
}

// NewCodeView returns an empty view.
func NewCodeView() *CodeView {
	v := &CodeView{document: Plain(""), rows: container.NewWithoutLayout(), anchor: -1, head: -1}
	v.sheet = &codeSheet{view: v}
	v.sheet.ExtendBaseWidget(v.sheet)
	v.scroll = container.NewScroll(v.sheet)
	v.scroll.OnScrolled = func(fyne.Position) { v.draw() }
	v.ExtendBaseWidget(v)
	return v
}

// Document returns what is shown.
func (v *CodeView) Document() Document { return v.document }

// SetDocument shows another document from its start, or from its end if Follow is set.
func (v *CodeView) SetDocument(document Document) {
	v.anchor, v.head, v.scroll.Offset = -1, -1, fyne.Position{}
	v.show(document, v.Follow)
}

// Update shows a newer state of the same document, and keeps the reader's place.
func (v *CodeView) Update(document Document) { v.show(document, v.following()) }

func (v *CodeView) following() bool {
	return v.Follow && v.scroll.Offset.Y+v.scroll.Size().Height >= v.sheet.Size().Height-codeLineHeight
}

func (v *CodeView) show(document Document, toEnd bool) {
	v.document = document
	size := v.scroll.Size()
	if text, ok := document.(*wrapped); ok && size.Width > 0 {
		text.wrap(max(20, int((size.Width-v.gutter()-Wide)/codeAdvance())))
	}
	v.sheet.Resize(v.sheet.MinSize().Max(size))
	if toEnd {
		v.scroll.Offset.Y = v.sheet.Size().Height - size.Height
	}
	v.scroll.Refresh()
	v.draw()
}

// CreateRenderer implements fyne.Widget.
func (v *CodeView) CreateRenderer() fyne.WidgetRenderer {
	return codeRenderer{widget.NewSimpleRenderer(container.NewStack(container.NewClip(v.rows), v.scroll)), v}
}

type codeRenderer struct {
	fyne.WidgetRenderer
	view *CodeView
}

func (r codeRenderer) Layout(size fyne.Size) {
	following := r.view.following()
	r.WidgetRenderer.Layout(size)
	r.view.show(r.view.document, following)
}

func (r codeRenderer) Refresh() { r.view.Update(r.view.document) }

func (v *CodeView) selected(i int) bool {
	return i >= min(v.anchor, v.head) && i <= max(v.anchor, v.head)
}

// copySelection copies the selected lines, or all of them if none is.
func (v *CodeView) copySelection() {
	first, last := min(v.anchor, v.head), min(max(v.anchor, v.head), v.document.Len()-1)
	if first < 0 {
		first, last = 0, v.document.Len()-1
	}
	var text strings.Builder
	for i := first; i <= last && text.Len() < maxCopied; i++ {
		line := v.document.Line(i)
		if text.WriteString(line.String()); !line.Broken {
			text.WriteString("\n")
		}
	}
	fyne.CurrentApp().Clipboard().SetContent(text.String())
}

func (v *CodeView) selectLines(anchor, head int) {
	v.anchor, v.head = anchor, head
	v.draw()
}

// codeSheet is the invisible content that scrolls and takes input. The text is
// drawn behind it, relative to the view: a float32 cannot place the millionth line.
type codeSheet struct {
	widget.BaseWidget
	view *CodeView
}

func (s *codeSheet) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout())
}

func (s *codeSheet) MinSize() fyne.Size {
	document := s.view.document
	return fyne.NewSize(s.view.gutter()+float32(document.Columns())*codeAdvance()+Gap, float32(document.Len()*codeLineHeight+2*codeInset))
}

func (s *codeSheet) lineAt(at fyne.Position) int {
	return max(0, min(int(at.Y-codeInset)/codeLineHeight, s.view.document.Len()-1))
}

func (s *codeSheet) MouseDown(event *desktop.MouseEvent) {
	if event.Button != desktop.MouseButtonPrimary {
		return
	}
	if on := fyne.CurrentApp().Driver().CanvasForObject(s.view); on != nil {
		on.Focus(s)
	}
	line := s.lineAt(event.Position)
	if event.Modifier&fyne.KeyModifierShift == 0 || s.view.anchor < 0 {
		s.view.anchor = line
	}
	s.view.selectLines(s.view.anchor, line)
}

func (s *codeSheet) MouseUp(*desktop.MouseEvent) {}

func (s *codeSheet) Dragged(event *fyne.DragEvent) {
	s.view.selectLines(max(0, s.view.anchor), s.lineAt(event.Position))
}

func (s *codeSheet) DragEnd() {}

func (s *codeSheet) TappedSecondary(event *fyne.PointEvent) {
	menu := fyne.NewMenu("", fyne.NewMenuItem("Copy", s.view.copySelection), fyne.NewMenuItem("Copy All", func() {
		s.view.selectLines(-1, -1)
		s.view.copySelection()
	}))
	widget.ShowPopUpMenuAtPosition(menu, fyne.CurrentApp().Driver().CanvasForObject(s.view), event.AbsolutePosition)
}

func (s *codeSheet) FocusGained()   {}
func (s *codeSheet) FocusLost()     {}
func (s *codeSheet) TypedRune(rune) {}

func (s *codeSheet) TypedKey(event *fyne.KeyEvent) {
	scroll := s.view.scroll
	page, whole := scroll.Size().Height-codeLineHeight, s.Size().Height
	step := map[fyne.KeyName]fyne.Delta{
		fyne.KeyUp: {DY: codeLineHeight}, fyne.KeyDown: {DY: -codeLineHeight}, fyne.KeyLeft: {DX: Wide}, fyne.KeyRight: {DX: -Wide},
		fyne.KeyPageUp: {DY: page}, fyne.KeyPageDown: {DY: -page}, fyne.KeyHome: {DY: whole}, fyne.KeyEnd: {DY: -whole},
	}[event.Name]
	scroll.Scrolled(&fyne.ScrollEvent{Scrolled: step})
}

func (s *codeSheet) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut.(type) {
	case *fyne.ShortcutCopy:
		s.view.copySelection()
	case *fyne.ShortcutSelectAll:
		s.view.selectLines(0, s.view.document.Len()-1)
	}
}
