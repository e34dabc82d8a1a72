package editor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
	"cultivar/core/workflow/workflowtest"
	"cultivar/ui/style"
	"cultivar/ui/style/styletest"
)

// desk is an editor in a test window, with the hands of a user.
type desk struct {
	*Editor
	t      testing.TB
	loop   *styletest.Loop
	window fyne.Window
	sent   []core.Command
}

var homeVariables = []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"}

// newProject writes a project that the user has made, with more fields for its config.
func newProject(t testing.TB, g *workflow.Graph, more string) *project.Project {
	for _, variable := range homeVariables {
		t.Setenv(variable, t.TempDir())
	}
	dir := t.TempDir()
	config := `{"workflow": "workflow.json", "candidate": {"kind": "params", "space": {"x": {"min": 0, "max": 1}}}, "evaluator": {"builtin": "sphere"},
		"budget": {"evaluations": 50}, "global_vars": {"greeting": "hello"}` + more + `}`
	must(t, os.WriteFile(filepath.Join(dir, project.ConfigName), []byte(config), 0o644))
	must(t, g.Save(filepath.Join(dir, "workflow.json")))
	p, err := project.Load(dir)
	must(t, err)
	must(t, core.Trust(p))
	return p
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openDesk(t testing.TB, loop *styletest.Loop, p *project.Project) *desk {
	d := &desk{t: t, loop: loop, window: test.NewTempWindow(t, nil)}
	d.Editor = New(Options{Window: d.window, Do: loop.Do, Permit: func(next func()) { next() }, Send: func(command core.Command) { d.sent = append(d.sent, command) }})
	t.Cleanup(d.Close)
	d.window.SetContent(d.Editor)
	d.window.Resize(fyne.NewSize(2200, 1000))
	must(t, d.SetProject(p))
	d.Focus()
	return d
}

const (
	chainNodes = "s:start a:run_shell b:run_shell e:end"
	chainWires = "s>a a>b b>e"
)

func sketch(nodes, wires string) *workflow.Graph {
	g := workflowtest.Sketch(nodes, wires)
	for _, node := range g.Nodes {
		if node.Type == "run_shell" {
			node.Config["command"] = "echo " + node.ID
		}
	}
	return g
}

func newDesk(t testing.TB, nodes, wires string) *desk {
	return openDesk(t, styletest.New(t), newProject(t, sketch(nodes, wires), ""))
}

func (d *desk) box(id string) *layout.Box {
	d.t.Helper()
	box := d.board.Diagram().Box(id)
	if box == nil {
		d.t.Fatalf("there is no node %q", id)
	}
	return box
}

func (d *desk) at(x, y float64) fyne.Position { return d.board.Screen(workflow.Point{X: x, Y: y}) }
func (d *desk) on(id string) fyne.Position    { return d.at(d.box(id).Left+48, d.box(id).Top+24) }
func (d *desk) input(id string) fyne.Position { return d.board.Screen(d.box(id).Input().At) }

func (d *desk) output(id, label string) fyne.Position {
	port, _ := d.box(id).Output(label)
	return d.board.Screen(port.At)
}

// onWire is near the end of the wire that enters a node from the left.
func (d *desk) onWire(target string) fyne.Position { return d.input(target).SubtractXY(30, 0) }

func (d *desk) mouse(at fyne.Position, button desktop.MouseButton, held fyne.KeyModifier) *desktop.MouseEvent {
	absolute := at.Add(fyne.CurrentApp().Driver().AbsolutePositionForObject(d.board))
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at, AbsolutePosition: absolute}, Button: button, Modifier: held}
}

// stroke presses at the first point, drags through the others, and releases, in the order that the real driver reports it.
func (d *desk) stroke(button desktop.MouseButton, held fyne.KeyModifier, points ...fyne.Position) {
	d.hold(button, held, points...)
	d.board.MouseUp(d.mouse(points[len(points)-1], button, held))
	switch {
	case len(points) > 1:
		d.board.DragEnd()
	case button == desktop.MouseButtonSecondary:
		d.board.TappedSecondary(&d.mouse(points[0], button, held).PointEvent)
	default:
		d.board.Tapped(nil)
	}
}

func (d *desk) hold(button desktop.MouseButton, held fyne.KeyModifier, points ...fyne.Position) {
	d.board.MouseMoved(d.mouse(points[0], 0, 0))
	d.board.MouseDown(d.mouse(points[0], button, held))
	for _, point := range points[1:] {
		d.board.Dragged(&fyne.DragEvent{PointEvent: d.mouse(point, button, held).PointEvent})
	}
}

func (d *desk) drag(points ...fyne.Position) { d.stroke(desktop.MouseButtonPrimary, 0, points...) }
func (d *desk) click(at fyne.Position)       { d.drag(at) }

// doubleClick tries again if a loaded machine drew the clicks apart.
func (d *desk) doubleClick(at fyne.Position) {
	for {
		began := time.Now()
		d.click(at)
		between := time.Since(began)
		if d.click(at); between < 300*time.Millisecond {
			return
		}
		time.Sleep(time.Second)
	}
}

func (d *desk) keys(names ...fyne.KeyName) {
	for _, name := range names {
		d.window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: name})
		if len(name) == 1 {
			d.window.Canvas().Focused().TypedRune(unicode.ToLower(rune(name[0])))
		}
	}
}

func (d *desk) write(text string) { test.Type(d.window.Canvas().Focused(), text) }

func (d *desk) chord(c chord) {
	d.window.Canvas().Focused().(fyne.Shortcutable).TypedShortcut(c.shortcut())
}

func (d *desk) pick(query string) {
	d.t.Helper()
	if _, open := d.window.Canvas().Focused().(*chooser); !open {
		d.t.Fatalf("no chooser is open for %q", query)
	}
	d.write(query)
	d.keys(fyne.KeyReturn)
}

// objects lists what the window shows, or its dialog if it has one.
func (d *desk) objects() []fyne.CanvasObject {
	root := d.window.Canvas().Overlays().Top()
	if root == nil {
		root = d.Editor
	}
	var found []fyne.CanvasObject
	var walk func(fyne.CanvasObject)
	walk = func(object fyne.CanvasObject) {
		var children []fyne.CanvasObject
		if box, ok := object.(*fyne.Container); ok {
			children = box.Objects
		} else if widget, ok := object.(fyne.Widget); ok {
			children = test.WidgetRenderer(widget).Objects()
		}
		found = append(found, object)
		for _, child := range children {
			if child.Visible() {
				walk(child)
			}
		}
	}
	walk(root)
	return found
}

func all[T any](d *desk) (found []T) {
	for _, object := range d.objects() {
		if match, ok := object.(T); ok {
			found = append(found, match)
		}
	}
	return found
}

func (d *desk) tap(labelOrTip string) {
	d.t.Helper()
	for _, button := range all[*style.Button](d) {
		if button.Label == labelOrTip || strings.HasPrefix(button.Tip, labelOrTip) {
			button.Tapped(nil)
			return
		}
	}
	d.t.Fatalf("there is no button %q", labelOrTip)
}

func (d *desk) says(text string) bool {
	for _, paragraph := range all[*style.Paragraph](d) {
		if strings.Contains(paragraph.Text(), text) {
			return true
		}
	}
	return false
}

func (d *desk) expectWires(want string) {
	d.t.Helper()
	if got := workflowtest.Wires(d.shownLevel()); got != want {
		d.t.Fatalf("the wires are %q, want %q; the canvas says %q", got, want, d.board.Message())
	}
}

func (d *desk) expectSelected(want string) {
	d.t.Helper()
	if got := strings.Join(d.board.Selection(), " "); got != want {
		d.t.Fatalf("%q is selected, want %q", got, want)
	}
}

// expectOneStep undoes once, which must lead back to what was saved.
func (d *desk) expectOneStep() {
	d.t.Helper()
	if !d.Dirty() {
		d.t.Fatal("nothing has changed")
	}
	d.Focus()
	if d.board.TypedShortcut(&fyne.ShortcutUndo{}); d.Dirty() {
		d.t.Fatal("one undo does not take it all back")
	}
}
