package fit

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"cultivar/core/candidates/expression/formula"
)

var names = []string{"a", "b", "s"}

func parse(t *testing.T, text string) formula.Sum {
	f, err := formula.Parse(text, names)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// problemOf samples a law, where a and b are positive and s is not.
func problemOf(t *testing.T, law string, disturb func(y, noise float64) float64) *Problem {
	rng := rand.New(rand.NewPCG(1, 1))
	rows := Rows{Inputs: make([][]float64, 3), Target: make([]float64, 300)}
	for range rows.Target {
		for i, low := range []float64{1, 2, -2} {
			rows.Inputs[i] = append(rows.Inputs[i], low+4*rng.Float64())
		}
	}
	parse(t, law).Evaluate(rows.Target, rows.Inputs, new(formula.Scratch))
	for i := 0; disturb != nil && i < len(rows.Target); i++ {
		rows.Target[i] = disturb(rows.Target[i], rng.NormFloat64())
	}
	return NewProblem(rows, formula.Domain{Positive: []bool{true, true, false}, Functions: formula.Functions}, 70)
}

func TestDerivativesMatchDifferences(t *testing.T) {
	p := problemOf(t, "a*b", nil)
	f := parse(t, "0.7*a**1.3*(a**0.9 + 0.3*b*cos(1.1*s)**2)**0.6 + exp(0.1*s*a)*atan(b/3)/log(2.2*a) + tanh(s/3)*asin(a/7)*sin(b)")
	for scale := range p.Scales {
		s := &session{Problem: p, ctx: t.Context(), memory: new(formula.Scratch), rows: 20, scale: scale}
		m := s.compile(f, BracketPowers)
		columns, here, there := s.vectors(len(m.theta)), s.vector(), s.vector()
		m.misses(here, m.theta)
		m.jacobian(columns, s.vector())
		for i, column := range columns {
			moved := slices.Clone(m.theta)
			moved[i] += 1e-7
			m.misses(there, moved)
			for row, got := range column {
				if want := (here[row] - there[row]) / 1e-7; !(math.Abs(got-want) < 1e-4*(1+math.Abs(want))) {
					t.Fatalf("scale %d, parameter %d, row %d: got %v, want %v", scale, i, row, got, want)
				}
			}
		}
	}
}

func TestScoreFindsPlainNumbers(t *testing.T) {
	free := Plan{Freedom: BracketPowers, Inputs: []int{0, 1, 2}, Widen: math.MaxUint64}
	bent := func(op formula.Op, quantity string) Plan {
		plan := free
		plan.Bend = &Bend{op, parse(t, quantity)[0]}
		return plan
	}
	for _, c := range []struct {
		law, start string
		plan       Plan
	}{
		{"6.674e-29*a**1.5/b**2", "1", free},
		{"a/sqrt(1 + b**2/a)", "1/(1 + b)", free},
		{"b*exp(-a/b)", "exp(-0.3*a)", free},
		{"a + 3*b*s**3", "a + 0", Plan{Freedom: Coefficients, Inputs: []int{0, 1, 2}, Grow: 3}},
		{"a/(b + s**2)", "1e10*a/(1e10*b + 1e10*s**2 + 1)", Plan{Polish: true}},
		{"b*sin(0.83*a*s)**2/(a*s)**2", "(s)", bent(formula.Sin, "a*s")},
		{"b*(1 - exp(-0.3*a*s))**2", "1", bent(formula.Exp, "a*s")},
		{"b/sqrt(1 - 0.037*a**2)", "1", bent(formula.Bracket, "a**2")},
	} {
		p := problemOf(t, c.law, nil)
		got, err := p.Score(t.Context(), Candidate{Formula: parse(t, c.start), Plan: c.plan, Scale: 1})
		if text := got.Formula.Python(names, 4); err != nil || !p.Exact(got.Error) || got.Formula.Complexity() > p.Simplify(parse(t, c.law)).Complexity() {
			t.Errorf("%s: got %s with error %v, %v", c.law, text, got.Error, err)
		}
	}
}

func TestScaleFollowsTheNoise(t *testing.T) {
	for want, disturb := range map[string]func(y, noise float64) float64{
		"relative": func(y, noise float64) float64 { return y * (1 + 0.01*noise) },
		"absolute": func(y, noise float64) float64 { return y + noise },
	} {
		p := problemOf(t, "a**4*b", disturb)
		scale, err := p.Measure(parse(t, "a**4*b"))
		if got := p.Scales[scale].Name; got != want || want == "relative" && math.Abs(err-0.01) > 0.001 {
			t.Errorf("got the %s scale and error %v, want the %s", got, err, want)
		}
	}
}

func TestFailures(t *testing.T) {
	p := problemOf(t, "a*b", nil)
	if _, err := p.Score(t.Context(), Candidate{Formula: parse(t, "log(s)")}); !errors.Is(err, ErrUndefined) {
		t.Errorf("log of a negative input: got %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Score(ended, Candidate{Formula: parse(t, "a*b")}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: got %v", err)
	}
}
