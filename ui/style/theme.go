package style

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Theme is the app's fyne.Theme, in one of three appearances.
type Theme string

// The appearances.
const (
	SystemTheme Theme = "System"
	LightTheme  Theme = "Light"
	DarkTheme   Theme = "Dark"
)

// Text sizes.
const (
	CaptionSize float32 = 11.5
	BodySize    float32 = 13
	TitleSize   float32 = 16
	DisplaySize float32 = 24
)

// Spacing, and the radius of a card's corners.
const (
	Tight  float32 = 4
	Gap    float32 = 8
	Margin float32 = 12
	Wide   float32 = 20
	Radius float32 = 8
)

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            BodySize,
	theme.SizeNameCaptionText:     CaptionSize,
	theme.SizeNameSubHeadingText:  TitleSize,
	theme.SizeNameHeadingText:     21,
	theme.SizeNameInlineIcon:      17,
	theme.SizeNameInnerPadding:    7,
	theme.SizeNamePadding:         Tight,
	theme.SizeNameInputRadius:     6,
	theme.SizeNameSelectionRadius: 5,
	theme.SizeNameScrollBar:       10,
	theme.SizeNameScrollBarSmall:  4,
	theme.SizeNameScrollBarRadius: 4,
}

// Dark reports whether the window is now dark.
func Dark() bool {
	settings := fyne.CurrentApp().Settings()
	current, ours := settings.Theme().(Theme)
	return ours && current.dark(settings.ThemeVariant())
}

func (t Theme) dark(system fyne.ThemeVariant) bool {
	return t == DarkTheme || t != LightTheme && system == theme.VariantDark
}

// Color implements fyne.Theme.
func (t Theme) Color(name ColorName, system fyne.ThemeVariant) color.Color {
	value := ColorIn(name, t.dark(system))
	if name != Foreground {
		return value
	}
	r, g, b, _ := value.RGBA()
	return color.RGBA64{R: uint16(r), G: uint16(g), B: uint16(b), A: menuAlpha}
}

// menuAlpha looks opaque. Fyne draws a menu's shortcuts with the low byte of 95%
// of the text's alpha, which for a wholly opaque colour leaves them too faint to read.
const menuAlpha = 65380

var ownIcons = map[fyne.ThemeIconName]Glyph{
	theme.IconNameNavigateNext:  IconForward,
	theme.IconNameMoveDown:      IconDown,
	theme.IconNameArrowDropDown: IconDown,
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource {
	if glyph, ok := ownIcons[name]; ok {
		return glyph.In(Muted)
	}
	return theme.DefaultTheme().Icon(name)
}

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return theme.DefaultTheme().Size(name)
}
