package tree

import (
	"fmt"
	"image/color"

	"fyne.io/fyne/v2"

	"cultivar/core/report"
	"cultivar/core/report/plot"
	"cultivar/core/store"
	"cultivar/ui/camera"
	"cultivar/ui/style"
)

// ink is a node's colour: by fitness if it is scored, and otherwise by status.
func (p painter) ink(e *store.Experiment) color.NRGBA {
	switch {
	case e.Status == store.StatusFailed:
		return p.failure
	case !e.Done():
		return p.running
	case e.Infeasible:
		return p.wire
	default:
		return p.theme.Shade(p.layout.nodes[e.Seq].shade)
	}
}

func (p painter) opacity(seq int32) float32 {
	if p.matches != nil && (int(seq) >= len(p.matches) || !p.matches[seq]) {
		return 0.18
	}
	return 1
}

func (p painter) pill(seq int32) {
	e, box := p.layout.Outline(int(seq), &p.scratch), p.body(seq)
	ink, radius := style.Faded(p.ink(e), p.opacity(seq)), box.Height()/2
	if e.Status != store.StatusScored && radius > 2 {
		p.scene.Outline(box, radius, 1.2, ink)
	} else {
		p.scene.Fill(box, radius, ink)
	}
	if p.scored() {
		p.pillText(e, box, ink)
	}
	if _, right := ports(box); p.layout.nodes[seq].folded > 0 {
		p.scene.Arrow(right.AddXY(2, 0), right.AddXY(2+max(radius, 4), 0), p.wire)
	}
	p.retired(e, box)
}

func (p painter) pillText(e *store.Experiment, box camera.Rect, fill color.NRGBA) {
	text, ink := report.Outcome(e), fill
	if e.Status == store.StatusScored {
		light := 3*int(fill.R)+6*int(fill.G)+int(fill.B) > 1400
		text, ink = plot.Number(e.Fitness, 4), style.ColorIn(style.Foreground, !light)
		ink.A = fill.A
	}
	font := camera.Font{Size: 10, Color: ink, Align: fyne.TextAlignCenter}
	if fyne.MeasureText(text, font.Size, font.Style).Width < box.Width() {
		p.scene.Text(box.Center(), text, font)
	}
}

// retired ends a lineage with a bar, as a railway ends in a buffer.
func (p painter) retired(e *store.Experiment, box camera.Rect) {
	if e.Retired == "" {
		return
	}
	_, right := ports(box)
	end, reach, ink := right.AddXY(max(14*p.Zoom, 3), 0), max(box.Height()*0.35, 3), style.Color(style.Warning)
	p.scene.Line(1.5, ink, right, end)
	p.scene.Line(max(3*p.Zoom, 1.5), ink, end.SubtractXY(0, reach), end.AddXY(0, reach))
}

var verdictMarks = map[string]struct {
	glyph style.Glyph
	ink   style.ColorName
}{"supported": {style.IconCheck, style.Success}, "refuted": {style.IconClose, style.Failure}}

func (p painter) card(seq int32) {
	e, box, z, opacity := p.layout.At(int(seq)), p.body(seq), p.Zoom, p.opacity(seq)
	ink, middle := style.Faded(p.ink(e), opacity), box.Center().Y
	p.scene.Fill(box, 8*z, style.Tint(style.Card, max(opacity, 0.5)))
	p.scene.Outline(box, 8*z, 1, style.Faded(ink, 0.75))
	if dot := fyne.NewPos(box.Min.X+15*z, middle); e.Status == store.StatusScored {
		p.scene.Disc(dot, 7*z, ink)
	} else {
		p.scene.Outline(camera.Around(dot, 7*z), 7*z, 1.6*z, ink)
	}
	left, room := box.Min.X+28*z, box.Width()-36*z
	name := camera.Font{Size: max(p.FontSize(11), 9.5), Color: style.Tint(style.Muted, opacity)}
	score := camera.Font{Size: max(p.FontSize(12.5), 10.5), Color: style.Tint(style.Foreground, opacity), Style: fyne.TextStyle{Bold: true}}
	outcome := report.Outcome(e)
	if e.Status != store.StatusScored {
		score.Color, score.Style.Bold = ink, false
	} else if e.Unconfirmed {
		outcome += " ?"
	}
	p.scene.Text(fyne.NewPos(left, middle+7.5*z), outcome, score)
	if mark, ok := verdictMarks[e.Verdict]; ok {
		room -= 12 * z
		p.scene.Icon(camera.Box(box.Max.X-19*z, box.Min.Y+5*z, 12*z, 12*z), mark.glyph, style.Tint(mark.ink, opacity))
	}
	p.scene.Text(fyne.NewPos(left, middle-8*z), style.Elide(e.ID, room, name.Size, name.Style), name)
	p.retired(e, box)
}

// hasKnob reports whether a node shows its folding knob.
func (t *Tree) hasKnob(seq int32) bool {
	n := &t.layout.nodes[seq]
	return t.Zoom >= cardZoom && n.children > 0 && (n.folded > 0 || seq == t.hovered || int(seq) == t.selected)
}

func (p painter) knob(seq int32) {
	_, at := ports(p.body(seq))
	radius, ink := knobRadius*p.Zoom, style.Color(style.Muted)
	p.scene.Disc(at, radius, style.Color(style.Card))
	p.scene.Outline(camera.Around(at, radius), radius, 1, ink)
	p.scene.Line(1.4, ink, at.SubtractXY(radius/2, 0), at.AddXY(radius/2, 0))
	if folded := p.layout.nodes[seq].folded; folded > 0 {
		p.scene.Line(1.4, ink, at.SubtractXY(0, radius/2), at.AddXY(0, radius/2))
		p.scene.Text(at.AddXY(radius+3, 0), fmt.Sprint(folded), camera.Font{Size: p.FontSize(11), Color: ink})
	}
}
