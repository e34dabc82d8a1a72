package document

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"strings"

	"codeberg.org/go-pdf/fpdf"
)

// Sizes on the page, in millimetres.
const (
	pageWidth, pageHeight = 210, 297
	pageMargin            = 18
	textWidth             = pageWidth - 2*pageMargin
	pageBottom            = pageHeight - 20
)

var (
	panel     = color.NRGBA{R: 0xf4, G: 0xf6, B: 0xf8}
	rule      = color.NRGBA{R: 0xdd, G: 0xe1, B: 0xe7}
	lineFills = map[string]color.NRGBA{
		"": panel, "place": panel, "warning": {R: 0xfd, G: 0xf3, B: 0xdf},
		"added": {R: 0xdc, G: 0xf2, B: 0xe2}, "removed": {R: 0xfb, G: 0xe3, B: 0xe4},
	}
)

// paper is a PDF being written, from the top of each page down.
type paper struct {
	*fpdf.Fpdf
	y       float64
	images  int
	missing int // characters that no font has
}

// WritePDF writes A4 pages with their fonts embedded.
func (d *Document) WritePDF(w io.Writer) error {
	p := &paper{Fpdf: fpdf.New("P", "mm", "A4", "")}
	if err := p.loadFonts(); err != nil {
		return err
	}
	p.SetAutoPageBreak(false, 0)
	p.SetTitle(basicPlane(d.Title), true)
	p.SetCreator("Cultivar", true)
	p.SetDrawColor(int(rule.R), int(rule.G), int(rule.B))
	p.newPage()
	p.paragraph(d.Title, titleFace, 0)
	p.paragraph(d.Subtitle, quietFace, 3)
	for _, section := range d.Sections {
		p.heading(section)
		for _, block := range section.Blocks {
			p.block(block)
		}
	}
	if p.missing > 0 {
		p.paragraph(fmt.Sprintf("%d characters have no font on this machine, and are shown as □. The HTML report has them all.", p.missing), quietFace, 0)
	}
	return p.Output(w)
}

func (p *paper) newPage() {
	p.AddPage()
	p.y = pageHeight - 14
	p.line(pageWidth/2, fmt.Sprint(p.PageNo()), quietFace)
	p.y = pageMargin
}

// need starts a new page unless this one has a height left.
func (p *paper) need(height float64) {
	if p.y+height > pageBottom && p.y > pageMargin {
		p.newPage()
	}
}

func (p *paper) fill(x, width, height float64, c color.NRGBA) {
	p.SetFillColor(int(c.R), int(c.G), int(c.B))
	p.Rect(x, p.y, width, height, "F")
}

func (p *paper) rule() { p.Line(pageMargin, p.y, pageWidth-pageMargin, p.y) }

func (p *paper) heading(section Section) {
	if section.Title == "" {
		return
	}
	p.y += 6
	p.need(30)
	if _, isChart := section.Blocks[0].(Chart); isChart {
		p.need(chartHeight() + 26)
	}
	p.paragraph(section.Title, headingFace, 0.5)
	p.rule()
	p.y += 3
}

func (p *paper) block(block Block) {
	switch block := block.(type) {
	case Subheading:
		p.y += 2
		p.need(20)
		p.paragraph(string(block), strongFace, 1)
	case Paragraph:
		p.paragraph(string(block), bodyFace, 2)
	case Remark:
		p.paragraph(string(block), quietFace, 2)
	case Warning:
		p.boxed(string(block), bodyFace, func(string) string { return "warning" })
	case Code:
		p.boxed(block.Text, codeFace, block.lineKind)
	case Tiles:
		p.tiles(block)
	case Facts:
		for _, fact := range block {
			p.row([]string{fact.Name, fact.Value}, []float64{44, textWidth - 44}, quietFace, cellFace)
		}
		p.y += 2
	case Table:
		p.table(block)
	case Molecule:
		p.molecule(block)
	case Gallery:
		p.gallery(block)
	case Chart:
		p.chart(block)
	}
}

func (p *paper) paragraph(text string, f face, after float64) {
	for _, line := range f.wrap(text, textWidth) {
		p.need(f.leading())
		p.line(pageMargin, line, f)
		p.y += f.leading()
	}
	p.y += after
}

// boxed sets text on a fill that depends on each line.
func (p *paper) boxed(text string, f face, kind func(line string) string) {
	const inset = 2.5
	pad := func() {
		p.fill(pageMargin, textWidth, 1.7, lineFills[kind("")])
		p.y += 1.5
	}
	p.need(2*f.leading() + 3)
	pad()
	for source := range strings.Lines(text) {
		for _, line := range f.wrap(source, textWidth-2*inset) {
			p.need(f.leading())
			p.fill(pageMargin, textWidth, f.leading()+0.2, lineFills[kind(source)])
			p.line(pageMargin+inset, line, f)
			p.y += f.leading()
		}
	}
	pad()
	p.y += 3
}

func (p *paper) tiles(tiles Tiles) {
	const gap, height = 2.5, 20
	p.need(height)
	top, width := p.y, (textWidth+gap)/float64(len(tiles))-gap
	for i, tile := range tiles {
		x := pageMargin + float64(i)*(width+gap)
		p.y = top
		p.fill(x, width, height, panel)
		p.y += 2
		for j, f := range []face{smallFace, headingFace, smallFace} {
			text, leading := []string{tile.Name, tile.Value, tile.Remark}[j], f.leading()
			f.size *= min(1, (width-5)/max(f.width(text), 1))
			p.line(x+2.5, text, f)
			p.y += leading + 0.3
		}
	}
	p.y = top + height + 4
}

// row sets cells side by side. The last face serves all further cells.
func (p *paper) row(cells []string, widths []float64, faces ...face) {
	columns, height := make([][]string, len(cells)), 1
	for i, cell := range cells {
		columns[i] = faces[min(i, len(faces)-1)].wrap(cell, widths[i]-3)
		height = max(height, len(columns[i]))
	}
	p.y += 0.7
	p.need(float64(min(height, 6)) * cellFace.leading())
	for line := range height {
		p.need(cellFace.leading())
		x := float64(pageMargin)
		for i, column := range columns {
			if line < len(column) {
				p.line(x, column[line], faces[min(i, len(faces)-1)])
			}
			x += widths[i]
		}
		p.y += cellFace.leading()
	}
	p.y += 0.7
}

func (p *paper) table(table Table) {
	widths := columnWidths(table)
	p.need(20)
	p.row(table.Head, widths, quietFace)
	p.rule()
	for _, cells := range table.Rows {
		p.row(cells, widths, cellFace)
		p.rule()
	}
	p.y += 4
}

// columnWidths gives each column what its longest cell needs, and narrows the widest until all fit.
func columnWidths(table Table) []float64 {
	widths := make([]float64, len(table.Head))
	for _, cells := range append([][]string{table.Head}, table.Rows...) {
		for i, cell := range cells {
			widths[i] = max(widths[i], cellFace.width(cell)+6)
		}
	}
	for limit := float64(textWidth); ; limit-- {
		var total float64
		for i := range widths {
			widths[i] = min(widths[i], limit)
			total += widths[i]
		}
		if total <= textWidth {
			return widths
		}
	}
}

func chartHeight() float64 { return textWidth * ChartView.Height / ChartView.Width }

func (p *paper) chart(chart Chart) {
	view := ChartView
	view.Scale = 2.5
	drawn, err := chart.Plot.Draw(view)
	if err != nil {
		p.SetError(err)
		return
	}
	p.need(chartHeight() + 12)
	p.paragraph(chart.Title, strongFace, 0)
	p.paragraph(chart.Caption, quietFace, 0)
	p.y += p.image(drawn.Image, pageMargin, textWidth) + 4
}

// image draws a picture without moving down the page, and returns its height.
func (p *paper) image(picture image.Image, x, width float64) float64 {
	p.images++
	name, options := fmt.Sprint("image", p.images), fpdf.ImageOptions{ImageType: "PNG"}
	height := width * float64(picture.Bounds().Dy()) / float64(picture.Bounds().Dx())
	p.RegisterImageOptionsReader(name, options, asPNG(picture))
	p.ImageOptions(name, x, p.y, width, height, false, options, 0, "")
	return height
}
