package style

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Pad surrounds content with space: x at the sides, y above and below.
func Pad(x, y float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(y, y, x, x), content)
}

// Column stacks objects, each at the full width.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(gap), objects...)
}

// Row lines objects up, centred on its height. Those made by Grow share the spare width.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(rowLayout{gap}, objects...)
}

// Grow marks what takes the spare width of a Row. With no content it is a spacer.
func Grow(content ...fyne.CanvasObject) *fyne.Container {
	return container.New(growLayout{layout.NewStackLayout()}, content...)
}

type growLayout struct{ stack }

// stack lets a layout be embedded, which its method of the same name forbids.
type stack = fyne.Layout

func grows(object fyne.CanvasObject) bool {
	box, ok := object.(*fyne.Container)
	if ok {
		_, ok = box.Layout.(growLayout)
	}
	return ok
}

func visible(objects []fyne.CanvasObject) []fyne.CanvasObject {
	return slices.DeleteFunc(slices.Clone(objects), func(o fyne.CanvasObject) bool { return !o.Visible() })
}

type rowLayout struct{ gap float32 }

func (l rowLayout) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	for i, object := range visible(objects) {
		need := object.MinSize()
		size = fyne.NewSize(size.Width+need.Width+l.gap*float32(min(i, 1)), max(size.Height, need.Height))
	}
	return size
}

func (l rowLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects = visible(objects)
	var growing, x float32
	for _, object := range objects {
		if grows(object) {
			growing++
		}
	}
	spare := size.Width - l.MinSize(objects).Width
	for _, object := range objects {
		own := object.MinSize()
		if grows(object) {
			own.Width += spare / growing
		}
		object.Resize(own)
		object.Move(fyne.NewPos(x, float32(math.Round(float64(size.Height-own.Height)/2))))
		x += own.Width + l.gap
	}
}

// Sized gives content a width and a height of its own. Zero keeps the content's.
func Sized(width, height float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(sizedLayout{layout.NewStackLayout(), fyne.NewSize(width, height)}, content)
}

type sizedLayout struct {
	stack
	size fyne.Size
}

func (l sizedLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	size := l.stack.MinSize(objects)
	if l.size.Width > 0 {
		size.Width = l.size.Width
	}
	if l.size.Height > 0 {
		size.Height = l.size.Height
	}
	return size
}

// Narrow centres content in a column no wider than width.
func Narrow(width float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(narrowLayout{layout.NewStackLayout(), width}, content)
}

type narrowLayout struct {
	stack
	width float32
}

func (l narrowLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := min(l.width, size.Width)
	objects[0].Resize(fyne.NewSize(width, size.Height))
	objects[0].Move(fyne.NewPos(float32(int(size.Width-width)/2), 0))
}

// Frame puts objects around a centre, with no gaps. Any side may be nil.
func Frame(top, bottom, left, right, centre fyne.CanvasObject) *fyne.Container {
	frame := container.New(frameLayout{top, bottom, left, right, centre})
	for _, part := range []fyne.CanvasObject{centre, left, right, top, bottom} {
		if part != nil {
			frame.Objects = append(frame.Objects, part)
		}
	}
	return frame
}

type frameLayout struct{ top, bottom, left, right, centre fyne.CanvasObject }

func room(object fyne.CanvasObject) fyne.Size {
	if object == nil || !object.Visible() {
		return fyne.Size{}
	}
	return object.MinSize()
}

func place(object fyne.CanvasObject, x, y, width, height float32) {
	if object != nil {
		object.Move(fyne.NewPos(x, y))
		object.Resize(fyne.NewSize(width, height))
	}
}

func (l frameLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	top, bottom, left, right, centre := room(l.top), room(l.bottom), room(l.left), room(l.right), room(l.centre)
	return fyne.NewSize(max(top.Width, bottom.Width, left.Width+centre.Width+right.Width),
		top.Height+bottom.Height+max(left.Height, centre.Height, right.Height))
}

func (l frameLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	top, bottom, left, right := room(l.top).Height, room(l.bottom).Height, room(l.left).Width, room(l.right).Width
	middle := size.Height - top - bottom
	place(l.top, 0, 0, size.Width, top)
	place(l.bottom, 0, size.Height-bottom, size.Width, bottom)
	place(l.left, 0, top, left, middle)
	place(l.right, size.Width-right, top, right, middle)
	place(l.centre, left, top, size.Width-left-right, middle)
}

// SetVisible shows or hides an object.
func SetVisible(object fyne.CanvasObject, shown bool) {
	switch {
	case shown == object.Visible():
	case shown:
		object.Show()
		object.Refresh() // a container that is shown does not ask to be drawn
	default:
		object.Hide()
	}
}

// Replace changes what a container holds.
func Replace(box *fyne.Container, objects ...fyne.CanvasObject) {
	box.Objects = objects
	box.Refresh()
}

// Shares lines objects up at the full height, dividing the width in proportion to shares.
func Shares(gap float32, shares []float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(sharesLayout{gap, shares}, objects...)
}

type sharesLayout struct {
	gap    float32
	shares []float32
}

func (l sharesLayout) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	for _, object := range objects {
		size.Height = max(size.Height, object.MinSize().Height)
	}
	return size
}

func (l sharesLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	var total, x float32
	for _, share := range l.shares {
		total += share
	}
	unit := (size.Width - l.gap*float32(len(l.shares)-1)) / total
	for i, object := range objects {
		width := float32(int(unit * l.shares[i]))
		if size.Width > 0 {
			place(object, x, 0, width, size.Height)
		}
		x += width + l.gap
	}
}
