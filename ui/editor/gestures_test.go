package editor

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"pgregory.net/rapid"

	"cultivar/core/jsonfile"
	"cultivar/core/workflow"
	"cultivar/core/workflow/workflowtest"
	"cultivar/ui/style/styletest"
)

const primary = desktop.MouseButtonPrimary

func (d *desk) dragFromPalette(nodeType string, to fyne.Position) {
	d.palette.items[nodeType].Dragged(&fyne.DragEvent{PointEvent: d.mouse(to, primary, 0).PointEvent})
	d.palette.items[nodeType].DragEnd()
}

func TestEachGestureIsOneStep(t *testing.T) {
	const withNotify = "s>a a>notify b>e notify>b"
	for name, c := range map[string]struct {
		gesture func(*desk)
		wires   string
	}{
		"connect to a node":      {func(d *desk) { d.drag(d.output("x", ""), d.on("e")) }, chainWires + " x>e"},
		"connect the error port": {func(d *desk) { d.drag(d.output("a", "error"), d.input("x")) }, chainWires + " a.error>x"},
		"connect backwards":      {func(d *desk) { d.drag(d.input("x"), d.on("b")) }, "s>a a>b b>x"},
		"reattach by the input":  {func(d *desk) { d.drag(d.input("b"), d.on("x")) }, "s>a a>x b>e"},
		"reattach by the wire":   {func(d *desk) { d.drag(d.onWire("b"), d.on("e")) }, "s>a a>e b>e"},
		"pull a wire off":        {func(d *desk) { d.drag(d.input("b"), d.at(500, 300)) }, "s>a b>e"},
		"delete a wire":          {func(d *desk) { d.click(d.onWire("b")); d.keys(fyne.KeyDelete) }, "s>a b>e"},
		"cut wires": {func(d *desk) {
			d.stroke(primary, fyne.KeyModifierAlt, d.at(530, -99), d.at(530, 150), d.at(820, 150), d.at(820, -99))
		}, "s>a"},
		"splice by dragging":     {func(d *desk) { d.drag(d.on("x"), d.at(900, 200), d.at(480, 24)) }, "s>a a>x b>e x>b"},
		"splice from palette":    {func(d *desk) { d.dragFromPalette("notify", d.onWire("b")) }, withNotify},
		"splice by double click": {func(d *desk) { d.doubleClick(d.onWire("b")); d.pick("notify") }, withNotify},
		"click an output":        {func(d *desk) { d.click(d.output("a", "")); d.pick("notify") }, withNotify},
		"drop a wire on nothing": {func(d *desk) { d.drag(d.output("x", ""), d.at(1300, 300)); d.pick("end") }, chainWires + " x>end"},
		"drop it backwards":      {func(d *desk) { d.drag(d.input("x"), d.at(900, 300)); d.pick("notify") }, chainWires + " notify>x"},
		"Tab":                    {func(d *desk) { d.click(d.on("a")); d.keys(fyne.KeyTab); d.pick("notify") }, withNotify},
		"double click":           {func(d *desk) { d.doubleClick(d.at(0, 300)); d.pick("note") }, chainWires},
		"Mod-click":              {func(d *desk) { d.stroke(primary, fyne.KeyModifierControl, d.at(0, 300)); d.pick("note") }, chainWires},
		"drop from palette":      {func(d *desk) { d.dragFromPalette("subloop", d.at(300, 300)) }, chainWires},
		"delete":                 {func(d *desk) { d.click(d.on("a")); d.keys(fyne.KeyBackspace) }, "b>e"},
		"delete and reconnect":   {func(d *desk) { d.click(d.on("a")); d.chord(command(fyne.KeyDelete)) }, "s>b b>e"},
		"duplicate":              {func(d *desk) { d.drag(d.at(270, -50), d.at(600, 50)); d.chord(command(fyne.KeyD)) }, chainWires + " a_2>b_2"},
		"fold":                   {func(d *desk) { d.drag(d.at(270, -50), d.at(600, 50)); d.chord(command(fyne.KeyG)) }, "s>subloop subloop>e"},
		"connect by keyboard":    {func(d *desk) { d.click(d.on("x")); d.keys(fyne.KeyC); d.pick("error"); d.pick("end") }, chainWires + " x.error>e"},
		"context menu": {func(d *desk) {
			d.stroke(desktop.MouseButtonSecondary, 0, d.onWire("b"))
			d.keys(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
		}, "s>a b>e"},
		"tidy up": {func(d *desk) { d.keys(fyne.KeyL) }, chainWires},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, chainNodes+" x:run_shell", chainWires)
			c.gesture(d)
			d.expectWires(c.wires)
			if d.board.Diagram().Crowded() {
				t.Error("nodes overlap")
			}
			d.expectOneStep()
		})
	}
}

func TestGesturesThatChangeNothing(t *testing.T) {
	d := newDesk(t, chainNodes, chainWires)
	if d.drag(d.output("b", ""), d.on("s")); !strings.Contains(d.board.Message(), "nothing can lead to “Start”") {
		t.Errorf("a refused wire is explained as %q", d.board.Message())
	}
	d.hold(primary, 0, d.on("a"), d.at(400, 300))
	d.keys(fyne.KeyEscape)
	d.board.DragEnd()
	d.drag(d.on("b"), d.on("b").AddXY(2, 1))
	d.dragFromPalette("notify", fyne.NewPos(-30, 100))
	d.keys(fyne.KeyTab, fyne.KeyEscape)
	if d.Dirty() || d.box("a").Top != 0 || d.window.Canvas().Focused() != d.board {
		t.Errorf("dirty %v, a is drawn at %v, the focus is in %T", d.Dirty(), d.box("a").Rect, d.window.Canvas().Focused())
	}
}

func TestSelectingAndMoving(t *testing.T) {
	d := newDesk(t, chainNodes, chainWires)
	d.click(d.on("a"))
	d.stroke(primary, fyne.KeyModifierShift, d.on("b"))
	d.stroke(primary, fyne.KeyModifierControl, d.on("e"))
	d.stroke(primary, fyne.KeyModifierShift, d.on("a"))
	d.expectSelected("b e")
	d.drag(d.on("b"), d.on("b").AddXY(5, 50), d.on("b").AddXY(26, 118))
	if b, e := d.Graph().Node("b").Position, d.Graph().Node("e").Position; b != (workflow.Point{X: 600, Y: 120}) || e != (workflow.Point{X: 888, Y: 120}) {
		t.Fatalf("they moved to %v and %v", b, e)
	}
	d.expectOneStep()
	if d.keys(fyne.KeyDown, fyne.KeyDown, fyne.KeyLeft); d.Graph().Node("b").Position != (workflow.Point{X: 564, Y: 24}) {
		t.Fatalf("the arrows moved it to %v", d.Graph().Node("b").Position)
	}
	d.expectOneStep()
	d.keys(fyne.KeyEscape)
	d.chord(chord{fyne.KeyRight, fyne.KeyModifierAlt})
	d.chord(chord{fyne.KeyRight, fyne.KeyModifierAlt})
	d.expectSelected("a")
	d.keys(fyne.KeyRightBracket)
	d.expectSelected("a b e")
	d.board.TypedShortcut(&fyne.ShortcutSelectAll{})
	d.expectSelected("s a b e")
}

func TestManyNodesAreDraggedWithTheirWires(t *testing.T) {
	d := openDesk(t, styletest.New(t), newProject(t, workflowtest.Large(60), ""))
	d.board.TypedShortcut(&fyne.ShortcutSelectAll{})
	d.stroke(primary, fyne.KeyModifierShift, d.on("n0"))
	d.hold(primary, 0, d.on("n9"), d.on("n9").AddXY(30, 30))
	for _, wire := range d.board.Diagram().Wires {
		if wire.Points[len(wire.Points)-1] != d.box(wire.Edge.Target).Input().At {
			t.Fatalf("%v was left behind", wire.Edge)
		}
	}
	d.board.DragEnd()
	d.expectOneStep()
}

func TestPanning(t *testing.T) {
	d := newDesk(t, chainNodes, chainWires)
	start := d.on("a")
	d.stroke(desktop.MouseButtonTertiary, 0, start, start.AddXY(30, 40))
	d.board.KeyDown(&fyne.KeyEvent{Name: fyne.KeySpace})
	d.drag(d.on("a"), d.on("a").AddXY(-930, 0))
	d.board.KeyUp(&fyne.KeyEvent{Name: fyne.KeySpace})
	if d.on("a") != start.AddXY(-900, 40) || d.Dirty() {
		t.Fatalf("a went from %v to %v; dirty %v", start, d.on("a"), d.Dirty())
	}
	d.click(fyne.NewPos(d.board.Size().Width-96, d.board.Size().Height-68))
	if middle := d.board.Seen().Center(); middle.X < 470 || middle.X > 490 {
		t.Fatalf("a click in the middle of the minimap centres %v", middle)
	}
}

func TestBodiesOpenInPlace(t *testing.T) {
	d := newDesk(t, chainNodes, chainWires)
	d.drag(d.at(270, -50), d.at(600, 50))
	d.chord(command(fyne.KeyG))
	d.doubleClick(d.on("subloop"))
	if !slices.Equal(d.trail, []string{"Workflow", "Subloop"}) {
		t.Fatalf("the breadcrumbs are %q", d.trail)
	}
	d.click(d.on("a"))
	d.keys(fyne.KeyD, fyne.KeyEscape, fyne.KeyEscape)
	if d.expectSelected("subloop"); !d.Graph().Find("subloop/a").Disabled {
		t.Fatal("D did not disable the node inside")
	}
	if d.board.TypedShortcut(&fyne.ShortcutUndo{}); d.level != "subloop" {
		t.Fatal("undo happened out of sight")
	}
	d.expectOneStep()
	d.chord(chord{fyne.KeyZ, fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift})
	d.chord(command(fyne.KeyF))
	d.pick("echo b")
	if d.expectSelected("b"); d.level != "subloop" {
		t.Fatalf("find went to the level %q", d.level)
	}
}

func TestCopyAndPasteBetweenWindows(t *testing.T) {
	from := newDesk(t, chainNodes, chainWires)
	to := openDesk(t, from.loop, newProject(t, sketch("a:start", ""), ""))
	from.drag(from.at(270, -50), from.at(600, 50))
	from.board.TypedShortcut(&fyne.ShortcutCut{})
	from.expectWires("")
	to.board.TypedShortcut(&fyne.ShortcutPaste{})
	to.expectWires("a_2>b")
	to.expectSelected("a_2 b")
	to.expectOneStep()
	fyne.CurrentApp().Clipboard().SetContent("just words")
	if to.board.TypedShortcut(&fyne.ShortcutPaste{}); to.Dirty() || !strings.Contains(to.board.Message(), "no nodes") {
		t.Fatalf("pasting words says %q", to.board.Message())
	}
}

func TestTheWindowMenuTakesNoKeyFromATextField(t *testing.T) {
	var bound []string
	for _, item := range newDesk(t, chainNodes, chainWires).Menu() {
		if shortcut, ok := item.Shortcut.(*desktop.CustomShortcut); ok && shortcut.Modifier == fyne.KeyModifierShortcutDefault {
			bound = append(bound, string(shortcut.KeyName))
		} else if item.Shortcut != nil {
			t.Errorf("%q binds %s", item.Label, item.Shortcut.ShortcutName())
		}
	}
	if !slices.Equal(bound, []string{"K", "G", "D"}) {
		t.Errorf("the menu binds %q", bound)
	}
}

func TestAnyGesturesUndoneRestoreTheFile(t *testing.T) {
	d := newDesk(t, chainNodes+" c:condition l:subloop", chainWires)
	saved, err := jsonfile.Marshal(d.Graph())
	must(t, err)
	keys := []fyne.KeyName{fyne.KeyDelete, fyne.KeyD, fyne.KeyB, fyne.KeyF, fyne.KeyL, fyne.KeyUp, fyne.KeyEscape, fyne.KeyReturn, fyne.KeyF8}
	rapid.Check(t, func(t *rapid.T) {
		point := rapid.Custom(func(t *rapid.T) fyne.Position {
			return d.at(float64(24*rapid.IntRange(0, 70).Draw(t, "x")), float64(24*rapid.IntRange(0, 3).Draw(t, "y")))
		})
		for range 3 {
			d.drag(rapid.SliceOfN(point, 1, 2).Draw(t, "stroke")...)
			if _, open := d.window.Canvas().Focused().(*chooser); open {
				d.pick("")
			}
			d.Focus()
			d.keys(rapid.SampledFrom(keys).Draw(t, "key"))
		}
		for d.document.CanUndo() {
			d.TypedShortcut(&fyne.ShortcutUndo{})
		}
		if now, _ := jsonfile.Marshal(d.Graph()); string(now) != string(saved) {
			t.Fatalf("undoing everything left %s", now)
		}
	})
}

func TestADragMovesTheNodeThatIsHeld(t *testing.T) {
	d := newDesk(t, chainNodes, chainWires)
	d.click(d.on("a"))
	corner := d.at(d.box("b").Left+3, d.box("b").Top+3)
	d.drag(corner, corner.AddXY(0, 120))
	if a, b := d.box("a").Top, d.box("b").Top; a != 0 || b != 120 {
		t.Fatalf("after a drag by the breakpoint's corner, a is at %v and b at %v", a, b)
	}
	d.board.Select("a", "b")
	d.stroke(primary, fyne.KeyModifierShift, d.on("b"), d.on("b").AddXY(0, 120))
	if a, b := d.box("a").Top, d.box("b").Top; a != 120 || b != 240 {
		t.Errorf("after a drag with Shift, a is at %v and b at %v", a, b)
	}
}
