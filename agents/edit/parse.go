package edit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	maxBlocks = 500
	// decoration is what prose and Markdown put around a path.
	decoration = "#*`\"': \t"
)

// block is one edit. Its path is empty if the reply named none.
type block struct {
	path            string
	whole           bool
	language        string // of a whole file's fence
	guessed         bool   // the path is only what the prose before it suggests
	search, replace string
}

var (
	searchMarker  = regexp.MustCompile(`(?i)^<{5,9} *(?:SEARCH|ORIGINAL)\b>?(.*)`)
	dividerMarker = regexp.MustCompile(`^={7}$`)
	looseDivider  = regexp.MustCompile(`^={5,9}$`)
	replaceMarker = regexp.MustCompile("(?i)^>{5,9} *(REPLACE|UPDATED) *`*$")
	pathLabel     = regexp.MustCompile(`(?i)^(file(name)?|path):\s*`)
	pathShape     = regexp.MustCompile(`^[\pL\pN_./~-]*\.\pL[\pL\pN]*$|^[\pL\pN_./~-]*/[\pL\pN_.-]+$`)
)

type parser struct {
	lines  []string // not yet read
	shown  []string
	named  string // the path on the last line of prose, if it was one
	spoken string // the one shown file that this line mentions, if it leads into what follows
	recent string // the path of the last search/replace block
	blocks []block
}

func parse(reply string, shown []string) ([]block, error) {
	p := parser{lines: strings.Split(strings.ReplaceAll(reply, "\r\n", "\n"), "\n"), shown: shown}
	err := p.run(true)
	return p.blocks, err
}

func (p *parser) run(fences bool) (err error) {
	for len(p.lines) > 0 && err == nil {
		line := p.lines[0]
		p.lines = p.lines[1:]
		switch trimmed := strings.TrimSpace(line); {
		case len(p.blocks) > maxBlocks:
			return fmt.Errorf("there are more than %d blocks", maxBlocks)
		case isMarker(searchMarker, line):
			err = p.readSearchReplace(line)
		case isMarker(replaceMarker, line):
			err = errors.New("a >>>>>>> REPLACE line has no <<<<<<< SEARCH line before it")
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"):
			if fences {
				err = p.readFence(line)
			}
		case trimmed != "":
			p.readProse(trimmed)
		}
	}
	return err
}

func (p *parser) readProse(line string) {
	p.named, p.spoken = p.pathIn(line), ""
	var mentioned []string
	for word := range strings.FieldsSeq(line) {
		if name := strings.Trim(strings.TrimRight(word, decoration+".,;)"), decoration+"("); slices.Contains(p.shown, name) && !slices.Contains(mentioned, name) {
			mentioned = append(mentioned, name)
		}
	}
	if slices.ContainsFunc(mentioned, func(name string) bool { return name != p.recent }) {
		p.recent = "" // the next block may be for either, so its text must decide
	}
	if len(mentioned) == 1 && (line[0] == '#' || strings.HasSuffix(strings.TrimRight(line, "*"), ":")) {
		p.spoken = mentioned[0]
	}
}

// isMarker spares most lines the regular expression.
func isMarker(marker *regexp.Regexp, line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 5 && line[0] == line[4] && marker.MatchString(line)
}

func find(lines []string, marker *regexp.Regexp) int {
	return slices.IndexFunc(lines, func(line string) bool { return isMarker(marker, line) })
}

func (p *parser) readSearchReplace(opening string) error {
	end := find(p.lines, replaceMarker)
	body, marker := p.lines[:max(end, 0)], dividerMarker
	if find(body, marker) < 0 {
		marker = looseDivider
	}
	divider := find(body, marker)
	if divider < 0 || find(body, searchMarker) >= 0 {
		return errors.New("a <<<<<<< SEARCH block lacks its ======= line or its >>>>>>> REPLACE line")
	}
	if find(body[divider+1:], marker) >= 0 {
		return errors.New("a block has more than one ======= line; if the file holds such lines, rewrite all of it")
	}
	indent, _ := splitIndent(opening)
	p.recent, p.named = cmp.Or(p.pathIn(searchMarker.FindStringSubmatch(strings.TrimSpace(opening))[1]), p.named, p.recent), ""
	p.spoken = ""
	unindent(body, indent)
	p.blocks = append(p.blocks, block{path: p.recent, search: joinLines(body[:divider]), replace: joinLines(body[divider+1:])})
	p.lines = p.lines[end+1:]
	return nil
}

// readFence reads a whole file, unless the fence only wraps search/replace blocks.
func (p *parser) readFence(opening string) error {
	indent, rest := splitIndent(opening)
	info := strings.TrimLeft(rest, rest[:1])
	if strings.Contains(info, "`") {
		return nil // inline code
	}
	end := closingFence(p.lines, rest[:len(rest)-len(info)], len(indent))
	body := p.lines[:end]
	language := p.readInfo(info)
	if find(body, searchMarker) >= 0 {
		after := p.lines[min(end+1, len(p.lines)):]
		p.lines = body
		err := p.run(false)
		p.lines = after
		return err
	}
	if end == len(p.lines) {
		return errors.New("a code fence is never closed, so the reply may have been cut off")
	}
	if unindent(body, indent); p.named == "" && len(body) > 0 {
		if name := p.pathIn(strings.TrimPrefix(body[0], "//")); slices.Contains(p.shown, name) {
			p.named, body = name, body[1:]
		}
	}
	p.blocks = append(p.blocks, block{path: cmp.Or(p.named, p.spoken), guessed: p.named == "", whole: true, language: language, replace: joinLines(body)})
	p.lines, p.named, p.spoken = p.lines[end+1:], "", ""
	return nil
}

// readInfo returns a fence's language, and takes any path beside it, as in python:a.py or python title="a.py".
func (p *parser) readInfo(info string) (language string) {
	for i, word := range strings.FieldsFunc(info, func(r rune) bool { return strings.ContainsRune(" \t:=", r) }) {
		if name := p.pathIn(word); name != "" {
			p.named = name
		} else if i == 0 {
			language = strings.ToLower(word)
		}
	}
	return language
}

// closingFence returns the index of the line that closes a fence, or len(lines). It
// passes over the fences of a docstring or a README, which models seldom escape.
func closingFence(lines []string, fence string, indent int) int {
	depth := 0
	for i, line := range lines {
		margin, text := splitIndent(line)
		switch {
		case !strings.HasPrefix(text, fence) || len(margin) > indent+3:
		case strings.Trim(text, fence[:1]+" \t") != "":
			depth++
		case depth == 0:
			return i
		default:
			depth--
		}
	}
	return len(lines)
}

// pathIn returns the path that a line consists of, however it is decorated.
func (p *parser) pathIn(line string) string {
	name := strings.Trim(pathLabel.ReplaceAllString(strings.Trim(line, decoration), ""), decoration)
	if slices.Contains(p.shown, name) || pathShape.MatchString(name) {
		return name
	}
	return ""
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

// unindent shifts lines back that were indented as a whole, as in a list, and reports whether they were.
func unindent(lines []string, indent string) bool {
	if slices.ContainsFunc(lines, func(line string) bool { return !strings.HasPrefix(line, indent) && strings.TrimSpace(line) != "" }) {
		return false
	}
	for i := range lines {
		lines[i] = strings.TrimPrefix(lines[i], indent)
	}
	return true
}

func splitIndent(line string) (indent, text string) {
	text = strings.TrimLeft(line, " \t")
	return line[:len(line)-len(text)], text
}
