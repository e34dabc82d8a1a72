package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/ui/style"
	"cultivar/ui/style/styletest"
)

func TestAConfigWithErrorsOpensToBeMended(t *testing.T) {
	d := newDesk(t)
	d.write(project.ConfigName, strings.Replace(quickSearch, `"evaluations": 3`, `"evaluations": -3`, 1))
	d.begin(d.dir)
	d.see("must not be negative")
	styletest.Fill(t, d.window, "Evaluations", "2")
	d.tap("Save")
	d.see("Press Run")

	d.write(project.ConfigName, "{")
	d.workspace.session.Refresh()
	d.tap("Mend it")
	d.see("The whole file")
}

func TestUnsavedWorkIsAskedAbout(t *testing.T) {
	d := openDesk(t, quickSearch)
	d.showSettings()
	styletest.Fill(t, d.window, "Name", "Renamed")
	d.quit()
	d.quit()
	if d.tap("Cancel"); d.modal() || d.load().Name != "Quick" {
		t.Fatal("Cancel did not leave things as they were")
	}
	d.choose("File > Close Project")
	if d.tap("Save"); d.workspace != nil || d.load().Name != "Renamed" {
		t.Errorf("the config is %s", d.load().Raw)
	}
}

func TestEditShortcutsGoToTheTextField(t *testing.T) {
	d := openDesk(t, quickSearch)
	d.showSettings()
	entry := styletest.After[*style.Entry](t, d.window, "Name")
	d.window.Canvas().Focus(entry)
	for _, item := range []string{"Select All", "Copy", "Paste", "Paste"} {
		d.choose("Edit > " + item)
	}
	if entry.Text != "QuickQuick" || d.workspace.editor.Dirty() {
		t.Errorf("the entry holds %q", entry.Text)
	}
}

func TestWhatIsDroppedOpensAsWhatItIs(t *testing.T) {
	d := openDesk(t, quickSearch)
	elsewhere := t.TempDir()
	for name, text := range map[string]string{
		"flow.json": inLine(`"type": "approval"`), "data.csv": "a,b\n1,2\n",
		"task/initial_program.py": "x = 1\n", "task/evaluator.py": "def evaluate(path):\n    return {'combined_score': 1}\n", "task/config.yaml": "max_iterations: 5\n",
	} {
		writeFile(t, filepath.Join(elsewhere, name), text)
	}
	if d.openPath(elsewhere + "/flow.json"); !d.workspace.editor.Dirty() {
		t.Error("the workflow was not taken")
	}
	d.openPath(elsewhere + "/data.csv")
	d.tap("Don't save")
	d.see("Starting from data.csv")
	d.openPath(elsewhere + "/task")
	d.tap("Import")
	d.see("Imported")
	if d.tap("Close"); d.workspace == nil || !strings.HasSuffix(d.workspace.project.Root, "Cultivar/task") {
		t.Errorf("the window shows %s", styletest.Texts(d.window))
	}
}

func TestTheWizardEndsWithADryRunAndAProjectThatRuns(t *testing.T) {
	d := newDesk(t)
	d.write("tiny.sh", `echo "loss $2"`)
	d.begin(filepath.Join(d.dir, "tiny.sh"))
	styletest.Fill(t, d.window, "Evaluations", "none")
	d.tap("Create and try it")
	d.see("whole number")
	styletest.Fill(t, d.window, "Evaluations", "2")
	styletest.Fill(t, d.window, "Command", "sh missing.sh")
	d.tap("Create and try it")
	d.see("could not be scored")
	d.tap("Discard it and go back")
	styletest.Fill(t, d.window, "Command", "")
	d.tap("Create and try it")
	d.see("THE BASELINE SCORES 0")
	d.tap("Open the project")
	d.tap("Run")
	d.untilRun(1, store.Finished)
}

func TestTheWizardScoresAColumnOfTextByAccuracy(t *testing.T) {
	d := newDesk(t)
	d.write("wine.csv", "alcohol,grower\n12.5,north\n13.5,south\n")
	d.begin(filepath.Join(d.dir, "wine.csv"))
	d.tap("Improve a model for a data set")
	d.see("Accuracy, for classes")
	styletest.After[interface{ SetSelected(string) }](t, d.window, "Column to predict").SetSelected("alcohol")
	d.see("Root mean squared error")
}

func TestATooltipDoesNotOutliveItsView(t *testing.T) {
	d := openDesk(t, quickSearch)
	style.ShowTooltip(d.workspace.stage, "About a node", fyne.NewPos(300, 300))
	d.workspace.showView(filesView)
	if time.Sleep(600 * time.Millisecond); styletest.Shows(d.window, "About a node") {
		t.Error("it is shown over another view")
	}
}

func TestEveryViewHasATourAndTheManualOpens(t *testing.T) {
	d := openDesk(t, quickSearch)
	tour := func() {
		t.Helper()
		d.choose("Help > Tour of This View")
		d.see("1 of ")
		d.window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	}
	for v := range viewCount {
		d.workspace.showView(v)
		tour()
	}
	d.showWelcome()
	tour()
	d.choose("Help > Manual")
	defer d.manual.Close()
	d.UntilShown(d.manual, "Run an example")
	styletest.Tap(t, d.manual, "The window")
	d.UntilShown(d.manual, "Shortcuts")
}

func TestAFaultInAViewLeavesTheRunGoing(t *testing.T) {
	d := openDesk(t, gatedSearch)
	d.tap("Run")
	d.untilRun(1, store.Running)
	style.NewDispatcher(d.reportFault)(func() { panic("a view broke") })
	d.see("the run is not affected")
	d.write("gate/open", "")
	d.untilRun(1, store.Finished)
}

func TestAWorkflowChangedElsewhereIsShownAndNeverSilentlyReplaced(t *testing.T) {
	d := newDesk(t)
	d.write(project.ConfigName, `{"workflow": "flow.json"}`)
	d.write("flow.json", inLine())
	d.write("other.json", inLine(`"type": "notify"`, `"type": "notify"`))
	d.begin(d.dir)
	w := d.workspace
	d.tap("Files")
	d.write("flow.json", inLine(`"type": "approval"`))
	if d.tap("Workflow"); len(w.editor.Graph().Nodes) != 3 || w.editor.Dirty() {
		t.Fatalf("the editor shows %d nodes", len(w.editor.Graph().Nodes))
	}

	stored := func() string {
		text, _ := os.ReadFile(filepath.Join(d.dir, "flow.json"))
		return string(text)
	}
	d.openPath(filepath.Join(d.dir, "other.json"))
	d.write("flow.json", inLine(`"type": "subloop"`))
	d.choose("File > Save")
	if d.tap("Cancel"); !strings.Contains(stored(), "subloop") || !w.editor.Dirty() {
		t.Fatalf("the file holds %s", stored())
	}
	d.choose("File > Save")
	if d.tap("Replace"); !strings.Contains(stored(), "notify") || w.editor.Dirty() {
		t.Fatalf("the file holds %s", stored())
	}
}

func TestCancellingTheWizardReturnsToTheProject(t *testing.T) {
	d := openDesk(t, quickSearch)
	d.choose("File > New Project…")
	d.tap("Tune a script's parameters")
	d.tap("Add a parameter")
	test.Type(d.window.Canvas().Focused(), "depth")
	if name := styletest.After[*style.Entry](t, d.window, "0"); name.Text != "depth" {
		t.Errorf("what was typed did not go to the new row, which has %q", name.Text)
	}
	d.tap("Back")
	if d.tap("Cancel"); d.workspace == nil || d.workspace.project.Name != "Quick" {
		t.Errorf("the window shows %s", styletest.Texts(d.window))
	}
}

func TestEscapeAndReturnAnswerADialogFromItsFields(t *testing.T) {
	d := newDesk(t)
	d.begin("")
	press := func(key fyne.KeyName) {
		if focused := d.window.Canvas().Focused(); focused != nil {
			focused.TypedKey(&fyne.KeyEvent{Name: key})
		} else {
			d.window.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: key})
		}
	}
	d.tap("Orbits")
	if _, typing := d.window.Canvas().Focused().(*style.Entry); !typing {
		t.Fatal("the dialog's field does not have the keyboard")
	}
	if press(fyne.KeyEscape); d.modal() {
		t.Fatal("Escape left the dialog open")
	}
	d.tap("Open a project")
	if press(fyne.KeyEscape); d.modal() {
		t.Fatal("Escape left the folder picker open")
	}
	d.tap("Orbits")
	if press(fyne.KeyReturn); d.workspace == nil {
		t.Error("Return did not open the example")
	}
}
