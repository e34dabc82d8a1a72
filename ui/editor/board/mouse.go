package board

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/camera"
	"cultivar/ui/style"
)

const (
	doubleClickTime = 400 * time.Millisecond
	clickSlack      = 4 // how far the mouse may slip during a click
)

// pointer is the state of the mouse. Fyne's own double tap would delay every click.
type pointer struct {
	at      fyne.Position
	inside  bool
	over    hit
	press   desktop.MouseEvent
	pressed hit
	when    time.Time
	double  bool
	dragged bool
}

// A gesture lasts from a press to its release.
type gesture interface {
	// move follows the mouse. It may be called again for the same point.
	move(screen fyne.Position)
	finish()
	paint(*painter)
}

// MouseDown implements desktop.Mouseable.
func (b *Board) MouseDown(press *desktop.MouseEvent) {
	if b.gesture != nil && press.Button != b.pointer.press.Button {
		return
	}
	b.TakeFocus()
	style.HideTooltip()
	b.Say("")
	p := &b.pointer
	p.double = !p.double && !p.dragged && press.Button == p.press.Button &&
		time.Since(p.when) < doubleClickTime && camera.Distance(press.Position, p.press.Position) <= clickSlack
	p.at, p.inside, p.press, p.pressed, p.when, p.dragged = press.Position, true, *press, b.hitAt(press.Position), time.Now(), false
	if b.Grabs(press) {
		b.gesture = &pan{b, press.Position}
		return
	}
	b.Moved() // what is edited must not shift when a panel opens
	b.selectPressed()
	if press.Button == desktop.MouseButtonPrimary {
		b.gesture = b.begin(p.pressed)
	}
}

func (b *Board) extending() bool {
	held := b.pointer.press.Modifier
	return held&fyne.KeyModifierShift != 0 || camera.Commands(held)
}

func (b *Board) selectPressed() {
	switch on := b.pointer.pressed; {
	case on.part == onWire:
		b.SelectWire(on.wire.Edge)
	case on.part == onNothing && !b.extending():
		b.Select()
	case on.part != onNode && on.part != onOpener:
	case b.extending() && b.selected[on.box.Node.ID]:
		b.Select(slices.DeleteFunc(b.Selection(), func(id string) bool { return id == on.box.Node.ID })...)
	case b.extending():
		b.Select(append(b.Selection(), on.box.Node.ID)...)
	case !b.selected[on.box.Node.ID]:
		b.Select(on.box.Node.ID)
	}
}

func (b *Board) begin(on hit) gesture {
	from := b.world(b.pointer.at)
	switch on.part {
	case onMinimap:
		chart, _ := b.minimap()
		return steer{b, chart}
	case onOutput:
		return &wiring{board: b, source: on.box, port: on.port}
	case onInput:
		return b.wiringAtInput(on.box)
	case onWire:
		return b.wiringOf(on.wire, camera.Distance(b.Screen(on.wire.From.At), b.pointer.at) < camera.Distance(b.Screen(on.wire.To.At), b.pointer.at)/2)
	case onNothing:
		if b.pointer.press.Modifier&fyne.KeyModifierAlt != 0 {
			return &cut{board: b, trail: []workflow.Point{from}}
		}
		return &lasso{board: b, from: from, to: from, before: b.Selection()}
	}
	return &carry{board: b, held: on.box, from: from}
}

// Dragged implements fyne.Draggable.
func (b *Board) Dragged(drag *fyne.DragEvent) {
	p := &b.pointer
	p.at = drag.Position
	p.dragged = p.dragged || camera.Distance(p.at, p.press.Position) > clickSlack
	if p.dragged {
		b.NextFrame(b.follow)
	}
}

func (b *Board) follow() {
	switch b.gesture.(type) {
	case nil:
		return
	case *carry, *wiring, *lasso: // past the edge, the view comes along
		beyond := func(at, limit float32) float32 { return min(max(min(max(at, 0), limit)-at, -60), 60) / 3 }
		b.Pan(fyne.NewDelta(beyond(b.pointer.at.X, b.Viewport.Width), beyond(b.pointer.at.Y, b.Viewport.Height)))
	}
	b.gesture.move(b.pointer.at)
}

// DragEnd implements fyne.Draggable.
func (b *Board) DragEnd() { b.release() }

// MouseUp ends only a pan. Fyne takes the focus away just
// after it, so whatever may open a pop-up waits for DragEnd or a tap.
func (b *Board) MouseUp(up *desktop.MouseEvent) {
	if _, panning := b.gesture.(*pan); panning && up.Button == b.pointer.press.Button {
		b.release()
	}
}

// Tapped implements fyne.Tappable.
func (b *Board) Tapped(*fyne.PointEvent) { b.release() }

// TappedSecondary implements fyne.SecondaryTappable.
func (b *Board) TappedSecondary(tap *fyne.PointEvent) {
	if b.gesture == nil {
		b.host.ShowMenu(tap.AbsolutePosition)
	}
}

func (b *Board) release() {
	ended := b.gesture
	if ended == nil {
		return
	}
	b.gesture = nil
	b.NextFrame(nil)
	_, panning := ended.(*pan)
	if b.pointer.dragged || panning || b.pointer.pressed.part == onMinimap {
		ended.move(b.pointer.at)
		ended.finish()
	} else {
		b.click(b.pointer.pressed)
	}
}

func (b *Board) click(on hit) {
	double, at := b.pointer.double, b.world(b.pointer.at)
	switch {
	case on.part == onBreakpoint:
		b.host.Edit("Breakpoint", func(d *edit.Draft) error {
			d.Toggle([]string{on.box.Node.ID}, func(node *workflow.Node) *bool { return &node.Breakpoint })
			return nil
		})
	case on.part == onOpener || on.part == onNode && double && !b.extending():
		b.pointer.when = time.Time{}
		b.host.Open(on.box.Node.ID)
	case on.part == onNode && !b.extending() && len(b.selected) > 1:
		b.Select(on.box.Node.ID)
	case on.part == onOutput:
		b.host.Search(Spot{At: on.port.At, Source: on.box.Node.ID, Port: on.port.Label, Beside: true})
	case on.part == onWire && double:
		b.host.Search(Spot{At: at, Source: on.wire.Edge.Source, Port: on.wire.Edge.Label, Beside: true})
	case on.part == onNothing && (double || camera.Commands(b.pointer.press.Modifier)):
		b.host.Search(Spot{At: at})
	}
}

// MouseIn implements desktop.Hoverable.
func (b *Board) MouseIn(event *desktop.MouseEvent) { b.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (b *Board) MouseMoved(event *desktop.MouseEvent) {
	b.pointer.at, b.pointer.inside = event.Position, true
	if over := b.hitAt(event.Position); over != b.pointer.over && b.gesture == nil {
		b.pointer.over = over
		b.NextFrame(nil)
		style.ShowTooltip(b, b.tip(over), event.AbsolutePosition.AddXY(layout.Grid/2, layout.Grid))
	}
}

// MouseOut implements desktop.Hoverable.
func (b *Board) MouseOut() {
	b.pointer.inside, b.pointer.over = false, hit{}
	style.HideTooltip()
	b.NextFrame(nil)
}

// Cursor implements desktop.Cursorable.
func (b *Board) Cursor() desktop.Cursor {
	switch b.pointer.over.part {
	case onInput, onOutput:
		return desktop.CrosshairCursor
	case onBreakpoint, onOpener, onWire, onMinimap:
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

func (b *Board) tip(over hit) string {
	switch over.part {
	case onBreakpoint:
		return "Breakpoint: the run pauses before this node"
	case onOpener:
		return "Open its body"
	case onOutput:
		if over.port.Way.Y != 0 {
			return "Taken if this node fails. Without a wire here, a failure stops the run."
		}
		return "Drag to connect, or click to add the next node"
	case onNode:
		status := b.status[over.box.Node.ID]
		if tip := strings.TrimSpace(status.Problem + "\n" + status.Output); tip != "" || b.Zoom >= detailZoom {
			return tip
		}
		return over.box.Spec.NodeTitle(over.box.Node)
	}
	return ""
}
