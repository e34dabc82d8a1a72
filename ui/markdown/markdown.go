// Package markdown draws Markdown, tables included. Unlike Fyne's own renderer it
// fetches nothing: the caller decides what a link or an image may reach.
package markdown

import (
	"image"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"cultivar/ui/style"
)

const (
	pageWidth = 760
	// blocksPerUpdate keeps the window answering while a long page is laid out.
	blocksPerUpdate = 4
)

// Page is Markdown to show.
type Page struct {
	Source []byte
	// Follow is called with the target of a link that is tapped.
	Follow func(target string)
	// Image returns a picture, or nil to show its description. It may be nil.
	Image func(target string) image.Image
}

// View returns the page in a scrolling column, which fills over a few updates.
func (p Page) View(do style.Dispatcher) fyne.CanvasObject {
	column := style.Column(style.Margin)
	view := container.NewVScroll(style.Pad(28, style.Wide, style.Narrow(pageWidth, column)))
	next := p.parse().FirstChild()
	var fill func()
	fill = func() {
		for n := 0; n < blocksPerUpdate && next != nil; n, next = n+1, next.NextSibling() {
			column.Add(p.block(next))
		}
		if next != nil {
			do(fill)
		}
		canvas.Refresh(view)
	}
	do(fill)
	return view
}

// Blocks returns a short page at once, with no margins or scrolling.
func (p Page) Blocks() fyne.CanvasObject { return p.blocks(p.parse()) }

func (p Page) parse() ast.Node {
	return goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(p.Source))
}

func (p Page) blocks(parent ast.Node) *fyne.Container {
	column := style.Column(6)
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		column.Add(p.block(node))
	}
	return column
}

func (p Page) block(node ast.Node) fyne.CanvasObject {
	switch node := node.(type) {
	case *ast.Heading:
		sizes := map[int]fyne.ThemeSizeName{1: theme.SizeNameHeadingText, 2: theme.SizeNameSubHeadingText}
		look := widget.RichTextStyle{SizeName: sizes[node.Level], TextStyle: fyne.TextStyle{Bold: true}}
		return style.Column(0, style.Sized(0, style.Gap, style.Grow()), p.prose(node, look))
	case *ast.List:
		return p.list(node)
	case *ast.Blockquote:
		return style.Frame(nil, nil, style.Sized(3, 0, style.Rule()), nil, style.Pad(style.Margin, 0, p.blocks(node)))
	case *ast.ThematicBreak:
		return style.Rule()
	case *table.Table:
		return p.table(node)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return codeBlock(string(node.Lines().Value(p.Source)))
	case *ast.HTMLBlock:
		return style.Grow()
	}
	if picture := p.picture(node); picture != nil {
		return picture
	}
	return p.prose(node, widget.RichTextStyle{})
}

func codeBlock(code string) fyne.CanvasObject {
	const longest = 200
	lines := style.Column(3)
	for line := range strings.Lines(code) {
		if len(lines.Objects) == longest {
			return style.Excerpt(style.Plain(code), 420)
		}
		lines.Add(style.NewText(strings.ReplaceAll(line, "\t", "    ")).Mono().Sized(12).Elided())
	}
	copyButton := style.IconButton(style.IconCopy, "Copy", func() { fyne.CurrentApp().Clipboard().SetContent(code) })
	return container.NewStack(style.NewBox(style.Panel, style.Border, 6),
		style.Frame(nil, nil, nil, style.Pad(2, 2, style.Column(0, copyButton)), style.Pad(style.Margin, style.Gap+2, lines)))
}

func (p Page) picture(paragraph ast.Node) fyne.CanvasObject {
	link, ok := paragraph.FirstChild().(*ast.Image)
	if !ok || p.Image == nil {
		return nil
	}
	decoded := p.Image(string(link.Destination))
	if decoded == nil {
		return nil
	}
	size := decoded.Bounds().Size()
	picture := &canvas.Image{Image: decoded, FillMode: canvas.ImageFillContain}
	return style.Sized(0, float32(min(size.Y, size.Y*pageWidth/max(1, size.X))), picture)
}

func (p Page) list(list *ast.List) fyne.CanvasObject {
	column := style.Column(style.Tight)
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "•"
		if list.IsOrdered() {
			marker = strconv.Itoa(list.Start+len(column.Objects)) + "."
		}
		column.Add(style.Frame(nil, nil, style.Sized(22, 0, style.Column(0, style.NewText(marker).In(style.Muted))), nil, p.blocks(item)))
	}
	return column
}

func (p Page) prose(node ast.Node, look widget.RichTextStyle) fyne.CanvasObject {
	look.Inline = true
	return style.Wrapped(widget.NewRichText(p.inline(nil, node, look)...))
}

func (p Page) inline(segments []widget.RichTextSegment, parent ast.Node, look widget.RichTextStyle) []widget.RichTextSegment {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := look
		switch node := node.(type) {
		case *ast.Text:
			segments = addText(segments, p.text(node), look)
		case *ast.AutoLink:
			segments = append(segments, p.link(string(node.Label(p.Source)), string(node.URL(p.Source))))
		case *ast.Link:
			segments = append(segments, p.link(p.plain(node), string(node.Destination)))
			continue
		case *ast.CodeSpan:
			inner.TextStyle, inner.ColorName = fyne.TextStyle{Monospace: true}, "function"
		case *ast.Emphasis:
			inner.TextStyle.Bold, inner.TextStyle.Italic = look.TextStyle.Bold || node.Level > 1, node.Level == 1
		}
		segments = p.inline(segments, node, inner)
	}
	return segments
}

func (p Page) text(node *ast.Text) string {
	value := node.Value(p.Source)
	if !node.IsRaw() {
		value = util.ResolveEntityNames(util.UnescapePunctuations(value))
	}
	if node.SoftLineBreak() || node.HardLineBreak() {
		return string(value) + " "
	}
	return strings.ReplaceAll(string(value), "\n", " ")
}

func addText(segments []widget.RichTextSegment, text string, look widget.RichTextStyle) []widget.RichTextSegment {
	if len(segments) > 0 {
		if last, ok := segments[len(segments)-1].(*widget.TextSegment); ok && last.Style == look {
			last.Text += text
			return segments
		}
	}
	return append(segments, &widget.TextSegment{Text: text, Style: look})
}

func (p Page) link(label, target string) widget.RichTextSegment {
	return &widget.HyperlinkSegment{Text: label, OnTapped: func() { p.Follow(target) }}
}

func (p Page) plain(node ast.Node) string {
	var plain strings.Builder
	for _, segment := range p.inline(nil, node, widget.RichTextStyle{}) {
		plain.WriteString(segment.Textual())
	}
	return plain.String()
}
