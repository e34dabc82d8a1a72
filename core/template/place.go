package template

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type quoting int

const (
	unreachable quoting = iota // no reference would expand there
	bare
	singleQuoted
	verbatim // the shell neither splits nor globs what expands there
)

// place is where a value stands in a script.
type place struct {
	quoting    quoting
	arithmetic bool
	code       string // the program that would read it as shell code
}

// findings are the places of a draft's references, by number.
type findings struct {
	places    map[int]place
	documents []*syntax.Redirect // here-documents with a quoted delimiter that hold one
}

func survey(file *syntax.File) findings {
	found := findings{places: map[int]place{}}
	var outer []syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			outer = outer[:len(outer)-1]
			return true
		}
		outer = append(outer, node)
		found.visit(outer)
		return true
	})
	return found
}

func (f *findings) visit(chain []syntax.Node) {
	switch node := chain[len(chain)-1].(type) {
	case *syntax.ParamExp:
		if node.Param != nil {
			f.mark("${"+node.Param.Value+"}", locate(chain))
		}
	case *syntax.SglQuoted:
		if where := locate(chain); !node.Dollar && where.quoting == bare {
			where.quoting = singleQuoted
			f.mark(node.Value, where)
		}
	case *syntax.Comment:
		f.mark(node.Text, place{quoting: verbatim})
	case *syntax.Redirect:
		// Only a quoted delimiter leaves a reference in literal text.
		if node.Hdoc == nil || node.Word.Lit() == delimiter(node) || !reference.MatchString(node.Hdoc.Lit()) {
			return
		}
		if plainWord.MatchString(delimiter(node)) && !slices.ContainsFunc(chain, isBackquoted) {
			f.documents = append(f.documents, node)
			f.mark(node.Hdoc.Lit(), locate(append(slices.Clip(chain), node.Hdoc)))
		}
	}
}

func (f *findings) mark(text string, where place) {
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		index, _ := strconv.Atoi(match[1])
		f.places[index] = where
	}
}

func isBackquoted(node syntax.Node) bool {
	substitution, ok := node.(*syntax.CmdSubst)
	return ok && substitution.Backquotes
}

func delimiter(document *syntax.Redirect) string {
	var written strings.Builder
	_ = syntax.NewPrinter().Print(&written, document.Word) // a Builder never fails
	return strings.Trim(written.String(), `\'"`)
}

// locate describes the last of a chain of nested nodes. Quoting starts afresh in each command.
func locate(chain []syntax.Node) place {
	where := place{quoting: bare}
	for i, node := range chain[:len(chain)-1] {
		inner := chain[i+1]
		switch n := node.(type) {
		case *syntax.Stmt:
			where.quoting, where.arithmetic = bare, false
			if call, ok := n.Cmd.(*syntax.CallExpr); ok && isDocument(inner) && readsScript(call) {
				where.code = call.Args[0].Lit()
			}
		case *syntax.CallExpr:
			if program := interpreterOf(n, inner); program != "" {
				where.code = program
			}
		case *syntax.DblQuoted:
			where.quoting = verbatim
		case *syntax.Redirect:
			if inner == n.Hdoc {
				where.quoting = verbatim
			} else if n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc {
				where.quoting = unreachable
			}
		case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
			where.quoting, where.arithmetic = verbatim, true
		case *syntax.ParamExp:
			if n.Exp == nil && n.Repl == nil {
				where.quoting, where.arithmetic = verbatim, true
			}
		case *syntax.Assign:
			where.arithmetic = where.arithmetic || inner == n.Index
		case *syntax.BinaryTest:
			where.arithmetic = n.Op >= syntax.TsEql && n.Op <= syntax.TsGtr
		}
	}
	return where
}

var shells = []string{"sh", "bash", "dash", "zsh", "ksh"}

func isDocument(node syntax.Node) bool {
	redirect, ok := node.(*syntax.Redirect)
	return ok && (redirect.Hdoc != nil || redirect.Op == syntax.WordHdoc)
}

// readsScript reports whether a command runs its standard input as shell code.
func readsScript(call *syntax.CallExpr) bool {
	if len(call.Args) == 0 {
		return false
	}
	program := path.Base(call.Args[0].Lit())
	if slices.Contains(shells, program) {
		return len(call.Args) == 1 || strings.HasPrefix(call.Args[1].Lit(), "-") && call.Args[1].Lit() != "-c"
	}
	return program == "qsub" || program == "sbatch" || program == "ssh"
}

// interpreterOf names the program that runs an argument of a command as shell code, if one does.
func interpreterOf(call *syntax.CallExpr, argument syntax.Node) string {
	at := slices.IndexFunc(call.Args, func(word *syntax.Word) bool { return word == argument })
	if at < 1 {
		return ""
	}
	if program := path.Base(call.Args[0].Lit()); program == "eval" || program == "trap" || program == "ssh" {
		return program
	}
	if option := call.Args[at-1].Lit(); !strings.HasPrefix(option, "-") || !strings.HasSuffix(option, "c") {
		return ""
	}
	for _, word := range call.Args[:at] {
		if program := path.Base(word.Lit()); slices.Contains(shells, program) {
			return program + " -c"
		}
	}
	return ""
}
