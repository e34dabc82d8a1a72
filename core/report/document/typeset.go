package document

import (
	"bytes"
	"image/color"
	"strings"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"codeberg.org/go-fonts/dejavu/dejavusansmono"

	"cultivar/core/report/glyph"
	"cultivar/core/report/plot"
)

// face is a font at a size in points, and a colour.
type face struct {
	family string
	size   float64
	colour color.NRGBA
}

var (
	titleFace   = face{"bold", 20, plot.Light.Text}
	headingFace = face{"bold", 12.5, plot.Light.Text}
	strongFace  = face{"bold", 9.5, plot.Light.Text}
	bodyFace    = face{"sans", 9.5, plot.Light.Text}
	cellFace    = face{"sans", 8.5, plot.Light.Text}
	quietFace   = face{"sans", 8.5, plot.Light.Muted}
	smallFace   = face{"sans", 7.5, plot.Light.Muted}
	codeFace    = face{"mono", 7.5, plot.Light.Text}
)

func (f face) em() float64      { return f.size * 25.4 / 72 }
func (f face) leading() float64 { return f.em() * 1.45 }

var (
	fontFiles = map[string][]byte{"sans": dejavusans.TTF, "bold": dejavusansbold.TTF, "mono": dejavusansmono.TTF}
	fonts     = map[string]*glyph.Font{"sans": glyph.New(dejavusans.TTF), "bold": glyph.New(dejavusansbold.TTF), "mono": glyph.New(dejavusansmono.TTF)}
)

const lastInPlane = 0xffff // fpdf writes no character above it

func basicPlane(text string) string {
	return strings.Map(func(r rune) rune {
		if r > lastInPlane {
			return glyph.Missing
		}
		return r
	}, text)
}

func (p *paper) loadFonts() error {
	for family, data := range fontFiles {
		p.AddUTF8FontFromBytes(family, "", bytes.Clone(data)) // fpdf writes into what it is given
	}
	return p.Error()
}

func (f face) width(text string) float64 { return fonts[f.family].Width(printable(text), f.em()) }

func printable(line string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return -1
		}
		return r
	}, strings.ReplaceAll(line, "\t", "    "))
}

// wrap breaks text into lines, at spaces where it can.
func (f face) wrap(text string, width float64) (lines []string) {
	for line := range strings.Lines(text) {
		line = printable(line)
		start, afterSpace, used, sinceSpace := 0, 0, 0.0, 0.0
		for at, r := range line {
			advance := fonts[f.family].Glyph(r).Advance * f.em()
			for used+advance > width && at > start && r != ' ' {
				if afterSpace <= start {
					afterSpace, sinceSpace = at, 0
				}
				lines, start, used = append(lines, line[start:afterSpace]), afterSpace, sinceSpace
			}
			if used, sinceSpace = used+advance, sinceSpace+advance; r == ' ' {
				afterSpace, sinceSpace = at+1, 0
			}
		}
		lines = append(lines, line[start:])
	}
	return lines
}

// line writes one line of text with its top at the page's current height. What
// the embedded fonts cannot hold is drawn as outlines.
func (p *paper) line(x float64, text string, f face) {
	red, green, blue := int(f.colour.R), int(f.colour.G), int(f.colour.B)
	p.SetFont(f.family, "", f.size)
	p.SetTextColor(red, green, blue)
	p.SetFillColor(red, green, blue)
	baseline, start := p.y+f.em()*1.08, x
	var run []rune
	flush := func() {
		if len(run) > 0 {
			p.Text(start, baseline, string(run))
		}
		run, start = run[:0], x
	}
	for _, r := range printable(text) {
		g, left := fonts[f.family].Glyph(r), x
		if g.Rune != r {
			p.missing++
		}
		if x += g.Advance * f.em(); !g.Borrowed && g.Rune <= lastInPlane {
			run = append(run, g.Rune)
			continue
		}
		if flush(); !unicode.IsSpace(r) {
			g.Trace(p, left, baseline, f.em())
			p.DrawPath("F")
		}
	}
	flush()
}
