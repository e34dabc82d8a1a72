// Package camera is the base of the views that pan and zoom: the transform
// between world and screen, the gestures that change it, and a scene to draw in.
package camera

import (
	"cmp"
	"math"

	"fyne.io/fyne/v2"
)

// Limits of the zoom.
const (
	MinZoom = 0.02
	MaxZoom = 3
)

// Camera maps an endless world onto a viewport.
type Camera struct {
	Origin   fyne.Position // the world point at the viewport's top left corner
	Zoom     float32       // screen units per world unit
	Viewport fyne.Size
	Farthest float32 // the least zoom, if it is not MinZoom
}

// ToScreen returns where a world point is drawn.
func (c *Camera) ToScreen(p fyne.Position) fyne.Position {
	return fyne.NewPos((p.X-c.Origin.X)*c.Zoom, (p.Y-c.Origin.Y)*c.Zoom)
}

// ToWorld returns the world point under a screen point.
func (c *Camera) ToWorld(p fyne.Position) fyne.Position {
	return fyne.NewPos(p.X/c.Zoom+c.Origin.X, p.Y/c.Zoom+c.Origin.Y)
}

// Project returns where a world rectangle is drawn.
func (c *Camera) Project(r Rect) Rect { return Rect{c.ToScreen(r.Min), c.ToScreen(r.Max)} }

// Seen returns the part of the world in the viewport.
func (c *Camera) Seen() Rect {
	return Rect{c.Origin, c.ToWorld(fyne.NewPos(c.Viewport.Width, c.Viewport.Height))}
}

// Pan moves the picture by a distance on screen.
func (c *Camera) Pan(by fyne.Delta) { c.Origin = c.Origin.SubtractXY(by.DX/c.Zoom, by.DY/c.Zoom) }

// ZoomAt sets the zoom, keeping the world point under a screen point in place.
func (c *Camera) ZoomAt(screen fyne.Position, zoom float32) {
	anchor := c.ToWorld(screen)
	c.Zoom = min(max(zoom, cmp.Or(c.Farthest, MinZoom)), MaxZoom)
	c.Origin = anchor.SubtractXY(screen.X/c.Zoom, screen.Y/c.Zoom)
}

// CenterOn puts a world point in the middle of the viewport.
func (c *Camera) CenterOn(p fyne.Position) {
	c.Origin = p.SubtractXY(c.Viewport.Width/2/c.Zoom, c.Viewport.Height/2/c.Zoom)
}

// Frame shows all of a world rectangle, at no more than its natural size.
func (c *Camera) Frame(r Rect) {
	const margin = 28
	across := (c.Viewport.Width - 2*margin) / max(r.Width(), 1)
	down := (c.Viewport.Height - 2*margin) / max(r.Height(), 1)
	c.Zoom = max(min(across, down, 1), cmp.Or(c.Farthest, MinZoom))
	c.CenterOn(r.Center())
}

// Reveal pans as little as it takes to bring a world rectangle into view.
func (c *Camera) Reveal(r Rect) {
	seen := c.Seen()
	r = r.Grow(24 / c.Zoom)
	c.Origin.X = min(c.Origin.X+max(0, r.Max.X-seen.Max.X), r.Min.X)
	c.Origin.Y = min(c.Origin.Y+max(0, r.Max.Y-seen.Max.Y), r.Min.Y)
}

// FontSize returns the size on screen for text of a size in the world, or 0 if it
// would be too small to read. Sizes come in steps, since Fyne keeps a texture for each.
func (c *Camera) FontSize(size float32) float32 {
	const smallest, fine = 6, 16
	scaled := float64(size*c.Zoom) + 0.01
	switch {
	case scaled < smallest:
		return 0
	case scaled < fine:
		return float32(math.Floor(scaled))
	default:
		return float32(2 * math.Floor(scaled/2))
	}
}
