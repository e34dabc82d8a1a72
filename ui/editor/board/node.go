package board

import (
	"cmp"
	"image/color"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/camera"
	"cultivar/ui/style"
)

// figure is a node as it is drawn in this frame.
type figure struct {
	*layout.Box
	status            Status
	rect              camera.Rect // on screen
	radius            float32
	ink, title, quiet color.NRGBA
}

func (p *painter) inkOf(box *layout.Box) color.NRGBA {
	if box.Shape == layout.Note {
		return style.Color(style.Best)
	} else if ink, known := p.groups[box.Spec.Group]; known && !box.Node.Disabled {
		return ink
	}
	return p.wire
}

// at returns the screen position of a point measured from the node's corner.
func (p *painter) at(f *figure, x, y float32) fyne.Position {
	return f.rect.Min.AddXY(x*p.zoom, y*p.zoom)
}

func (p *painter) font(size float32, ink color.NRGBA, style fyne.TextStyle) camera.Font {
	return camera.Font{Size: p.board.FontSize(size), Color: ink, Style: style}
}

func (p *painter) node(box *layout.Box) {
	f := &figure{box, p.board.status[box.Node.ID], p.board.Project(toRect(box.Rect)), 10 * p.zoom, p.inkOf(box), p.foreground, p.muted}
	if box.Node.Disabled {
		f.title, f.quiet = p.wire, p.wire
	}
	switch {
	case p.zoom < iconZoom:
		p.Fill(f.rect, f.radius, blend(p.canvas, f.ink, 0.75))
	case box.Shape == layout.Note:
		p.note(f)
	default:
		p.body(f)
		p.contents(f)
	}
	p.ring(f)
	p.ports(f)
	p.badges(f)
}

func (p *painter) body(f *figure) {
	fill, edge := p.card, blend(p.border, f.ink, 0.3)
	switch {
	case f.Node.Disabled:
		fill = p.canvas
	case f.status.Active:
		fill = blend(p.card, p.running, 0.1)
	case p.zoom < detailZoom:
		fill, edge = blend(p.card, f.ink, 0.1), blend(p.border, f.ink, 0.6)
	}
	if f.Shape == layout.Terminal {
		f.radius = f.rect.Height() / 2
	}
	if p.board.pointer.over.box == f.Box && !p.board.selected[f.Node.ID] {
		edge = f.ink
	}
	p.Cover(f.rect)
	if f.status.Active {
		p.Shadow(f.rect.Grow(4*p.zoom), f.radius*1.5, 20*p.zoom, style.Faded(p.running, 0.4))
	} else if p.zoom >= detailZoom && !f.Node.Disabled {
		p.Shadow(camera.Rect{Min: p.at(f, 1, 4), Max: f.rect.Max.AddXY(-p.zoom, 2*p.zoom)}, f.radius, 9*p.zoom, p.shadow)
	}
	if f.Node.Body != nil { // more cards peep out from under it
		for _, depth := range []float32{10, 5} {
			under := camera.Rect{Min: p.at(f, depth*1.3, depth), Max: f.rect.Max.AddXY(-depth*1.3*p.zoom, depth*0.8*p.zoom)}
			p.Fill(under, f.radius, blend(fill, f.ink, 0.08))
			p.Outline(under, f.radius, 1, edge)
		}
	}
	p.Fill(f.rect, f.radius, fill)
	p.Outline(f.rect, f.radius, 1, edge)
}

func (p *painter) contents(f *figure) {
	glyph, _ := Look(f.Spec)
	middle := float32(f.Height()) / 2
	switch {
	case p.zoom >= detailZoom:
		p.details(f, glyph)
	case p.zoom < titleZoom:
		p.Icon(camera.Around(f.rect.Center(), 20*p.zoom), glyph, f.ink)
	case f.Shape == layout.Terminal:
		font := p.font(bigSize, f.title, bold)
		font.Align = fyne.TextAlignCenter
		p.Text(f.rect.Center(), style.Elide(f.Spec.NodeTitle(f.Node), f.rect.Width()-4, font.Size, bold), font)
	default:
		p.Icon(camera.Around(p.at(f, 26, middle), 15*p.zoom), glyph, f.ink)
		p.heading(f, p.board.bigTitle(f.Box), 48, middle, bigSize)
	}
}

// heading draws the lines of a title, centred on a height.
func (p *painter) heading(f *figure, lines []string, x, y, size float32) {
	for i, line := range lines {
		p.Text(p.at(f, x, y+1.2*size*(float32(i)-float32(len(lines)-1)/2)), line, p.font(size, f.title, bold))
	}
}

func (p *painter) details(f *figure, glyph style.Glyph) {
	face, tile, corner := p.board.detailsOf(f.Box), camera.Around(p.at(f, 24, 24), 13*p.zoom), 7*p.zoom
	if f.Shape == layout.Terminal {
		corner = f.radius
	}
	p.Fill(tile, corner, blend(p.card, f.ink, 0.16))
	p.Icon(tile.Grow(-4.5*p.zoom), glyph, f.ink)
	p.heading(f, face.title, 44, 24, titleSize)
	summary, ink := face.summary, f.quiet
	switch {
	case f.Shape == layout.Terminal:
	case f.Node.Disabled:
		summary = "Disabled: the run passes through"
	case f.status.Output != "":
		summary, ink = style.Elide(f.status.Output, summaryRoom, summarySize, fyne.TextStyle{}), p.running
		if f.status.Failed {
			ink = p.failure
		}
	}
	p.Text(p.at(f, 12, 53), summary, p.font(summarySize, ink, fyne.TextStyle{}))
	if f.Node.Body != nil {
		opener := camera.Around(p.board.Screen(openerAt(f.Box)), 10*p.zoom)
		if over := p.board.pointer.over; over.box == f.Box && over.part == onOpener {
			p.Fill(opener, 5*p.zoom, style.Faded(f.ink, 0.2))
		}
		p.Icon(opener.Grow(-3*p.zoom), style.IconExternal, f.quiet)
	}
}

func (p *painter) note(f *figure) {
	f.radius = 4 * p.zoom
	paper, y := style.Color(style.Note), float32(21)
	p.Cover(f.rect)
	p.Fill(f.rect, f.radius, paper)
	p.Outline(f.rect, f.radius, 1, blend(paper, f.ink, 0.3))
	if p.board.FontSize(noteSize) == 0 {
		p.Icon(camera.Around(f.rect.Center(), 20*p.zoom), style.Glyph("note"), f.ink)
		return
	}
	face := p.board.detailsOf(f.Box)
	if f.Node.Label != "" {
		p.heading(f, face.title, 14, y, titleSize)
		y += layout.Grid
	} else if len(face.lines) == 0 {
		p.Text(p.at(f, 14, y), "Double-click to write a note", p.font(noteSize, f.quiet, fyne.TextStyle{}))
	}
	for i, line := range face.lines {
		p.Text(p.at(f, 14, y+float32(i*layout.NoteLine)), line, p.font(noteSize, blend(f.title, paper, 0.15), fyne.TextStyle{}))
	}
}

func (p *painter) ports(f *figure) {
	if p.zoom < titleZoom {
		return
	}
	over := p.board.pointer.over
	attended := over.box == f.Box || p.board.selected[f.Node.ID]
	if !f.Spec.NoInput {
		p.Fill(p.board.Project(camera.Box(float32(f.Input().At.X)-2, float32(f.Input().At.Y)-7, 4, 14)), 2*p.zoom, f.ink)
	}
	for _, port := range f.Outputs {
		at, ink, radius := p.board.Screen(port.At), p.portInk(port.Label, f.ink), 5.5*p.zoom
		if over.box == f.Box && over.part == onOutput && over.port == port {
			radius *= 1.35
		}
		if port.Way.Y != 0 && !port.Wired && !attended {
			p.Disc(at, 4*p.zoom, blend(p.card, ink, 0.5))
			p.Disc(at, 2.7*p.zoom, p.card)
			continue
		}
		p.portLabel(port, ink)
		p.Disc(at, radius, ink)
		if !port.Wired {
			p.Disc(at, radius-1.7*p.zoom, p.card)
		}
	}
}

func (p *painter) portInk(label string, usual color.NRGBA) color.NRGBA {
	switch strings.ToLower(label) {
	case "true", "approved":
		return style.Color(style.Success)
	case "false", "rejected":
		return style.Color(style.Warning)
	case workflow.ErrorPort:
		return p.failure
	}
	return usual
}

// portLabel writes a port's name just above its wire.
func (p *painter) portLabel(port layout.Port, ink color.NRGBA) {
	font := p.font(labelSize, ink, bold)
	if port.Label == "" || font.Size == 0 {
		return
	}
	at := workflow.Point{X: port.At.X + 8*port.Way.X, Y: port.At.Y - 9}
	if port.Way.Y != 0 {
		at = workflow.Point{X: port.At.X + 8, Y: port.At.Y + 11}
	} else if port.Way.X < 0 {
		font.Align = fyne.TextAlignTrailing
	}
	p.Text(p.board.Screen(at), style.Elide(port.Label, float32(port.LabelWidth()), labelSize, bold), font)
}

// ring outlines a node in the colour of what matters most about it.
func (p *painter) ring(f *figure) {
	var ink style.ColorName
	switch {
	case f.status.Change == edit.Added:
		ink = style.Success
	case f.status.Change == edit.Changed, f.status.Waiting:
		ink = style.Warning
	case f.status.Active:
		ink = style.Running
	case f.status.Failed, f.status.Fatal:
		ink = style.Failure
	}
	if halo := max(4*p.zoom, 3); p.board.selected[f.Node.ID] {
		p.Outline(f.rect.Grow(halo), f.radius+halo, halo, style.Faded(p.accent, 0.28))
		ink = cmp.Or(ink, style.Accent)
	}
	if ink != "" {
		p.Outline(f.rect, f.radius, max(2*p.zoom, 1.5), style.Color(ink))
	}
}

func (p *painter) badges(f *figure) {
	dot, radius := p.board.Screen(breakpointAt(f.Box)), max(6*p.zoom, 3)
	if f.Node.Breakpoint {
		p.Disc(dot, radius+1.5*p.zoom, p.canvas)
		p.Disc(dot, radius, p.failure)
	} else if p.board.pointer.over.box == f.Box && f.Shape == layout.Card && p.zoom >= detailZoom {
		p.Disc(dot, radius, blend(p.card, p.failure, 0.6))
		p.Disc(dot, radius-1.5*p.zoom, p.card)
	}
	if f.status.Problem != "" {
		ink, at, size := style.Color(style.Warning), p.at(f, float32(f.Width())-4, 2), max(9*p.zoom, 4)
		if f.status.Fatal {
			ink = p.failure
		}
		p.Disc(at, size, ink)
		p.Line(size/4.5, p.card, at.AddXY(0, -size*0.55), at.AddXY(0, size*0.15))
		p.Disc(at.AddXY(0, size*0.48), size/7, p.card)
	}
	switch {
	case f.status.Change == edit.Added:
		p.tag(f, "new", style.Success, true)
	case f.status.Change == edit.Changed:
		p.tag(f, "changed", style.Warning, true)
	case f.status.Waiting:
		p.tag(f, "paused here", style.Warning, true)
	case f.status.Active:
		p.tag(f, f.status.Tally, style.Running, true)
	default:
		p.tag(f, f.status.Tally, style.Muted, false)
	}
}

// tag puts a few words on a node's top edge. A solid one stays legible from afar.
func (p *painter) tag(f *figure, text string, name style.ColorName, solid bool) {
	if text == "" || p.zoom < titleZoom || p.zoom < detailZoom && !solid {
		return
	}
	ink, scale := style.Color(name), camera.Camera{Zoom: max(p.zoom, 0.86)}
	fill, font := blend(p.card, ink, 0.16), camera.Font{Size: scale.FontSize(labelSize), Color: ink, Style: bold, Align: fyne.TextAlignCenter}
	if solid {
		fill, font.Color = ink, p.card
	}
	at, half := p.at(f, float32(f.Width())/2, -3), fyne.MeasureText(text, font.Size, bold).Width/2+7*scale.Zoom
	p.Fill(camera.Box(at.X-half, at.Y-8*scale.Zoom, 2*half, 16*scale.Zoom), 8*scale.Zoom, fill)
	p.Text(at, text, font)
}

func (p *painter) removedNode(box *layout.Box) {
	f := &figure{Box: box, rect: p.board.Project(toRect(box.Rect)), radius: 10 * p.zoom}
	f.ink, f.title, f.quiet = p.failure, p.failure, p.wire
	p.Fill(f.rect, f.radius, style.Faded(p.failure, 0.08))
	p.Outline(f.rect, f.radius, 1.5, p.failure)
	p.contents(f)
	p.tag(f, "removed", style.Failure, true)
}
