package camera

import "fyne.io/fyne/v2"

// Rect is an upright rectangle, in the world or on screen.
type Rect struct{ Min, Max fyne.Position }

// Box returns the rectangle with a top left corner and a size.
func Box(x, y, width, height float32) Rect {
	return Rect{fyne.NewPos(x, y), fyne.NewPos(x+width, y+height)}
}

// Span returns the rectangle between any two opposite corners.
func Span(a, b fyne.Position) Rect { return Rect{a, a}.Union(Rect{b, b}) }

// Around returns the square that reaches a distance from its centre.
func Around(center fyne.Position, reach float32) Rect { return Rect{center, center}.Grow(reach) }

// Width is the extent from left to right.
func (r Rect) Width() float32 { return r.Max.X - r.Min.X }

// Height is the extent from top to bottom.
func (r Rect) Height() float32 { return r.Max.Y - r.Min.Y }

// Center is the middle.
func (r Rect) Center() fyne.Position {
	return fyne.NewPos((r.Min.X+r.Max.X)/2, (r.Min.Y+r.Max.Y)/2)
}

// Grow moves every side outwards, or inwards if by is negative.
func (r Rect) Grow(by float32) Rect { return Rect{r.Min.SubtractXY(by, by), r.Max.AddXY(by, by)} }

// Union returns the smallest rectangle that holds both.
func (r Rect) Union(o Rect) Rect {
	return Rect{
		fyne.NewPos(min(r.Min.X, o.Min.X), min(r.Min.Y, o.Min.Y)),
		fyne.NewPos(max(r.Max.X, o.Max.X), max(r.Max.Y, o.Max.Y)),
	}
}

// Contains reports whether a point is inside or on the edge.
func (r Rect) Contains(p fyne.Position) bool { return r.Overlaps(Rect{p, p}) }

// Overlaps reports whether the two share a point.
func (r Rect) Overlaps(o Rect) bool {
	return r.Min.X <= o.Max.X && o.Min.X <= r.Max.X && r.Min.Y <= o.Max.Y && o.Min.Y <= r.Max.Y
}
