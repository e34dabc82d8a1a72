package plot

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/wcharczuk/go-chart/v2"
)

// Number writes a value to so many significant digits, with a short exponent.
func Number(value float64, digits int) string {
	return shortExponent.Replace(strconv.FormatFloat(value, 'g', digits, 64))
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// Format writes a value of this unit for a person.
func (u Unit) Format(value float64) string {
	switch u {
	case Whole:
		return humanize.Comma(int64(math.Round(value)))
	case Seconds:
		return duration(value)
	case Dollars:
		if value != 0 && math.Abs(value) < 0.1 {
			return "$" + strconv.FormatFloat(value, 'f', 4, 64)
		}
		return "$" + humanize.FormatFloat("#,###.##", value)
	default:
		return Number(value, 6)
	}
}

func duration(seconds float64) string {
	whole := int(math.Round(seconds))
	large, small, names := whole/60, whole%60, [2]string{"min", "s"}
	switch {
	case seconds != 0 && math.Abs(seconds) < 0.9995:
		return Number(seconds*1000, 3) + " ms"
	case whole < 60:
		return Number(seconds, 3) + " s"
	case whole >= 3600:
		large, small, names = whole/3600, whole%3600/60, [2]string{"h", "min"}
	}
	if small == 0 {
		return fmt.Sprintf("%d %s", large, names[0])
	}
	return fmt.Sprintf("%d %s %d %s", large, names[0], small, names[1])
}

// ticks returns about count ticks, placed as fractions of the span.
func (a Axis) ticks(s Span, count float64) (ticks []chart.Tick) {
	add := func(value float64, label string) {
		if fraction := s.Fraction(value); fraction >= 0 && fraction <= 1 {
			ticks = append(ticks, chart.Tick{Value: fraction, Label: label})
		}
	}
	count = max(count, 2.5)
	switch {
	case a.Bare:
	case a.Names != nil:
		for i, name := range a.Names {
			add(float64(i), name)
		}
	case s.Log && s.Max-s.Min > 1:
		for _, value := range decades(s, count) {
			if a.Unit != Whole {
				add(value, Number(value, 4))
			} else if value >= 1 {
				add(value, Whole.Format(value))
			}
		}
	default:
		low, high := s.Min, s.Max
		if s.Log {
			low, high = math.Pow(10, low), math.Pow(10, high)
		}
		step := a.Unit.step((high - low) / count)
		for i := range int(2*count) + 2 {
			value := (math.Ceil(low/step)+float64(i))*step + 0 // adding 0 turns -0 into 0
			add(value, a.Unit.tickLabel(value, step))
		}
	}
	return ticks
}

// decades returns powers of ten, and multiples of them if there is room.
func decades(s Span, count float64) (values []float64) {
	multiples := []float64{1}
	if perDecade := count / (s.Max - s.Min); perDecade >= 2.5 || s.Max-s.Min < 1.5 {
		multiples = []float64{1, 2, 5}
	} else if perDecade >= 1.6 || s.Max-s.Min < 2 {
		multiples = []float64{1, 3}
	}
	step := Whole.step((s.Max - s.Min) / count)
	for exponent := math.Floor(s.Min/step) * step; exponent <= min(s.Max, 307); exponent += step {
		for _, multiple := range multiples {
			values = append(values, multiple*math.Pow(10, exponent))
		}
	}
	return values
}

// step returns a round distance between ticks that is near a wanted one.
func (u Unit) step(wanted float64) float64 {
	if u == Seconds && wanted > 10 {
		for _, step := range []float64{15, 30, 60, 120, 300, 600, 900, 1800} {
			if step >= wanted {
				return step
			}
		}
		return 3600 * Whole.step(wanted/3600)
	}
	if u == Whole && wanted < 1 {
		return 1
	}
	power := math.Pow(10, math.Floor(math.Log10(wanted)))
	for _, multiple := range []float64{1, 2, 5} {
		if wanted <= 1.4*multiple*power {
			return multiple * power
		}
	}
	return 10 * power
}

// tickLabel writes a tick with the digits that tell it from its neighbours.
func (u Unit) tickLabel(value, step float64) string {
	needed := 1 + math.Floor(math.Log10(math.Abs(value)/step+1)) + 1
	digits := int(min(max(needed, 6), 16))
	switch {
	case u == Real:
		return Number(value, digits)
	case u == Dollars && step < 0.01:
		return "$" + Number(value, digits)
	case u == Dollars:
		return "$" + strconv.FormatFloat(value, 'f', 2, 64)
	case u == Whole && step >= 100_000 && value != 0:
		return Number(value/1e6, digits) + "M"
	default:
		return u.Format(value)
	}
}

// fixedRange gives go-chart ticks that need not lie at the ends of the axis.
type fixedRange struct {
	chart.ContinuousRange
	ticks []chart.Tick
}

func newRange(ticks []chart.Tick) *fixedRange {
	return &fixedRange{chart.ContinuousRange{Max: 1}, ticks}
}

func (r *fixedRange) GetTicks(chart.Renderer, chart.Style, chart.ValueFormatter) []chart.Tick {
	return r.ticks
}

func (r *fixedRange) gridLines() (lines []chart.GridLine) {
	for _, tick := range r.ticks {
		lines = append(lines, chart.GridLine{Value: tick.Value})
	}
	return lines
}
