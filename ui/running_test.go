package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/ui/style/styletest"
)

func TestAnExampleRunsFromTheWelcomePageAndIsReported(t *testing.T) {
	d := newDesk(t)
	d.begin("")
	d.tap("Tune a script")
	d.tap("Create and open")
	p, err := d.workspace.project.With(5, "budget", "evaluations")
	must(t, err)
	must(t, p.Save())
	d.tap("Run")
	d.untilRun(1, store.Finished)
	d.see("5 / 5 evaluations")
	d.tap("Show it")
	if best := d.workspace.selection(); d.workspace.current != resultsView || best == nil || best.Seq != d.workspace.state.Latest.Best {
		t.Errorf("the selection is %v", best)
	}

	d.choose("File > Export Report > Web Page (HTML)…")
	d.tap("Save")
	d.see("Saved report.html")
	if page, _ := os.ReadFile(p.Path("report.html")); !strings.Contains(string(page), "Tune a script") {
		t.Errorf("the report is %.80q", page)
	}
	d.choose("File > Close Project")
	d.see("~/Cultivar/tune")
}

func TestRunOnAFinishedRunOffersMoreOrAnother(t *testing.T) {
	d := openDesk(t, quickSearch)
	d.tap("Run")
	d.untilRun(1, store.Finished)
	d.tap("Run")
	d.tap("Go on")
	d.see("6 / 6 evaluations")
	d.untilRun(1, store.Finished)
	d.tap("Run")
	d.tap("Start a new run")
	d.untilRun(2, store.Finished)

	d.write(project.ConfigName, strings.Replace(quickSearch, "1.5", "2.5", 1))
	d.tap("Run")
	d.see("what defines its scores has changed")
	d.tap("Start a new run")
	if d.untilRun(3, store.Finished); d.workspace.state.Latest.BestFitness != 2.5 {
		t.Errorf("the new run is %+v", d.workspace.state.Latest)
	}
}

func TestAProjectFromElsewhereAsksOnce(t *testing.T) {
	d := newDesk(t)
	d.write(project.ConfigName, quickSearch)
	d.begin(d.dir)
	d.tap("Run")
	d.see("echo Best metric: 1.5")
	if d.tap("Cancel"); store.Exists(d.dir) || core.Trusted(d.load()) {
		t.Fatal("it ran without being trusted")
	}
	d.tap("Run")
	d.tap("Trust it")
	d.untilRun(1, store.Finished)
	d.choose("Run > New Run")
	d.untilRun(2, store.Finished)
}

func TestAPaidRunShowsItsCeilingFirst(t *testing.T) {
	d := openDesk(t, `{"agent": {"backend": "command", "command": "cat"}, "budget": {"tokens": 5000}, "workflow": `+
		inLine(`"type": "llm_generate", "config": {"user_template": "Hello"}`)+`}`)
	d.tap("Run")
	if d.see("Ceiling: 5,000 tokens"); store.Exists(d.dir) {
		t.Fatal("it started before it was confirmed")
	}
	d.tap("Change the agent")
	d.see("Make a test call")
	d.tap("Run")
	d.see("Start the run?")
	d.tap("Start")
	d.untilRun(1, store.Finished)
}

func TestAPaidRunThatGoesOnSaysSo(t *testing.T) {
	d := openDesk(t, `{"agent": {"backend": "command", "command": "cat"}, "budget": {"tokens": 5000}, "workflow": `+
		inLine(`"type": "approval"`, `"type": "llm_generate", "config": {"user_template": "Hello"}`)+`}`)
	d.tap("Run")
	d.see("Start the run?")
	d.tap("Start")
	d.see("Waiting for you")
	d.choose("Run > Stop")
	d.untilRun(1, store.Stopped)
	d.tap("Resume")
	d.see("Resume the run?")
}

func TestMissingPackagesAreOffered(t *testing.T) {
	d := openDesk(t, strings.Replace(quickSearch, "{", `{"python": {"packages": ["no-such-package"]}, `, 1))
	d.tap("Run")
	d.tap("Use my own…")
	styletest.Fill(t, d.window, "Interpreter, or an environment's folder", "/nowhere/python")
	d.tap("Use it")
	if d.see("/nowhere/python"); d.load().Python.Interpreter != "/nowhere/python" || store.Exists(d.dir) {
		t.Errorf("the config is %s", d.load().Raw)
	}
}

func TestApprovalsNoticesAndVariablesReachAGoingRun(t *testing.T) {
	d := openDesk(t, `{"global_vars": {"colour": "red"}, "workflow": `+inLine(
		`"type": "approval", "config": {"message": "Paint it?"}`,
		`"type": "notify", "config": {"message": "{colour}, {approval_comment}"}`,
		`"type": "approval", "config": {"message": "Dry yet?"}`)+`}`)
	d.tap("Run")
	d.see("Waiting for you")
	d.showSettings()
	d.tap("Variables")
	styletest.Fill(t, d.window, "colour", "blue")
	d.choose("File > Save")
	styletest.Fill(t, d.window, "Paint it?", "two coats")
	d.tap("Approve")
	d.see("blue, two coats")
	d.see("approval: Dry yet?")
	d.choose("Run > Stop")
	d.untilRun(1, store.Stopped)
}

func TestLeavingPausesTheRunAndKeepsWorkInFlight(t *testing.T) {
	d := openDesk(t, gatedSearch)
	d.tap("Run")
	d.see("waiting") // the console's last line
	d.choose("File > Close Project")
	d.tap("Pause and leave")
	d.Until("the pause is under way", func() bool { return d.workspace.phase.working })
	d.write("gate/open", "")
	d.see("Start with an example")
	d.openPath(d.dir)
	if d.untilRun(1, store.Stopped); d.workspace.state.Latest.Best == 0 {
		t.Errorf("the evaluation in flight was lost: %+v", d.workspace.state.Latest)
	}
	d.tap("Resume")
	d.untilRun(1, store.Finished)
}

func TestARunOfAnotherProcessIsFollowed(t *testing.T) {
	d := openDesk(t, gatedSearch)
	other := core.NewEngine(nil)
	defer other.Close()
	must(t, other.Send(core.Start{Project: d.load()}))
	d.see("This run belongs to another process")
	d.see("Run 1 begins.") // from its log
	d.choose("Run > Pause")
	if d.untilRun(1, store.Paused); d.workspace.phase.canStep() {
		t.Error("Step is offered, which no request can carry out")
	}
	d.tap("Resume")
	d.untilRun(1, store.Running)
	d.write("gate/open", "")
	d.untilRun(1, store.Finished)
	d.see("Gated has finished")
	d.workspace.console.Toggle()
	d.see("Run 1: finished")
	d.choose("Run > New Run")
	d.untilRun(2, store.Finished)
	d.see("Run 2: finished")
	if shown := styletest.Texts(d.window); strings.Count(shown, "Run 2: finished") != 1 || strings.Count(shown, "Run 1: finished") > 1 {
		t.Errorf("a line is repeated: %s", shown)
	}
}

func TestAnotherProcessTakesAnswersAndAStop(t *testing.T) {
	d := openDesk(t, `{"workflow": `+inLine(
		`"type": "approval", "config": {"message": "Paint it?"}`,
		`"type": "approval", "config": {"message": "Are {approval_comment} dry?"}`)+`}`)
	other := core.NewEngine(nil)
	defer other.Close()
	must(t, other.Send(core.Start{Project: d.load()}))
	d.see("Waiting for you")
	styletest.Fill(t, d.window, "Paint it?", "two coats")
	d.tap("Approve")
	d.Until("the next question is asked", func() bool { return strings.HasSuffix(d.workspace.state.Latest.Message, "Are two coats dry?") })
	d.choose("Run > Stop")
	d.untilRun(1, store.Stopped)
}

func TestAnotherProcessTakesARejection(t *testing.T) {
	d := openDesk(t, `{"workflow": {"nodes": [{"id": "s", "type": "start"}, {"id": "e", "type": "end"},
		{"id": "ask", "type": "approval", "config": {"message": "Paint it?"}}, {"id": "why", "type": "approval", "config": {"message": "Is it {approval_comment}?"}}],
		"edges": [{"source": "s", "target": "ask"}, {"source": "ask", "target": "e", "label": "approved"},
		{"source": "ask", "target": "why", "label": "rejected"}, {"source": "why", "target": "e"}]}}`)
	d.tap("Run")
	d.tap("Approve")
	d.untilRun(1, store.Finished)
	other := core.NewEngine(nil)
	defer other.Close()
	must(t, other.Send(core.Start{Project: d.load(), New: true}))
	d.untilRun(2, store.Paused)
	if d.see("Waiting for you"); styletest.Shows(d.window, "1×") {
		t.Error("the nodes still show the counts of the earlier run")
	}
	styletest.Fill(t, d.window, "Paint it?", "too wet")
	d.tap("Reject")
	d.see("Rejected: Paint it?")
	d.see("Is it too wet?")
}

func TestAPauseThatWasAskedForNeedsNoBanner(t *testing.T) {
	d := openDesk(t, gatedSearch)
	d.tap("Run")
	d.see("waiting")
	d.choose("Run > Pause")
	if d.untilRun(1, store.Paused); len(d.workspace.banners.keys) > 0 {
		t.Errorf("the banners are %q", d.workspace.banners.keys)
	}
}

func TestAFailureKeepsItsRemedyInSight(t *testing.T) {
	text := abridge("it broke\n" + strings.Repeat("a line of a traceback\n", 100) + "Mend the evaluator")
	if !strings.HasPrefix(text, "it broke. a line") || !strings.HasSuffix(text, "traceback. Mend the evaluator") || len(text) > bannerLength+10 {
		t.Errorf("the banner says %q", text)
	}
}

func TestResultsAndFilesShareOneSelection(t *testing.T) {
	d := openDesk(t, quickSearch)
	d.tap("Run")
	d.untilRun(1, store.Finished)
	w := d.workspace
	second, third := w.state.Shown.At(2), w.state.Shown.At(3)
	w.showExperiment(second.Seq)
	d.tap("Files")
	d.Until("the folder is selected", func() bool { return w.files.Dir() == w.project.Path(second.Dir) })
	d.see("config.json")
	d.tap(filepath.Base(third.Dir))
	d.Until("its experiment is selected", func() bool { return w.selection() == third })
	d.tap("Results")
	d.Until("Results has it", func() bool { return w.results.Selected() != nil && w.results.Selected().Seq == third.Seq })
}

func TestDeletingTheRecordStartsAfresh(t *testing.T) {
	d := openDesk(t, quickSearch)
	d.tap("Run")
	d.untilRun(1, store.Finished)
	must(t, os.RemoveAll(d.load().StatePath()))
	d.workspace.session.Refresh()
	d.see("Press Run")
	d.tap("Run")
	d.untilRun(2, store.Finished) // the first run's folders are never written over
}

// BenchmarkLiveRun reports the longest update of the whole window, with Results
// and the console open, while a quick worker's results arrive.
func BenchmarkLiveRun(b *testing.B) {
	const evaluations = 5_000
	d := openDesk(b, fmt.Sprintf(`{"workflow": "builtin:ga", "workers": 2, "budget": {"evaluations": %d},
		"candidate": {"kind": "params", "space": {"x": {"min": -5, "max": 5}, "y": {"min": -5, "max": 5}}},
		"evaluator": {"worker": "python3 worker.py", "deterministic": true}}`, evaluations))
	d.write("worker.py", `import json, sys
for job in map(json.loads, sys.stdin):
    print(json.dumps({"id": job["id"], "fitness": sum(v * v for v in job["params"].values())}), flush=True)`)
	w := d.workspace
	w.showView(resultsView)
	w.console.Toggle()
	for run := 1; b.Loop(); run++ {
		w.runAfresh()
		d.Until("it is under way", func() bool { return w.state.Latest.ID == run && w.state.Latest.Evaluations > 500 })
		d.Longest = 0 // fonts have loaded
		d.untilRun(run, store.Finished)
	}
	b.ReportMetric(float64(d.Longest.Microseconds())/1000, "stall-ms")
	b.ReportMetric(evaluations/w.state.Latest.Elapsed.Seconds(), "results/s")
}
