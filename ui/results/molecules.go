package results

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	molecular "cultivar/core/candidates/molecule/picture"
	"cultivar/core/report"
	"cultivar/core/report/document"
	"cultivar/core/report/plot"
	"cultivar/core/report/skeleton"
	"cultivar/core/store"
	"cultivar/ui/charts"
	"cultivar/ui/style"
)

const (
	moleculesShown        = 24
	cardWidth, cardHeight = 192, 218
	structureHeight       = 230
)

// structure draws a molecule at whatever size and in whatever theme it is shown.
func structure(p molecular.Picture) fyne.CanvasObject {
	drawn := &canvas.Raster{}
	drawn.Generator = func(width, height int) image.Image {
		size := drawn.Size()
		scale := float64(width) / float64(max(1, size.Width))
		return skeleton.Draw(p, plot.View{Width: float64(width) / scale, Height: float64(height) / scale, Scale: scale, Theme: charts.Theme(style.Dark())})
	}
	return drawn
}

func (o *overviewer) molecule(m document.Molecule) fyne.CanvasObject {
	column := style.Column(6, style.Sized(0, structureHeight, structure(m.Picture)))
	if m.Program != "" {
		column.Add(o.excerpt(m.Program, codeView))
	}
	return column
}

// showcase is the gallery of a run's best molecules.
type showcase struct {
	content *container.Scroll
	grid    *fyne.Container
	pick    func(seq int)
	// cards keeps each drawing while its experiment is unchanged and among the best.
	cards    map[*store.Experiment]*style.Pressable
	selected int
}

func newShowcase(pick func(seq int)) *showcase {
	s := &showcase{grid: container.NewGridWrap(fyne.NewSize(cardWidth, cardHeight)), pick: pick}
	s.content = container.NewVScroll(style.Pad(style.Margin, style.Gap, s.grid))
	s.content.Hide()
	return s
}

func (s *showcase) show(best []*store.Experiment) {
	cards := map[*store.Experiment]*style.Pressable{}
	var views []fyne.CanvasObject
	for _, e := range best {
		if cards[e] = s.cards[e]; cards[e] == nil {
			cards[e] = s.newCard(e)
		}
		views = append(views, cards[e])
	}
	if s.cards = cards; !slices.Equal(views, s.grid.Objects) {
		style.Replace(s.grid, views...)
		s.content.Refresh()
	}
	s.setSelected(s.selected)
}

func (s *showcase) newCard(e *store.Experiment) *style.Pressable {
	card := report.CardOf(e)
	caption := style.Column(1, style.NewText(card.Title).Bold().Elided())
	for _, line := range card.Lines {
		caption.Add(style.Caption(line).Elided())
	}
	view := style.NewPressable(style.Pad(style.Gap, style.Gap, style.Frame(nil, caption, nil, nil, structure(card.Picture))), func() { s.pick(e.Seq) })
	view.Fill = style.Panel
	return view
}

func (s *showcase) setSelected(seq int) {
	s.selected = seq
	for e, card := range s.cards {
		stroke := style.Border
		if e.Seq == seq {
			stroke = style.Accent
		}
		if card.Stroke != stroke {
			card.Stroke = stroke
			card.Refresh()
		}
	}
}
