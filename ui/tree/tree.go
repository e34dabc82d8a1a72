package tree

import (
	"maps"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"cultivar/core/report"
	"cultivar/core/store"
	"cultivar/ui/camera"
	"cultivar/ui/style"
)

// Tree is the widget.
type Tree struct {
	camera.View
	// OnSelect is called when the user picks an experiment.
	OnSelect func(seq int)

	snapshot  *store.Snapshot
	layout    *layout
	arranger  style.Refresher[*layout]
	collapsed map[int]bool // replaced, never changed, since the arranger reads it
	matches   []bool       // by Seq; nil if nothing is searched for
	selected  int
	hovered   int32
	pivot     *float32         // where across the screen the wheel has zoomed, until the next frame
	scratch   store.Experiment // for outlines
	revealing bool             // the selection is to be brought into view once it has a place
}

// New returns an empty tree.
func New(do style.Dispatcher) *Tree {
	t := &Tree{layout: arrange(&store.Snapshot{}, nil)}
	t.arranger = style.Refresher[*layout]{Do: do, Rest: 150 * time.Millisecond}
	t.Farthest = farthestZoom
	t.Init(t)
	return t
}

// SetSnapshot shows a run as it now stands. Within a run, the view stays on what it shows.
func (t *Tree) SetSnapshot(s *store.Snapshot) {
	if s == t.snapshot {
		return
	}
	if t.snapshot == nil || !sameRun(s, t.snapshot) {
		t.collapsed = nil
	}
	t.snapshot = s
	t.rearrange()
}

func sameRun(a, b *store.Snapshot) bool { return a.Root == b.Root && a.Run.ID == b.Run.ID }

// Settled reports whether the tree shows the latest changes.
func (t *Tree) Settled() bool { return t.arranger.Idle() }

func (t *Tree) rearrange() {
	s, collapsed := t.snapshot, t.collapsed
	t.arranger.Run(func() (*layout, error) { return arrange(s, collapsed), nil }, func(l *layout, err error) {
		if err != nil {
			panic(err) // for the dispatcher to report
		}
		t.adopt(l)
	})
}

// adopt switches to a new layout, keeping the node that the user is looking at where it is on screen.
func (t *Tree) adopt(l *layout) {
	old, seen := t.layout, t.Seen()
	t.layout, t.hovered, l.pitch = l, 0, old.pitch
	if !sameRun(old.Snapshot, l.Snapshot) || t.Fitting() {
		t.Fit()
		t.reveal()
		return
	}
	anchor := int32(t.selected)
	if !old.shows(t.selected) || !old.card(anchor).Overlaps(seen) {
		anchor = old.nearest(seen.Center(), seen)
	}
	if l.shows(int(anchor)) {
		t.Origin = t.Origin.Add(l.card(anchor).Min.Subtract(old.card(anchor).Min))
	}
	t.reveal()
	t.Refresh()
}

// SetMatches dims the experiments that a search did not find. It takes a flag for each Seq, or nil.
func (t *Tree) SetMatches(matches []bool) {
	if matches != nil || t.matches != nil {
		t.matches = matches
		t.Refresh()
	}
}

// Select marks an experiment.
func (t *Tree) Select(seq int) {
	if seq != t.selected {
		t.selected = seq
		t.Refresh()
	}
}

// ShowSelected brings the selection into view, unfolding what hides it.
func (t *Tree) ShowSelected() {
	if t.snapshot == nil {
		return
	}
	t.revealing = true
	for _, seq := range report.Path(t.snapshot, t.selected) {
		if seq != t.selected && t.collapsed[seq] {
			t.Toggle(seq)
		}
	}
	t.reveal()
}

func (t *Tree) reveal() {
	if !t.revealing || !t.layout.shows(t.selected) {
		return
	}
	t.revealing = false
	if card := t.layout.card(int32(t.selected)); !t.Seen().Contains(card.Min) || !t.Seen().Contains(card.Max) {
		t.Reveal(card)
		t.Moved()
	}
}

// ZoomToSelected centres the selection at a size at which it can be read.
func (t *Tree) ZoomToSelected() {
	if t.ShowSelected(); t.layout.shows(t.selected) {
		t.Zoom = max(t.Zoom, 0.9)
		t.layout.pitch = t.pitch()
		t.CenterOn(t.layout.card(int32(t.selected)).Center())
		t.Moved()
	}
}

// Toggle hides or shows an experiment's descendants.
func (t *Tree) Toggle(seq int) {
	collapsed := map[int]bool{}
	maps.Copy(collapsed, t.collapsed)
	collapsed[seq] = !collapsed[seq]
	t.collapsed = collapsed
	t.rearrange()
}

// FoldSideBranches hides all but the path to the best and its children.
func (t *Tree) FoldSideBranches() {
	t.collapsed = map[int]bool{}
	for seq, n := range t.layout.nodes {
		if n.children > 0 && !n.onPath && (n.parent == 0 || t.layout.nodes[n.parent].onPath) {
			t.collapsed[seq] = true
		}
	}
	t.rearrange()
}

// UnfoldAll shows every experiment.
func (t *Tree) UnfoldAll() {
	t.collapsed = nil
	t.rearrange()
}

// at returns the node under a point on screen, and whether the point is on its folding knob.
func (t *Tree) at(screen fyne.Position) (seq int32, knob bool) {
	point := t.ToWorld(screen)
	seq = t.layout.nearest(point, t.reach(point))
	if seq == 0 {
		return 0, false
	}
	_, right := ports(t.layout.card(seq))
	return seq, t.hasKnob(seq) && camera.Distance(right, point) <= knobRadius+2
}

func (t *Tree) pick(seq int32) {
	if t.Select(int(seq)); t.OnSelect != nil {
		t.OnSelect(int(seq))
	}
}

// Tapped selects a node, or folds it.
func (t *Tree) Tapped(event *fyne.PointEvent) {
	t.TakeFocus()
	if seq, knob := t.at(event.Position); knob {
		t.Toggle(int(seq))
	} else if seq != 0 {
		t.pick(seq)
	}
}

// MouseIn implements desktop.Hoverable.
func (t *Tree) MouseIn(event *desktop.MouseEvent) { t.MouseMoved(event) }

// MouseMoved describes the node under the pointer.
func (t *Tree) MouseMoved(event *desktop.MouseEvent) {
	seq, _ := t.at(event.Position)
	if seq == t.hovered {
		return
	}
	t.hovered = seq
	t.Refresh()
	style.HideTooltip()
	if e := t.layout.At(int(seq)); e != nil {
		text := e.ID + "   " + report.Outcome(e) + "\n" + report.Gist(e)
		if e.Retired != "" {
			text += "\nRetired: " + e.Retired
		}
		style.ShowTooltip(t, text, event.AbsolutePosition.AddXY(12, 18))
	}
}

// MouseOut implements desktop.Hoverable.
func (t *Tree) MouseOut() {
	if style.HideTooltip(); t.hovered != 0 {
		t.hovered = 0
		t.Refresh()
	}
}

// TypedRune zooms to the selection with a full stop, and leaves the rest to the camera.
func (t *Tree) TypedRune(r rune) {
	if r == '.' {
		t.ZoomToSelected()
	}
	t.View.TypedRune(r)
}

// TypedKey walks the tree with the arrows, and folds with Return.
func (t *Tree) TypedKey(key *fyne.KeyEvent) {
	switch way, arrow := camera.Arrows[key.Name]; {
	case !t.layout.shows(t.selected):
		t.View.TypedKey(key)
	case key.Name == fyne.KeyReturn && t.layout.nodes[t.selected].children > 0:
		t.Toggle(t.selected)
	case arrow:
		if next := t.layout.neighbour(int32(t.selected), way); next != 0 {
			t.pick(next)
			t.ShowSelected()
		}
	}
}

// neighbour returns the parent, a child, or the next node that way; or 0.
func (l *layout) neighbour(seq int32, way fyne.Delta) (found int32) {
	n, card := &l.nodes[seq], l.card(seq)
	switch {
	case way.DY != 0: // anywhere in its column, so also in the next band
		end := card.Center().AddXY(0, way.DY*(l.height+rowPitch))
		return l.nearest(card.Center(), camera.Span(card.Center().AddXY(0, way.DY*rowPitch), end))
	case n.parent == 0 && n.children == 0: // in a grid
		beside := card.Center().AddXY(way.DX*l.pitch, 0)
		return l.nearest(beside, camera.Box(beside.X, l.bands[n.band].top, 0, l.bands[n.band].bottom-l.bands[n.band].top))
	case way.DX < 0:
		return n.parent
	}
	for child := seq + 1; int(child) < len(l.nodes); child++ {
		if c := &l.nodes[child]; c.parent == seq && !c.hidden && (found == 0 || c.onPath) {
			found = child
		}
	}
	return found
}
