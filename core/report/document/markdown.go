package document

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"io"
	"regexp"
	"strings"

	"cultivar/sandbox"
)

// markdown gathers a document's text, and its images for the end, where they are out of a reader's way.
type markdown struct {
	text, images bytes.Buffer
	count        int // of images
}

// WriteMarkdown writes one file of GitHub-flavoured Markdown, with its charts inside it.
func (d *Document) WriteMarkdown(w io.Writer) error {
	var m markdown
	m.paragraph("# " + escaped(d.Title))
	m.paragraph(escaped(d.Subtitle))
	for _, section := range d.Sections {
		if section.Title != "" {
			m.paragraph("## " + escaped(section.Title))
		}
		for _, block := range section.Blocks {
			if err := m.block(block); err != nil {
				return err
			}
		}
	}
	_, err := io.Copy(w, io.MultiReader(&m.text, &m.images))
	return err
}

func (m *markdown) paragraph(text string) { m.text.WriteString(text + "\n\n") }

func (m *markdown) block(block Block) error {
	switch block := block.(type) {
	case Subheading:
		m.paragraph("### " + escaped(string(block)))
	case Paragraph:
		m.paragraph(escaped(string(block)))
	case Remark:
		m.paragraph(escaped(string(block)))
	case Warning:
		m.paragraph("> **Warning.** " + escaped(string(block)))
	case Tiles:
		m.facts(block)
	case Facts:
		m.facts(block)
	case Table:
		m.table(block)
	case Code:
		m.code(block)
	case Molecule:
		if m.paragraph(m.molecule(block.Picture)); block.Program != "" {
			m.code(Code{Text: block.Program})
		}
	case Gallery:
		m.gallery(block)
	case Chart:
		return m.chart(block)
	}
	return nil
}

func (m *markdown) facts(facts []Fact) {
	for _, fact := range facts {
		if fact.Remark != "" {
			fact.Value += " (" + fact.Remark + ")"
		}
		fmt.Fprintf(&m.text, "- **%s:** %s\n", escaped(fact.Name), escaped(fact.Value))
	}
	m.text.WriteString("\n")
}

func (m *markdown) table(table Table) {
	row := func(cells []string) {
		for _, cell := range cells {
			m.text.WriteString("| " + escaped(cell) + " ")
		}
		m.text.WriteString("|\n")
	}
	row(table.Head)
	m.text.WriteString(strings.Repeat("|---", len(table.Head)) + "|\n")
	for _, cells := range table.Rows {
		row(cells)
	}
	m.text.WriteString("\n")
}

var backticks = regexp.MustCompile("`+")

func (m *markdown) code(code Code) {
	text, fence, language := sandbox.Printable(code.Text), "```", ""
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	if code.Diff {
		language = "diff"
	}
	m.paragraph(fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence)
}

func (m *markdown) chart(chart Chart) error {
	drawn, err := chart.Plot.Draw(ChartView)
	if err == nil {
		m.paragraph(fmt.Sprintf("**%s.** %s\n\n%s", escaped(chart.Title), escaped(chart.Caption), m.image(chart.Title, drawn.Image)))
	}
	return err
}

// image returns the Markdown that shows a picture.
func (m *markdown) image(name string, picture image.Image) string {
	m.count++
	fmt.Fprintf(&m.images, "[image%d]: data:image/png;base64,%s\n", m.count, base64.StdEncoding.EncodeToString(asPNG(picture).Bytes()))
	return fmt.Sprintf("![%s][image%d]", escaped(name), m.count)
}

var (
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&#$]|^[-+]")
	listStart = regexp.MustCompile(`^(\d+)([.)])( |$)`)
)

// escaped puts text on one line and keeps any of it from being read as markup.
func escaped(text string) string {
	text = markup.ReplaceAllString(strings.Join(strings.Fields(sandbox.Printable(text)), " "), `\$0`)
	return listStart.ReplaceAllString(text, `$1\$2$3`)
}
