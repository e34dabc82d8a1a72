package tree

import (
	"fyne.io/fyne/v2"

	"cultivar/ui/camera"
)

const (
	farthestZoom = 0.002
	// The least and the most room on screen that zooming out leaves a column.
	narrowestColumn, widestColumn = 3, 150
	sideMargin                    = 65
)

// Extent implements camera.World. It decides the zoom and the height at which a
// tree is fitted; stretch does the rest.
func (t *Tree) Extent() camera.Rect {
	l, top, bottom := t.layout, float32(0), t.layout.height
	count := min(l.columns, int32(t.Viewport.Width/narrowestColumn))
	if count < l.columns && l.shows(l.Run.Best) { // only the columns around the best will be seen
		first := min(max(l.nodes[l.Run.Best].column-count/2, 0), l.columns-count)
		top, bottom = bottom, top
		l.eachColumn(camera.Box(float32(first)*l.pitch, 0, float32(count)*l.pitch, l.height), func(seqs []int32) {
			if len(seqs) > 0 {
				top, bottom = min(top, l.nodes[seqs[0]].y), max(bottom, l.nodes[seqs[len(seqs)-1]].y)
			}
		})
	}
	return camera.Box(0, top-bandPadding, float32(count)*columnPitch, bottom-top+bandPadding)
}

// pitch is the distance between columns at this zoom. Zooming out stops drawing
// them together once they all fit, so that a tall tree still fills a wide view.
func (t *Tree) pitch() float32 {
	room := (t.Viewport.Width - 2*sideMargin) / float32(max(t.layout.columns, 1))
	return max(columnPitch, min(max(room, narrowestColumn), widestColumn)/t.Zoom)
}

// fittedLeft centres the tree or, if it is too long, as much as it can the best.
func (t *Tree) fittedLeft(pitch float32) float32 {
	l, view, margin := t.layout, t.Viewport.Width/t.Zoom, sideMargin/t.Zoom
	length := float32(l.columns-1) * pitch
	if length <= view || !l.shows(l.Run.Best) {
		return (length - view) / 2
	}
	return min(max(float32(l.nodes[l.Run.Best].column)*pitch-view/2, -margin), length+margin-view)
}

// stretch brings the pitch into step with the zoom, keeping the column at the pivot in place.
func (t *Tree) stretch() {
	l, pitch, pivot := t.layout, t.pitch(), t.Viewport.Width/2
	switch {
	case t.Fitting():
		t.Origin.X = t.fittedLeft(pitch)
	case pitch != l.pitch:
		if t.pivot != nil {
			pivot = *t.pivot
		}
		t.Origin.X = (t.Origin.X+pivot/t.Zoom)*pitch/l.pitch - pivot/t.Zoom
	}
	l.pitch, t.pivot = pitch, nil
}

// Scrolled pans, or zooms at the pointer.
func (t *Tree) Scrolled(event *fyne.ScrollEvent) {
	t.pivot = new(event.Position.X)
	t.View.Scrolled(event)
}

// reach is the part of the world in which a node counts as under a point.
func (t *Tree) reach(point fyne.Position) camera.Rect {
	around := camera.Around(point, max(knobRadius, 4/t.Zoom))
	wider := (t.layout.pitch - columnPitch) / 3
	return camera.Rect{Min: around.Min.SubtractXY(wider, 0), Max: around.Max.AddXY(wider, 0)}
}
