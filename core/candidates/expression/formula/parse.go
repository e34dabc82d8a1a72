package formula

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/scanner"
)

// MaxDepth bounds the nesting of brackets that Parse reads.
const MaxDepth = 200

// Parse reads a formula in the form that Python writes: powers are numbers.
func Parse(text string, names []string) (Sum, error) {
	p := &parser{names: names}
	p.scanner.Init(strings.NewReader(text))
	p.scanner.Mode = scanner.ScanIdents | scanner.ScanFloats
	p.scanner.IsIdentRune = func(r rune, at int) bool { return startsName(r) || at > 0 && inName(r) }
	p.scanner.Error = func(_ *scanner.Scanner, message string) { p.fail("%s", message) }
	p.next()
	s := p.sum()
	if p.token != "" {
		p.fail("%q is out of place", p.token)
	}
	return s, p.err
}

type parser struct {
	scanner scanner.Scanner
	names   []string
	token   string // empty at the end and after an error
	depth   int
	err     error
}

func (p *parser) fail(format string, args ...any) {
	if p.token = ""; p.err == nil {
		p.err = fmt.Errorf("character %d of the formula: %s", p.scanner.Column, fmt.Sprintf(format, args...))
	}
}

func (p *parser) next() {
	p.scanner.Scan()
	if p.token = p.scanner.TokenText(); p.err != nil {
		p.token = ""
	} else if p.token == "*" && p.scanner.Peek() == '*' {
		p.token += string(p.scanner.Next())
	}
}

func (p *parser) accept(token string) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) sum() Sum {
	var s Sum
	for {
		switch {
		case p.accept("-"):
			s = append(s, p.term(-1))
		case len(s) == 0 || p.accept("+"):
			s = append(s, p.term(1))
		default:
			return s
		}
	}
}

func (p *parser) term(sign float64) Term {
	t := Term{Coef: sign}
	for direction := 1.0; ; {
		part := p.power().Raised(direction)
		t.Coef, t.Factors = t.Coef*part.Coef, append(t.Factors, part.Factors...)
		switch {
		case p.accept("*"):
			direction = 1
		case p.accept("/"):
			direction = -1
		default:
			return t
		}
	}
}

func (p *parser) power() Term {
	base := p.atom()
	if !p.accept("**") {
		return base
	}
	if len(base.Factors) == 1 && base.Factors[0].Power != 1 {
		base = Product(1, Apply(Bracket, Sum{base}, 1))
	}
	return base.Raised(p.number())
}

func (p *parser) atom() Term {
	if at := slices.Index(p.names, p.token); at >= 0 {
		p.next()
		return Product(1, Input(at, 1))
	}
	if p.accept("sqrt") {
		return Product(1, Apply(Bracket, p.bracket(), 0.5))
	}
	for _, op := range Functions {
		if p.accept(op.String()) {
			return Product(1, Apply(op, p.bracket(), 1))
		}
	}
	if p.token == "(" {
		return Product(1, Apply(Bracket, p.bracket(), 1))
	}
	return Term{Coef: p.number()}
}

func (p *parser) number() float64 {
	value, err := strconv.ParseFloat(p.token, 64)
	if err != nil || strings.IndexFunc(p.token, startsName) == 0 {
		p.fail("%q is not a number, a column or a function", p.token)
	}
	p.next()
	return value
}

func (p *parser) bracket() Sum {
	if p.depth++; p.depth > MaxDepth {
		p.fail("brackets are nested deeper than the limit of %d", MaxDepth)
	}
	if !p.accept("(") {
		p.fail(`"(" is missing`)
		return nil
	}
	inside := p.sum()
	if p.depth--; !p.accept(")") {
		p.fail(`")" is missing`)
	}
	return inside
}
