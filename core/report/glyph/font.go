// Package glyph finds a shape for each character of charts and PDFs. What a font
// of the program lacks, such as Chinese, comes from the fonts of this machine.
package glyph

import (
	"bytes"
	"io"
	"log"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
)

// Missing stands in for a character that no font has.
const Missing = '□'

// Font is a font of the program, backed by the machine's. It suits any goroutine.
type Font struct {
	own    func() *font.Face
	glyphs map[rune]Glyph
}

// New returns the font in a TrueType file that is built in. It is parsed when first used.
func New(ttf []byte) *Font {
	return &Font{glyphs: map[rune]Glyph{}, own: sync.OnceValue(func() *font.Face {
		face, err := font.ParseTTF(bytes.NewReader(ttf))
		if err != nil {
			panic(err)
		}
		return face
	})}
}

// Glyph is the shape of a character.
type Glyph struct {
	// Rune is the character that was asked for, or Missing.
	Rune rune
	// Borrowed is true if it comes from the machine's fonts.
	Borrowed bool
	// Advance is its width, at a size of 1.
	Advance float64

	outline []font.Segment
	unit    float64 // of the outline, at a size of 1
}

// finding guards all fonts, since they share the machine's.
var finding sync.Mutex

var machine = sync.OnceValue(func() *fontscan.FontMap {
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	_ = fonts.UseSystemFonts("") // without them, characters are Missing
	fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
	return fonts
})

// Glyph returns the shape of a character.
func (f *Font) Glyph(r rune) Glyph {
	finding.Lock()
	defer finding.Unlock()
	g, found := f.glyphs[r]
	if found {
		return g
	}
	if g, found = lookUp(f.own(), r); !found {
		if g, found = lookUp(machine().ResolveFace(r), r); !found {
			g, _ = lookUp(f.own(), Missing) // or else the font's own mark for what it lacks
		}
		g.Borrowed = found
	}
	f.glyphs[r] = g
	return g
}

func lookUp(face *font.Face, r rune) (g Glyph, found bool) {
	if face == nil {
		return g, false
	}
	id, found := face.NominalGlyph(r)
	g = Glyph{Rune: r, unit: 1 / float64(face.Upem())}
	g.Advance = float64(face.HorizontalAdvance(id)) * g.unit
	switch data := face.GlyphData(id).(type) {
	case font.GlyphOutline:
		g.outline = data.Segments
	case font.GlyphBitmap: // some Chinese fonts have both
		if data.Outline != nil {
			g.outline = data.Outline.Segments
		}
	}
	return g, found && (len(g.outline) > 0 || unicode.IsSpace(r))
}

// Width is the length of a line of text at a size.
func (f *Font) Width(text string, size float64) (width float64) {
	for _, r := range text {
		width += f.Glyph(r).Advance * size
	}
	return width
}

// Elide cuts text to a width, ending it with an ellipsis.
func (f *Font) Elide(text string, size, width float64) string {
	cut, used, room := 0, 0.0, width-f.Width("…", size)
	for at, r := range text {
		if used <= room {
			cut = at
		}
		if used += f.Glyph(r).Advance * size; used > width {
			return text[:cut] + "…"
		}
	}
	return text
}
