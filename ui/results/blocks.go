package results

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"cultivar/core/report"
	"cultivar/core/report/document"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/style"
)

// Limits that keep an overview from stalling the window, which wraps text slowly.
const (
	maxBlocks   = 40   // in a section, or facts in a list
	wrapBudget  = 1200 // characters in all
	maxExcerpt  = 500
	lastExcerpt = 56 // once the budget is spent
)

// overviewer turns one experiment's sections into widgets.
type overviewer struct {
	window  fyne.Window
	wrapped int
}

func (o *overviewer) sections(sections []document.Section) (views []fyne.CanvasObject) {
	for _, section := range sections {
		column := style.Column(6)
		if section.Title != "" {
			column.Objects = append(column.Objects, style.Heading(section.Title))
		}
		column.Objects = append(column.Objects, bounded(section.Blocks, o.block)...)
		views = append(views, column)
	}
	return views
}

func bounded[T any](items []T, view func(T) fyne.CanvasObject) (views []fyne.CanvasObject) {
	for _, item := range items[:min(len(items), maxBlocks)] {
		views = append(views, view(item))
	}
	if len(items) > maxBlocks {
		views = append(views, style.Caption("… and "+report.Count(len(items)-maxBlocks, "more line")))
	}
	return views
}

// excerpt shows the start of a long text, with a link to all of it.
func (o *overviewer) excerpt(text string, view func(string) fyne.CanvasObject) fyne.CanvasObject {
	start := excerpt.Start(text, min(maxExcerpt, max(lastExcerpt, wrapBudget-o.wrapped)))
	if o.wrapped += len(start); start == text {
		return view(text)
	}
	more := style.NewPressable(style.Caption("Read all").In(style.Accent), func() { style.ShowText(o.window, "The full text", text) })
	return style.Column(2, view(start), style.Row(0, more))
}

func paragraph(text string) fyne.CanvasObject { return style.NewParagraph(text, style.Foreground) }

// block shows the kinds of block that report.Describe uses.
func (o *overviewer) block(block document.Block) fyne.CanvasObject {
	switch block := block.(type) {
	case document.Subheading:
		return style.NewText(string(block)).Sized(12).Bold().Elided()
	case document.Paragraph:
		return o.excerpt(string(block), paragraph)
	case document.Remark:
		return o.excerpt(string(block), func(text string) fyne.CanvasObject { return style.Help(text) })
	case document.Warning:
		return o.excerpt(string(block), func(text string) fyne.CanvasObject { return style.Callout(style.Warning, text) })
	case document.Code:
		return o.excerpt(block.Text, codeView)
	case document.Molecule:
		return o.molecule(block)
	case document.Facts:
		return style.Column(3, bounded(block, o.fact)...)
	default:
		return layout.NewSpacer()
	}
}

// codeView sets a formula or a molecule apart.
func codeView(text string) fyne.CanvasObject {
	code := style.NewPhrases(style.BodySize, style.Phrase{Text: text, Ink: style.Foreground, Style: fyne.TextStyle{Monospace: true}})
	return container.NewStack(style.Wash(style.Accent, style.Radius), style.Pad(style.Margin, style.Margin-2, code))
}

func (o *overviewer) fact(fact document.Fact) fyne.CanvasObject {
	const nameWidth, short = 122, 26
	var value fyne.CanvasObject = style.NewText(fact.Value).Elided()
	if len(fact.Value) > short {
		value = o.excerpt(fact.Value, paragraph)
	}
	name := style.Sized(nameWidth, 0, container.NewVBox(style.NewText(fact.Name).In(style.Muted).Elided()))
	return style.Frame(nil, nil, name, nil, value)
}
