package style

import (
	"bytes"
	"encoding/binary"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// codeFont is Fyne's monospaced font with a taller line. Fyne draws text into a box
// of the line's height with the baseline rounded down, which cuts off its underscores.
var codeFont = sync.OnceValue(func() fyne.Resource {
	const (
		tableOffset       = 8 // in a record of the font's directory
		ascentOffset      = 4 // in the table, where the descent follows it
		ascent, descent   = 2048, 1<<16 - 682
		horizontalMetrics = "hhea"
	)
	font := bytes.Clone(theme.DefaultTextMonospaceFont().Content())
	table := binary.BigEndian.Uint32(font[bytes.Index(font, []byte(horizontalMetrics))+tableOffset:])
	binary.BigEndian.PutUint32(font[table+ascentOffset:], ascent<<16|descent)
	return fyne.NewStaticResource("code.ttf", font)
})

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace {
		return codeFont()
	}
	return theme.DefaultTheme().Font(style)
}
