package params

import (
	"bytes"
	"math"
	"strconv"

	"cultivar/optimizers"
)

// parameter turns one coordinate of a point into the user's value.
type parameter struct {
	key    []byte // its quoted name and a colon
	axis   optimizers.Axis
	preset *preset

	min, max float64
	log      bool
	grid     grid // if it has a step

	choices       [][]byte
	choiceNumbers []float64 // nil unless every choice is a number
}

// preset is a default. Its value is kept because the way to a coordinate and back is not exact.
type preset struct{ coordinate, value float64 }

// grid counts in units of the last decimal place, where sums are exact.
type grid struct {
	first, step, scale float64
	whole              bool
}

func (g grid) at(level int) float64 { return (g.first + float64(level)*g.step) / g.scale }

func (p *parameter) numeric() bool { return p.choices == nil || p.choiceNumbers != nil }

func (p *parameter) number(x float64) float64 {
	switch {
	case p.choices != nil:
		return p.choiceNumbers[p.axis.Level(x)]
	case p.grid.step > 0:
		return p.clip(p.grid.at(p.axis.Level(x)))
	case p.preset != nil && x == p.preset.coordinate:
		return p.preset.value
	case x <= 0:
		return p.min
	case x >= 1:
		return p.max
	case p.log:
		return p.clip(math.Exp(between(math.Log(p.min), math.Log(p.max), x)))
	}
	return p.clip(between(p.min, p.max, x))
}

func (p *parameter) clip(value float64) float64 { return min(max(value, p.min), p.max) }

// between never forms high-low, which can overflow.
func between(low, high, x float64) float64 { return low*(1-x) + high*x }

// coordinate is the inverse of number for a continuous parameter.
func (p *parameter) coordinate(value float64) float64 {
	if p.log {
		return (math.Log(value) - math.Log(p.min)) / (math.Log(p.max) - math.Log(p.min))
	}
	return (value/2 - p.min/2) / (p.max/2 - p.min/2)
}

// appendValue writes integers only for whole steps: many Python libraries read 1 and 1.0 differently.
func (p *parameter) appendValue(text []byte, x float64) []byte {
	if p.choices != nil {
		return append(text, p.choices[p.axis.Level(x)]...)
	}
	value, start := p.number(x), len(text)
	if p.grid.whole {
		return strconv.AppendFloat(text, value, 'f', -1, 64)
	}
	if size := math.Abs(value); size != 0 && (size < 1e-6 || size >= 1e16) {
		return strconv.AppendFloat(text, value, 'e', -1, 64)
	}
	if text = strconv.AppendFloat(text, value, 'f', -1, 64); bytes.IndexByte(text[start:], '.') < 0 {
		text = append(text, ".0"...)
	}
	return text
}
