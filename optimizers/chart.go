package optimizers

import "slices"

// chart lays some of a box's axes out for a model: one coordinate for each ordered
// axis, and several for each category, so that all categories are equally far apart.
type chart struct {
	box                 Box
	axes                []int
	starts              []int  // by place in axes: its first coordinate, then their number
	coupled             []bool // by coordinate: it belongs to an ordered axis
	stepped, continuous bool   // there are such axes
}

const (
	categoryGap    = 0.3
	categoryLength = 8 // with more levels than this, each gets an arbitrary code
)

func (a Axis) coordinates() int {
	if a.Unordered && a.Levels > 2 {
		return min(a.Levels, categoryLength)
	}
	return 1
}

func (b Box) coordinates() (sum int) {
	for _, axis := range b {
		sum += axis.coordinates()
	}
	return sum
}

func newChart(box Box, axes []int) *chart {
	c := &chart{box: box, axes: axes, starts: []int{0}}
	for _, i := range axes {
		axis := box[i]
		c.coupled = append(c.coupled, slices.Repeat([]bool{!axis.Unordered}, axis.coordinates())...)
		c.starts = append(c.starts, len(c.coupled))
		c.continuous = c.continuous || axis.Levels == 0
		c.stepped = c.stepped || (axis.Levels > 0 && !axis.Unordered)
	}
	return c
}

func (c *chart) dimensions() int { return len(c.coupled) }

func (c *chart) embed(p Point) []float64 {
	x := make([]float64, c.dimensions())
	for k, i := range c.axes {
		switch axis, own := c.box[i], x[c.starts[k]:c.starts[k+1]]; len(own) {
		case 1:
			own[0] = p[i]
		case axis.Levels:
			own[axis.Level(p[i])] = categoryGap
		default:
			for j := range own {
				own[j] = categoryGap * float64(scramble(uint64(axis.Level(p[i])*categoryLength+j))>>11) / (1 << 53)
			}
		}
	}
	return x
}

// point returns like, with its ordered axes moved as near to x as they can be.
func (c *chart) point(x []float64, like Point) Point {
	p := slices.Clone(like)
	for k, i := range c.axes {
		if coordinate := x[c.starts[k]]; !c.box[i].Unordered && finite(coordinate) {
			p[i] = c.box[i].snap(coordinate)
		}
	}
	return p
}

// settle runs a minimiser from p with the steps free, then again with them rounded. Categories stay.
func (c *chart) settle(p Point, minimize func(start, low, high []float64) []float64) Point {
	for _, pass := range []struct{ needed, holdSteps bool }{{c.stepped, false}, {c.continuous, true}} {
		if pass.needed {
			x := c.embed(p)
			low, high := c.bounds(x, pass.holdSteps)
			p = c.point(minimize(x, low, high), p)
		}
	}
	return p
}

func (c *chart) bounds(x []float64, holdSteps bool) (low, high []float64) {
	low, high = slices.Clone(x), slices.Clone(x)
	for k, i := range c.axes {
		switch axis, j := c.box[i], c.starts[k]; {
		case axis.Levels == 0:
			low[j], high[j] = 0, 1
		case !axis.Unordered && !holdSteps:
			low[j], high[j] = axis.Centre(0), axis.Centre(axis.Levels-1)
		}
	}
	return low, high
}
