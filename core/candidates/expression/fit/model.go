package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cultivar/core/candidates/expression/formula"
)

// Freedom says which of a formula's numbers a fit may change. Each includes those before it.
type Freedom uint8

// The degrees of Freedom.
const (
	FittedNumbers  Freedom = iota // those that are not plain
	Coefficients                  // every coefficient
	VariablePowers                // the powers of positive inputs
	BracketPowers                 // the powers of positive brackets
)

// model is a formula compiled for values and derivatives on a session's rows.
// Changes of power act on centred logarithms, which keeps them from dragging the
// coefficient across orders of magnitude.
type model struct {
	*session
	freedom Freedom
	root    *sumNode
	params  []param
	theta   []float64
}

// param is a number of the formula that is being fitted.
type param struct {
	term   *formula.Term
	factor *formula.Factor // nil for the term's coefficient

	mean float64 // for a power, the mean logarithm of its base
}

type sumNode struct {
	terms []termNode
	value []float64
}

type termNode struct {
	term    *formula.Term
	coef    int       // its place in theta, or -1
	fixed   []float64 // the product of the factors that do not change
	unit    []float64 // the value without the coefficient
	powers  []int     // the places of the inputs' powers
	factors []factorNode
}

type factorNode struct {
	factor      *formula.Factor
	arg         *sumNode
	power       int // its place in theta, or -1
	base, value []float64
	logs        []float64 // centred; only if the power is free
}

func (s *session) compile(f formula.Sum, freedom Freedom) *model {
	m := &model{session: s, freedom: freedom}
	m.root = m.compileSum(f, -1)
	return m
}

func (m *model) add(p param, value float64) int {
	m.params, m.theta = append(m.params, p), append(m.theta, value)
	return len(m.theta) - 1
}

func (m *model) compileSum(s formula.Sum, anchor int) *sumNode {
	node := &sumNode{make([]termNode, len(s)), m.vector()}
	for i := range s {
		node.terms[i] = m.compileTerm(&s[i], i == anchor)
	}
	return node
}

// compileTerm holds an anchor still: the term around its bracket can change in its place.
func (m *model) compileTerm(t *formula.Term, anchor bool) termNode {
	node := termNode{term: t, coef: -1, fixed: m.vector(), unit: m.vector()}
	if !formula.IsSimple(t.Coef) || m.freedom >= Coefficients && !anchor {
		node.coef = m.add(param{term: t}, t.Coef)
	}
	fixed := formula.Term{Coef: 1}
	for i := range t.Factors {
		f := &t.Factors[i]
		if f.Op == formula.Variable {
			if m.Positive[f.Var] && (!formula.IsSimplePower(f.Power) || m.freedom >= VariablePowers && !anchor) {
				node.powers = append(node.powers, m.add(param{t, f, centre(node.coef, m.logMeans[f.Var])}, f.Power))
			}
		} else if inner, changes := m.compileFactor(t, f, node.coef); changes {
			node.factors = append(node.factors, inner)
			continue
		}
		if f.Power != 0 {
			fixed.Factors = append(fixed.Factors, *f)
		}
	}
	formula.Sum{fixed}.Evaluate(node.fixed, m.Inputs, m.memory)
	return node
}

// centre is the mean that a power may leave to its coefficient: none, if that is held still.
func centre(coef int, mean float64) float64 {
	if coef < 0 {
		return 0
	}
	return mean
}

func (m *model) compileFactor(t *formula.Term, f *formula.Factor, coef int) (node factorNode, changes bool) {
	before, anchor := len(m.theta), -1
	if f.Op == formula.Bracket {
		anchor = max(0, slices.IndexFunc(f.Arg, func(t formula.Term) bool { return math.Abs(t.Coef) == 1 }))
	}
	node = factorNode{factor: f, arg: m.compileSum(f.Arg, anchor), power: -1, base: m.vector(), value: m.vector()}
	if !formula.IsSimplePower(f.Power) || m.freedom >= BracketPowers && f.Op == formula.Bracket {
		f.Op.Values(node.base, m.sum(node.arg, m.theta))
		logs := m.vector()
		if mean := centredLogs(logs, node.base); finite(mean) {
			node.logs, node.power = logs, m.add(param{t, f, centre(coef, mean)}, f.Power)
		}
	}
	return node, len(m.theta) > before
}

// store writes theta into the formula, after which the model is spent.
func (m *model) store() {
	for i, p := range m.params {
		if p.factor == nil {
			p.term.Coef = m.theta[i]
		} else {
			p.term.Coef *= math.Exp((p.factor.Power - m.theta[i]) * p.mean)
			p.factor.Power = m.theta[i]
		}
	}
}

func (m *model) sum(node *sumNode, theta []float64) []float64 {
	clear(node.value)
	for i := range node.terms {
		t := &node.terms[i]
		m.unit(t, theta)
		floats.AddScaled(node.value, t.coefficient(theta), t.unit)
	}
	return node.value
}

func (t *termNode) coefficient(theta []float64) float64 {
	if t.coef < 0 {
		return t.term.Coef
	}
	return theta[t.coef]
}

func (m *model) unit(t *termNode, theta []float64) {
	clear(t.unit)
	shift, bent := 0.0, len(t.powers) > 0
	for _, at := range t.powers {
		p := m.params[at]
		floats.AddScaled(t.unit, theta[at]-p.factor.Power, m.logs[p.factor.Var][:m.rows])
		shift += (theta[at] - p.factor.Power) * (m.logMeans[p.factor.Var] - p.mean)
	}
	if bent {
		for i, log := range t.unit {
			t.unit[i] = t.fixed[i] * math.Exp(log+shift)
		}
	} else {
		copy(t.unit, t.fixed)
	}
	for i := range t.factors {
		floats.Mul(t.unit, m.factor(&t.factors[i], theta))
	}
}

func (m *model) factor(f *factorNode, theta []float64) []float64 {
	f.factor.Op.Values(f.base, m.sum(f.arg, theta))
	switch {
	case f.power >= 0:
		mean := m.params[f.power].mean
		for i, base := range f.base {
			f.logs[i] = math.Log(base) - mean
			f.value[i] = math.Exp(theta[f.power]*f.logs[i] + f.factor.Power*mean)
		}
	case f.factor.Power == 1:
		return f.base
	default:
		formula.Raise(f.value, f.base, f.factor.Power)
	}
	return f.value
}

// differentiate fills the columns for the numbers inside a sum just evaluated at
// m.theta, given the derivative of the misses with respect to that sum.
func (m *model) differentiate(node *sumNode, outer []float64, columns [][]float64) {
	for i := range node.terms {
		t := &node.terms[i]
		if t.coef >= 0 {
			floats.MulTo(columns[t.coef], outer, t.unit)
		}
		if len(t.powers)+len(t.factors) == 0 {
			continue
		}
		byLog := floats.MulTo(t.unit, outer, t.unit) // the next evaluation makes t.unit anew
		floats.Scale(t.coefficient(m.theta), byLog)
		for _, at := range t.powers {
			p := m.params[at]
			floats.MulTo(columns[at], byLog, m.logs[p.factor.Var][:m.rows])
			if uncentred := m.logMeans[p.factor.Var] - p.mean; uncentred != 0 {
				floats.AddScaled(columns[at], uncentred, byLog)
			}
		}
		for j := range t.factors {
			m.differentiateFactor(&t.factors[j], byLog, columns)
		}
	}
}

func (m *model) differentiateFactor(f *factorNode, byLog []float64, columns [][]float64) {
	power := f.factor.Power
	if f.power >= 0 {
		power = m.theta[f.power]
		floats.MulTo(columns[f.power], byLog, f.logs)
	}
	inner := floats.DivTo(f.value, byLog, f.base)
	f.factor.Op.Chain(inner, f.arg.value, f.base)
	for i, v := range inner {
		if inner[i] = power * v; !finite(v) { // a row on a zero or a branch point has no say
			inner[i] = 0
		}
	}
	m.differentiate(f.arg, inner, columns)
}

func finite(x float64) bool { return x-x == 0 }
