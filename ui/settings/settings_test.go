package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
	"github.com/goccy/go-json"
	"pgregory.net/rapid"

	"cultivar/agents"
	"cultivar/core/project"
	"cultivar/examples"
	"cultivar/ui/style"
	"cultivar/ui/style/styletest"
	"cultivar/ui/textarea"
)

const config = `{"future": {"kept": [1, 2.50]}, "candidate": {"kind": "params", "space": {"x": {"min": -5, "max": 5, "description": "kept"}}},
 "evaluator": {"command": "true"}, "agent": {"models": ["small"]}, "budget": {"evaluations": 10}, "global_vars": {"text": "5", "long": "a\nb"}}`

type fixture struct {
	*Page
	*styletest.Loop
	t     *testing.T
	saves []*project.Project
}

func newFixture(t *testing.T, text string) *fixture {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("PATH", "/usr/bin:/bin")
	f := &fixture{Loop: styletest.New(t), t: t}
	file := filepath.Join(t.TempDir(), project.ConfigName)
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	window := test.NewTempWindow(t, nil)
	f.Page = New(Options{Window: window, Do: f.Loop.Do, File: file, OnDirty: func() {}, OnSaved: func(p *project.Project) { f.saves = append(f.saves, p) }})
	window.SetContent(f.Content)
	window.Resize(fyne.NewSize(1200, 1400))
	return f
}

func (f *fixture) tap(label string)        { f.t.Helper(); styletest.Tap(f.t, f.Window, label) }
func (f *fixture) fill(label, text string) { f.t.Helper(); styletest.Fill(f.t, f.Window, label, text) }

func (f *fixture) onDisk() *draft {
	data, _ := os.ReadFile(f.File)
	return &draft{data: data}
}

func TestLookingChangesNothingAndEveryFieldHasASection(t *testing.T) {
	f := newFixture(t, config)
	var edited []string
	for _, s := range projectSections {
		if f.tap(s.title); f.Dirty() {
			t.Fatalf("showing %s changed the config to %s", s.title, f.draft.data)
		}
		edited = append(edited, s.keys...)
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[project.Config]()) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && !slices.Contains(edited, key) {
			t.Errorf("no section edits %q", key)
		}
	}
}

func TestEveryExampleCanBeLookedAtWithoutChange(t *testing.T) {
	for _, example := range examples.List() {
		text, err := os.ReadFile(filepath.Join("../../examples", example.Name, project.ConfigName))
		if err != nil {
			t.Fatal(err)
		}
		f := newFixture(t, string(text))
		for _, title := range []string{"Candidate", "Evaluator", "Cluster"} {
			if f.Show(title); f.Dirty() || styletest.Shows(f.Window, "Add a field") {
				t.Errorf("%s of %s shows %s", title, example.Name, styletest.Texts(f.Window))
			}
		}
	}
}

func TestEditsAreSavedAndUnknownFieldsKept(t *testing.T) {
	f := newFixture(t, config)
	f.tap("Budget")
	f.fill("Minutes", ".5")
	f.fill("Evaluations", "")
	f.tap("Candidate")
	f.fill("Default", "rate") // the first entry below the table's titles is the first name
	f.tap("Save")
	for path, want := range map[string]string{
		"budget": `{"minutes":0.5}`, "future": `{"kept":[1,2.50]}`, "candidate.space": `{"rate":{"min":-5,"max":5,"description":"kept"}}`,
	} {
		if got := f.onDisk().text(path); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	if len(f.saves) != 1 || f.Dirty() {
		t.Errorf("saved %d times, dirty: %v", len(f.saves), f.Dirty())
	}
}

func TestAnInvalidValueIsNamedAndNotSaved(t *testing.T) {
	f := newFixture(t, config)
	f.tap("Budget")
	f.fill("Evaluations", "many")
	f.UntilShown(f.Window, "budget.evaluations")
	if f.SaveThen(func() { t.Error("it went on") }); f.onDisk().text("budget.evaluations") != "10" {
		t.Error("the file was changed")
	}
}

func TestBrokenJSONOpensForMending(t *testing.T) {
	f := newFixture(t, `{"name": "a",, }`)
	f.UntilShown(f.Window, "line 1")
	area := styletest.After[*textarea.Area](t, f.Window, jsonTitle)
	area.TypedShortcut(&fyne.ShortcutSelectAll{})
	area.Insert(`{"name": "mended"}`)
	if f.tap("Save"); len(f.saves) != 1 || f.saves[0].Name != "mended" {
		t.Errorf("saved %v", f.saves)
	}
}

func TestAnotherKindCanBeLookedAtWithoutLoss(t *testing.T) {
	f := newFixture(t, config)
	f.tap("Candidate")
	before := f.draft.text("candidate")
	for _, kind := range []string{"expression", "params"} {
		styletest.After[*widget.Select](t, f.Window, "Kind").SetSelected(kindLabels[kind])
	}
	if after := f.draft.text("candidate"); after != before {
		t.Errorf("%s became %s", before, after)
	}
}

func TestChangesFromElsewhereAreMergedOrAskedAbout(t *testing.T) {
	f := newFixture(t, config)
	f.fill("Name", "mine")
	p, err := project.Load(f.File)
	if err == nil {
		p, err = p.With("workflow.json", "workflow")
	}
	if err != nil || p.Save() != nil {
		t.Fatal(err)
	}
	f.tap("Save")
	f.UntilShown(f.Window, "has changed on disk")
	f.tap("Cancel")
	f.Adopt(p)
	if f.tap("Save"); f.onDisk().text("name") != "mine" || f.onDisk().text("workflow") != "workflow.json" {
		t.Errorf("the file holds %s", f.onDisk().data)
	}
}

func TestTheDefaultAgentIsSavedAndTested(t *testing.T) {
	f := newFixture(t, config)
	f.machine.programs, f.machine.defaults = style.Column(0), &draft{} // as if detection were done: no installed program is run
	f.tap(AgentsTitle)
	styletest.After[*widget.Select](t, f.Window, "Back end").SetSelected("Any command")
	f.fill("Command", "cat >/dev/null; echo pong")
	f.tap("Make a test call")
	f.UntilShown(f.Window, `answered “pong”`)
	if settings, err := agents.LoadSettings(); err != nil || settings.Default.Backend != "command" || f.Dirty() {
		t.Errorf("the settings are %+v (%v)", settings, err)
	}
}

func TestWhatIsShownReadsBackTheSame(t *testing.T) {
	word := rapid.OneOf(rapid.SampledFrom([]any{"5", "true", "null", "a, b", "甲，乙", " x", "[", `"q"`, "l1", 1e-5, 3.0, false}), rapid.StringN(1, 6, -1).AsAny())
	same := func(rt *rapid.T, value any, write func(json.RawMessage) string, read func(string) any) {
		raw, _ := json.Marshal(value)
		again, _ := json.Marshal(read(write(raw)))
		var back any
		if err := json.Unmarshal(again, &back); err != nil || !reflect.DeepEqual(back, value) {
			rt.Fatalf("%s is shown as %q, which reads as %s", raw, write(raw), again)
		}
	}
	rapid.Check(t, func(rt *rapid.T) {
		same(rt, word.Draw(rt, "value"), spellValue, guess)
		same(rt, rapid.SliceOfN(word, 1, 4).Draw(rt, "choices"), spellChoices, choices)
	})
}
