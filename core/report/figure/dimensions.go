package figure

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/goccy/go-json"

	"cultivar/core/jsonfile"
	"cultivar/core/report/plot"
	"cultivar/core/store"
	"cultivar/sandbox/excerpt"
)

// Text returns a JSON string's contents, or any other JSON value as it is written.
func Text(value json.RawMessage) string {
	var text string
	if bytes.HasPrefix(value, []byte(`"`)) && json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

var digests = regexp.MustCompile(`^\{(\}|".*?":"[0-9a-f]{64})`)

// IsFiles reports whether an experiment's candidate is its folder, for which the record holds only digests.
func IsFiles(e *store.Experiment) bool {
	return e.Dir != "" && (len(e.Candidate) == 0 || digests.Match(e.Candidate))
}

// ParametersOf returns an experiment's parameters in order, or nil for other kinds of candidate.
func ParametersOf(e *store.Experiment) []jsonfile.Member {
	if !bytes.HasPrefix(e.Candidate, []byte("{")) || IsFiles(e) {
		return nil
	}
	members, _ := jsonfile.Members(e.Candidate) // the record holds only well-formed JSON
	return members
}

// ParameterNames lists the parameters of a run's candidates.
func ParameterNames(s *store.Snapshot) (names []string) {
	if hasParameters(s) {
		for _, member := range ParametersOf(s.At(s.Run.Best)) {
			names = append(names, member.Key)
		}
	}
	return names
}

func hasParameters(s *store.Snapshot) bool { return s.Run.Kind == "params" && s.Run.Best != 0 }

// dimension is one parameter's values in a list of experiments.
type dimension struct {
	name   string
	values []float64 // for choices, places in choices
	// choices is nil if every value is a number.
	choices []string
}

func dimensionsOf(experiments []*store.Experiment, names []string) []dimension {
	texts := make([][]string, len(names))
	for i := range texts {
		texts[i] = make([]string, len(experiments))
	}
	for row, e := range experiments {
		for _, member := range ParametersOf(e) {
			if column := slices.Index(names, member.Key); column >= 0 {
				texts[column][row] = Text(member.Value)
			}
		}
	}
	dimensions := make([]dimension, len(names))
	for i, name := range names {
		dimensions[i] = newDimension(name, texts[i])
	}
	return dimensions
}

func newDimension(name string, texts []string) dimension {
	d := dimension{name: name, values: make([]float64, len(texts))}
	for i, text := range texts {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			d.choices = slices.Compact(slices.Sorted(slices.Values(texts)))
			break
		}
		d.values[i] = number
	}
	if d.choices != nil {
		for i, text := range texts {
			place, _ := slices.BinarySearch(d.choices, text)
			d.values[i] = float64(place)
		}
	}
	return d
}

// logarithmic reports whether the values are spread over orders of magnitude.
func (d dimension) logarithmic() bool {
	sorted := slices.Sorted(slices.Values(d.values))
	low, middle, high := sorted[0], sorted[len(sorted)/2], sorted[len(sorted)-1]
	return d.choices == nil && low > 0 && high > 100*low && middle < high/8
}

func (d dimension) axis() plot.Axis {
	axis := plot.Axis{Label: d.name, Names: d.choices}
	if d.logarithmic() {
		axis.Scaling = plot.Log
	}
	return axis
}

// span is the range of the values, widened if they are all the same.
func (d dimension) span() plot.Span {
	low, high := slices.Min(d.values), slices.Max(d.values)
	switch {
	case low == high:
		return plot.Span{Min: low - 1 - math.Abs(low), Max: high + 1 + math.Abs(high)}
	case d.logarithmic():
		return plot.Span{Min: math.Log10(low), Max: math.Log10(high), Log: true}
	default:
		return plot.Span{Min: low, Max: high}
	}
}

func (d dimension) describe(value float64) string {
	if d.choices != nil {
		return excerpt.Start(d.choices[int(value)], 12)
	}
	return plot.Number(value, 3)
}
