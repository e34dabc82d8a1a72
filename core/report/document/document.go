// Package document is the one model of a report, and writes it as HTML,
// Markdown and PDF. All text in it is plain, and stays text in every format.
package document

import (
	"bytes"
	"image"
	"image/png"

	"cultivar/core/report/plot"
)

// Document is a whole report.
type Document struct {
	Title, Subtitle string
	Sections        []Section
}

// Section is a run of blocks under a heading, which may be empty.
type Section struct {
	Title  string
	Blocks []Block
}

// Add appends blocks.
func (s *Section) Add(blocks ...Block) { s.Blocks = append(s.Blocks, blocks...) }

// Block is a Subheading, Paragraph, Remark, Warning, Tiles, Facts, Table, Code, Chart, Molecule or Gallery.
type Block interface{ block() }

// Subheading divides a section.
type Subheading string

// Paragraph is body text.
type Paragraph string

// Remark is small, quiet text.
type Remark string

// Warning is something that a reader must not miss.
type Warning string

// Fact is a named value.
type Fact struct {
	Name, Value string
	Remark      string // only on a tile
}

// Tiles are the few facts that matter most, set large.
type Tiles []Fact

// Facts are a list of names and values.
type Facts []Fact

// Add appends a fact, unless its value is empty.
func (f *Facts) Add(name, value string) {
	if value != "" {
		*f = append(*f, Fact{Name: name, Value: value})
	}
}

// Table has a head, and rows of the same length.
type Table struct {
	Head []string
	Rows [][]string
}

// Code is text in a fixed-width font.
type Code struct {
	Text string
	Diff bool // it is a unified diff
}

// Chart is a plot and what it shows.
type Chart struct {
	Title, Caption string
	Plot           *plot.Plot
}

func (Subheading) block() {}
func (Paragraph) block()  {}
func (Remark) block()     {}
func (Warning) block()    {}
func (Tiles) block()      {}
func (Facts) block()      {}
func (Table) block()      {}
func (Code) block()       {}
func (Chart) block()      {}

// ChartView is how charts are drawn on paper, and when exported.
var ChartView = plot.View{Width: 820, Height: 340, Scale: 2, Theme: plot.Light}

func asPNG(picture image.Image) *bytes.Buffer {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // a buffer takes anything
	return &encoded
}

// lineKind says what a line of a diff is: added, removed, place, or nothing special.
func (c Code) lineKind(line string) string {
	switch {
	case !c.Diff || line == "":
		return ""
	case line[0] == '@' || len(line) > 3 && (line[:4] == "+++ " || line[:4] == "--- "):
		return "place"
	case line[0] == '+':
		return "added"
	case line[0] == '-':
		return "removed"
	default:
		return ""
	}
}
