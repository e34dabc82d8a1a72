package formula

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// FullPrecision asks Python for numbers that read back exactly.
const FullPrecision = -1

var keywords = strings.Fields(`False None True and as assert async await break class continue def del elif else except
	finally for from global if import in is lambda nonlocal not or pass raise return try while with yield __debug__`)

// FunctionNames lists every name from Python's math module that a formula may call.
func FunctionNames() []string {
	names := []string{"sqrt"}
	for _, op := range Functions {
		names = append(names, op.String())
	}
	return names
}

// Identifiers returns a distinct Python name for each column. A name that Python
// accepts, and that hides no function, stays as it is.
func Identifiers(columns []string) []string {
	names, taken := make([]string, len(columns)), map[string]bool{}
	for _, word := range slices.Concat(keywords, FunctionNames()) {
		taken[word] = true
	}
	for i, column := range columns {
		if identifier(column) == column && !taken[column] {
			names[i], taken[column] = column, true
		}
	}
	for i, column := range columns {
		if names[i] == "" {
			name := identifier(column)
			for taken[name] {
				name += "_"
			}
			names[i], taken[name] = name, true
		}
	}
	return names
}

func identifier(column string) string {
	// Python compares names in this normal form.
	name := strings.Join(strings.FieldsFunc(norm.NFKC.String(column), func(r rune) bool { return !inName(r) }), "_")
	if strings.IndexFunc(name, startsName) != 0 {
		return "x_" + name
	}
	return name
}

func startsName(r rune) bool {
	return r == '_' || unicode.IsLetter(r) && !unicode.Is(unicode.Pattern_Syntax, r)
}

func inName(r rune) bool { return startsName(r) || unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc) }

// Python writes a formula over the given identifiers, with numbers to so many digits.
func (s Sum) Python(names []string, digits int) string {
	return printer{names, digits}.sum(s)
}

type printer struct {
	names  []string
	digits int
}

func (p printer) sum(s Sum) string {
	if len(s) == 0 {
		return "0"
	}
	s = slices.Clone(s)
	for i, t := range s {
		s[i] = withoutMinus(withOneRoot(t))
	}
	// Swapping only the first two leaves the rounding of the sum as it is.
	if len(s) > 1 && s[0].Coef < 0 && s[1].Coef > 0 {
		s = slices.Concat(Sum{s[1], s[0]}, s[2:])
	}
	var text strings.Builder
	for i, t := range s {
		switch {
		case t.Coef < 0 && i == 0:
			text.WriteString("-")
		case t.Coef < 0:
			text.WriteString(" - ")
		case i > 0:
			text.WriteString(" + ")
		}
		text.WriteString(p.term(t))
	}
	return text.String()
}

// withOneRoot turns sqrt(a)/sqrt(b) into sqrt(a/b).
func withOneRoot(t Term) Term {
	rest := Term{t.Coef, slices.DeleteFunc(slices.Clone(t.Factors), isRootOfInput)}
	if len(t.Factors)-len(rest.Factors) < 2 {
		return t
	}
	roots := Term{1, slices.DeleteFunc(slices.Clone(t.Factors), func(f Factor) bool { return !isRootOfInput(f) })}
	power := -0.5
	if slices.ContainsFunc(roots.Factors, func(f Factor) bool { return f.Power > 0 }) {
		power = 0.5
	}
	return rest.Times(Product(1, Apply(Bracket, Sum{roots.Raised(1 / power)}, power)))
}

func isRootOfInput(f Factor) bool { return f.Op == Variable && math.Abs(f.Power) == 0.5 }

// withoutMinus turns -a*(b - c) into a*(c - b).
func withoutMinus(t Term) Term {
	at := slices.IndexFunc(t.Factors, func(f Factor) bool {
		return f.Op == Bracket && math.Abs(math.Mod(f.Power, 2)) == 1 && slices.ContainsFunc(f.Arg, func(t Term) bool { return t.Coef < 0 })
	})
	if t.Coef > 0 || at < 0 {
		return t
	}
	t = Term{-t.Coef, slices.Clone(t.Factors)}
	t.Factors[at].Arg = t.Factors[at].Arg.Times(Term{Coef: -1})
	return t
}

func (p printer) term(t Term) string {
	var above, below []string
	for _, f := range t.Factors {
		if f.Power < 0 {
			below = append(below, p.factor(f))
		} else {
			above = append(above, p.factor(f))
		}
	}
	if size := math.Abs(t.Coef); size < 1 && len(above) > 0 && IsSimple(size) && IsWhole(1/size) {
		below = slices.Insert(below, 0, p.number(1/size))
	} else if size != 1 || len(above) == 0 {
		above = slices.Insert(above, 0, p.number(size))
	}
	switch text := strings.Join(above, "*"); len(below) {
	case 0:
		return text
	case 1:
		return text + "/" + below[0]
	default:
		return text + "/(" + strings.Join(below, "*") + ")"
	}
}

func (p printer) factor(f Factor) string {
	var base string
	if f.Op == Variable {
		base = p.names[f.Var]
	} else {
		base = f.Op.String() + "(" + p.sum(f.Arg) + ")"
	}
	switch size := math.Abs(f.Power); {
	case size == 1:
		return base
	case size != 0.5:
		return base + "**" + p.number(size)
	case f.Op == Bracket:
		return "sqrt" + base
	default:
		return "sqrt(" + base + ")"
	}
}

func (p printer) number(x float64) string { return strconv.FormatFloat(x, 'g', p.digits, 64) }
