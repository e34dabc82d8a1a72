// Package plot draws charts with go-chart, for the window and for reports. It
// knows points and axes, and nothing of runs.
package plot

// Plot is one chart. It is not changed once built, so any goroutine may draw it.
type Plot struct {
	X, Y   Axis
	Layers []Layer // drawn in order
	Labels []Label
	// Note is a remark shown above the chart's right edge.
	Note string
}

// End names one end of an axis.
type End int

// The ends of an axis.
const (
	Neither End = iota
	Low
	High
)

// Scaling says how values are spaced along an axis.
type Scaling int

// The scalings. Auto is logarithmic if the values span several orders of magnitude.
const (
	Linear Scaling = iota
	Log
	Auto
)

// Unit says how an axis's values are written.
type Unit int

// The units.
const (
	Real Unit = iota
	Whole
	Seconds
	Dollars
)

// Axis describes one direction of a plot.
type Axis struct {
	Label   string
	Unit    Unit
	Scaling Scaling
	// Worst is the end at which far outliers are pinned to the edge.
	Worst End
	// FromZero keeps 0 on a linear axis.
	FromZero bool
	// Names label the positions 0, 1, 2... in place of numbers.
	Names []string
	// Bare axes have no ticks.
	Bare bool
}

// Mark is how a layer shows its points.
type Mark int

// The marks.
const (
	Dots    Mark = iota // smaller the more there are
	Beads               // large dots, for the few that matter
	Rings               // hollow dots
	Crosses             // along the worst edge; Y is ignored
	Line
	Dashes
	Steps   // holds each value until the next point
	Band    // between the steps of Y and of Upper
	Bars    // from zero
	Strands // thin lines, each through the points that share a Strand
)

// Point is one datum.
type Point struct {
	X, Y float64
	// Seq is the experiment that the point stands for, or 0.
	Seq int32
	// Shade is its place on the colour ramp, from 0 to 1, if its layer's ink is Ramp.
	Shade  float32
	Strand int32
}

// Layer is one series of points.
type Layer struct {
	Name   string // in the legend, unless empty
	Mark   Mark
	Ink    Ink
	Points []Point
	Upper  []float64 // of a Band
	// Guide layers take no part in choosing the axes' ranges.
	Guide bool
}

// Label is text beside a place in the plot.
type Label struct {
	X, Y float64
	Text string
	// Below and Beside move it from above the place to under it, or to its left.
	Below, Beside bool
}

// Empty reports whether there is nothing to draw.
func (p *Plot) Empty() bool {
	for _, layer := range p.Layers {
		if len(layer.Points) > 0 && !layer.Guide {
			return false
		}
	}
	return true
}

// View says how a plot is to be shown. Sizes are in logical pixels.
type View struct {
	Width, Height float64
	// Scale is the number of device pixels in a logical one.
	Scale float64
	Theme Theme
	// Zoom is the part to show; nil shows everything.
	Zoom *Window
	// Compact leaves out the legend and the axes' names.
	Compact bool
}
