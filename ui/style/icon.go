package style

import (
	"fmt"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"cultivar/assets"
)

// AppIcon is the app's own icon.
var AppIcon = fyne.NewStaticResource("cultivar.svg", assets.Icon)

// Glyph is a small line icon. As a fyne.Resource it has the colour of text.
type Glyph string

// The glyphs.
const (
	IconAdd      Glyph = "add"
	IconAgent    Glyph = "agent"
	IconBack     Glyph = "back"
	IconBranch   Glyph = "branch"
	IconBudget   Glyph = "budget"
	IconChart    Glyph = "chart"
	IconChat     Glyph = "chat"
	IconCheck    Glyph = "check"
	IconClose    Glyph = "close"
	IconCluster  Glyph = "cluster"
	IconCode     Glyph = "code"
	IconCopy     Glyph = "copy"
	IconDown     Glyph = "down"
	IconEdit     Glyph = "edit"
	IconExport   Glyph = "export"
	IconExternal Glyph = "external"
	IconFile     Glyph = "file"
	IconFlask    Glyph = "flask"
	IconFolder   Glyph = "folder"
	IconFormula  Glyph = "formula"
	IconForward  Glyph = "forward"
	IconHelp     Glyph = "help"
	IconImage    Glyph = "image"
	IconInfo     Glyph = "info"
	IconLink     Glyph = "link"
	IconManual   Glyph = "manual"
	IconMore     Glyph = "more"
	IconPause    Glyph = "pause"
	IconPlay     Glyph = "play"
	IconRefresh  Glyph = "refresh"
	IconSearch   Glyph = "search"
	IconSettings Glyph = "settings"
	IconShield   Glyph = "shield"
	IconStep     Glyph = "step"
	IconStop     Glyph = "stop"
	IconTable    Glyph = "table"
	IconTarget   Glyph = "target"
	IconTerminal Glyph = "terminal"
	IconTrash    Glyph = "trash"
	IconUndo     Glyph = "undo"
	IconUp       Glyph = "up"
	IconWarning  Glyph = "warning"
	IconWorkflow Glyph = "workflow"
)

var glyphPaths = sync.OnceValue(func() map[Glyph]string { return embedded[map[Glyph]string](assets.Glyphs) })

// In returns the glyph in a colour that follows the theme.
func (g Glyph) In(ink ColorName) fyne.Resource { return inkedGlyph{g, ink} }

// Name implements fyne.Resource.
func (g Glyph) Name() string { return g.In(Foreground).Name() }

// Content implements fyne.Resource.
func (g Glyph) Content() []byte { return g.In(Foreground).Content() }

const plainStroke = 1.5

// strokeWidth is in pixels, since Fyne does not scale an SVG's strokes with it.
var strokeWidth = plainStroke

// MatchScreen gives glyphs the weight that suits a window's screen, which is known once it is shown.
func MatchScreen(on fyne.Canvas) {
	const units = 100
	pixels, _ := on.PixelCoordinateForPosition(fyne.NewPos(units, 0))
	if width := plainStroke * float64(pixels) / units; width != strokeWidth {
		strokeWidth = width
		on.Content().Refresh()
	}
}

type inkedGlyph struct {
	glyph Glyph
	ink   ColorName
}

func (g inkedGlyph) hex() string {
	ink := Color(g.ink)
	return fmt.Sprintf("%02x%02x%02x", ink.R, ink.G, ink.B)
}

// Name holds all that can differ, because Fyne caches drawings by name.
func (g inkedGlyph) Name() string { return fmt.Sprintf("%s-%s-%g.svg", g.glyph, g.hex(), strokeWidth) }

func (g inkedGlyph) Content() []byte {
	fill := "none"
	if g.glyph == IconPlay || g.glyph == IconStop {
		fill = "#" + g.hex()
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="%s" fill="%s" stroke="#%s" `+
		`stroke-width="%g" stroke-linecap="round" stroke-linejoin="round"/></svg>`, glyphPaths()[g.glyph], fill, g.hex(), strokeWidth)
}

// Picture draws an icon as a square of the given size.
func Picture(icon fyne.Resource, size float32) *canvas.Image {
	picture := &canvas.Image{Resource: icon, FillMode: canvas.ImageFillContain}
	picture.SetMinSize(fyne.NewSquareSize(size))
	return picture
}
