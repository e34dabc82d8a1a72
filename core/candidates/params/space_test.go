package params

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/goccy/go-json"
	"pgregory.net/rapid"

	"cultivar/core/jsonfile"
	"cultivar/optimizers"
)

func parse(t testing.TB, text string) *Space {
	t.Helper()
	space, err := ParseSpace("space.json", "", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return space
}

func TestEveryLevelPrintsCleanly(t *testing.T) {
	for declared, want := range map[string]string{
		`{"min": 1, "max": 9, "step": 2}`:                     `1 3 5 7 9`,
		`{"min": -1, "max": 1.9, "step": 1}`:                  `-1 0 1`,
		`{"min": 0, "max": 0.7, "step": 0.1}`:                 `0.0 0.1 0.2 0.3 0.4 0.5 0.6 0.7`,
		`{"min": -0.3, "max": 0.3, "step": 0.15}`:             `-0.3 -0.15 0.0 0.15 0.3`,
		`{"min": 1e-9, "max": 3e-9, "step": 1e-9}`:            `1e-09 2e-09 3e-09`,
		`{"min": 1e6, "max": "3e6", "step": 1e6}`:             `1000000 2000000 3000000`,
		`{"min": 1, "max": 5, "step": 1, "log": true}`:        `1 2 3 4 5`,
		`{"min": 2, "max": 2}`:                                `2.0`,
		`{"choices": ["l1", 2, 2.50, true, null, "<\"é\">"]}`: `"l1" 2 2.50 true null "<\"é\">"`,
	} {
		space := parse(t, `{"x": `+declared+`}`)
		var values []string
		for level := range int(space.Box().Size()) {
			encoded := string(space.Encode(optimizers.Point{space.Box()[0].Centre(level)}))
			values = append(values, encoded[len(`{"x":`):len(encoded)-1])
		}
		if got := strings.Join(values, " "); got != want {
			t.Errorf("%s gives %s, want %s", declared, got, want)
		}
	}
}

func TestDefaultsAreExactAndInOrder(t *testing.T) {
	space := parse(t, `{"z": {"min": 1e-5, "max": 1, "log": true, "default": 0.003}, "a": {"min": -5, "max": 7, "default": 0.1},
		"n": {"min": 1, "max": 999, "step": 1, "log": true, "default": 64}, "c": {"choices": ["a", null], "default": null}}`)
	point, ok := space.Default()
	if got, want := string(space.Encode(point)), `{"z":0.003,"a":0.1,"n":64,"c":null}`; !ok || got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, ok := parse(t, `{"a": {"min": 0, "max": 1, "default": 0}, "b": {"min": 0, "max": 1}}`).Default(); ok {
		t.Error("there is a baseline though one parameter has no default")
	}
}

func TestLogScalesDrawEachDecadeAlike(t *testing.T) {
	for _, step := range []string{"", `, "step": 1`} {
		space, rng, low := parse(t, `{"x": {"min": 10, "max": 100000, "log": true`+step+`}}`), rand.New(rand.NewPCG(1, 1)), 0
		for range 4000 {
			if space.numbers(space.Box().Random(rng))[0] < 100 {
				low++
			}
		}
		if low < 900 || low > 1100 {
			t.Errorf("%d of 4000 draws fell in the first of four decades", low)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for declared, want := range map[string]string{
		`[0, 1]`:                                        `x: must be a range`,
		`{"min": 0}`:                                    `x: needs both`,
		`{"min": 2, "max": 1}`:                          `x.min: must not be above max`,
		`{"min": 0, "max": 1, "log": true}`:             `x.min: must be above 0`,
		`{"min": 0, "max": "a"}`:                        `x.max: must be a number`,
		`{"min": 0, "max": 1, "step": 0}`:               `x.step: must be above 0`,
		`{"min": 0, "max": 1, "step": 5}`:               `x.step: is 5, wider`,
		`{"min": 0, "max": 1, "step": 1e-30}`:           `x.step: gives more than the limit`,
		`{"min": 0, "max": 1, "stpe": 1}`:               `x.stpe: unknown field`,
		`{"min": 0, "max": 1, "default": 2}`:            `x.default: must be from 0 to 1`,
		`{"min": 0, "max": 9, "step": 3, "default": 4}`: `x.default: 4 is not one of the steps; the nearest is 3`,
		`{"choices": []}`:                               `x.choices: must hold`,
		`{"choices": [1, 1.0]}`:                         `x.choices[1]: 1.0 appears twice`,
		`{"choices": [[1]]}`:                            `x.choices[0]: must be text`,
		`{"choices": [1], "min": 0}`:                    `x: give either`,
		`{"choices": ["a"], "default": "b"}`:            `x.default: must be one of the choices`,
	} {
		_, err := ParseSpace("space.json", "", []byte(`{"x": `+declared+`}`))
		if !jsonfile.IsProblem(err) || !strings.Contains(err.Error(), "space.json: "+want) {
			t.Errorf("%s gives %v, want %s", declared, err, want)
		}
	}
}

func TestValuesStayInRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64).Draw(t, "min")
		high := rapid.Float64Range(low, math.MaxFloat64).Draw(t, "max")
		step := ""
		if size := (high/2 - low/2) / float64(rapid.IntRange(1, 1000).Draw(t, "steps")); rapid.Bool().Draw(t, "stepped") {
			step = fmt.Sprintf(`, "step": %v`, size)
		}
		log := low > 0 && rapid.Bool().Draw(t, "log")
		space, err := ParseSpace("", "", fmt.Appendf(nil, `{"x": {"min": %v, "max": %v, "log": %t%s}}`, low, high, log, step))
		if err != nil {
			t.Skip(err)
		}
		var decoded struct{ X float64 }
		encoded := space.Encode(space.Box().At([]float64{rapid.Float64Range(0, 1).Draw(t, "x")}))
		if err := json.Unmarshal(encoded, &decoded); err != nil || decoded.X < low || decoded.X > high {
			t.Fatalf("%s is outside the range: %v", encoded, err)
		}
	})
}

func TestStepsDoNotOverflow(t *testing.T) {
	space := parse(t, `{"x": {"min": 0.5, "max": 1.7e308, "step": 0.85e308}}`)
	if got := string(space.Encode(optimizers.Point{1})); got != `{"x":1.7e+308}` {
		t.Errorf("got %s", got)
	}
}

func FuzzParseSpace(f *testing.F) {
	f.Add(`{"x": {"min": 1, "max": 9, "step": 0.5, "log": true, "default": 2}, "c": {"choices": ["a", 1, null]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if jsonfile.CheckSyntax("", []byte(text)) != nil {
			return
		}
		if space, err := ParseSpace("", "", []byte(text)); err == nil {
			encoded := space.Encode(space.Box().Random(rand.New(rand.NewPCG(1, 1))))
			if err := jsonfile.CheckSyntax("", encoded); err != nil {
				t.Fatalf("%s: %v", encoded, err)
			}
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	var fields []string
	for i := range 10 {
		fields = append(fields, fmt.Sprintf(`"x%d": {"min": -5, "max": 5}`, i))
	}
	space := parse(b, "{"+strings.Join(fields, ",")+"}")
	point := space.Box().Random(rand.New(rand.NewPCG(1, 1)))
	for b.Loop() {
		space.Encode(point)
	}
}
