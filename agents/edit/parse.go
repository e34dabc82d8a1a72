package edit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxBlocks = 500

// block is one edit. Its path is empty if the reply named none.
type block struct {
	path            string
	whole           bool
	language        string // of a whole file's fence
	search, replace string
}

var (
	searchMarker  = regexp.MustCompile(`^\s*<{5,9} ?SEARCH>?\s*$`)
	dividerMarker = regexp.MustCompile(`^\s*={7}\s*$`)
	replaceMarker = regexp.MustCompile(`^\s*>{5,9} ?REPLACE\s*$`)
	pathLabel     = regexp.MustCompile(`(?i)^(file(name)?|path):\s*`)
	pathShape     = regexp.MustCompile(`^[\pL\pN_./~-]*\.\pL[\pL\pN]*$|^[\pL\pN_./~-]*/[\pL\pN_.-]+$`)
)

type parser struct {
	lines  []string // not yet read
	shown  []string
	named  string // the path on the last line of prose, if it was one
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
			err = p.readSearchReplace()
		case isMarker(replaceMarker, line):
			err = errors.New("a >>>>>>> REPLACE line has no <<<<<<< SEARCH line before it")
		case strings.HasPrefix(trimmed, "```"):
			if fences {
				err = p.readFence(line)
			}
		case trimmed != "":
			p.named = p.pathIn(trimmed)
		}
	}
	return err
}

// isMarker spares most lines the regular expression.
func isMarker(marker *regexp.Regexp, line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 7 && line[0] == line[4] && marker.MatchString(line)
}

func (p *parser) find(marker *regexp.Regexp) int {
	return slices.IndexFunc(p.lines, func(line string) bool { return isMarker(marker, line) })
}

func (p *parser) readSearchReplace() error {
	divider, end, next := p.find(dividerMarker), p.find(replaceMarker), p.find(searchMarker)
	if divider < 0 || end < divider || next >= 0 && next < end {
		return errors.New("a <<<<<<< SEARCH block lacks its ======= line or its >>>>>>> REPLACE line")
	}
	if slices.ContainsFunc(p.lines[divider+1:end], func(line string) bool { return isMarker(dividerMarker, line) }) {
		return errors.New("a block has more than one ======= line; if the file holds such lines, rewrite all of it")
	}
	if p.named != "" {
		p.recent, p.named = p.named, ""
	}
	p.blocks = append(p.blocks, block{path: p.recent, search: joinLines(p.lines[:divider]), replace: joinLines(p.lines[divider+1 : end])})
	p.lines = p.lines[end+1:]
	return nil
}

// readFence reads a whole file, unless the fence only wraps search/replace blocks.
func (p *parser) readFence(opening string) error {
	indent, rest := splitIndent(opening)
	info := strings.TrimLeft(rest, "`")
	if strings.Contains(info, "`") {
		return nil // inline code
	}
	end := closingFence(p.lines, rest[:len(rest)-len(info)], len(indent))
	body := p.lines[:end]
	language, label, _ := strings.Cut(strings.TrimSpace(info), ":")
	if name := p.pathIn(label) + p.pathIn(language); name != "" {
		p.named = name
	}
	if slices.ContainsFunc(body, func(line string) bool { return isMarker(searchMarker, line) }) {
		after := p.lines[min(end+1, len(p.lines)):]
		p.lines = body
		err := p.run(false)
		p.lines = after
		return err
	}
	if end == len(p.lines) {
		return errors.New("a code fence is never closed, so the reply may have been cut off")
	}
	for i := range body {
		body[i] = strings.TrimPrefix(body[i], indent)
	}
	p.blocks = append(p.blocks, block{path: p.named, whole: true, language: language, replace: joinLines(body)})
	p.lines, p.named = p.lines[end+1:], ""
	return nil
}

// closingFence returns the index of the line that closes a fence, or len(lines). It
// passes over the fences of a docstring or a README, which models seldom escape.
func closingFence(lines []string, fence string, indent int) int {
	depth := 0
	for i, line := range lines {
		margin, text := splitIndent(line)
		switch {
		case !strings.HasPrefix(text, fence) || len(margin) > indent+3:
		case strings.Trim(text, "` \t") != "":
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
	const decoration = "#*`\"': \t"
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

func splitIndent(line string) (indent, text string) {
	text = strings.TrimLeft(line, " \t")
	return line[:len(line)-len(text)], text
}
