package project_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"cultivar/core/jsonfile"
	"cultivar/core/project"
)

func load(t testing.TB, text string) (*project.Project, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, project.ConfigName), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return project.Load(dir)
}

const clean = `{"seed": 7, "budget": {"tokens": 2000000}, "evaluator": {"command": "x", "direction": "max", "deterministic": true}, "sandbox": {"hidden": ["a"]}}`

func TestConfigAsPeopleSaveAndTypeIt(t *testing.T) {
	want, err := load(t, clean)
	if err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		"\uFEFF" + strings.ReplaceAll(clean, ", ", ",\r\n\t"),
		utf16,
		`{"Seed": "7", "port": 8080, "budget": {"tokens": 2e6, "usd": null}, "evaluator": {"command": "x", "Direction": "Maximise", "deterministic": "True"}, "sandbox": {"hidden": "a"}}`,
	} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got.Config, want.Config) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestBadConfigNamesThePlaceAndTheRemedy(t *testing.T) {
	for text, want := range map[string]string{
		``:                                    "it is empty",
		`[]`:                                  "must be an object",
		"{\n  // why\n}":                      "line 2, column 3: invalid character '/' looking for beginning of object key string; JSON has no comments",
		`{“seed”: 1}`:                         "plain double quotes",
		`{"a": True}`:                         "true, false and null",
		`{"seed": 1, "seed": 2}`:              `"seed" appears twice`,
		`{"seed": 1, "SEED": 2}`:              `appears twice`,
		`{"workers": 1.5}`:                    "workers: must be a whole number, not 1.5",
		`{"workers": -1}`:                     "workers: must not be negative",
		`{"budget": {"evals": 5}}`:            "budget.evals: unknown field; the fields here are evaluations",
		`{"budget": {"minutes": "1,5"}}`:      "budget.minutes: must be a number",
		`{"bugdet": {}}`:                      `did you mean "budget"?`,
		`{"evaluator": {"direction": "up"}}`:  `evaluator.direction: must be "min" or "max"`,
		`{"evaluator": {"stages": [{}]}}`:     `evaluator.stages[0]: needs a "command"`,
		`{"evaluator": {"score": "python3"}}`: `evaluator.score: needs a "command"`,
		`{"sandbox": {"network": "off"}}`:     "sandbox.network: must be true or false",
		`{"a": ` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}`: "nested deeper",
		`{"evaluator": {"command": "a", "worker": "b"}}`:                     "only one of",
	} {
		if _, err := load(t, text); !jsonfile.IsProblem(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), project.ConfigName) {
			t.Errorf("%.40s: got %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte(`{"agent": {"models": ["a", {"model": "b"}]}, "candidate": {"kind": "params"}, "global_vars": {"a": [1e999]}}`))
	file := filepath.Join(f.TempDir(), project.ConfigName)
	f.Fuzz(func(t *testing.T, data []byte) {
		if jsonfile.CheckSyntax(file, data) != nil {
			return
		}
		p, err := project.Parse(file, data)
		if err != nil {
			if !jsonfile.IsProblem(err) {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		if edited, err := p.With(5, "budget", "evaluations"); err != nil || edited.Budget.Evaluations != 5 || edited.Seed != p.Seed {
			t.Fatalf("after an edit: %+v, %v", edited, err)
		}
	})
}
