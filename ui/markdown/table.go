package markdown

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/yuin/goldmark/ast"

	"cultivar/ui/style"
)

// A column's share of the width follows its longest cell, within these lengths.
const narrowestColumn, widestColumn = 8, 56

func (p Page) table(table ast.Node) fyne.CanvasObject {
	shares := make([]float32, table.FirstChild().ChildCount())
	rows := style.Column(0)
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []fyne.CanvasObject
		for cell := row.FirstChild(); cell != nil && len(cells) < len(shares); cell = cell.NextSibling() {
			words := p.prose(cell, style.BodySize, row == table.FirstChild())
			shares[len(cells)] = max(shares[len(cells)], narrowestColumn, min(widestColumn, float32(len(words.Text())+4)))
			cells = append(cells, style.Pad(style.Gap+2, 6, words))
		}
		if len(rows.Objects) > 0 {
			rows.Add(style.Rule())
		}
		rows.Add(style.Shares(0, shares, cells...))
	}
	return container.NewStack(style.NewBox("", style.Border, 6), rows)
}
