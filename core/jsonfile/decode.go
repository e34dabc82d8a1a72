package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"
)

// Unknown says what Decode does with a field of the outermost object that the target lacks.
type Unknown bool

// Inner objects always refuse unknown fields.
const (
	RefuseUnknown Unknown = false
	IgnoreUnknown Unknown = true // unless it looks like a misspelt known field
)

// Decode fills target, a pointer, from well-formed JSON found at place in file.
// Errors name the whole path of the field. Fields that are absent or null keep
// their values. Whole numbers may be spelt 2e6 or 200.0, numbers and booleans may
// be quoted, and one text stands for a list of one.
func Decode(file, place string, data []byte, target any, unknown Unknown) error {
	return decoder{file}.value(place, data, reflect.ValueOf(target).Elem(), unknown)
}

// Join returns the path of a field inside place.
func Join(place, field string) string {
	if place == "" {
		return field
	}
	return place + "." + field
}

type decoder struct{ file string }

func (d decoder) value(place string, data []byte, target reflect.Value, unknown Unknown) error {
	data = bytes.TrimSpace(data)
	if len(data) == 0 || string(data) == "null" {
		return nil
	}
	if custom, ok := target.Addr().Interface().(json.Unmarshaler); ok {
		if err := custom.UnmarshalJSON(data); err != nil {
			return &Problem{d.file, place, err.Error()}
		}
		return nil
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return d.value(place, data, target.Elem(), unknown)
	case reflect.Struct, reflect.Map:
		members, err := Members(data)
		if err != nil {
			return d.mismatch(place, data, "an object, in { }")
		}
		if target.Kind() == reflect.Map {
			return d.entries(place, members, target)
		}
		return d.fields(place, members, target, unknown)
	case reflect.Slice:
		return d.list(place, data, target)
	case reflect.Interface:
		value, err := Value(data)
		if err != nil {
			return &Problem{d.file, place, err.Error()}
		}
		target.Set(reflect.ValueOf(value))
		return nil
	default:
		if err := setScalar(data, target); err != nil {
			return d.mismatch(place, data, err.Error())
		}
		return nil
	}
}

func (d decoder) fields(place string, members []Member, target reflect.Value, unknown Unknown) error {
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(target.Type()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Index
		}
	}
	seen := map[string]bool{}
	for _, member := range members {
		path, name := Join(place, member.Key), strings.ToLower(member.Key)
		if index, known := fields[name]; known {
			if seen[name] {
				return &Problem{d.file, path, "it appears twice, in different letter case; keep one"}
			}
			seen[name] = true
			if err := d.value(path, member.Value, target.FieldByIndex(index), RefuseUnknown); err != nil {
				return err
			}
			continue
		}
		names := slices.Sorted(maps.Keys(fields))
		if meant := Closest(member.Key, names); meant != "" {
			return &Problem{d.file, path, fmt.Sprintf("unknown field; did you mean %q?", meant)}
		} else if unknown == RefuseUnknown {
			return &Problem{d.file, path, "unknown field; the fields here are " + strings.Join(names, ", ")}
		}
	}
	return nil
}

func (d decoder) entries(place string, members []Member, target reflect.Value) error {
	target.Set(reflect.MakeMap(target.Type()))
	for _, member := range members {
		entry := reflect.New(target.Type().Elem()).Elem()
		if err := d.value(Join(place, member.Key), member.Value, entry, RefuseUnknown); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(member.Key), entry)
	}
	return nil
}

func (d decoder) list(place string, data []byte, target reflect.Value) error {
	var items []json.RawMessage
	if data[0] == '"' && target.Type().Elem().Kind() == reflect.String {
		items = append(items, data)
	} else if json.Unmarshal(data, &items) != nil {
		return d.mismatch(place, data, "a list, in [ ]")
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.value(fmt.Sprintf("%s[%d]", place, i), item, target.Index(i), RefuseUnknown); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) mismatch(place string, data []byte, want string) error {
	return &Problem{d.file, place, fmt.Sprintf("must be %s, not %.40s", want, bytes.Join(bytes.Fields(data), []byte(" ")))}
}

// setScalar's error names what the target takes.
func setScalar(data []byte, target reflect.Value) error {
	var text string
	quoted := json.Unmarshal(data, &text) == nil
	if !quoted {
		text = string(data)
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	isNumber := err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	switch {
	case target.Kind() == reflect.String:
		if !quoted && !isNumber {
			return errors.New("text, in double quotes")
		}
		target.SetString(text)
	case target.Kind() == reflect.Bool:
		if text = strings.ToLower(text); text != "true" && text != "false" {
			return errors.New("true or false")
		}
		target.SetBool(text == "true")
	case target.CanFloat():
		if !isNumber {
			return errors.New("a number")
		}
		target.SetFloat(number)
	default:
		whole, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			if !isNumber || number != math.Trunc(number) || math.Abs(number) > 1<<62 {
				return errors.New("a whole number")
			}
			whole = int64(number)
		}
		target.Set(reflect.ValueOf(whole).Convert(target.Type()))
	}
	return nil
}
