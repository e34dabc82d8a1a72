package document

import (
	_ "embed"
	"html/template"
	"image/color"
	"io"
	"reflect"
	"strings"

	"cultivar/sandbox"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"kind":     func(block Block) string { return reflect.TypeOf(block).Name() },
	"svg":      inlineSVG,
	"lines":    codeLines,
	"molecule": moleculeSVG,
}).Parse(pageSource))

// WriteHTML writes one page that needs no other file, script or network.
func (d *Document) WriteHTML(w io.Writer) error {
	var text strings.Builder
	if err := page.Execute(&text, d); err != nil {
		return err
	}
	_, err := io.WriteString(w, sandbox.Printable(text.String()))
	return err
}

func inlineSVG(chart Chart) (template.HTML, error) {
	view := ChartView
	view.Theme.Background = color.NRGBA{} // the page may be light or dark
	view.Theme.Text = color.NRGBA{R: 0x7b, G: 0x85, B: 0x94, A: 0xff}
	var svg strings.Builder
	err := chart.Plot.WriteSVG(&svg, view)
	return template.HTML(svg.String()), err //nolint:gosec // the plot escapes its text
}

type codeLine struct{ Kind, Text string }

func codeLines(code Code) (lines []codeLine) {
	for line := range strings.Lines(code.Text) {
		lines = append(lines, codeLine{code.lineKind(line), line})
	}
	return lines
}
