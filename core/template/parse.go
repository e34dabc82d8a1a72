package template

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/exec"
)

// maxTagBytes bounds the search for the end of a tag, which keeps parsing linear.
const maxTagBytes = 2048

// template is a parsed text. It is immutable.
type template struct {
	parts []*part
	names []string
	bound map[string]bool // the names that its own loops and assignments set
	// mutates is set if it may put a value into a list or object.
	mutates bool
	jinja   *exec.Template // nil if it has only text and fields
}

// part is literal text unless one of its other fields is set.
type part struct {
	text       string // as written
	field      *field
	expression *expression
	statement  string
}

var (
	statementStart = regexp.MustCompile(`^\{%[-+]?\s*([a-z]+)(?:[\s(]|-?%\})`)
	rawEnd         = regexp.MustCompile(`\{%-?\s*endraw\s*-?%\}`)
	mutation       = regexp.MustCompile(`\b(append|extend|insert|update|setdefault)\b|\bset\s+\w+\s*[.\[]`)
	commentStart   = regexp.MustCompile(`^\{#-?\s`)

	statements = []string{"if", "elif", "else", "endif", "for", "endfor", "break", "continue", "set", "with", "endwith"}
	// These read files, or capture output, which would lose track of what the user typed.
	refusedStatements = []string{"include", "extends", "import", "from", "macro", "call", "filter", "block", "endset"}
)

// scanner separates tags from the braces of JSON, code and shell, which Jinja's
// own lexer would reject.
type scanner struct {
	template
	source   string
	done     int  // source before this is in parts
	trimNext bool // the last tag asked to drop the space after it
}

func parse(source string) (*template, error) {
	s := &scanner{source: source, template: template{bound: map[string]bool{}, mutates: mutation.MatchString(source)}}
	for at := 0; at < len(source); at = max(at+1, s.done) {
		if source[at] != '{' {
			continue
		}
		if err := s.scanTag(at); err != nil {
			return nil, fmt.Errorf("line %d: %w", strings.Count(source[:at], "\n")+1, err)
		}
	}
	s.addText(len(source), false)
	slices.Sort(s.names)
	s.names = slices.Compact(s.names)
	return &s.template, s.compileJinja()
}

func (s *scanner) scanTag(at int) error {
	rest := s.source[at:min(len(s.source), at+maxTagBytes)]
	if strings.HasPrefix(rest, "{{") {
		s.scanOutput(at, rest)
		return nil
	}
	if at > 0 && s.source[at-1] == '$' {
		return nil
	}
	if match := statementStart.FindStringSubmatch(rest); match != nil {
		return s.scanStatement(at, rest, match[1])
	}
	if commentStart.MatchString(rest) {
		if end := strings.Index(rest[2:], "#}"); end >= 0 {
			s.addTag(at, rest[:end+4], nil)
		}
	} else if f, written := parseField(rest); f != nil {
		s.addText(at, false)
		s.parts, s.done = append(s.parts, &part{text: written, field: f}), at+len(written)
		s.names = append(s.names, f.name)
	}
	return nil
}

func (s *scanner) scanOutput(at int, rest string) {
	tag, inner := cutTag(rest, "}}")
	if tag == "" {
		return
	}
	padded := tag[2] == ' ' || tag[2] == '-'
	f, written := parseField("{" + inner + "}")
	if f != nil && len(written) == len(inner)+2 && !isConstant(f.name) && (!padded || len(f.keys) == 0) {
		s.addTag(at, tag, &part{text: tag, field: f})
		s.names = append(s.names, f.name)
	} else if e := parseExpression(inner); e != nil && (padded || len(e.names) > 0) {
		s.addTag(at, tag, &part{text: tag, expression: e})
		s.names = append(s.names, e.names...)
	}
}

func (s *scanner) scanStatement(at int, rest, word string) error {
	tag, inner := cutTag(rest, "%}")
	switch {
	case tag == "":
		if slices.Contains(statements, word) {
			return fmt.Errorf("{%% %s is not closed by %%} within %d characters", word, maxTagBytes)
		}
	case slices.Contains(refusedStatements, word):
		return fmt.Errorf("{%% %s %%} is not available; to keep it as text, put it between {%% raw %%} and {%% endraw %%}", word)
	case word == "for" && strings.HasSuffix(inner, " recursive"):
		return fmt.Errorf("recursive loops are not available")
	case word == "raw":
		s.addTag(at, tag, nil)
		end := rawEnd.FindStringIndex(s.source[s.done:])
		if end == nil {
			return fmt.Errorf("{%% raw %%} has no {%% endraw %%}")
		}
		s.addTag(s.done+end[0], s.source[s.done+end[0]:s.done+end[1]], nil)
	case slices.Contains(statements, word):
		s.addTag(at, tag, &part{text: tag, statement: inner})
		read, set := statementNames(word, inner[len(word):])
		s.names = append(s.names, read...)
		for _, name := range set {
			s.bound[name] = true
		}
	}
	return nil
}

// cutTag returns the tag that text starts with and what is inside it, passing over
// strings and balanced braces. Both are empty if it does not close.
func cutTag(text, closer string) (tag, inner string) {
	var quote byte
	for i, depth := 2, 0; i < len(text) && depth >= 0; i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case depth == 0 && strings.HasPrefix(text[i:], closer):
			return text[:i+2], strings.TrimSpace(strings.Trim(text[2:i], "-+"))
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			depth++
		case c == '}':
			depth--
		}
	}
	return "", ""
}

// addTag consumes a Jinja tag, and the space beside it where a minus sign asks for that.
func (s *scanner) addTag(at int, tag string, p *part) {
	s.addText(at, tag[2] == '-')
	if p != nil {
		s.parts = append(s.parts, p)
	}
	s.done, s.trimNext = at+len(tag), tag[len(tag)-3] == '-'
}

func (s *scanner) addText(end int, trimEnd bool) {
	const space = " \t\r\n"
	text := s.source[s.done:end]
	if s.trimNext {
		text = strings.TrimLeft(text, space)
	}
	if trimEnd {
		text = strings.TrimRight(text, space)
	}
	if s.trimNext = false; text != "" {
		s.parts = append(s.parts, &part{text: text})
	}
}
