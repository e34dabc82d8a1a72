package evaluate

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func parse(stdout ...string) Result {
	parser := NewParser()
	for _, piece := range stdout {
		_, _ = io.WriteString(parser.Stdout, piece)
	}
	return parser.Result()
}

func TestResultsAreRead(t *testing.T) {
	for output, want := range map[string]float64{
		"Best metric: 5e-05":                             5e-05,
		"Best metric:-3.2E+20\r\n":                       -3.2e20,
		"Best metric: 1.5D+03":                           1500,
		"Best metric: −.5":                               -0.5,
		"INFO Best metric: 2.5, at epoch 3":              2.5,
		"Best metric: 92.5%":                             92.5,
		"Best metric: 0.5±0.1":                           0.5,
		"Best metric: 12ms.":                             12,
		`[1] "Best metric: 4"`:                           4,
		"\x1b[1;32mBest metric:\x1b[0m \x1b[36m7\x1b[0m": 7,
		"Best metric: np.float64(1.25)":                  1.25,
		"Best metric: tensor(0.5, grad_fn=<Mean>)":       0.5,
		"50%|###\rBest metric: 3\rdone":                  3,
		"Best metric: 0.12\nBest metric: 0.123456":       0.123456,
		"Best metric: 0\nBest metric: 0.3":               0.3,
		"  print(f\"Best metric: {x}\")\nBest metric: 1": 1,
		"\ufeff{\"fitness\": 1e-7}\r\n\r\n":              1e-7,
		"{\"fitness\": 2}\nsaved":                        2,
		"gen 1: {\"fitness\": 9}\n....{\"fitness\": 2}":  2,
		"Best metric: 0.5 +/- 0.1":                       0.5,
		"Best metric: 0.5 - loss: 3":                     0.5,
		"Best metric: 0.5, 30 epochs":                    0.5,
		"Best metric: 0.5 (30)":                          0.5,
		"Best metric: 1500/s":                            1500,
		"Best metric: 0.5 ** new record":                 0.5,
		"**Best metric: 0.5**":                           0.5,
		"Best metric: Decimal('1.5')":                    1.5,
		"{'fitness': tensor(2., device='cuda:0', grad_fn=<Mean>), 'metrics': {'a': array([1., 2.])}}": 2,
		`{"fitness": 1, "error": 0.3}`:                             1,
		`{"fitness": 1, "error": "None"}`:                          1,
		`{"fitness": [1], "error": [0.3, 0.2]}`:                    1,
		`{"fitness": 1, "error": false}`:                           1,
		`{"fitness": 1, "error": {}}`:                              1,
		`{"fitness": .25}`:                                         0.25,
		`{"fitness": "3.5"}`:                                       3.5,
		"{'fitness': np.float32(-1.5e-3), 'feasible': np.True_}":   -1.5e-3,
		`{"fitness": 1, "feedback": "beat Best metric: 7 by far"}`: 1,
	} {
		if got := parse(output); got.Failed() || got.Fitness != want {
			t.Errorf("%q: got %+v", output, got)
		}
	}
}

func TestDoubtfulResultsFail(t *testing.T) {
	for cause, outputs := range map[Cause][]string{
		CauseNoResult: {
			"", "loss 3", "Best metric:", "Best metric: None", "Best metric: 1,5", "Best metric: 1,234.5", "Best metric: 1 000",
			"Best metric: 1.2.3", "Best metric: 1/3", "Best metric: 1e", "Best metric: 2k", "Best metric: 0xff", "Best metric: 1_000",
			"Best metric: 2 x 10^3", "Best metric: (1+2j)", "Best metric: [1.0, 2.0]", "Best metric: information", "Best metric: 12:30",
			"Best metric: 1\nBest metric: None", `{"fitness": null}`, `{"fitness": true}`, `{"fitness": [1, 2]}`, `{"fitness": 1,5}`,
			`{"fitness": 1, "feasible": "perhaps"}`, `{"score": 1}`,
			"Best metric: 0    0.53\ndtype: float64", "Best metric: [1] 0.5", "Best metric: 0    NaN", "Best metric: 0.5, 0.7", "Best metric: 1 2 3",
			"Best metric: sqrt(2)", "Best metric: 2*pi", "Best metric: 10**-3", "Best metric: 1 + sqrt(5)", "Best metric: 1 + 2*I", "Best metric: 3/pi",
			"Best metric: 1.0 + 2.0j", "Best metric: 3 million", `{"fitness": "exp(-3)"}`,
		},
		CauseRejected: {
			`{"fitness": 0, "error": "it crashed"}`, `{"fitness":[0],"error":["it crashed"]}`, `{"fitness": 0, "error": true}`,
			`{"fitness": 0, "error": {"type": "KeyError", "message": "x"}}`,
		},
		CauseNotFinite: {
			"Best metric: nan", "Best metric: -nan", "Best metric: -Inf", "Best metric: 1e999", "Best metric: np.float64(inf)",
			`{"fitness": NaN}`, `{"fitness": -Infinity}`, `{"fitness": 1e999}`, "Best metric: 1\nBest metric: nan",
		},
		CauseConflict: {
			"Best metric: 0.0\nBest metric: 0.3", "Best metric: 0.12\nBest metric: 0.13", "Best metric: 1 Best metric: 2",
			"Best metric: 5\n{\"fitness\": 6}", "{\"fitness\": 5}\n{\"fitness\": 0}", "Best metric: 1.1\nBest metric: 1\nBest metric: 1.2",
		},
	} {
		for _, output := range outputs {
			if got := parse(output); got.Cause != cause || got.Error == "" {
				t.Errorf("%q: got %+v", output, got)
			}
		}
	}
}

func TestNearMissesAreQuoted(t *testing.T) {
	for output, quoted := range map[string]string{"{\n \"fitness\": 1\n}": `\"fitness\": 1"`, "best metric: 3\ndone": "best metric: 3", "Best metric = 3": "= 3"} {
		if got := parse(output); got.Cause != CauseNoResult || !strings.Contains(got.Error, quoted) {
			t.Errorf("%q: got %+v", output, got)
		}
	}
}

func TestDetailsAreKept(t *testing.T) {
	got := parse(`{'fitness': 1, 'feasible': False, 'feedback': 'it\'s "NaN"', 'metrics': {'a': {'b': 2}, 'bad': nan, 'ok': True, 'shape': (1, 2), 'no': None}}`)
	want := Result{Fitness: 1, Infeasible: true, Feedback: `it's "NaN"`, Metrics: map[string]any{"a.b": 2.0, "bad": "NaN", "ok": true, "shape": "[1,2]"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestValuesBoxedByRAreRead(t *testing.T) {
	got := parse(`{"fitness":[1.5],"feasible":[false],"feedback":["slow"],"metrics":{"seconds":[3]}} `)
	if want := (Result{Fitness: 1.5, Infeasible: true, Feedback: "slow", Metrics: map[string]any{"seconds": 3.0}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAnyNumberSurvivesAnyChunking(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Float64Range(-1e300, 1e300).Draw(t, "value")
		exact := strconv.FormatFloat(value, 'e', 16, 64)
		output := fmt.Sprintf("Best metric: %.*e\r\n{\"fitness\": %s}", rapid.IntRange(0, 15).Draw(t, "digits"), value, exact)
		cut := rapid.IntRange(0, len(output)).Draw(t, "cut")
		if got := parse(output[:cut], output[cut:]); got.Failed() || got.Fitness != value {
			t.Fatalf("%q: got %+v", output, got)
		}
	})
}

func TestEndlessLinesTakeBoundedMemory(t *testing.T) {
	noise := bytes.Repeat([]byte("."), 1<<20)
	for cut := range len("Best metric: 1.25") {
		parser := NewParser()
		for range 4 {
			_, _ = parser.Stdout.Write(noise)
		}
		_, _ = io.WriteString(parser.Stdout, "Best metric: 1.25 "[:cut])
		_, _ = io.WriteString(parser.Stdout, "Best metric: 1.25 "[cut:])
		for range 9 {
			_, _ = parser.Stdout.Write(noise)
		}
		if got := parser.Result(); got.Failed() || got.Fitness != 1.25 || cap(parser.streams[0].pending) > 2*maxLine {
			t.Fatalf("cut at %d: got %+v", cut, got)
		}
	}
}

func FuzzParser(f *testing.F) {
	for _, seed := range []string{"Best metric: 1e5", `{"fitness": NaN}`, "{'fitness': np.float64(1), 'metrics': {'a': (1,)}}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, output string) {
		if got := parse(output); math.IsNaN(got.Fitness) || math.IsInf(got.Fitness, 0) || got.Failed() != (got.Error != "") {
			t.Errorf("got %+v", got)
		}
	})
}

func BenchmarkParser(b *testing.B) {
	chunk := []byte(strings.Repeat("epoch 17 of 200: loss 0.123456, accuracy 0.9876\n", 1000))
	parser := NewParser()
	b.SetBytes(int64(len(chunk)))
	for b.Loop() {
		_, _ = parser.Stdout.Write(chunk)
	}
}

// Read in quadratic time, these take many minutes, and the evaluator's timeout does not cover it.
func TestLongLinesThatOnlyLookLikeResults(t *testing.T) {
	for _, piece := range []string{`\"fitness\": `, `\'`, "array(", "Best metric: [[[["} {
		if got := parse("{fitness " + strings.Repeat(piece, 1<<18/len(piece)) + "}"); got.Cause != CauseNoResult {
			t.Errorf("%s: got %+v", piece, got)
		}
	}
}
