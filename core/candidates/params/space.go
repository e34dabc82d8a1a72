package params

import (
	"fmt"
	"strings"

	"cultivar/core/jsonfile"
	"cultivar/optimizers"
)

// MaxParameters bounds the size of a space.
const MaxParameters = 10_000

// Space is a list of parameters, in the order written. It is safe for concurrent use.
type Space struct {
	parameters []parameter
	box        optimizers.Box
}

// ParseSpace reads a space from well-formed JSON that was found at place in file.
func ParseSpace(file, place string, data []byte) (*Space, error) {
	at := source{file, place}
	members, err := jsonfile.Members(data)
	if err != nil || len(members) == 0 {
		return nil, at.problem("", `must name the parameters, as in {"x": {"min": 0, "max": 1}}`)
	}
	if len(members) > MaxParameters {
		return nil, at.problem("", "has %d parameters; the limit is %d", len(members), MaxParameters)
	}
	space := &Space{}
	for _, member := range members {
		if strings.TrimSpace(member.Key) == "" {
			return nil, at.problem("", "every parameter needs a name, but one is empty")
		}
		parsed, err := parseParameter(source{file, jsonfile.Join(place, member.Key)}, member)
		if err != nil {
			return nil, err
		}
		space.parameters = append(space.parameters, parsed)
		space.box = append(space.box, parsed.axis)
	}
	return space, nil
}

// Box is the space as strategies see it.
func (s *Space) Box() optimizers.Box { return s.box }

// Default returns the point of the defaults, if every parameter has one.
func (s *Space) Default() (optimizers.Point, bool) {
	var point optimizers.Point
	for i := range s.parameters {
		if s.parameters[i].preset == nil {
			return nil, false
		}
		point = append(point, s.parameters[i].preset.coordinate)
	}
	return point, true
}

// Encode returns a point as a JSON object.
func (s *Space) Encode(point optimizers.Point) []byte {
	object := make([]byte, 0, 32*len(point))
	for i := range s.parameters {
		p := &s.parameters[i]
		object = p.appendValue(append(append(object, ','), p.key...), point[i])
	}
	object[0] = '{'
	return append(object, '}')
}

// numbers returns the values of the numeric parameters.
func (s *Space) numbers(point optimizers.Point) []float64 {
	numbers := make([]float64, 0, len(point))
	for i := range s.parameters {
		if p := &s.parameters[i]; p.numeric() {
			numbers = append(numbers, p.number(point[i]))
		}
	}
	return numbers
}

// source is where a piece of JSON came from.
type source struct{ file, place string }

func (s source) problem(field, format string, args ...any) error {
	if field != "" {
		s.place = jsonfile.Join(s.place, field)
	}
	return &jsonfile.Problem{File: s.file, Place: s.place, Message: fmt.Sprintf(format, args...)}
}
