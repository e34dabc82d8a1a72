package formula

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var (
	names   = []string{"a", "b", "c", "s"}
	domain  = Domain{Positive: []bool{true, true, true, false}, Functions: Functions}
	columns = [][]float64{{0.31, 1.7, 2.9, 0.83}, {1.13, 0.47, 2.2, 0.59}, {2.3, 1.9, 0.71, 1.27}, {-1.3, 0.61, -0.23, 2.1}}
)

func values(s Sum) []float64 {
	out := make([]float64, len(columns[0]))
	s.Evaluate(out, columns, new(Scratch))
	return out
}

func parse(t testing.TB, text string) Sum {
	s, err := Parse(text, names)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func drawSum(t *rapid.T, depth int) Sum {
	s := make(Sum, rapid.IntRange(1, 3).Draw(t, "terms"))
	for i := range s {
		s[i].Coef = rapid.SampledFrom([]float64{1, -1, 2, 0.5, -0.37, 3.3}).Draw(t, "coef")
		for range rapid.IntRange(0, 2).Draw(t, "factors") {
			f := Input(rapid.IntRange(0, 3).Draw(t, "input"), rapid.SampledFrom([]float64{1, -1, 2, 0.5, -0.5, 3, 1.3}).Draw(t, "power"))
			if depth > 0 && rapid.Bool().Draw(t, "nested") {
				f = Apply(rapid.SampledFrom(append([]Op{Bracket, Bracket}, Functions...)).Draw(t, "op"), drawSum(t, depth-1), f.Power)
			}
			s[i].Factors = append(s[i].Factors, f)
		}
	}
	return s
}

// steady reports, for each row, whether a formula has a value that rounding hardly moves.
func steady(s Sum) []bool {
	rows := slices.Repeat([]bool{true}, len(columns[0]))
	for _, step := range []float64{1e-13, -1e-13} {
		nudged := s.Clone()
		for i, term := range nudged.Terms() {
			term.Coef *= 1 + step*float64(i+1)
		}
		for row, want := range values(s) {
			rows[row] = rows[row] && math.Abs(values(nudged)[row]-want) < 1e-9*(1+math.Abs(want)) && math.Abs(want) < 1e9
		}
	}
	return rows
}

func TestRewritesKeepTheValue(t *testing.T) {
	for name, rewrite := range map[string]func(Sum) Sum{
		"simplify": domain.Simplify,
		"expand":   domain.Expand,
		"shorten":  func(s Sum) Sum { return domain.Shorten(domain.Simplify(s), 1e-12) },
		"write":    func(s Sum) Sum { return parse(t, s.Python(names, FullPrecision)) },
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			s := drawSum(t, 2)
			before, rows := s.Python(names, FullPrecision), steady(s)
			rewritten := rewrite(s)
			for row, got := range values(rewritten) {
				if want := values(s)[row]; rows[row] && !(math.Abs(got-want) <= 1e-6*(1+math.Abs(want))) {
					t.Fatalf("%s is %v, but %s is %v", before, want, rewritten.Python(names, FullPrecision), got)
				}
			}
			if s.Python(names, FullPrecision) != before {
				t.Fatalf("%s was altered", before)
			}
		}))
	}
}

func TestShortForms(t *testing.T) {
	for text, want := range map[string]string{
		"a*b/a + b":                   "2*b",
		"a - a":                       "0",
		"sqrt(a**3/b)":                "a**1.5/sqrt(b)",
		"sqrt(a)/sqrt(b)":             "sqrt(a/b)",
		"sqrt(s**2)":                  "sqrt(s**2)",
		"exp(a)**2*exp(-b)":           "exp(2*a - b)",
		"exp(2*log(a))":               "a**2",
		"log(a**5/b**5)/5":            "log(a/b)",
		"sin(1.5707963267948966 - a)": "cos(a)",
		"a*b*c + a*b*s":               "a*b*(c + s)",
		"a**2 - 2*a*s + s**2 + c":     "c + (a - s)**2",
		"(c + b*s/a)/(1 + b/a)":       "(a*c + b*s)/(a + b)",
		"-a/(1 - exp(b))":             "a/(exp(b) - 1)",
		"1.8*(17.5 + a)":              "31.5 + 1.8*a",
		"0.37*a + 0.37*b":             "0.37*(a + b)",
	} {
		if got := domain.Shorten(domain.Simplify(parse(t, text)), 1e-12).Python(names, 6); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestWhatPythonRefusesHasNoValue(t *testing.T) {
	for _, text := range []string{"sqrt(s)", "s**1.5", "log(s)", "1/exp(9999*a)", "tanh(1/(a - a))", "asin(c)", "1/(1e200*a)**2"} {
		if got := values(parse(t, text))[0]; !math.IsNaN(got) && !math.IsInf(got, 0) {
			t.Errorf("%s = %v", text, got)
		}
	}
}

func TestIdentifiers(t *testing.T) {
	got := Identifiers([]string{"mass (kg)", "mass_kg", "lambda", "sin", "2x", "µ", "θ", "%", "e"})
	if want := []string{"mass_kg_", "mass_kg", "lambda_", "sin_", "x_2x", "μ", "θ", "x_", "e"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"", "a +", "(a", "a b", "z", "inf", "a**b", "__import__('os')", strings.Repeat("(", 9999)} {
		if _, err := Parse(text, names); err == nil {
			t.Errorf("%.20q was accepted", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-2.5e-3*a**2/(b*sqrt(1 - c)) + sin(s)**3")
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := Parse(text, names); err == nil && (len(values(s)) == 0 || s.Complexity() < 1) {
			t.Fatalf("%q has no values or no symbols", text)
		}
	})
}
