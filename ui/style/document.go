package style

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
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

// Diff is a unified diff.
func Diff(text string) Document {
	return newTextDocument(text, func(_ int, text string) Line {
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
	})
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
func Prose(text string) Document { return &prose{Plain(text), text, 0} }

type prose struct {
	Document
	text  string
	width int
}

func (p *prose) Columns() int { return 0 }

func (p *prose) wrap(width int) {
	if width == p.width {
		return
	}
	var wrapped strings.Builder
	for line := range strings.Lines(p.text) {
		for len(line) > width+1 {
			end := strings.LastIndexByte(line[:width+1], ' ') + 1
			if end == 0 {
				for end = width; end > width-utf8.UTFMax && !utf8.RuneStart(line[end]); end-- {
				}
			}
			wrapped.WriteString(line[:end] + "\n")
			line = line[end:]
		}
		wrapped.WriteString(line)
	}
	p.Document, p.width = Plain(wrapped.String()), width
}

var terminalCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// Printed returns a line of a program's output as a terminal would leave it:
// without colour codes, and with only the last state of a progress bar.
func Printed(line string) string {
	line = strings.TrimRight(line, "\r\n")
	return terminalCodes.ReplaceAllString(line[strings.LastIndexByte(line, '\r')+1:], "")
}
