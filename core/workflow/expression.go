package workflow

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// pythonWords are constants as people who write Python spell them.
var pythonWords = map[string]any{"True": true, "False": false, "None": nil}

// Formula is a compiled Expression field.
type Formula struct {
	program *vm.Program
	names   []string
}

// Compile prepares an expression over variables.
func Compile(source string) (*Formula, error) {
	names, err := ExpressionNames(source)
	if err != nil {
		return nil, err
	}
	var options []expr.Option
	for _, name := range names {
		if _, clashes := builtin.Index[name]; clashes { // a variable may well be called count or max
			options = append(options, expr.DisableBuiltin(name))
		}
	}
	program, err := expr.Compile(source, options...)
	return &Formula{program, names}, oneLine(err)
}

// Evaluate computes the formula. A name that lookup lacks is an error, so that a
// misspelling never passes for false, unless the formula gives a default with ??.
func (f *Formula) Evaluate(lookup func(name string) (any, bool)) (any, error) {
	variables := maps.Clone(pythonWords)
	for _, name := range f.names {
		value, set := lookup(name)
		if !set && !strings.Contains(f.program.Source().String(), "??") {
			return nil, fmt.Errorf("%q is not set; set it first, or give a default as in (%s ?? 0)", name, name)
		}
		variables[name] = value
	}
	value, err := expr.Run(f.program, variables)
	return value, oneLine(err)
}

// ExpressionNames lists the variables that an expression reads.
func ExpressionNames(source string) ([]string, error) {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, oneLine(err)
	}
	var found nameFinder
	ast.Walk(&tree.Node, &found)
	return slices.DeleteFunc(found.read, func(name string) bool { return slices.Contains(found.local, name) }), nil
}

type nameFinder struct{ read, local []string }

func (n *nameFinder) Visit(node *ast.Node) {
	switch node := (*node).(type) {
	case *ast.IdentifierNode:
		if _, constant := pythonWords[node.Value]; !constant && !slices.Contains(n.read, node.Value) {
			n.read = append(n.read, node.Value)
		}
	case *ast.VariableDeclaratorNode:
		n.local = append(n.local, node.Name)
	}
}

// oneLine drops the picture of the source that expr puts under its messages.
func oneLine(err error) error {
	var located *file.Error
	if errors.As(err, &located) {
		return fmt.Errorf("%s, at character %d", located.Message, located.Column+1)
	}
	return err
}

// Assignment is one line of a Script field.
type Assignment struct{ Name, Expression string }

var assignment = regexp.MustCompile(`^([\pL_][\pL\pN_]*)\s*=([^=].*)$`)

// Assignments splits a Script field, passing over empty lines and # comments.
func Assignments(script string) (assignments []Assignment, err error) {
	for i, line := range strings.Split(script, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		parts := assignment.FindStringSubmatch(line)
		if parts == nil {
			return assignments, fmt.Errorf(`line %d must look like "name = value"`, i+1)
		}
		assignments = append(assignments, Assignment{parts[1], parts[2]})
	}
	return assignments, nil
}

func scriptNames(script string) (names []string, err error) {
	assignments, err := Assignments(script)
	for _, a := range assignments {
		read, err := ExpressionNames(a.Expression)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", a.Name, err)
		}
		names = append(names, read...)
	}
	return names, err
}
