package template

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	variablePrefix = "CULTIVAR_TEXT_"
	// Linux allows 128 KiB in one argument or variable, and macOS 1 MiB in all.
	maxArgumentBytes    = 120 << 10
	maxEnvironmentBytes = 768 << 10
)

var (
	reference = regexp.MustCompile(`\$\{` + variablePrefix + `(\d+)\}`)
	integer   = regexp.MustCompile(`^-?\d+$`)
	harmless  = regexp.MustCompile(`^[\pL\pN_./+:,@-]*$`)
	plainWord = regexp.MustCompile(`^[\w.-]+$`)
)

// RenderShell fills in a command for sh -c. Values from the context are never part
// of the script: it refers to them through the returned KEY=VALUE entries, which
// the caller adds to the shell's environment. Use Render to show it to a person.
func RenderShell(text string, scope Scope) (script string, env []string, err error) {
	pieces, err := expand(text, scope)
	if err != nil {
		return "", nil, err
	}
	c := &command{variables: map[string]string{}}
	var draft strings.Builder
	for _, p := range pieces {
		if p.typed {
			draft.WriteString(p.text)
			continue
		}
		fmt.Fprintf(&draft, "${%s%d}", variablePrefix, len(c.values))
		p.text = strings.ReplaceAll(p.text, "\x00", "") // no shell can hold one
		c.values = append(c.values, p)
	}
	if script = draft.String(); len(c.values) > 0 {
		if script, err = c.quote(script); err != nil {
			return "", nil, err
		}
	}
	if len(script) > maxArgumentBytes {
		return "", nil, fmt.Errorf("the command is longer than the limit of %d KiB; move it into a script file", maxArgumentBytes>>10)
	}
	return script, c.env, nil
}

// command turns a draft, in which value N is written ${CULTIVAR_TEXT_N}, into a script.
type command struct {
	values    []piece
	variables map[string]string // how the script refers to each distinct text
	env       []string
	envBytes  int
}

func (c *command) quote(draft string) (string, error) {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(draft), "")
	if err != nil {
		return "", fmt.Errorf("the command is not valid shell: %w", err)
	}
	found := survey(file)
	draft = openDocuments(draft, found.documents)
	script := reference.ReplaceAllStringFunc(draft, func(written string) string {
		index, _ := strconv.Atoi(reference.FindStringSubmatch(written)[1])
		if index >= len(c.values) || err != nil {
			return written
		}
		written, err = c.refer(c.values[index], found.places[index])
		return written
	})
	return script, err
}

// refer writes a reference that yields exactly the value in the given place.
func (c *command) refer(value piece, where place) (string, error) {
	switch {
	case where.quoting == unreachable:
		return "", fmt.Errorf(`%s cannot be passed safely right after "\" or "$", inside $'...', or as or in this kind of here-document; put it in double quotes`, value.from)
	case where.arithmetic && !integer.MatchString(value.text):
		return "", fmt.Errorf("%s is used in shell arithmetic, but is not a whole number", value.from)
	case where.code != "" && !harmless.MatchString(value.text):
		return "", fmt.Errorf(`%s holds spaces or symbols that %s would run as code; pass it as an argument, as in sh -c 'echo "$1"' sh %[1]s`, value.from, where.code)
	}
	variable, ok := c.variables[value.text]
	if !ok {
		if c.envBytes += len(value.text); c.envBytes > maxEnvironmentBytes {
			return "", fmt.Errorf("%s takes the command's values past the limit of %d KiB; shorten it with the truncate filter", value.from, maxEnvironmentBytes>>10)
		}
		variable = c.export(value.text)
	}
	switch where.quoting {
	case bare:
		return `"` + variable + `"`, nil
	case singleQuoted:
		return `'"` + variable + `"'`, nil
	default:
		return variable, nil
	}
}

func (c *command) export(text string) (variable string) {
	for rest := text; rest != "" || variable == ""; {
		name, size := variablePrefix+strconv.Itoa(len(c.env)), min(len(rest), maxArgumentBytes)
		c.env = append(c.env, name+"="+rest[:size])
		variable, rest = variable+"${"+name+"}", rest[size:]
	}
	c.variables[text] = variable
	return variable
}

var escapeDocument = strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`")

// openDocuments rewrites here-documents with a quoted delimiter, in which nothing
// expands, so that the references do and all else still does not.
func openDocuments(draft string, documents []*syntax.Redirect) string {
	type edit struct {
		start, end uint
		text       string
	}
	var edits []edit
	for _, document := range documents {
		start, end := document.Word.Pos().Offset(), document.Word.End().Offset()
		edits = append(edits, edit{start, end, delimiter(document)})
		start, end = document.Hdoc.Pos().Offset(), document.Hdoc.End().Offset()
		body := escapeDocument.Replace(draft[start:end])
		edits = append(edits, edit{start, end, strings.ReplaceAll(body, `\${`+variablePrefix, "${"+variablePrefix)})
	}
	slices.SortFunc(edits, func(a, b edit) int { return int(b.start) - int(a.start) })
	for _, e := range edits {
		draft = draft[:e.start] + e.text + draft[e.end:]
	}
	return draft
}
