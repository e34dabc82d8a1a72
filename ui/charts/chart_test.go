package charts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"cultivar/core/report/figure"
	"cultivar/core/report/reporttest"
	"cultivar/core/store"
	"cultivar/ui/style"
	"cultivar/ui/style/styletest"
)

type rig struct {
	*Panel
	loop   *styletest.Loop
	record *reporttest.Record
}

func newRig(t *testing.T) rig {
	r := rig{loop: styletest.New(t), record: reporttest.Params(t)}
	window := test.NewTempWindow(t, style.Grow())
	r.Panel = NewPanel(window, r.loop.Do)
	window.SetContent(r.Content)
	window.Resize(fyne.NewSize(700, 320))
	for _, fitness := range []float64{9, 4, 6, 2, 7} {
		r.record.Put(store.Experiment{Fitness: fitness, Title: "a wider net"})
	}
	r.update()
	return r
}

func (r rig) settle() { r.loop.Until("the chart is drawn", r.Chart.Settled) }

func (r rig) update() {
	s := r.record.Snapshot()
	r.Set(figure.Source{Snapshot: s}, figure.For(s))
	r.settle()
}

func (r rig) at(seq int) (fyne.Position, bool) {
	hit, found := r.Chart.Drawing().Locate(seq)
	return position(hit), found
}

func TestHoverDescribesAndClickSelects(t *testing.T) {
	r := newRig(t)
	at, _ := r.at(3)
	r.Chart.MouseMoved(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at.AddXY(2, 2)}})
	if card := r.Chart.marks.card; !card.Visible() || card.lines[0].Text != "e3   6" || card.lines[2].Text != "a wider net" {
		t.Errorf("the card says %q", card.lines[0].Text)
	}
	var selected int
	r.Chart.OnSelect = func(seq int) { selected = seq }
	if test.TapAt(r.Chart, at); selected != 3 {
		t.Errorf("selected %d", selected)
	}
}

func TestAZoomOutlastsUpdatesButNotTheRun(t *testing.T) {
	r := newRig(t)
	at, _ := r.at(3)
	r.Chart.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: at.AddXY(20, 20)}, Dragged: fyne.NewDelta(40, 40)})
	r.Chart.DragEnd()
	r.record.Put(store.Experiment{Fitness: 1})
	r.update()
	_, inside := r.at(3)
	if _, outside := r.at(1); !inside || outside || !r.reset.Visible() {
		t.Errorf("zoomed to %+v", r.Chart.Zoom())
	}
	r.record.NextRun()
	if r.update(); r.Chart.Zoom() != nil || r.Chart.Drawing() != nil {
		t.Error("an empty run shows the last one's chart")
	}
}

func TestTheWheelZoomsAboutThePointerAndBackOut(t *testing.T) {
	r := newRig(t)
	before, _ := r.at(3)
	scroll := func(by float32) {
		r.Chart.Scrolled(&fyne.ScrollEvent{PointEvent: fyne.PointEvent{Position: before}, Scrolled: fyne.NewDelta(0, by)})
		r.settle()
	}
	scroll(50)
	if after, _ := r.at(3); r.Chart.Zoom() == nil || max(after.Y-before.Y, before.Y-after.Y) > 2 {
		t.Errorf("the point went from %v to %v", before, after)
	}
	if scroll(-60); r.Chart.Zoom() != nil {
		t.Error("it is still zoomed")
	}
}

func TestAxesAndThemeCanBeSwitched(t *testing.T) {
	r := newRig(t)
	test.Tap(r.log)
	r.SetMeasure(figure.Time)
	fyne.CurrentApp().Settings().SetTheme(style.DarkTheme)
	r.Chart.Refresh()
	r.settle()
	drawn := r.Chart.Drawing()
	if !drawn.Window.Y.Log || drawn.Plot.X.Label != "Time" || drawn.Image.RGBAAt(0, 0).R != style.Color(style.Background).R {
		t.Errorf("got %+v along %s", drawn.Window, drawn.Plot.X.Label)
	}
}

func TestExport(t *testing.T) {
	r := newRig(t)
	for start, vector := range map[string]bool{"<svg": true, "\x89PNG": false} {
		path, done := filepath.Join(t.TempDir(), "chart"), false
		r.Export(path, vector, func(err error) {
			r.record.Must(err)
			done = true
		})
		r.loop.Until("it is saved", func() bool { return done })
		if data, _ := os.ReadFile(path); !strings.HasPrefix(string(data), start) {
			t.Errorf("the file starts with %.8q", data)
		}
	}
}
