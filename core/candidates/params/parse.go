package params

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/jsonfile"
	"cultivar/optimizers"
)

const (
	maxLevels   = 1e12
	maxDecimals = 22 // the largest power of ten that a float64 holds exactly
)

// declaration is a parameter as written.
type declaration struct {
	Min         *float64          `json:"min"`
	Max         *float64          `json:"max"`
	Step        *float64          `json:"step"`
	Log         bool              `json:"log"`
	Choices     []json.RawMessage `json:"choices"`
	Default     json.RawMessage   `json:"default"`
	Description string            `json:"description"`
}

func parseParameter(at source, member jsonfile.Member) (parameter, error) {
	fields, err := jsonfile.Members(member.Value)
	if err != nil {
		return parameter{}, at.problem("", `must be a range, as in {"min": 0, "max": 1}, or a list of values, as in {"choices": [1, 2]}`)
	}
	var d declaration
	if err := jsonfile.Decode(at.file, at.place, member.Value, &d, jsonfile.RefuseUnknown); err != nil {
		return parameter{}, err
	}
	key, err := jsonfile.Marshal(member.Key)
	if err != nil {
		return parameter{}, err
	}
	p := parameter{key: append(key, ':')}
	if d.Choices == nil {
		err = p.setRange(at, d)
		return p, err
	}
	// Decode takes null for absent, but it can be one of the choices.
	if i := slices.IndexFunc(fields, func(f jsonfile.Member) bool { return strings.EqualFold(f.Key, "default") }); i >= 0 {
		d.Default = fields[i].Value
	}
	err = p.setChoices(at, d)
	return p, err
}

func (p *parameter) setRange(at source, d declaration) error {
	switch {
	case d.Min == nil || d.Max == nil:
		return at.problem("", `needs both "min" and "max", or else "choices"`)
	case *d.Min > *d.Max:
		return at.problem("min", "must not be above max, but %v is above %v", *d.Min, *d.Max)
	case d.Log && *d.Min <= 0:
		return at.problem("min", "must be above 0 on a log scale, but is %v", *d.Min)
	}
	p.min, p.max, p.log = *d.Min, *d.Max, d.Log
	if d.Step != nil {
		if err := p.setStep(at, *d.Step); err != nil {
			return err
		}
	} else if p.min == p.max {
		p.axis.Levels = 1
	}
	if d.Default == nil {
		return nil
	}
	return p.setDefault(at, d.Default)
}

func (p *parameter) setStep(at source, step float64) error {
	if step <= 0 {
		return at.problem("step", "must be above 0, but is %v; remove it to allow any value", step)
	}
	steps := (p.max - p.min) / step
	if steps > maxLevels {
		return at.problem("step", "gives more than the limit of %g values; make it larger, or remove it", maxLevels)
	}
	places := max(decimals(p.min), decimals(step))
	p.grid = grid{p.min, step, 1, places == 0}
	if scale := math.Pow10(places); places <= maxDecimals && max(math.Abs(p.min), math.Abs(p.max))*scale <= 1<<53 {
		p.grid = grid{math.Round(p.min * scale), math.Round(step * scale), scale, places == 0}
	}
	last := int(math.Round(steps))
	if p.grid.at(last) > p.max {
		last--
	}
	if last == 0 && p.min < p.max {
		return at.problem("step", "is %v, wider than the range from %v to %v, so only min would be tried", step, p.min, p.max)
	}
	p.axis.Levels = last + 1
	if p.log {
		p.axis.LogFrom = p.min / step
	}
	return nil
}

func decimals(number float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(number, 'f', -1, 64), ".")
	return len(fraction)
}

func (p *parameter) setDefault(at source, written []byte) error {
	var value float64
	if err := jsonfile.Decode(at.file, jsonfile.Join(at.place, "default"), written, &value, jsonfile.RefuseUnknown); err != nil {
		return err
	}
	switch {
	case value < p.min || value > p.max:
		return at.problem("default", "must be from %v to %v, not %v", p.min, p.max, value)
	case p.axis.Levels == 1:
		p.preset = &preset{p.axis.Centre(0), value}
	case p.axis.Levels == 0:
		p.preset = &preset{p.coordinate(value), value}
	default:
		step := p.grid.step / p.grid.scale
		level := min(int(math.Round((value-p.min)/step)), p.axis.Levels-1)
		if nearest := p.grid.at(level); math.Abs(nearest-value) > 1e-9*step {
			return at.problem("default", "%v is not one of the steps; the nearest is %v", value, nearest)
		}
		p.preset = &preset{p.axis.Centre(level), value}
	}
	return nil
}

func (p *parameter) setChoices(at source, d declaration) error {
	switch {
	case d.Min != nil || d.Max != nil || d.Step != nil || d.Log:
		return at.problem("", `give either "choices" or a range ("min", "max", "step", "log"), not both`)
	case len(d.Choices) == 0:
		return at.problem("choices", "must hold at least one value")
	}
	p.axis = optimizers.Axis{Levels: len(d.Choices), Unordered: true}
	levels := map[any]int{}
	for level, written := range d.Choices {
		field := fmt.Sprintf("choices[%d]", level)
		text, value, ok := scalar(written)
		if !ok {
			return at.problem(field, "must be text, a number, true, false or null")
		}
		if _, repeated := levels[value]; repeated {
			return at.problem(field, "%s appears twice; keep one", text)
		}
		levels[value], p.choices = level, append(p.choices, text)
		if number, ok := value.(float64); ok {
			p.choiceNumbers = append(p.choiceNumbers, number)
		}
	}
	if len(p.choiceNumbers) < len(p.choices) {
		p.choiceNumbers = nil
	}
	if d.Default == nil {
		return nil
	}
	text, value, ok := scalar(d.Default)
	level, listed := levels[value]
	if !ok || !listed {
		return at.problem("default", "must be one of the choices, not %.40s", text)
	}
	p.preset = &preset{coordinate: p.axis.Centre(level)}
	return nil
}

// scalar returns a JSON value's text and, unless it is a list or an object, its meaning.
func scalar(written []byte) (text []byte, value any, ok bool) {
	if text = bytes.TrimSpace(written); len(text) == 0 {
		return []byte("null"), nil, true
	}
	if text[0] == '[' || text[0] == '{' || json.Unmarshal(text, &value) != nil {
		return text, nil, false
	}
	return text, value, true
}
