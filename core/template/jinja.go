package template

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/loaders"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// Jinja runs the statements and evaluates the expressions, but prints nothing: every
// other part becomes {% emit N %}, so that each piece of output keeps its origin.
var environment = &exec.Environment{
	Context: exec.EmptyContext().Update(builtins.GlobalFunctions).Update(exec.NewContext(map[string]any{"range": boundedRange})),
	Filters: builtins.Filters,
	Tests:   builtins.Tests,
	Methods: builtins.Methods,
	ControlStructures: exec.NewControlStructureSet(map[string]parser.ControlStructureParser{"emit": parseEmit}).
		Update(builtins.ControlStructures),
}

// expression is the inside of {{ }}.
type expression struct {
	*nodes.Output
	names []string
	// optional is set if it may be meant for a missing name, as with a default.
	optional bool
}

// parseExpression returns nil if source is not Jinja.
func parseExpression(source string) *expression {
	parsed, err := compile("{{ " + source + " }}")
	if err != nil || len(parsed.Root().Nodes) == 0 {
		return nil
	}
	output, ok := parsed.Root().Nodes[0].(*nodes.Output)
	if !ok {
		return nil
	}
	names, _ := expressionNames(source)
	return &expression{output, names, slices.ContainsFunc([]string{"|", " if ", " is ", " or "}, func(operator string) bool {
		return strings.Contains(source, operator)
	})}
}

func compile(source string) (parsed *exec.Template, err error) {
	defer recoverAs(&err)
	const name = "/template"
	return exec.NewTemplate(name, config.New(), loaders.MustNewMemoryLoader(map[string]string{name: source}), environment)
}

// recoverAs keeps a panic in the library, as on a division by zero, from ending a run.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}

func (t *template) compileJinja() (err error) {
	if !slices.ContainsFunc(t.parts, func(p *part) bool { return p.expression != nil || p.statement != "" }) {
		return nil
	}
	var source strings.Builder
	for i, p := range t.parts {
		if p.statement != "" {
			source.WriteString("{% " + p.statement + " %}")
		} else { // the line breaks keep the line numbers of errors true
			fmt.Fprintf(&source, "{%% emit %d %%}%s", i, strings.Repeat("\n", strings.Count(p.text, "\n")))
		}
	}
	if t.jinja, err = compile(source.String()); errors.Unwrap(err) != nil {
		return fmt.Errorf("a {%% %%} tag is wrong or lacks its end tag: %w", errors.Unwrap(err))
	}
	return err
}

// jinjaRun is the writer that Jinja renders to, which is how emit finds its state.
type jinjaRun struct {
	*rendering
	template *template
	typed    map[string]bool // globals that hold nothing but what the user typed
	err      error
}

func (*jinjaRun) Write(lineBreaks []byte) (int, error) { return len(lineBreaks), nil }

func (r *rendering) renderJinja(t *template) (err error) {
	defer recoverAs(&err)
	run := &jinjaRun{rendering: r, template: t, typed: map[string]bool{}}
	values := map[string]any{}
	for _, name := range t.names {
		value, ok := r.Globals[name]
		if ok {
			if value, run.typed[name], err = r.globalValue(name, value); err != nil {
				return err
			}
		} else if value, ok = r.Context[name]; !ok {
			continue
		}
		if _, isText := value.(string); !isText && t.mutates {
			run.typed[name] = false
		}
		values[name] = normalize(value)
	}
	if err = t.jinja.Execute(run, exec.NewContext(values)); run.err != nil {
		return run.err
	}
	return err
}

type emit struct {
	at   *tokens.Token
	part int
}

func parseEmit(_, arguments *parser.Parser) (nodes.ControlStructure, error) {
	at := arguments.Next()
	index, err := strconv.Atoi(at.Val)
	return &emit{at, index}, err
}

func (e *emit) Position() *tokens.Token { return e.at }
func (e *emit) String() string          { return "output" }

func (e *emit) Execute(jinja *exec.Renderer, _ *nodes.ControlStructureBlock) error {
	run := jinja.Output.(*jinjaRun)
	run.err = run.emit(jinja, run.template.parts[e.part])
	return run.err
}

func (r *jinjaRun) emit(jinja *exec.Renderer, p *part) error {
	if p.expression != nil {
		return r.evaluate(jinja, p)
	}
	if p.field != nil && r.template.bound[p.field.name] {
		if value, ok := jinja.Environment.Context.Get(p.field.name); ok {
			return r.renderValue(p, goValue(exec.ToValue(value)))
		}
	}
	return r.renderPart(p)
}

func (r *jinjaRun) evaluate(jinja *exec.Renderer, p *part) error {
	e := p.expression
	known := slices.ContainsFunc(e.names, jinja.Environment.Context.Has)
	if len(e.names) > 0 && !known && !e.optional {
		return r.add(piece{text: p.text, typed: true})
	}
	chosen := e.Expression
	if e.Condition != nil {
		if condition := jinja.Eval(e.Condition); condition.IsError() {
			return fmt.Errorf("%s: %w", p.text, condition)
		} else if !condition.IsTrue() {
			chosen = e.Alternative
		}
	}
	if chosen == nil {
		return nil
	}
	value := jinja.Eval(chosen)
	if value.IsError() {
		return fmt.Errorf("%s: %w", p.text, value)
	}
	_, constant := chosen.(*nodes.String)
	typed := constant || !strings.Contains(p.text, "loop.") &&
		!slices.ContainsFunc(e.names, func(name string) bool { return !r.typed[name] || r.template.bound[name] })
	text := value.String()
	if value.IsList() || value.IsDict() {
		text = Text(goValue(value))
	}
	return r.add(piece{text: text, typed: typed, from: p.text})
}

func goValue(value *exec.Value) any {
	simple := value.ToGoSimpleType(false)
	if _, failed := simple.(error); failed {
		return value.String()
	}
	return simple
}

func boundedRange(arguments *exec.VarArgs) ([]int, error) {
	bounds := []int{0, 0, 1}
	if n := len(arguments.Args); n < 1 || n > len(bounds) {
		return nil, errors.New("range takes one to three numbers")
	}
	for i, argument := range arguments.Args {
		bounds[i] = argument.Integer()
	}
	start, stop, step := bounds[0], bounds[1], bounds[2]
	if len(arguments.Args) == 1 {
		start, stop = 0, start
	}
	numbers := []int{}
	for n := start; step > 0 && n < stop || step < 0 && n > stop; n += step {
		if numbers = append(numbers, n); len(numbers) > maxSteps {
			return nil, fmt.Errorf("range is longer than the limit of %d", maxSteps)
		}
	}
	return numbers, nil
}
