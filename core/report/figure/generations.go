package figure

import (
	"slices"
	"strings"

	"cultivar/core/report/plot"
	"cultivar/core/store"
)

func hasGenerations(s *store.Snapshot) bool { return len(s.Generations) > 1 }

// history is the generations of one search.
type history struct {
	name   string
	ink    plot.Ink
	origin float64
	list   []*store.Generation
}

// histories gives each search the ink and the origin that it has in the fitness chart.
func (s Source) histories() (histories []*history) {
	for i, t := range searchesOf(s.Snapshot, s.Along) {
		h := &history{name: t.name, ink: plot.Ink(i), origin: t.origin}
		for j := range s.Generations {
			if s.Generations[j].Search == t.name {
				h.list = append(h.list, &s.Generations[j])
			}
		}
		histories = append(histories, h)
	}
	histories = slices.DeleteFunc(histories, func(h *history) bool { return len(h.list) == 0 })
	if len(histories) == 1 {
		histories[0].name = ""
	}
	return histories
}

func (h *history) layer(name string, mark plot.Mark, along Measure, value func(*store.Generation) float64) plot.Layer {
	layer := plot.Layer{Name: strings.TrimSpace(h.name + " " + name), Mark: mark, Ink: h.ink}
	for _, g := range h.list {
		if g.Scored > 0 {
			layer.Points = append(layer.Points, plot.Point{X: along.ofGeneration(g) - h.origin, Y: value(g)})
		}
	}
	return layer
}

func generations(s Source) (*plot.Plot, error) {
	p := &plot.Plot{X: s.Along.axis(s.Run), Y: fitnessAxis(s.Run.Maximize)}
	for _, h := range s.histories() {
		p.Layers = append(p.Layers,
			h.layer("best", plot.Line, s.Along, func(g *store.Generation) float64 { return g.Best }),
			h.layer("mean", plot.Dashes, s.Along, func(g *store.Generation) float64 { return g.Mean }))
	}
	return p, nil
}

func diversity(s Source) (*plot.Plot, error) {
	p := &plot.Plot{X: s.Along.axis(s.Run), Y: plot.Axis{Label: "Diversity", FromZero: true}}
	for _, h := range s.histories() {
		p.Layers = append(p.Layers, h.layer("", plot.Line, s.Along, func(g *store.Generation) float64 { return g.Diversity }))
	}
	return p, nil
}
