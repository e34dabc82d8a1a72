package board

import (
	"slices"

	"fyne.io/fyne/v2"

	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
	"cultivar/ui/camera"
)

type part int

const (
	onNothing part = iota
	onNode
	onOutput
	onInput
	onBreakpoint
	onOpener
	onWire
	onMinimap
)

// hit is what lies under a point.
type hit struct {
	part part
	box  *layout.Box
	port layout.Port
	wire *layout.Wire
}

func breakpointAt(box *layout.Box) workflow.Point {
	return workflow.Point{X: box.Left + 3, Y: box.Top + 3}
}
func openerAt(box *layout.Box) workflow.Point {
	return workflow.Point{X: box.Right - 22, Y: box.Top + 24}
}

func (b *Board) hitAt(screen fyne.Position) hit {
	if chart, shown := b.minimap(); shown && chart.frame.Contains(screen) {
		return hit{part: onMinimap}
	}
	at := b.world(screen)
	for _, box := range slices.Backward(b.diagram.Boxes) {
		if box.Grow(layout.Grid).Contains(at) {
			if found := b.hitBox(box, screen); found.part != onNothing {
				return found
			}
		}
	}
	if wire := b.wireNear(at, float64(7/b.Zoom), ""); wire != nil {
		return hit{part: onWire, wire: wire}
	}
	return hit{}
}

func (b *Board) hitBox(box *layout.Box, screen fyne.Position) hit {
	near := func(p workflow.Point) bool { return camera.Distance(b.Screen(p), screen) <= max(11*b.Zoom, 6) }
	if box.Shape != layout.Note && b.Zoom >= titleZoom {
		for _, port := range box.Outputs {
			if near(port.At) {
				return hit{part: onOutput, box: box, port: port}
			}
		}
		switch {
		case !box.Spec.NoInput && near(box.Input().At):
			return hit{part: onInput, box: box, port: box.Input()}
		case box.Shape == layout.Card && b.Zoom >= detailZoom && near(breakpointAt(box)):
			return hit{part: onBreakpoint, box: box}
		case box.Node.Body != nil && b.Zoom >= detailZoom && near(openerAt(box)):
			return hit{part: onOpener, box: box}
		}
	}
	if box.Contains(b.world(screen)) {
		return hit{part: onNode, box: box}
	}
	return hit{}
}

// wireNear returns the nearest wire within a distance that does not touch the node named.
func (b *Board) wireNear(at workflow.Point, distance float64, except string) (nearest *layout.Wire) {
	for _, wire := range b.diagram.Wires {
		if wire.Edge.Source == except || wire.Edge.Target == except || !wire.Bounds.Grow(distance).Contains(at) {
			continue
		}
		if own := wire.Distance(at); own < distance {
			nearest, distance = wire, own
		}
	}
	return nearest
}
