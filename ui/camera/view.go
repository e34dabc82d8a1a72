package camera

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// WheelZoomsKey names the preference that makes the bare wheel zoom instead of pan.
const WheelZoomsKey = "wheelZooms"

// ZoomStep is the factor of one press of plus or minus.
const ZoomStep = 1.25

// World is a widget that embeds a View.
type World interface {
	fyne.Widget
	fyne.Focusable
	// Paint draws what the camera sees. It is called on every Refresh.
	Paint(*Scene)
	// Extent is the part of the world that has anything in it.
	Extent() Rect
}

// View is the base of a widget that pans and zooms. It handles the wheel, the keys
// + - 0 1 and the arrows; the widget overrides what it needs and passes on the rest.
type View struct {
	widget.BaseWidget
	Camera

	world   World
	focused bool
	space   bool
	due     bool
	prepare func()
	fitting bool             // until the view is moved, it fits again when resized
	held    fyne.KeyModifier // for drivers that cannot be asked
}

// Init ties the view to the widget that embeds it, and fits it once it has a size.
func (v *View) Init(world World) {
	v.world, v.Zoom, v.fitting = world, 1, true
	v.ExtendBaseWidget(world)
}

// Fit shows everything, and goes on doing so through resizes until the view is moved.
func (v *View) Fit() {
	v.fitting = true
	v.Frame(v.world.Extent())
	v.Refresh()
}

// Fitting reports whether the view has not been moved since it was fitted.
func (v *View) Fitting() bool { return v.fitting }

// Moved redraws after a change to the Camera, which resizes then leave alone.
func (v *View) Moved() {
	v.fitting = false
	v.NextFrame(nil)
}

// NextFrame calls prepare, which may be nil, and redraws just before the next frame.
// A mouse reports many times in a frame; only the last prepare is called.
func (v *View) NextFrame(prepare func()) {
	if prepare != nil {
		v.prepare = prepare
	}
	if v.due {
		return
	}
	v.due = true
	fyne.NewAnimation(-time.Second, func(float32) { // already over, so it ticks once
		if prepare := v.prepare; prepare != nil {
			v.prepare = nil
			prepare()
		}
		v.due = false
		v.Refresh()
	}).Start()
}

// ZoomBy zooms about the middle of the viewport.
func (v *View) ZoomBy(factor float32) {
	v.ZoomAt(fyne.NewPos(v.Viewport.Width/2, v.Viewport.Height/2), v.Zoom*factor)
	v.Moved()
}

// Grabs reports whether a press asks to pan: the middle button, or any with Space held.
func (v *View) Grabs(press *desktop.MouseEvent) bool {
	return v.space || press.Button == desktop.MouseButtonTertiary
}

// Dragged pans.
func (v *View) Dragged(drag *fyne.DragEvent) {
	v.Pan(drag.Dragged)
	v.Moved()
}

// DragEnd implements fyne.Draggable.
func (v *View) DragEnd() {}

// Scrolled pans, sideways with Shift, or zooms at the pointer with Ctrl or Cmd.
func (v *View) Scrolled(scroll *fyne.ScrollEvent) {
	held, by := v.Modifiers(), scroll.Scrolled
	switch {
	case Commands(held) != fyne.CurrentApp().Preferences().Bool(WheelZoomsKey):
		v.ZoomAt(scroll.Position, v.Zoom*float32(math.Exp(float64(min(max(by.DY, -75), 75))/200)))
	case held&fyne.KeyModifierShift != 0 && by.DX == 0:
		v.Pan(fyne.NewDelta(by.DY*2, 0))
	default:
		v.Pan(fyne.NewDelta(by.DX*2, by.DY*2))
	}
	v.Moved()
}

// CommandName is what this system calls the modifier of shortcuts.
var CommandName = map[fyne.KeyModifier]string{fyne.KeyModifierControl: "Ctrl", fyne.KeyModifierSuper: "Cmd"}[fyne.KeyModifierShortcutDefault]

// Commands reports whether Ctrl or Cmd is among the modifiers.
func Commands(held fyne.KeyModifier) bool {
	return held&(fyne.KeyModifierControl|fyne.KeyModifierSuper) != 0
}

// Modifiers returns the modifier keys held now, which wheel and key events leave out.
func (v *View) Modifiers() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return v.held
}

// TypedRune zooms with plus and minus, resets with 0 and fits with 1.
func (v *View) TypedRune(r rune) {
	switch r {
	case '+', '=':
		v.ZoomBy(ZoomStep)
	case '-', '_':
		v.ZoomBy(1 / ZoomStep)
	case '0':
		v.ZoomBy(1 / v.Zoom)
	case '1':
		v.Fit()
	}
}

// Arrows gives the direction of each arrow key.
var Arrows = map[fyne.KeyName]fyne.Delta{
	fyne.KeyLeft: {DX: -1}, fyne.KeyRight: {DX: 1}, fyne.KeyUp: {DY: -1}, fyne.KeyDown: {DY: 1},
}

// TypedKey pans with the arrows.
func (v *View) TypedKey(key *fyne.KeyEvent) {
	const step = 60
	if way, ok := Arrows[key.Name]; ok {
		v.Pan(fyne.NewDelta(-way.DX*step, -way.DY*step))
		v.Moved()
	}
}

var modifierKeys = map[fyne.KeyName]fyne.KeyModifier{
	desktop.KeyShiftLeft: fyne.KeyModifierShift, desktop.KeyShiftRight: fyne.KeyModifierShift,
	desktop.KeyControlLeft: fyne.KeyModifierControl, desktop.KeyControlRight: fyne.KeyModifierControl,
}

// KeyDown implements desktop.Keyable.
func (v *View) KeyDown(key *fyne.KeyEvent) {
	v.space = v.space || key.Name == fyne.KeySpace
	v.held |= modifierKeys[key.Name]
}

// KeyUp implements desktop.Keyable.
func (v *View) KeyUp(key *fyne.KeyEvent) {
	v.space = v.space && key.Name != fyne.KeySpace
	v.held &^= modifierKeys[key.Name]
}

// TakeFocus sends the keyboard here. Call it on a press.
func (v *View) TakeFocus() {
	if window := fyne.CurrentApp().Driver().CanvasForObject(v.world); window != nil {
		window.Focus(v.world)
	}
}

// Focused reports whether the view has the keyboard.
func (v *View) Focused() bool { return v.focused }

// FocusGained implements fyne.Focusable.
func (v *View) FocusGained() { v.focused = true }

// FocusLost forgets held keys, whose release will go elsewhere.
func (v *View) FocusLost() { v.focused, v.space, v.held = false, false, 0 }

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer { return &renderer{view: v, scene: newScene()} }

type renderer struct {
	view  *View
	scene *Scene
}

func (r *renderer) Layout(size fyne.Size) {
	if size == r.scene.size { // Fyne also lays out whenever a label changes
		return
	}
	r.view.Viewport = size
	r.scene.resize(size)
	if r.view.fitting {
		r.view.Frame(r.view.world.Extent())
	}
	r.Refresh()
}

func (r *renderer) Refresh() {
	r.scene.begin()
	r.view.world.Paint(r.scene)
	r.scene.end()
}

func (r *renderer) MinSize() fyne.Size           { return fyne.NewSize(160, 120) }
func (r *renderer) Objects() []fyne.CanvasObject { return r.scene.objects }
func (r *renderer) Destroy()                     {}
