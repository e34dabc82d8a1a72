package results

import (
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"cultivar/core/report"
	"cultivar/core/store"
	"cultivar/ui/style"
)

// The rests between refreshes of what is read rather than watched.
const (
	quickRefresh = 200 * time.Millisecond
	slowRefresh  = 500 * time.Millisecond
)

const headerHeight = 62

// header names the run and gives its headline figures.
type header struct {
	content fyne.CanvasObject
	runs    *style.Button
	tiles   []tile
}

type tile struct{ name, value, remark *style.Text }

func newHeader(v *View) *header {
	h := &header{runs: style.NewButton("Run", style.IconDown, v.showRuns).WithTip("Open or overlay another run")}
	var columns []fyne.CanvasObject
	for range report.MaxHeadline {
		t := tile{style.Heading("").Elided(), style.NewText("").Sized(style.TitleSize).Bold().Elided(), style.Caption("").Elided()}
		h.tiles, columns = append(h.tiles, t), append(columns, style.Column(-theme.Padding()/2, t.name, t.value, t.remark))
	}
	figures := container.New(tileLayout{}, columns...)
	strip := style.Sized(0, headerHeight, style.Pad(style.Margin+style.Tight, 0, style.Row(style.Gap, style.Grow(figures), h.runs)))
	h.content = style.Column(0, style.On(style.Panel, strip), style.Rule())
	return h
}

// tileLayout shares the width among as many tiles as fit. A number that is cut short would mislead.
type tileLayout struct{}

const tileWidth = 118

func (tileLayout) MinSize(tiles []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(tileWidth, tiles[0].MinSize().Height)
}

func (tileLayout) Layout(tiles []fyne.CanvasObject, size fyne.Size) {
	count := min(len(tiles), max(1, int(size.Width/tileWidth)))
	width := float32(int(size.Width) / count)
	for i, tile := range tiles {
		style.SetVisible(tile, i < count)
		tile.Move(fyne.NewPos(float32(i)*width, 0))
		tile.Resize(fyne.NewSize(width-style.Gap, size.Height))
	}
}

func (h *header) show(s *store.Snapshot) {
	h.runs.Set(runName(s.Run), style.IconDown)
	facts := report.Headline(s)
	for i, t := range h.tiles {
		var name, value, remark string
		if i < len(facts) {
			name, value, remark = facts[i].Name, facts[i].Value, facts[i].Remark
		}
		ink := style.Foreground
		if i == 0 {
			ink = style.Accent
		}
		t.name.SetText(strings.ToUpper(name))
		t.value.Set(value, ink)
		t.remark.SetText(remark)
	}
}

func runName(run store.Run) string {
	if run.Imported {
		return "Imported"
	}
	return fmt.Sprint("Run ", run.ID)
}
