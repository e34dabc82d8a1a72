// Package template fills in the placeholders of prompts and shell commands:
// Python's {name} and Jinja's {{ name }}. Braces that are neither stay as they are.
package template

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Limits on one rendering.
const (
	maxBytes = 64 << 20
	maxSteps = 1_000_000
)

// Scope holds the values that a template may name. Rendering never changes it.
type Scope struct {
	// Context holds what agents, evaluators and the engine produced. It is only
	// ever text: never expanded again, never shell code.
	Context map[string]any
	// Globals holds what the user typed. It wins over Context, may hold
	// placeholders itself, and goes into a shell as typed.
	Globals map[string]any
}

// Render fills in a template. A name that the scope lacks stays as written.
func Render(text string, scope Scope) (string, error) {
	if !strings.Contains(text, "{") {
		return text, nil
	}
	pieces, err := expand(text, scope)
	return join(pieces), err
}

// Names lists the names that a template reads from its scope, sorted, or reports
// what is wrong with its syntax.
func Names(text string) ([]string, error) {
	t, err := load(text)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(t.names), func(name string) bool { return t.bound[name] }), nil
}

// piece is a stretch of output. A shell must see it as plain text unless the user typed it.
type piece struct {
	text  string
	typed bool
	from  string // the placeholder that gave it
}

func join(pieces []piece) string {
	var text strings.Builder
	for _, p := range pieces {
		text.WriteString(p.text)
	}
	return text.String()
}

// rendering is the state of one call to Render.
type rendering struct {
	Scope
	pieces       []piece
	expanding    []string // the globals being expanded, outermost first
	bytes, steps int
}

func expand(text string, scope Scope) ([]piece, error) {
	r := &rendering{Scope: scope}
	if err := r.render(text); err != nil {
		return nil, err
	}
	return r.pieces, nil
}

func (r *rendering) render(text string) error {
	if !strings.Contains(text, "{") {
		return r.add(piece{text: text, typed: true})
	}
	t, err := load(text)
	if err != nil {
		return err
	}
	if t.jinja != nil {
		return r.renderJinja(t)
	}
	for _, p := range t.parts {
		if err := r.renderPart(p); err != nil {
			return err
		}
	}
	return nil
}

func (r *rendering) add(p piece) error {
	r.bytes += len(p.text)
	if r.steps++; r.bytes > maxBytes || r.steps > maxSteps {
		return fmt.Errorf("the template grows past the limit of %d MiB or %d insertions", maxBytes>>20, maxSteps)
	}
	r.pieces = append(r.pieces, p)
	return nil
}

// renderPart renders literal text or a field.
func (r *rendering) renderPart(p *part) error {
	if p.field != nil {
		if value, ok := r.Globals[p.field.name]; ok {
			return r.renderGlobal(p, value)
		}
		if value, ok := r.Context[p.field.name]; ok {
			return r.renderValue(p, value)
		}
	}
	return r.add(piece{text: p.text, typed: true})
}

func (r *rendering) renderValue(p *part, root any) error {
	value, ok := p.field.follow(root)
	if !ok {
		return r.add(piece{text: p.text, typed: true})
	}
	return r.add(piece{text: p.field.format(value), from: p.text})
}

func (r *rendering) renderGlobal(p *part, root any) error {
	value, ok := p.field.follow(root)
	if !ok {
		return r.add(piece{text: p.text, typed: true})
	}
	if text, isText := value.(string); isText && p.field.plain() {
		return r.expandGlobal(p.field.path(), text)
	}
	value, typed, err := r.globalValue(p.field.path(), value)
	if err != nil {
		return err
	}
	return r.add(piece{text: p.field.format(value), typed: typed, from: p.text})
}

func (r *rendering) expandGlobal(name, text string) error {
	if slices.Contains(r.expanding, name) {
		return fmt.Errorf("the variable %s contains itself: %s → %s", name, strings.Join(r.expanding, " → "), name)
	}
	r.expanding = append(r.expanding, name)
	defer func() { r.expanding = r.expanding[:len(r.expanding)-1] }()
	return r.render(text)
}

// globalValue expands a global into one value, and says whether the user typed all of it.
func (r *rendering) globalValue(name string, value any) (expanded any, typed bool, err error) {
	text, isText := value.(string)
	if !isText {
		return value, true, nil
	}
	start := len(r.pieces)
	err = r.expandGlobal(name, text)
	added := r.pieces[start:]
	r.pieces = r.pieces[:start]
	return join(added), !slices.ContainsFunc(added, func(p piece) bool { return !p.typed }), err
}

const maxCached = 1024

var cache = struct {
	sync.Mutex
	parsed map[string]*template
}{parsed: map[string]*template{}}

func load(text string) (*template, error) {
	cache.Lock()
	defer cache.Unlock()
	if t, ok := cache.parsed[text]; ok {
		return t, nil
	}
	t, err := parse(text)
	if err != nil {
		return nil, err
	}
	if len(cache.parsed) >= maxCached {
		clear(cache.parsed)
	}
	cache.parsed[text] = t
	return t, nil
}
