package document

import (
	"fmt"
	"html/template"
	"image"
	"image/draw"
	"slices"
	"strings"

	"cultivar/core/candidates/molecule/picture"
	"cultivar/core/report/plot"
	"cultivar/core/report/skeleton"
)

// Molecule is a drawn structure, with the program of edits that made it.
type Molecule struct {
	Picture picture.Picture
	Program string
}

// Card is one molecule of a gallery.
type Card struct {
	Picture picture.Picture
	Title   string
	Lines   []string
}

// Gallery is a grid of molecules.
type Gallery []Card

func (Molecule) block() {}
func (Gallery) block()  {}

const cardsInRow = 3

var moleculeView = plot.View{Width: 360, Height: 260, Scale: 2, Theme: plot.Light}

func moleculeSVG(p picture.Picture) template.HTML {
	return template.HTML(skeleton.SVG(p, moleculeView)) //nolint:gosec // the drawing escapes its text
}

// onWhite is opaque, since the page behind it may be dark.
func onWhite(p picture.Picture) image.Image {
	drawn := skeleton.Draw(p, moleculeView)
	sheet := image.NewRGBA(drawn.Rect)
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(sheet, sheet.Rect, drawn, image.Point{}, draw.Over)
	return sheet
}

func (m *markdown) molecule(p picture.Picture) string { return m.image("Structure", onWhite(p)) }

func (m *markdown) gallery(cards Gallery) {
	m.text.WriteString("| Structure | Molecule |\n|---|---|\n")
	for _, card := range cards {
		fmt.Fprintf(&m.text, "| %s | **%s.** %s |\n", m.molecule(card.Picture), escaped(card.Title), escaped(strings.Join(card.Lines, ". ")))
	}
	m.text.WriteString("\n")
}

func (p *paper) molecule(m Molecule) {
	const width = textWidth / 2
	p.need(width)
	page, bottom := p.PageNo(), p.y+p.image(onWhite(m.Picture), pageMargin, width)
	for line := range strings.Lines(m.Program) {
		for _, part := range codeFace.wrap(line, width) {
			p.need(codeFace.leading())
			p.line(pageMargin+width, part, codeFace)
			p.y += codeFace.leading()
		}
	}
	if p.PageNo() == page {
		p.y = max(p.y, bottom)
	}
	p.y += 3
}

func (p *paper) gallery(cards Gallery) {
	const width = textWidth / cardsInRow
	for row := range slices.Chunk(cards, cardsInRow) {
		p.need(width + 8)
		titles, captions, height := make([]string, len(row)), make([]string, len(row)), 0.0
		for i, card := range row {
			height = p.image(onWhite(card.Picture), pageMargin+float64(i)*width, width-3)
			titles[i], captions[i] = card.Title, strings.Join(card.Lines, ". ")
		}
		p.y += height
		widths := slices.Repeat([]float64{width}, len(row))
		p.row(titles, widths, strongFace)
		p.row(captions, widths, quietFace)
		p.y += 3
	}
}
