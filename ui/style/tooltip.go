package style

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

const (
	tooltipDelay    = 450 * time.Millisecond
	tooltipMaxWidth = 520
	tooltipMaxLines = 12
)

// Tooltips are drawn in a layer of the window's content, because a pop-up would
// take the pointer from the widget under it. These belong to the UI goroutine.
var (
	tooltipLayers = map[fyne.Canvas]*fyne.Container{}
	tooltipTimer  *time.Timer
)

// WithTooltips returns a window's content with a layer for tooltips above it,
// and a function to call when the window closes.
func WithTooltips(on fyne.Canvas, content fyne.CanvasObject) (layered fyne.CanvasObject, release func()) {
	tooltipLayers[on] = container.NewWithoutLayout()
	return container.NewStack(content, tooltipLayers[on]), func() { delete(tooltipLayers, on) }
}

// ShowTooltip shows text after a moment, at an absolute position in its owner's window.
func ShowTooltip(owner fyne.CanvasObject, text string, at fyne.Position) {
	HideTooltip()
	on := fyne.CurrentApp().Driver().CanvasForObject(owner)
	layer := tooltipLayers[on]
	if layer == nil || text == "" || on.Overlays().Top() != nil {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(tooltipDelay, func() {
		fyne.Do(func() {
			if timer == tooltipTimer {
				drawTooltip(layer, text, at)
			}
		})
	})
	tooltipTimer = timer
}

// HideTooltip removes the tooltip that is shown or about to be.
func HideTooltip() {
	if tooltipTimer == nil {
		return
	}
	tooltipTimer.Stop()
	tooltipTimer = nil
	for _, layer := range tooltipLayers {
		if len(layer.Objects) > 0 {
			Replace(layer)
		}
	}
}

func drawTooltip(layer *fyne.Container, text string, at fyne.Position) {
	lines := Column(1)
	for line := range strings.Lines(text) {
		if len(lines.Objects) < tooltipMaxLines {
			lines.Add(Caption(Elide(line, tooltipMaxWidth, CaptionSize, fyne.TextStyle{})).In("foregroundOnTooltip"))
		}
	}
	tip := container.NewStack(NewBox("tooltip", "", 6), Pad(Gap, 5, lines))
	size, room := tip.MinSize(), layer.Size()
	at = at.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(layer))
	if at.Y+size.Height > room.Height {
		at.Y -= size.Height + controlHeight + Gap
	}
	place(tip, max(0, min(at.X, room.Width-size.Width-Tight)), at.Y, size.Width, size.Height)
	Replace(layer, tip)
}
