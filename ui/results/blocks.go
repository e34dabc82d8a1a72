package results

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"cultivar/core/report"
	"cultivar/core/report/document"
	"cultivar/core/report/plot"
	"cultivar/ui/style"
)

// maxBlocks bounds the widgets of one section, or one list of facts, so that none can stall the window.
const maxBlocks = 40

func sectionViews(sections []document.Section) (views []fyne.CanvasObject) {
	for _, section := range sections {
		column := style.Column(6)
		if section.Title != "" {
			column.Objects = append(column.Objects, style.Heading(section.Title))
		}
		column.Objects = append(column.Objects, bounded(section.Blocks, blockView)...)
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

// blockView shows the kinds of block that report.Describe uses.
func blockView(block document.Block) fyne.CanvasObject {
	switch block := block.(type) {
	case document.Subheading:
		return style.NewText(string(block)).Sized(12).Bold().Elided()
	case document.Paragraph:
		return style.NewParagraph(string(block), style.Foreground)
	case document.Remark:
		return style.Help(string(block))
	case document.Warning:
		return style.Callout(style.Warning, string(block))
	case document.Code:
		return codeView(block.Text)
	case document.Facts:
		return style.Column(3, bounded(block, factView)...)
	default:
		return layout.NewSpacer()
	}
}

// codeView sets a formula or a molecule apart.
func codeView(text string) fyne.CanvasObject {
	look := widget.RichTextStyle{Inline: true, TextStyle: fyne.TextStyle{Monospace: true}}
	code := widget.NewRichText(&widget.TextSegment{Text: plot.Shorten(text, 2000), Style: look})
	code.Wrapping = fyne.TextWrapWord
	return container.NewStack(style.Wash(style.Accent, style.Radius), style.Pad(style.Tight, style.Tight, code))
}

func factView(fact document.Fact) fyne.CanvasObject {
	const nameWidth, short = 122, 24
	var value fyne.CanvasObject = style.NewText(fact.Value).Elided()
	if len(fact.Value) > short {
		value = style.NewParagraph(fact.Value, style.Foreground)
	}
	name := style.Sized(nameWidth, 0, container.NewVBox(style.NewText(fact.Name).In(style.Muted).Elided()))
	return style.Frame(nil, nil, name, nil, value)
}
