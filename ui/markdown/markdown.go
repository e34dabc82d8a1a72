// Package markdown draws Markdown, tables included. Unlike Fyne's own renderer it
// fetches nothing: the caller decides what a link or an image may reach.
package markdown

import (
	"cmp"
	"image"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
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
	blocksPerUpdate = 8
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

// Pictures lists the targets that Image will be asked for, so that they can be read beforehand.
func (p Page) Pictures() (targets []string) {
	_ = ast.Walk(p.parse(), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // this returns no error
		if link, ok := node.FirstChild().(*ast.Image); ok && entering {
			targets = append(targets, string(link.Destination))
		}
		return ast.WalkContinue, nil
	})
	return targets
}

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
		size := cmp.Or(map[int]float32{1: style.DisplaySize, 2: style.TitleSize}[node.Level], style.BodySize)
		return style.Column(0, style.Sized(0, style.Gap, style.Grow()), p.prose(node, size, true))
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
	return p.prose(node, style.BodySize, false)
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

func (p Page) prose(node ast.Node, size float32, bold bool) *style.Paragraph {
	return style.NewPhrases(size, p.inline(nil, node, style.Phrase{Style: fyne.TextStyle{Bold: bold}})...)
}

func (p Page) inline(phrases []style.Phrase, parent ast.Node, look style.Phrase) []style.Phrase {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := look
		switch node := node.(type) {
		case *ast.Text:
			inner.Text = p.text(node)
			phrases = append(phrases, inner)
		case *ast.AutoLink:
			inner.Text, inner.Ink, inner.OnTapped = string(node.Label(p.Source)), style.Accent, func() { p.Follow(string(node.URL(p.Source))) }
			phrases = append(phrases, inner)
		case *ast.Link:
			inner.Ink, inner.OnTapped = style.Accent, func() { p.Follow(string(node.Destination)) }
		case *ast.CodeSpan:
			inner.Style, inner.Ink = fyne.TextStyle{Monospace: true}, cmp.Or(look.Ink, "function")
		case *ast.Emphasis:
			inner.Style.Bold, inner.Style.Italic = look.Style.Bold || node.Level > 1, look.Style.Italic || node.Level == 1
		}
		phrases = p.inline(phrases, node, inner)
	}
	return phrases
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
