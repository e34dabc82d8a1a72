// Package style is the look that every view shares: theme, colours, icons, small
// widgets, and the way from other goroutines to the UI's.
package style

import (
	"cmp"
	"encoding/hex"
	"image/color"
	"strconv"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"github.com/goccy/go-json"

	"cultivar/assets"
	"cultivar/core/store"
	"cultivar/core/workflow"
)

// ColorName names a colour that has a light and a dark value. Fyne's own names work too.
type ColorName = fyne.ThemeColorName

// Surfaces, from the content outwards.
const (
	Background           = theme.ColorNameBackground
	Card       ColorName = "card"   // nodes and cards
	Panel      ColorName = "panel"  // side panels and toolbars
	Chrome     ColorName = "chrome" // the window's frame
	Border     ColorName = "border"
	Canvas     ColorName = "canvas" // behind nodes and trees
	Grid       ColorName = "grid"   // of canvases and charts
	Wire       ColorName = "wire"
	Note       ColorName = "note"
	Selection            = theme.ColorNameSelection
)

// Inks.
const (
	Foreground           = theme.ColorNameForeground
	Muted      ColorName = "muted"
	Faint                = theme.ColorNamePlaceHolder
	Accent               = theme.ColorNamePrimary
	Success              = theme.ColorNameSuccess
	Warning              = theme.ColorNameWarning
	Failure              = theme.ColorNameError
	Running    ColorName = "running"
	Best       ColorName = "best"
)

const seriesCount = 8

// Group names the colour of a group of nodes.
func Group(group workflow.Group) ColorName { return ColorName("group" + group) }

// Series names the colour of a chart's i-th series.
func Series(i int) ColorName { return ColorName("series" + strconv.Itoa(i%seriesCount)) }

// Color returns a colour as the theme now has it.
func Color(name ColorName) color.NRGBA { return ColorIn(name, Dark()) }

// ColorIn returns a colour's light or dark value. It suits any goroutine.
func ColorIn(name ColorName, dark bool) color.NRGBA {
	if dark {
		return palette()[name][1]
	}
	return palette()[name][0]
}

// Tint returns a colour at an opacity from 0 to 1.
func Tint(name ColorName, opacity float32) color.NRGBA { return Faded(Color(name), opacity) }

var palette = sync.OnceValue(func() map[ColorName][2]color.NRGBA {
	colors := map[ColorName][2]color.NRGBA{}
	for name, pair := range embedded[map[ColorName][2]string](assets.Theme) {
		colors[name] = [2]color.NRGBA{parseColor(pair[0]), parseColor(pair[1])}
	}
	return colors
})

func parseColor(text string) color.NRGBA {
	rgba, err := hex.DecodeString(text[1:] + "ff")
	if err != nil {
		panic(err)
	}
	return color.NRGBA{R: rgba[0], G: rgba[1], B: rgba[2], A: rgba[3]}
}

func embedded[T any](data []byte) (value T) {
	if err := json.Unmarshal(data, &value); err != nil {
		panic(err)
	}
	return value
}

// Faded returns a colour at a part of its opacity.
func Faded(ink color.NRGBA, opacity float32) color.NRGBA {
	ink.A = uint8(float32(ink.A) * opacity)
	return ink
}

// State returns the colour of a run's state.
func State(state store.State) ColorName {
	return cmp.Or(map[store.State]ColorName{store.Running: Running, store.Paused: Warning, store.Finished: Success, store.Failed: Failure}[state], Muted)
}
