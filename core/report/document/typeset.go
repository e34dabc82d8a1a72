package document

import (
	"bytes"
	"image/color"
	"io"
	"log"
	"strings"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"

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

// typesetter finds a glyph for each character. What the embedded fonts lack, such
// as Chinese, is drawn as outlines from a font of this machine.
type typesetter struct {
	embedded map[string]*font.Face
	system   *fontscan.FontMap
	missing  int
}

const (
	missingGlyph = '□'
	lastInPlane  = 0xffff // fpdf writes no character above it
)

func basicPlane(text string) string {
	return strings.Map(func(r rune) rune {
		if r > lastInPlane {
			return missingGlyph
		}
		return r
	}, text)
}

func (p *paper) loadFonts() (err error) {
	p.embedded = map[string]*font.Face{}
	for family, data := range map[string][]byte{"sans": dejavusans.TTF, "bold": dejavusansbold.TTF, "mono": dejavusansmono.TTF} {
		p.AddUTF8FontFromBytes(family, "", bytes.Clone(data)) // fpdf writes into what it is given
		if p.embedded[family], err = font.ParseTTF(bytes.NewReader(data)); err != nil {
			return err
		}
	}
	return p.Error()
}

// glyph is a character in the font that will draw it.
type glyph struct {
	character rune
	font      *font.Face
	id        font.GID
	outline   []font.Segment // nil if it is from the embedded font
}

func (t *typesetter) glyph(r rune, f face) glyph {
	own := t.embedded[f.family]
	if id, ok := own.NominalGlyph(r); ok && r <= lastInPlane {
		return glyph{r, own, id, nil}
	}
	if t.system == nil {
		t.system = fontscan.NewFontMap(log.New(io.Discard, "", 0))
		_ = t.system.UseSystemFonts("") // without them, the character is counted as missing
	}
	if other := t.system.ResolveFace(r); other != nil {
		id, ok := other.NominalGlyph(r)
		if outline, drawable := other.GlyphData(id).(font.GlyphOutline); ok && drawable && outline.Segments != nil {
			return glyph{r, other, id, outline.Segments}
		}
	}
	id, _ := own.NominalGlyph(missingGlyph)
	return glyph{missingGlyph, own, id, nil}
}

func (g glyph) unit(f face) float64    { return f.em() / float64(g.font.Upem()) }
func (g glyph) advance(f face) float64 { return float64(g.font.HorizontalAdvance(g.id)) * g.unit(f) }

func (t *typesetter) width(text string, f face) (width float64) {
	for _, r := range printable(text) {
		width += t.glyph(r, f).advance(f)
	}
	return width
}

func printable(line string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return -1
		}
		return r
	}, strings.ReplaceAll(line, "\t", "    "))
}

// wrap breaks text into lines, at spaces where it can.
func (t *typesetter) wrap(text string, f face, width float64) (lines []string) {
	for line := range strings.Lines(text) {
		line = printable(line)
		start, afterSpace, used, sinceSpace := 0, 0, 0.0, 0.0
		for at, r := range line {
			advance := t.glyph(r, f).advance(f)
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

// line writes one line of text with its top at the page's current height.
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
		g := p.glyph(r, f)
		if g.character != r {
			p.missing++
		}
		if x += g.advance(f); g.outline == nil {
			run = append(run, g.character)
		} else {
			p.trace(g.outline, x-g.advance(f), baseline, g.unit(f))
			flush()
		}
	}
	flush()
}

func (p *paper) trace(outline []font.Segment, left, baseline, unit float64) {
	var x, y [3]float64
	for _, segment := range outline {
		fromX, fromY := p.GetXY()
		for i, point := range segment.Args {
			x[i], y[i] = left+float64(point.X)*unit, baseline-float64(point.Y)*unit
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			p.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			p.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo: // PDF has only cubic curves
			p.CurveBezierCubicTo((fromX+2*x[0])/3, (fromY+2*y[0])/3, (x[1]+2*x[0])/3, (y[1]+2*y[0])/3, x[1], y[1])
		case opentype.SegmentOpCubeTo:
			p.CurveBezierCubicTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	p.DrawPath("F")
}
