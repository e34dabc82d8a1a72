package style

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"cultivar/sandbox/excerpt"
)

// maxHighlighted is the most text that is coloured; a lexer reads about this much in a second.
const maxHighlighted = 256 << 10

// Document is what a CodeView shows. Only the lines in view are ever asked for.
type Document interface {
	Len() int
	Line(i int) Line
	// Columns is about the length of the longest line.
	Columns() int
}

// Line is a row of coloured text, on a fill that may be empty.
type Line struct {
	Spans []Span
	Fill  ColorName
	// Broken is true if it goes on in the next row.
	Broken bool
}

// Span is text in one colour.
type Span struct {
	Text string
	Ink  ColorName
}

// PlainLine returns a line in one colour.
func PlainLine(text string, ink ColorName) Line { return Line{Spans: []Span{{text, ink}}} }

func (l Line) String() string {
	var text strings.Builder
	for _, span := range l.Spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

// textDocument colours each line as it is asked for.
type textDocument struct {
	lines   []string
	columns int
	color   func(i int, text string) Line
}

func newTextDocument(text string, color func(int, string) Line) *textDocument {
	d := &textDocument{color: color}
	for line := range strings.Lines(text) {
		d.lines = append(d.lines, strings.TrimRight(line, "\r\n"))
		d.columns = max(d.columns, len(line)+(len(tab)-1)*strings.Count(line, "\t"))
	}
	return d
}

func (d *textDocument) Len() int        { return len(d.lines) }
func (d *textDocument) Columns() int    { return d.columns }
func (d *textDocument) Line(i int) Line { return d.color(i, d.lines[i]) }

// Plain is text as it is, such as a log.
func Plain(text string) Document {
	return newTextDocument(text, func(_ int, line string) Line { return PlainLine(line, Foreground) })
}

// Diff is a unified diff. It wraps.
func Diff(text string) Document {
	return wrapping(newTextDocument(text, func(_ int, text string) Line {
		line := PlainLine(text, Foreground)
		switch {
		case strings.HasPrefix(text, "+++ "), strings.HasPrefix(text, "--- "):
			line.Fill, line.Spans[0].Ink = Panel, Muted
		case strings.HasPrefix(text, "@@"):
			line.Spans[0].Ink = Running
		case strings.HasPrefix(text, "+"):
			line.Fill = "added"
		case strings.HasPrefix(text, "-"):
			line.Fill = "removed"
		}
		return line
	}))
}

// Code is text coloured as the language of a file name, such as "a.py". That is
// slow for more than a page or two: call it off the UI goroutine.
func Code(text, filename string) Document {
	lexer := lexers.Match(filename)
	if lexer == nil || len(text) > maxHighlighted {
		return Plain(text)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, text)
	if err != nil {
		return Plain(text)
	}
	rows := chroma.SplitTokensIntoLines(tokens.Tokens())
	return newTextDocument(text, func(i int, text string) (line Line) {
		if i >= len(rows) {
			return PlainLine(text, Foreground)
		}
		for _, token := range rows[i] {
			line.Spans = append(line.Spans, Span{strings.TrimSuffix(token.Value, "\n"), inkOf(token.Type)})
		}
		return line
	})
}

func inkOf(kind chroma.TokenType) ColorName {
	switch {
	case kind.InCategory(chroma.Keyword), kind == chroma.OperatorWord, kind == chroma.GenericHeading, kind == chroma.GenericSubheading:
		return "keyword"
	case kind.InCategory(chroma.Comment):
		return "comment"
	case kind.InSubCategory(chroma.LiteralString):
		return "string"
	case kind.InSubCategory(chroma.LiteralNumber):
		return "number"
	case kind == chroma.NameFunction, kind == chroma.NameClass, kind == chroma.NameBuiltin, kind == chroma.NameTag, kind == chroma.NameDecorator:
		return "function"
	}
	return Foreground
}

// Prose is text that wraps to the width of its view, such as a prompt or a reply.
func Prose(text string) Document { return wrapping(Plain(text)) }

// wrapped breaks a document whose lines have one colour each.
type wrapped struct {
	source Document
	rows   []row
	width  int
}

// row is as much of a line as fits.
type row struct {
	line   int
	text   string
	broken bool // the line goes on in the next row
}

func wrapping(source Document) Document {
	w := &wrapped{source: source}
	w.wrap(math.MaxInt32)
	return w
}

func (w *wrapped) Len() int     { return len(w.rows) }
func (w *wrapped) Columns() int { return 0 }

func (w *wrapped) Line(i int) Line {
	line := w.source.Line(w.rows[i].line)
	line.Spans[0].Text, line.Broken = w.rows[i].text, w.rows[i].broken
	return line
}

func (w *wrapped) wrap(width int) {
	if width == w.width {
		return
	}
	w.rows, w.width = nil, width
	for i := range w.source.Len() {
		line := w.source.Line(i).Spans[0].Text
		for end := breakAt(line, width); end < len(line); end = breakAt(line, width) {
			w.rows, line = append(w.rows, row{i, line[:end], true}), line[end:]
		}
		w.rows = append(w.rows, row{i, line, false})
	}
}

// breakAt returns how much of a line fits in some columns: up to a space, if one is near their end.
func breakAt(line string, width int) int {
	if len(line) <= width/len(tab) {
		return len(line)
	}
	columns, afterSpace := 0, 0
	for at, letter := range line {
		if columns += excerpt.Columns(letter); letter == '\t' {
			columns += len(tab) - 1
		}
		if columns > width && letter != ' ' {
			return cmp.Or(afterSpace, at)
		} else if letter == ' ' && columns > width/2 {
			afterSpace = at + 1
		}
	}
	return len(line)
}

var terminalCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// Printed returns a line of a program's output as a terminal would leave it:
// without colour codes, and with only the last state of a progress bar.
func Printed(line string) string {
	line = strings.TrimRight(line, "\r\n")
	return terminalCodes.ReplaceAllString(line[strings.LastIndexByte(line, '\r')+1:], "")
}
