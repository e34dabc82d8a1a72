package tree

import (
	"fyne.io/fyne/v2"

	"cultivar/ui/camera"
)

// Extent implements camera.World. Of a tree too large to fit, it is the part around the best.
func (t *Tree) Extent() camera.Rect {
	const smallest = 0.03 // below this zoom, a tree is a blur
	l := t.layout
	whole := camera.Box(-columnPitch/2, -bandPadding, float32(l.columns)*columnPitch, l.height+bandPadding)
	centre := whole.Center()
	if l.shows(l.Run.Best) {
		centre = fyne.NewPos(float32(l.nodes[l.Run.Best].column)*columnPitch, l.nodes[l.Run.Best].y)
	}
	width, height := min(whole.Width(), t.Viewport.Width/smallest), min(whole.Height(), t.Viewport.Height/smallest)
	return camera.Box(
		min(max(centre.X-width/2, whole.Min.X), whole.Max.X-width),
		min(max(centre.Y-height/2, whole.Min.Y), whole.Max.Y-height), width, height)
}

// pitch is the distance between columns at this zoom. Zooming out stops drawing
// them together once they all fit, so that a tall tree still fills a wide view.
func (t *Tree) pitch() float32 {
	const margins, widest = 130, 150 // on screen
	return max(columnPitch, min((t.Viewport.Width-margins)/float32(max(t.layout.columns, 1)), widest)/t.Zoom)
}

// stretch brings the pitch into step with the zoom, keeping the column at the pivot in place.
func (t *Tree) stretch() {
	l, pitch, pivot := t.layout, t.pitch(), t.Viewport.Width/2
	switch {
	case t.Fitting() && pitch > columnPitch:
		t.Origin.X = float32(l.columns-1)*pitch/2 - pivot/t.Zoom
	case !t.Fitting() && pitch != l.pitch:
		if t.pivot != nil {
			pivot = *t.pivot
		}
		t.Origin.X = (t.Origin.X+pivot/t.Zoom)*pitch/l.pitch - pivot/t.Zoom
	}
	l.pitch = pitch
}

// Scrolled pans, or zooms at the pointer.
func (t *Tree) Scrolled(event *fyne.ScrollEvent) {
	t.pivot = &event.Position.X
	t.View.Scrolled(event)
	t.pivot = nil
}

// reach is the part of the world in which a node counts as under a point.
func (t *Tree) reach(point fyne.Position) camera.Rect {
	around := camera.Around(point, max(knobRadius, 4/t.Zoom))
	wider := (t.layout.pitch - columnPitch) / 3
	return camera.Rect{Min: around.Min.SubtractXY(wider, 0), Max: around.Max.AddXY(wider, 0)}
}
