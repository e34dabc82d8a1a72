package tree

import (
	"fmt"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"cultivar/core/report/reporttest"
	"cultivar/core/store"
	"cultivar/ui/camera"
	"cultivar/ui/style/styletest"
)

func anyRun(t *rapid.T) *store.Snapshot {
	s := &store.Snapshot{}
	for seq := 1; seq <= 60; seq++ {
		s.Experiments = append(s.Experiments, &store.Experiment{
			Seq: seq, Status: store.StatusScored, Fitness: float64(seq % 7), Search: fmt.Sprint(rapid.IntRange(0, 2).Draw(t, "search")),
			Parents: rapid.SliceOfN(rapid.IntRange(1, seq+1), 0, 2).Draw(t, "parents"), // some are impossible
		})
	}
	return s
}

func TestNoCardsOverlapAndNoMainEdgesCross(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := arrange(anyRun(t), map[int]bool{rapid.IntRange(0, 60).Draw(t, "collapsed"): true})
		for a := int32(1); int(a) < len(l.nodes); a++ {
			n := l.nodes[a]
			if n.hidden {
				continue
			}
			if l.nearest(l.card(a).Center(), camera.Around(l.card(a).Center(), 1)) != a || !l.frame(l.bands[n.band]).Contains(l.card(a).Max) {
				t.Fatalf("%d is not found in its band", a)
			}
			for b := a + 1; int(b) < len(l.nodes); b++ {
				m := l.nodes[b]
				if !m.hidden && l.card(a).Overlaps(l.card(b)) {
					t.Fatalf("%d and %d overlap", a, b)
				}
				inBand := func(n node) bool { return !n.hidden && n.parent != 0 && l.nodes[n.parent].band == n.band }
				if inBand(n) && inBand(m) && n.band == m.band && n.column == m.column && (n.y-m.y)*(l.nodes[n.parent].y-l.nodes[m.parent].y) < 0 {
					t.Fatalf("the edges to %d and %d cross", a, b)
				}
			}
		}
	})
}

func TestExperimentsWithNoRelativesFormAGrid(t *testing.T) {
	s := &store.Snapshot{}
	for seq := range 1000 {
		s.Experiments = append(s.Experiments, &store.Experiment{Seq: seq + 1})
	}
	if l := arrange(s, nil); l.height > float32(l.columns)*columnPitch {
		t.Errorf("they take %d columns, %v high", l.columns, l.height)
	}
}

type rig struct {
	*Tree
	loop   *styletest.Loop
	record *reporttest.Record
	picked int
}

func newRig(t *testing.T) *rig {
	r := &rig{loop: styletest.New(t), record: reporttest.Ladder(t)}
	r.Tree = New(r.loop.Do)
	r.OnSelect = func(seq int) { r.picked = seq }
	test.NewTempWindow(t, r.Tree).Resize(fyne.NewSize(900, 700))
	r.update()
	return r
}

func (r *rig) settle() { r.loop.Until("the tree is laid out", r.Settled) }

func (r *rig) update() {
	r.SetSnapshot(r.record.Snapshot())
	r.settle()
}

func (r *rig) place(seq int32) camera.Rect { return r.Project(r.layout.card(seq)) }

func TestBranchesAreBandsAndThePathLeadsToTheBest(t *testing.T) {
	r := newRig(t)
	if got := fmt.Sprint(r.layout.path, r.layout.bands[0].name, r.layout.bands[1].name); got != "[1 2 5]Branch1Branch2" {
		t.Errorf("got %s", got)
	}
}

func TestClicksAndArrowsSelect(t *testing.T) {
	r := newRig(t)
	test.TapAt(r.Tree, r.place(2).Center())
	got := []int{r.picked}
	for _, key := range []fyne.KeyName{fyne.KeyRight, fyne.KeyUp, fyne.KeyLeft, fyne.KeyLeft, fyne.KeyLeft} {
		r.TypedKey(&fyne.KeyEvent{Name: key})
		got = append(got, r.picked)
	}
	if fmt.Sprint(got) != "[2 5 4 2 1 1]" {
		t.Errorf("walked %v", got)
	}
}

func TestArrowsReachEveryBandAndAllOfAGrid(t *testing.T) {
	grid := &store.Snapshot{}
	for seq := range 23 {
		grid.Experiments = append(grid.Experiments, &store.Experiment{Seq: seq + 1})
	}
	for _, s := range []*store.Snapshot{reporttest.Ladder(t).Snapshot(), grid} {
		l, reached := arrange(s, nil), []int32{1}
		for i := 0; i < len(reached); i++ {
			for _, way := range camera.Arrows {
				if next := l.neighbour(reached[i], way); next != 0 && !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			}
		}
		if len(reached) != s.Len() {
			t.Errorf("of %d they reach %v", s.Len(), reached)
		}
	}
}

func TestFoldingHidesDescendantsUntilOneIsShown(t *testing.T) {
	r := newRig(t)
	r.Select(2)
	_, knob := ports(r.place(2))
	test.TapAt(r.Tree, knob)
	if r.settle(); r.layout.shows(6) || r.layout.nodes[2].folded != 5 {
		t.Fatalf("%d are folded", r.layout.nodes[2].folded)
	}
	r.Select(6)
	r.ShowSelected()
	if r.settle(); !r.layout.shows(6) || !r.Seen().Overlaps(r.layout.card(6)) {
		t.Error("the selection is not in view")
	}
}

func TestUpdatesLeaveTheSelectionWhereItIsOnScreen(t *testing.T) {
	r := newRig(t)
	r.Select(7)
	r.ZoomToSelected()
	before, world := r.place(7), r.layout.card(7)
	for range 6 {
		r.record.Put(store.Experiment{Search: "Branch1", Parents: []int{2}})
	}
	r.update()
	if r.layout.card(7) == world || camera.Distance(r.place(7).Min, before.Min) > 0.1 {
		t.Errorf("it went from %v to %v", before, r.place(7))
	}
}

func TestATallTreeFillsTheWidthAndZoomsAboutThePointer(t *testing.T) {
	r := newRig(t)
	r.record.NextRun()
	r.record.Evolve("GA", 400)
	r.update()
	last, first := r.place(400).Center(), r.place(1).Center()
	if last.X-first.X < 600 || last.X > r.Viewport.Width {
		t.Errorf("it runs from %v to %v", first.X, last.X)
	}
	r.KeyDown(&fyne.KeyEvent{Name: desktop.KeyControlLeft})
	for range 10 {
		r.NextFrame(func() { // as in a real window, the painting comes after the event
			r.Scrolled(&fyne.ScrollEvent{PointEvent: fyne.PointEvent{Position: last}, Scrolled: fyne.NewDelta(0, 40)})
		})
	}
	if now := r.place(400).Center(); r.Zoom < 1 || camera.Distance(now, last) > 1 {
		t.Errorf("at zoom %v it went from %v to %v", r.Zoom, last, now)
	}
}
