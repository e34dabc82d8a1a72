package wiki

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const maxTitleRunes = 200

// passage is the text between two headings.
type passage struct {
	path    string
	heading string // with its ancestors
	layer   string
	line    int // of the body's start, from 1
	body    string
}

// headingParser knows only the blocks that decide what is a heading. Those that
// nest are left out, so that time stays linear.
var headingParser = parser.NewParser(parser.WithBlockParsers(
	util.Prioritized(parser.NewSetextHeadingParser(), 100),
	util.Prioritized(parser.NewThematicBreakParser(), 200),
	util.Prioritized(parser.NewCodeBlockParser(), 500),
	util.Prioritized(parser.NewATXHeadingParser(), 600),
	util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
	util.Prioritized(parser.NewParagraphParser(), 1000),
))

var (
	frontMatter = regexp.MustCompile(`\A---\n(?:[\w-]+:.*\n)(?:.*\n){0,200}?---\n`)
	layerBullet = regexp.MustCompile(`(?i)\A[\s*_-]*evidence layer[*_]*:(.*)`)
	layers      = []string{"direct evidence", "author interpretation", "cross-paper synthesis", "open hypothesis"}
)

type section struct {
	level        int
	title, layer string
}

// splitter cuts one page into passages.
type splitter struct {
	path, page   string
	offset, line int
	open         []section // the current heading and its ancestors
	passages     []passage
}

func split(name, page string) []passage {
	header := frontMatter.FindString(page)
	s := splitter{path: name, page: page[len(header):], line: 1 + strings.Count(header, "\n")}
	source := []byte(s.page)
	for node := headingParser.Parse(text.NewReader(source)).FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok && heading.Lines().Len() > 0 {
			s.enter(heading, string(heading.Lines().Value(source)))
		}
	}
	s.closeAt(len(s.page))
	return s.passages
}

func (s *splitter) enter(heading *ast.Heading, title string) {
	lines := heading.Lines()
	start := strings.LastIndexByte(s.page[:lines.At(0).Start], '\n') + 1
	end := s.nextLine(lines.At(lines.Len() - 1).Start)
	if !strings.Contains(s.page[start:lines.At(0).Start], "#") {
		end = s.nextLine(end) // the underline
	}
	s.closeAt(start)
	s.advance(end)
	for len(s.open) > 0 && s.open[len(s.open)-1].level >= heading.Level {
		s.open = s.open[:len(s.open)-1]
	}
	title = firstRunes(strings.Join(strings.Fields(title), " "), maxTitleRunes)
	s.open = append(s.open, section{heading.Level, title, layerIn(title)})
}

func (s *splitter) nextLine(offset int) int {
	if end := strings.IndexByte(s.page[offset:], '\n'); end >= 0 {
		return offset + end + 1
	}
	return len(s.page)
}

func (s *splitter) advance(offset int) {
	s.line += strings.Count(s.page[s.offset:offset], "\n")
	s.offset = offset
}

// closeAt ends the current section.
func (s *splitter) closeAt(end int) {
	s.advance(end - len(strings.TrimLeft(s.page[s.offset:end], "\n")))
	found := passage{path: s.path, line: s.line, body: strings.TrimRight(s.page[s.offset:end], " \t\n")}
	s.advance(end)
	if found.body == "" {
		return
	}
	declared := declaredLayer(found.body)
	if last := len(s.open) - 1; last >= 0 {
		s.open[last].layer = cmp.Or(declared, s.open[last].layer)
	}
	var titles []string
	for _, open := range s.open {
		titles, found.layer = append(titles, open.title), cmp.Or(open.layer, found.layer)
	}
	found.layer = cmp.Or(declared, found.layer)
	found.heading = cmp.Or(strings.Join(titles, " > "), strings.TrimSuffix(path.Base(s.path), path.Ext(s.path)))
	s.passages = append(s.passages, found)
}

func declaredLayer(body string) string {
	for line := range strings.Lines(body) {
		if match := layerBullet.FindStringSubmatch(line); match != nil {
			return layerIn(match[1])
		}
	}
	return ""
}

func layerIn(text string) string {
	text = strings.ToLower(text)
	for _, layer := range layers {
		if strings.Contains(text, layer) {
			return layer
		}
	}
	return ""
}

func firstRunes(text string, limit int) string {
	for offset := range text {
		if limit--; limit < 0 {
			return text[:offset]
		}
	}
	return text
}
