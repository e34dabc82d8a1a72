package results

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/report/reporttest"
	"cultivar/core/store"
	"cultivar/ui/style"
	"cultivar/ui/style/styletest"
)

// rig is a view in a window, with a log of what it asks of the window.
type rig struct {
	*View
	tb     testing.TB
	loop   *styletest.Loop
	window fyne.Window
	record *reporttest.Record
	sent   chan core.Command
	asked  []string
}

func newRig(tb testing.TB, record *reporttest.Record) *rig {
	r := &rig{tb: tb, loop: styletest.New(tb), record: record, sent: make(chan core.Command, 1)}
	r.window = test.NewTempWindow(tb, style.Grow())
	log := func(words ...any) { r.asked = append(r.asked, fmt.Sprint(words...)) }
	r.View = New(Options{
		Window: r.window, Do: r.loop.Do,
		Send:         func(c core.Command) error { r.sent <- c; return nil },
		Start:        func() { log("start") },
		Branch:       func(p *project.Project) { log("branch from ", p.ParentExp, ": ", p.BranchHint) },
		Permit:       func(next func()) { log("permit"); next() },
		ShowRun:      func(run int) { log("run ", run) },
		OpenTerminal: func(dir string, _ ...string) { log("terminal in ", filepath.Base(dir)) },
		OnSelect:     func(*store.Experiment) {},
	})
	r.SetProject(record.Project)
	r.window.SetContent(r.Content)
	r.window.Resize(fyne.NewSize(1210, 720))
	return r
}

func (r *rig) settle() {
	r.loop.Until("the view is up to date", func() bool {
		r.detail.reader.Hurry()
		r.surveyor.Hurry()
		return r.charts.Chart.Settled() && r.browser.tree.Settled() && r.browser.lister.Idle() && r.detail.reader.Idle() && r.surveyor.Idle()
	})
}

func (r *rig) update() *rig {
	r.SetSnapshot(r.record.Snapshot())
	r.settle()
	return r
}

func inView(object fyne.CanvasObject) (all []fyne.CanvasObject) {
	if !object.Visible() {
		return nil
	}
	var children []fyne.CanvasObject
	switch object := object.(type) {
	case *fyne.Container:
		children = object.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(object).Objects()
	}
	all = append(all, object)
	for _, child := range children {
		all = append(all, inView(child)...)
	}
	return all
}

// find returns the last widget of a type that is in view, dialogs first.
func find[T fyne.CanvasObject](r *rig, wanted func(T) bool) (found T) {
	r.tb.Helper()
	root := r.Content
	if top := r.window.Canvas().Overlays().Top(); top != nil {
		root = top
	}
	for _, object := range slices.Backward(inView(root)) {
		if typed, ok := object.(T); ok && wanted(typed) {
			return typed
		}
	}
	r.tb.Fatalf("found no such %T", found)
	return found
}

func (r *rig) press(label string) {
	r.tb.Helper()
	test.Tap(find(r, func(b *style.Button) bool { return b.Label == label || b.Tip == label }))
}

func (r *rig) says(parts ...string) {
	r.tb.Helper()
	var text strings.Builder
	for _, object := range inView(r.Content) {
		switch object := object.(type) {
		case *style.Text:
			text.WriteString(object.Text + "\n")
		case *style.Paragraph:
			text.WriteString(object.Text() + "\n")
		}
	}
	for _, part := range parts {
		if !strings.Contains(text.String(), part) {
			r.tb.Errorf("the view does not say %q", part)
		}
	}
}

func (r *rig) shows(view *style.CodeView, line string) {
	r.tb.Helper()
	r.loop.Until("the text has "+line, func() bool {
		for i := range view.Document().Len() {
			if strings.Contains(view.Document().Line(i).String(), line) {
				return true
			}
		}
		return false
	})
}

func (r *rig) rows() string {
	r.settle()
	var ids []string
	for _, seq := range r.browser.table.listing.rows {
		ids = append(ids, strings.TrimPrefix(r.snapshot.At(int(seq)).ID, "exp"))
	}
	return strings.Join(ids, " ")
}

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWithNoRunTheViewOffersOne(t *testing.T) {
	r := newRig(t, reporttest.Params(t))
	r.SetSnapshot(nil)
	r.press("Run")
	expect(t, fmt.Sprint(r.asked), "[start]")
	r.update().says("none", "No experiment yet")
}

func TestTheBestIsShownWithItsEvidence(t *testing.T) {
	r := newRig(t, reporttest.Ladder(t)).update()
	r.says("best is 24.9% better", "0.498", "2 calls of unknown cost", "exp1.2.3", "which a line misses", "supported: it changed by +0.062",
		"0.512, 0.508", "Risk rises faster", "score.py", "Most of the gain")
	r.press(changesTab)
	r.shows(r.detail.changes.text, "-    return Ridge(alpha=0.5)")
	r.detail.changes.compareWithNamed(" EXP2.1.1")
	r.shows(r.detail.changes.text, "-    return Neighbours(20)")
	r.press(agentTab)
	r.shows(r.detail.agent.text, "Splines capture")
	r.press("Previous")
	r.shows(r.detail.agent.text, "Improve strategy.py.")
}

func TestLongTextIsCutShortButCanBeReadInFull(t *testing.T) {
	record := reporttest.Params(t)
	record.Put(store.Experiment{}, store.Note{Reflection: strings.Repeat("word ", 900) + "end"})
	r := newRig(t, record).update()
	styletest.Tap(t, r.window, "Read all")
	r.shows(find(r, func(*style.CodeView) bool { return true }), "end")
}

func TestDoubtsAboutAScoreAreShown(t *testing.T) {
	r := newRig(t, reporttest.Ladder(t)).update()
	for seq, warning := range map[int]string{3: "Not sealed", 4: "NameError", 6: "within the noise", 8: "no gain in 3 steps", 9: "cluster's queue"} {
		r.Select(seq)
		r.settle()
		r.says(warning)
	}
}

func TestTheSelectionFollowsTheBestUntilTheUserPicks(t *testing.T) {
	r := newRig(t, reporttest.Params(t))
	improve := func(fitness float64) int {
		r.record.Put(store.Experiment{Fitness: fitness})
		return r.update().Selected().Seq
	}
	improve(9)
	expect(t, improve(8), 2)
	at, _ := r.charts.Chart.Drawing().Locate(1)
	test.TapAt(r.charts.Chart, fyne.NewPos(float32(at.X), float32(at.Y)))
	expect(t, improve(7), 1)
	expect(t, r.browser.table.selected, 1)
	expect(t, r.detail.name.Text, "e1")
	r.press("Best")
	expect(t, improve(6), 4)
}

func TestTheTableSortsAndFilters(t *testing.T) {
	r := newRig(t, reporttest.Ladder(t)).update()
	r.press("Table")
	expect(t, r.rows(), "1.3.1 1.2.3 1.1.1 2.1.1 baseline 1.2.1 2.2.1 1.2.2 2.2.2")
	r.browser.table.sortBy(fitnessColumn)
	expect(t, r.rows(), "1.2.1 baseline 2.1.1 1.1.1 1.2.3 1.3.1 2.2.1 1.2.2 2.2.2")
	test.Type(r.browser.search, "Supported fitness >= 0.45")
	expect(t, r.rows(), "1.1.1 1.2.3")
	r.says("2 of 9 experiments")
	test.Tap(find(r, func(row *row) bool { return row.seq == 2 }))
	expect(t, r.Selected().ID, "exp1.1.1")
	r.browser.table.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	expect(t, r.Selected().ID, "exp1.2.3")
}

var filtered = &store.Experiment{
	ID: "ga-7", Status: store.StatusScored, Fitness: 5e-5, Generation: 3, Title: "Скорость matters",
	Candidate: []byte(`{"Rate":0.1,"loss":"huber"}`), Metrics: map[string]any{"rmse": 2.0},
}

func TestFilter(t *testing.T) {
	for want, queries := range map[bool][]string{
		true:  {"", "GA-7", "скорость", "huber", "fitness<1e-4", "gen = 3", "rate<=0.1 rmse>1", "loss=Huber", "status!=failed", "fitness<"},
		false: {"failed", "fitness>1e-4", "generation<3", "loss=l1", "missing<9", "ga-7 refuted", "0.1"},
	} {
		for _, query := range queries {
			if parseFilter(query).passes(filtered) != want {
				t.Errorf("%q should give %v", query, want)
			}
		}
	}
}

func FuzzFilter(f *testing.F) {
	f.Add("fitness <= 1 x==y <>! =")
	f.Fuzz(func(t *testing.T, query string) {
		if parseFilter(query + " ; absent").passes(filtered) {
			t.Errorf("%q cancels the terms after it", query)
		}
	})
}

func TestActions(t *testing.T) {
	r := newRig(t, reporttest.Ladder(t)).update()
	typeInto := func(placeholder, text string) {
		find(r, func(e *style.Entry) bool { return strings.HasPrefix(e.PlaceHolder, placeholder) }).SetText(text)
	}
	r.press("Note")
	typeInto("What to try", "fewer knots")
	r.press("Add")
	expect(t, <-r.sent, core.Command(core.Annotate{Project: r.project, Run: 1, Seq: 5, Hint: "fewer knots"}))
	r.press("Evaluate again")
	expect(t, <-r.sent, core.Command(core.Reevaluate{Project: r.project, Run: 1, Seq: 5}))
	r.press("Branch")
	typeInto("What this branch", "try kernels")
	r.press("Start")
	r.press("Open in terminal")
	r.loop.Until("the terminal opens", func() bool { return len(r.asked) == 3 })
	expect(t, fmt.Sprint(r.asked), "[permit branch from Branch1/exp1.2.3: try kernels terminal in exp1.2.3]")

	r.SetReadOnly(true)
	a := r.detail.actions
	expect(t, a.note.Disabled() && a.branch.Disabled() && a.again.Disabled() && !a.terminal.Disabled(), true)
}

func TestAPopulationBranchesFromANewSeed(t *testing.T) {
	record := reporttest.Ladder(t)
	record.Run.Branch = 0
	r := newRig(t, record).update()
	p, err := branched(r.project, r.detail.shown, "", "Try kernels.")
	record.Must(err)
	expect(t, string(p.Candidate.Raw), `{"seed":"Branch1/exp1.2.3"}`)
	expect(t, p.Task, r.project.Task+"\n\nTry kernels.")
}

func TestExportCopiesAndNeverReplaces(t *testing.T) {
	r := newRig(t, reporttest.Ladder(t)).update()
	to := filepath.Join(t.TempDir(), "winner")
	r.record.WriteFile("Branch_example/exp_example/data/rows.csv", "1,2")
	r.record.Must(os.Symlink("../../Branch_example/exp_example/data", r.project.Path("Branch1/exp1.2.3/data")))
	r.record.Must(exportFolder(r.detail.folderJob(), to))
	rows, _ := os.ReadFile(filepath.Join(to, "data/rows.csv"))
	expect(t, string(rows), "1,2")
	code, _ := os.ReadFile(filepath.Join(to, "strategy.py"))
	expect(t, bytes.Contains(code, []byte("Splines(4)")), true)
	for _, refused := range []string{to, r.project.Path("Branch1/exp1.2.3/copy")} {
		if exportFolder(r.detail.folderJob(), refused) == nil {
			t.Errorf("exported to %s", refused)
		}
	}
}

func TestImagesAreShownButNotThroughLinks(t *testing.T) {
	record := reporttest.Ladder(t)
	var picture bytes.Buffer
	record.Must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 3))))
	record.WriteFile("Branch1/exp1.2.3/plots/fit.png", picture.String())
	record.WriteFile("Branch1/exp1.2.3/broken.png", "not a picture")
	record.WriteFile("hidden/answers.png", picture.String())
	record.Must(os.Symlink(record.Project.Path("hidden/answers.png"), record.Project.Path("Branch1/exp1.2.3/link.png")))
	r := newRig(t, record).update()
	expect(t, fmt.Sprint(r.detail.shown.images), "[broken.png plots/fit.png]")
	r.press(imagesTab)
	r.loop.Until("the pictures are read", func() bool { return len(r.detail.gallery.column.Objects) == 4 })
	r.says("It cannot be shown", "plots/fit.png")
}

func TestAnotherRunIsOverlaidOrOpened(t *testing.T) {
	record := reporttest.Params(t)
	record.Evolve("GA", 3)
	record.Must(record.Commit())
	record.NextRun()
	record.Evolve("GA", 3)
	r := newRig(t, record).update()
	r.press("Run 2")
	r.loop.Until("the runs are listed", func() bool { return r.window.Canvas().Overlays().Top() != nil })
	test.Tap(find(r, func(*widget.Check) bool { return true }))
	r.loop.Until("the chart has both", func() bool {
		return strings.Contains(fmt.Sprint(r.charts.Chart.Drawing().Plot.Layers), "Run 1")
	})
	test.Tap(find(r, func(*style.Pressable) bool { return true }))
	expect(t, fmt.Sprint(r.asked), "[run 1]")
}

func TestALongRunIsSearchedInFullAndTheTableKeepsItsPlace(t *testing.T) {
	record := reporttest.Params(t)
	record.Put(store.Experiment{Status: store.StatusFailed, Error: "a needle"})
	record.Evolve("GA", 4200)
	feed, r := record.Reader.Follow(1), newRig(t, record)
	poll := func() {
		record.Must(record.Commit())
		s, err := feed.Poll()
		record.Must(err)
		r.SetSnapshot(s)
		r.settle()
	}
	poll()
	r.press("Table")
	for _, query := range []string{"needle", "status=failed evaluation<2 generation=0"} {
		if r.browser.search.SetText(query); !strings.HasPrefix(r.rows()+" ", strings.TrimPrefix(r.snapshot.At(1).ID, "exp")+" ") {
			t.Errorf("%q finds %s", query, r.rows())
		}
	}
	r.loop.UntilShown(r.window, "a needle")

	table := r.browser.table
	r.browser.search.SetText("")
	table.sortBy(nameColumn)
	table.sortBy(nameColumn) // newest first
	r.settle()
	table.ScrollToOffset(1000)
	top := func() int32 { return table.listing.rows[int(table.GetScrollOffset())/(rowHeight+int(style.Tight))] }
	before := top()
	record.Evolve("GA", 20)
	if poll(); top() != before {
		t.Errorf("the top row was %d, and is now %d", before, top())
	}
}

func TestOnlyACodingProgramsConversationIsOfferedToContinue(t *testing.T) {
	record := reporttest.Ladder(t)
	r := newRig(t, record)
	for backend, offered := range map[string]bool{"codex": true, "command": false, "openai": false} {
		e := record.Put(store.Experiment{}, store.Note{Call: &store.Call{Backend: backend, Conversation: "{}"}})
		r.update().Select(e.Seq)
		if r.settle(); r.detail.moreActions()[1].Disabled == offered {
			t.Errorf("with %s it is offered: %v", backend, !offered)
		}
	}
}
