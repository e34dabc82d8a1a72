package style

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

const meterHeight = 5

// Meter is a thin bar of progress.
type Meter struct {
	widget.BaseWidget
	fill   *Box
	shares []float32
}

// NewMeter returns an empty bar.
func NewMeter() *Meter {
	m := &Meter{fill: NewBox("", "", meterHeight/2.0), shares: []float32{0, 1}}
	m.ExtendBaseWidget(m)
	return m
}

// Set fills a part of the bar, from 0 to 1.
func (m *Meter) Set(fraction float64, ink ColorName) {
	done := float32(math.Round(min(max(fraction, 0), 1)*1000) / 1000)
	if done != m.shares[0] || ink != m.fill.Fill {
		m.shares[0], m.shares[1], m.fill.Fill, m.fill.Hidden = done, 1-done, ink, done == 0
		m.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (m *Meter) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(Sized(0, meterHeight, container.NewStack(NewBox(Border, "", meterHeight/2.0), Shares(0, m.shares, m.fill))))
}
