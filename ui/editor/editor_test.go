package editor

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"cultivar/assets"
	"cultivar/core"
	"cultivar/core/nodes"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
	"cultivar/ui/editor/inspector"
	"cultivar/ui/style"
	"cultivar/ui/style/styletest"
	"cultivar/ui/textarea"
)

func TestEveryTypeHasAFormThatChangesNothingByItself(t *testing.T) {
	d := newDesk(t, "", "")
	for _, spec := range d.catalog.Sorted() {
		d.board.Select()
		d.palette.items[spec.Type].button.Tapped(nil)
		added := d.Graph()
		if slices.ContainsFunc(spec.Fields, func(field workflow.Field) bool { return field.Advanced }) {
			d.tap("More settings")
		}
		for _, field := range spec.Fields {
			if !d.says(field.Help) {
				t.Errorf("%s: the form lacks %s", spec.Type, field.Key)
			}
		}
		if d.Graph() != added {
			t.Errorf("%s: showing the form changed the node", spec.Type)
		}
	}
}

func TestSettingsAreTypedAndProblemsShowAsOneTypes(t *testing.T) {
	d := newDesk(t, chainNodes, chainWires)
	d.click(d.on("a"))
	d.keys(fyne.KeyReturn)
	d.write("{greting} ")
	d.loop.Until("the node has a problem", func() bool { return strings.Contains(d.board.Status("a").Problem, `did you mean "greeting"`) })
	if command := d.Graph().Node("a").Config.Text("command"); command != "{greting} echo a" || !d.says("greeting") {
		t.Fatalf("the command is %q, and the form names the problem: %v", command, d.says("greeting"))
	}
	d.expectOneStep()
	d.loop.Until("the problem is gone", func() bool { return d.board.Status("a").Problem == "" })
	if text := all[*textarea.Area](d)[0].Text(); text != "echo a" {
		t.Fatalf("after undo the form holds %q", text)
	}
	d.keys(fyne.KeyF2)
	d.write("Greet")
	if d.keys(fyne.KeyReturn); d.Graph().Node("a").Label != "Greet" || d.window.Canvas().Focused() != d.board {
		t.Fatalf("renamed to %q", d.Graph().Node("a").Label)
	}
}

func TestPromptEditorOffersEarlierVariablesAndPreviews(t *testing.T) {
	g := sketch("s:start a:run_shell ask:llm_generate b:run_shell", "s>a a>ask ask>b")
	g.Node("a").Config["output_vars"], g.Node("b").Config["output_vars"] = "earlier", "later"
	d := openDesk(t, styletest.New(t), newProject(t, g, ""))
	d.click(d.on("ask"))
	all[interface{ SetSelected(string) }](d)[0].SetSelected("Only the listed files")
	d.tap("Open in a large editor")
	var offered []string
	for _, text := range all[*style.Text](d) {
		offered = append(offered, text.Text)
	}
	if !slices.Contains(offered, "earlier") || slices.Contains(offered, "later") {
		t.Errorf("it offers %q", offered)
	}
	d.write("Say {greeting}")
	preview := all[*style.CodeView](d)[0]
	d.loop.Until("the preview is filled in", func() bool { return preview.Document().Len() > 0 && preview.Document().Line(0).String() == "Say hello" })
	d.keys(fyne.KeyEscape)
	if config := d.Graph().Node("ask").Config; config.Text("user_template") != "Say {greeting}" || config.Text("file_permission_mode") != "whitelist" {
		t.Errorf("the settings are %v", config)
	}
}

func TestFilesArePickedFromTheSeed(t *testing.T) {
	p := newProject(t, sketch("ask:llm_generate", ""), "")
	must(t, os.MkdirAll(p.Path("seed/lib"), 0o755))
	for _, name := range []string{"seed/strategy.py", "seed/lib/model.py", "seed/.hidden"} {
		must(t, os.WriteFile(p.Path(name), nil, 0o644))
	}
	p, err := project.Parse(p.File, []byte(`{"workflow": "workflow.json", "candidate": {"seed": "seed"}, "evaluator": {"command": "true"}}`))
	must(t, err)
	d := openDesk(t, styletest.New(t), p)
	d.click(d.on("ask"))
	d.tap("Choose among")
	d.loop.Until("the files are listed", func() bool { return len(all[*widget.CheckGroup](d)) > 0 })
	ticks := all[*widget.CheckGroup](d)[0]
	if !slices.Equal(ticks.Options, []string{"lib/", "strategy.py", "lib/model.py"}) {
		t.Fatalf("it offers %q", ticks.Options)
	}
	ticks.SetSelected([]string{"strategy.py", "lib/"})
	if d.tap("Choose"); !slices.Equal(d.Graph().Node("ask").Config.List("target_files"), ticks.Selected) {
		t.Fatalf("the settings are %v", d.Graph().Node("ask").Config)
	}
}

func TestUnsavedWorkSurvivesACrashUntilItIsSavedOrDiscarded(t *testing.T) {
	crashed := newDesk(t, chainNodes, chainWires)
	crashed.click(crashed.onWire("b"))
	crashed.keys(fyne.KeyDelete)
	reopen := func() *desk { return openDesk(t, crashed.loop, crashed.project) }
	crashed.loop.Until("the copy is on disk", func() bool { _, err := os.Stat(crashed.recovery.file); return err == nil })
	d := reopen()
	if d.expectWires("s>a b>e"); !d.Dirty() || !d.says("recovered") {
		t.Fatal("the recovery is not announced")
	}
	d.tap("Discard them")
	reopen().expectWires(chainWires)
	d.TypedShortcut(&fyne.ShortcutUndo{})
	d.chord(command(fyne.KeyS))
	if d = reopen(); d.Dirty() {
		t.Fatal("saved work is recovered again")
	}
	d.expectWires("s>a b>e")
}

func TestAFileThatCannotBeReadIsNeverWrittenOver(t *testing.T) {
	d := newDesk(t, chainNodes, chainWires)
	good, file := d.Graph(), d.project.Path("workflow.json")
	must(t, os.WriteFile(file, []byte(`{"nodes": [,]}`), 0o644))
	if err := d.SetProject(d.project); err == nil || !d.says("line 1") {
		t.Fatalf("opening it gave %v", err)
	}
	if d.dragFromPalette("start", d.at(0, 0)); d.Dirty() {
		t.Fatal("it can be edited")
	}
	must(t, good.Save(file))
	d.tap("Read it again")
	d.expectWires(chainWires)
}

func TestImport(t *testing.T) {
	d := newDesk(t, chainNodes, chainWires)
	file := filepath.Join(t.TempDir(), "theirs.json")
	must(t, os.WriteFile(file, []byte(`{"workflow": {"nodes": [{"id": "1", "type": "start"}, {"id": "2", "type": "odd"}], "edges": [{"source": "1", "target": "2"}, {"source": "2", "target": "3"}]}}`), 0o644))
	if !IsWorkflow(file) || IsWorkflow(d.project.File) || d.Import(d.project.Path("absent.json")) == nil {
		t.Fatal("it does not tell workflows from other files")
	}
	must(t, d.Import(file))
	d.expectOneStep()
	must(t, d.Import(file))
	d.tap(inspector.MendAction)
	d.expectWires("1>2")
	if d.board.Diagram().Crowded() {
		t.Fatal("nodes that came without positions overlap")
	}
}

func TestTemplatesAreTidy(t *testing.T) {
	catalog := nodes.Catalog()
	names, err := fs.Glob(assets.Workflows, "workflows/*.json")
	must(t, err)
	for _, name := range names {
		data, _ := assets.Workflows.ReadFile(name)
		g, err := workflow.Parse(name, data)
		must(t, err)
		levels := map[workflow.Path]*workflow.Graph{"": g}
		for path, node := range g.All {
			levels[path] = node.Body
		}
		for path, level := range levels {
			if level == nil {
				continue
			}
			diagram := layout.New(catalog, level, nil)
			if diagram.Crowded() {
				t.Errorf("%s: nodes overlap in %q", name, path)
			}
			for i, wire := range diagram.Wires {
				for _, other := range diagram.Wires[:i] {
					if cross(wire, other) {
						t.Errorf("%s: %v crosses %v", name, wire.Edge, other.Edge)
					}
				}
			}
		}
	}
}

// cross is false for wires that join on their way to one node.
func cross(a, b *layout.Wire) bool {
	for i := 1; i < len(b.Points) && a.To != b.To; i++ {
		if a.Crosses(b.Points[i-1], b.Points[i]) {
			return true
		}
	}
	return false
}

func TestDebuggingARealRun(t *testing.T) {
	g := sketch(chainNodes, chainWires)
	g.Node("a").Config["output_vars"] = "said"
	d := openDesk(t, styletest.New(t), newProject(t, g, ""))
	engine := core.NewEngine(nil)
	defer engine.Close()
	go func() {
		for status := range engine.Statuses() {
			d.loop.Do(func() { d.SetStatus(status) })
		}
	}()
	d.click(d.at(d.box("b").Left+3, 3))
	d.saveOrSay()
	must(t, engine.Send(core.Start{Project: d.project, Debug: true}))
	d.loop.Until("the run pauses at the breakpoint", func() bool { return d.board.Status("b").Waiting && d.status.Run.State == store.Paused })
	if d.expectSelected("b"); !strings.HasPrefix(d.board.Status("a").Tally, "1×") || d.board.Status("a").Output != "a" {
		t.Errorf("the node that ran shows %+v", d.board.Status("a"))
	}
	d.click(d.on("a"))
	if d.inspector.ShowTab(inspector.OutputTab); !strings.Contains(d.inspector.Output(), "said = a") {
		t.Errorf("its output is %q", d.inspector.Output())
	}
	d.click(d.on("b"))
	if d.keys(fyne.KeyB); !slices.Equal(d.sent, []core.Command{core.SetBreakpoint{Path: "b"}}) {
		t.Errorf("clearing the breakpoint sent %v", d.sent)
	}
	must(t, engine.Send(core.Step{}))
	d.loop.Until("one more node has run", func() bool { return d.board.Status("b").Tally != "" && d.board.Status("e").Waiting })
}

func TestAVariableCanBeOverridden(t *testing.T) {
	d := newDesk(t, chainNodes, chainWires)
	d.inspector.ShowTab(inspector.VariablesTab)
	all[*widget.List](d)[0].Select(0)
	d.write("oh, ")
	if d.tap("Override"); core.Overrides(d.project)["greeting"] != "oh, hello" {
		t.Fatalf("the overrides are %v", core.Overrides(d.project))
	}
	all[*widget.List](d)[0].Select(0)
	if d.tap("Stop overriding"); len(core.Overrides(d.project)) > 0 {
		t.Fatalf("the overrides are still %v", core.Overrides(d.project))
	}
}

func TestOneNodeIsTriedAloneWithItsUnsavedSettings(t *testing.T) {
	g := sketch(chainNodes, chainWires)
	g.Node("b").Config["output_vars"] = "said"
	d := openDesk(t, styletest.New(t), newProject(t, g, ""))
	d.doubleClick(d.on("b"))
	d.keys(fyne.KeyEnd)
	d.write(" {greeting}")
	d.keys(fyne.KeyEscape, fyne.KeyT)
	d.loop.Until("the trial ends", func() bool { return !strings.Contains(d.inspector.Output(), "Running") })
	if !strings.Contains(d.inspector.Output(), "said = b hello") {
		t.Fatalf("the trial gave %q", d.inspector.Output())
	}
}

// askScripted has a real agent process give one answer to the wish, and another if that is sent back.
func askScripted(t *testing.T, first, second string) *desk {
	script := filepath.Join(t.TempDir(), "agent.sh")
	must(t, os.WriteFile(script, fmt.Appendf(nil, `case "$(cat)" in
*'field command'*) echo '%s' ;;
*run_shell*'add a shell check after step 2'*) echo 'Here: %s' ;;
esac`, second, first), 0o644))
	d := openDesk(t, styletest.New(t), newProject(t, sketch(chainNodes, chainWires), fmt.Sprintf(`, "agent": {"backend": "command", "command": "sh %s"}`, script)))
	d.chord(command(fyne.KeyK))
	d.write("add a shell check after step 2")
	d.keys(fyne.KeyReturn)
	return d
}

func (d *desk) answered() *desk {
	d.loop.Until("the agent has answered", func() bool { return !d.waiting })
	return d
}

const (
	withoutCommand = `{"summary": "Adds a check.", "operations": [{"op": "add", "id": "k", "type": "run_shell", "after": "b"}]}`
	withCommand    = `{"summary": "Adds a check.", "operations": [{"op": "add", "id": "k", "type": "run_shell", "after": "b"}, {"op": "set", "id": "k", "config": {"command": "true"}}]}`
)

func TestAProposalIsValidatedPreviewedAndAppliedAsOneStep(t *testing.T) {
	d := askScripted(t, withoutCommand, withCommand).answered()
	d.expectWires("s>a a>b b>k k>e")
	d.click(d.on("a"))
	if d.keys(fyne.KeyDelete); d.Dirty() || d.board.Status("k").Change == 0 || !d.says("Adds a check.") {
		t.Fatalf("during the preview: dirty %v, the new node is marked %+v", d.Dirty(), d.board.Status("k"))
	}
	if d.tap("Apply"); d.Graph().Node("k").Config.Text("command") != "true" {
		t.Fatal("the answer that would not run was applied")
	}
	d.expectOneStep()
}

func TestAProposalThatIsDiscardedOrStaysWrongChangesNothing(t *testing.T) {
	d := askScripted(t, withCommand, "").answered()
	d.keys(fyne.KeyEscape)
	d.expectWires(chainWires)
	if d = askScripted(t, withoutCommand, withoutCommand).answered(); d.Dirty() || d.proposal != nil || !d.says("No change was proposed") {
		t.Fatal("a wrong answer was not refused")
	}
}

func TestAProposalWaitsWhileOneTypesAndKeepsWhatWasTyped(t *testing.T) {
	d := askScripted(t, withCommand, "")
	d.click(d.on("a"))
	d.keys(fyne.KeyReturn)
	d.answered().write("true; ")
	d.tap("Show it")
	d.keys(fyne.KeyReturn)
	if d.expectWires("s>a a>b b>k k>e"); d.Graph().Node("a").Config.Text("command") != "true; echo a" {
		t.Fatalf("the settings are %v", d.Graph().Node("a").Config)
	}
}

func TestTheChartGivesItsRoomBackToTheInspector(t *testing.T) {
	d := &desk{t: t, loop: styletest.New(t), window: test.NewTempWindow(t, nil)}
	d.Editor = New(Options{Window: d.window, Do: d.loop.Do, Chart: style.Grow()})
	t.Cleanup(d.Close)
	d.window.SetContent(d.Editor)
	d.window.Resize(fyne.NewSize(1200, 800))
	whole := d.inspector.Size().Height
	if d.SetWatching(true); d.inspector.Size().Height >= whole {
		t.Error("the chart has no room")
	}
	if d.SetWatching(false); d.inspector.Size().Height != whole {
		t.Errorf("the inspector is %v high, and was %v", d.inspector.Size().Height, whole)
	}
}
