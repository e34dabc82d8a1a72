package files

import (
	"context"
	"fmt"
	"image"
	"net/url"
	"path"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"cultivar/core/table"
	"cultivar/core/terminal"
	"cultivar/ui/markdown"
	"cultivar/ui/style"
)

// preview is the pane that shows or edits the selected file.
type preview struct {
	view    *View
	root    *fyne.Container
	loader  style.Loader[*content]
	loading bool
	shown   *content
	failure string // why nothing is shown
	raw     bool   // the source is shown in place of a table or a page
	draft   *draft // nil unless the file is being edited

	title, facts *style.Text
	tools, body  *fyne.Container
	code         *style.CodeView
}

func newPreview(v *View) *preview {
	p := &preview{
		view: v, loader: style.Loader[*content]{Do: v.Do}, code: style.NewCodeView(),
		title: style.NewText("").Bold().Elided(), facts: style.Caption(""), tools: style.Row(style.Tight), body: container.NewStack(),
	}
	p.code.Numbered = true
	heading := style.Toolbar(style.Grow(style.Pad(style.Tight, 0, p.title)), style.Pad(style.Tight, 0, p.facts), p.tools)
	p.root = style.Frame(heading, nil, nil, nil, p.body)
	return p
}

// open shows the selection afresh.
func (p *preview) open() {
	p.shown, p.failure, p.raw, p.draft = nil, "", false, nil
	p.load()
}

// poll shows any change to the file.
func (p *preview) poll() {
	if !p.loading && p.draft == nil {
		p.load()
	}
}

func (p *preview) load() {
	project, name, before := p.view.folder, p.view.selected, p.shown
	p.loading = true
	p.loader.Load(func(ctx context.Context) (*content, error) { return read(ctx, project, name, before) }, func(c *content, err error) {
		p.loading = false
		switch {
		case err != nil:
			p.fail(err)
		case c != before && p.draft == nil:
			p.shown, p.failure = c, ""
			if before == nil || before.offers() != c.offers() {
				p.raw = false
				style.Replace(p.tools, p.fileTools()...)
			}
			p.draw(before != nil)
		}
	})
}

func (p *preview) fail(err error) {
	if p.failure == err.Error() || p.draft != nil {
		return
	}
	p.shown, p.failure = nil, err.Error()
	p.title.SetText(p.view.selected)
	p.facts.SetText("")
	style.Replace(p.tools)
	style.Replace(p.body, style.Empty(style.IconWarning, "This cannot be shown", p.failure))
}

func (p *preview) draw(update bool) {
	c := p.shown
	p.title.SetText(p.view.label(c.name))
	p.facts.SetText(c.facts())
	var body fyne.CanvasObject = p.code
	switch {
	case c.info.IsDir():
		body = p.folderPage()
	case c.image != nil:
		body = style.On(style.Canvas, style.Pad(style.Wide, style.Wide, picture(c.image)))
	case c.source == nil:
		body = style.Empty(style.IconFile, "No preview", "This file is not text or an image.",
			style.NewButton("Open with the system", style.IconExternal, p.view.handOver(terminal.Show)))
	case c.table != nil && !p.raw:
		body = newGrid(c.table)
	case c.markdown && !p.raw:
		body = markdown.Page{Source: []byte(c.text), Follow: p.follow, Image: func(target string) image.Image { return c.pictures[target] }}.View(p.view.Do)
	case update:
		p.code.Update(c.source)
	default:
		p.code.Follow = formatOf(c.name) == logFormat
		p.code.SetDocument(c.source)
	}
	style.Replace(p.body, body)
}

func (c *content) facts() string {
	size := humanize.Bytes(uint64(c.info.Size()))
	switch {
	case c.info.IsDir():
		return ""
	case c.table != nil && c.partial:
		return fmt.Sprintf("first %s rows · %s", humanize.Comma(int64(len(c.table.Lines))), size)
	case c.table != nil:
		return fmt.Sprintf("%s rows · %s", humanize.Comma(int64(len(c.table.Lines))), size)
	case c.source != nil:
		return fmt.Sprintf("%s lines · %s", humanize.Comma(int64(c.source.Len())), size)
	}
	return size
}

// offers is what can be done with a file, which may change as it grows.
type offers struct{ page, edit, text bool }

func (c *content) offers() offers {
	return offers{page: c.table != nil || c.markdown, edit: c.editable, text: c.source != nil}
}

func (p *preview) fileTools() (tools []fyne.CanvasObject) {
	offered, v := p.shown.offers(), p.view
	if offered.page {
		tools = append(tools, style.NewSegments([]string{"Preview", "Source"}, func(i int) {
			p.raw = i == 1
			p.code.SetDocument(p.shown.source)
			p.draw(true)
		}))
	}
	if offered.edit {
		tools = append(tools, style.NewButton("Edit", style.IconEdit, p.edit).Quiet())
	}
	if offered.text {
		tools = append(tools, style.IconButton(style.IconExternal, "Open in the system's editor", v.handOver(terminal.Edit)))
	}
	more := style.IconButton(style.IconMore, "More actions", nil)
	more.OnTapped = func() { more.ShowMenu(v.menu()...) }
	return append(tools, style.IconButton(style.IconTerminal, "Open in terminal", v.openTerminal),
		style.IconButton(style.IconChat, "Chat with an agent about this folder", v.openChat), more)
}

func (p *preview) folderPage() fyne.CanvasObject {
	v := p.view
	return style.Empty(style.IconFolder, path.Base(v.label(p.shown.name)),
		"Choose a file to see it here. Every experiment is a plain folder that you can enter and rerun.",
		style.NewButton("Open in terminal", style.IconTerminal, v.openTerminal), style.NewButton("Chat about it", style.IconChat, v.openChat))
}

// picture shrinks an image to fit, and never enlarges it.
func picture(decoded image.Image) fyne.CanvasObject {
	return style.Narrow(float32(decoded.Bounds().Dx()), &canvas.Image{Image: decoded, FillMode: canvas.ImageFillContain, ScaleMode: canvas.ImageScaleFastest})
}

// follow opens a link of a Markdown file. An agent may have written it, so an address is shown first.
func (p *preview) follow(target string) {
	link, err := url.Parse(target)
	switch {
	case err != nil:
	case link.Scheme == "http" || link.Scheme == "https":
		style.Ask(p.view.Window, "Open this address?", link.String(), style.Cancel, style.Choice{Label: "Open", Do: func() {
			style.ShowError(p.view.Window, "Cannot open the address", fyne.CurrentApp().OpenURL(link))
		}})
	case link.Scheme == "" && link.Path != "":
		p.view.Reveal(path.Join(path.Dir(p.view.selected), link.Path))
	}
}

func newGrid(rows *table.Table) fyne.CanvasObject {
	const sampled, perCharacter = 50, 7.6
	cell := func(text *style.Text) fyne.CanvasObject { return style.Pad(style.Gap, 3, text.Sized(12).Elided()) }
	set := func(cell fyne.CanvasObject, text string) {
		cell.(*fyne.Container).Objects[0].(*style.Text).SetText(text)
	}
	grid := widget.NewTableWithHeaders(
		func() (int, int) { return len(rows.Lines), len(rows.Columns) },
		func() fyne.CanvasObject { return cell(style.NewText("")) },
		func(at widget.TableCellID, cell fyne.CanvasObject) { set(cell, rows.Columns[at.Col].Cells[at.Row]) })
	grid.CreateHeader = func() fyne.CanvasObject { return cell(style.NewText("").Bold().In(style.Muted)) }
	grid.UpdateHeader = func(at widget.TableCellID, cell fyne.CanvasObject) {
		if at.Row < 0 {
			set(cell, rows.Columns[at.Col].Name)
		} else {
			set(cell, strconv.Itoa(at.Row+1))
		}
	}
	grid.SetColumnWidth(-1, 60)
	for i, column := range rows.Columns {
		longest := len(column.Name)
		for _, text := range column.Cells[:min(sampled, len(column.Cells))] {
			longest = max(longest, len(text))
		}
		grid.SetColumnWidth(i, float32(min(max(longest, 6), 44))*perCharacter+style.Wide)
	}
	return grid
}
