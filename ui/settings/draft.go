package settings

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/jsonfile"
	"cultivar/ui/style"
)

// draft is JSON being edited. It may be an invalid config, and keeps every field that is not touched.
type draft struct {
	data      []byte
	onChanged func()
}

func split(path string) []string {
	if path == "" {
		return nil
	}
	return strings.Split(path, ".")
}

// get returns the value at a dotted path, or nil.
func (d *draft) get(path string) json.RawMessage {
	value := json.RawMessage(d.data)
	for _, key := range split(path) {
		members, _ := jsonfile.Members(value) // what is no object has no members
		at := slices.IndexFunc(members, func(m jsonfile.Member) bool { return m.Key == key })
		if at < 0 {
			return nil
		}
		value = members[at].Value
	}
	if string(value) == "null" {
		return nil
	}
	return value
}

// text returns the value at a path as a person would type it.
func (d *draft) text(path string) string { return spell(d.get(path)) }

// set changes the value at a path. nil removes it, and any object that this leaves empty.
func (d *draft) set(path string, value any) {
	d.put(split(path), value)
	d.onChanged()
}

func (d *draft) put(keys []string, value any) {
	data, err := jsonfile.Set(d.data, keys, value)
	if err != nil && len(keys) > 0 { // a value that is no object lies on the way
		d.put(keys[:len(keys)-1], json.RawMessage("{}"))
		data, _ = jsonfile.Set(d.data, keys, value)
	}
	d.data = data
	if value == nil && len(keys) > 1 && string(d.get(strings.Join(keys[:len(keys)-1], "."))) == "{}" {
		d.put(keys[:len(keys)-1], nil)
	}
}

// spell writes text without its quotes, and anything else as JSON on one line.
func spell(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	var line bytes.Buffer
	if json.Compact(&line, value) != nil {
		return string(value)
	}
	return line.String()
}

// guess reads what was typed as JSON if it is that, and otherwise as text.
func guess(typed string) any {
	if trimmed := []byte(strings.TrimSpace(typed)); jsonfile.CheckSyntax("", trimmed) == nil {
		return json.RawMessage(trimmed)
	}
	return typed
}

// spellValue is the inverse of guess: text that would read as something else keeps its quotes.
func spellValue(value json.RawMessage) string {
	if _, isText := guess(spell(value)).(string); !isText && bytes.HasPrefix(value, []byte(`"`)) {
		return string(value)
	}
	return spell(value)
}

// number also reads what JSON does not, such as ".5". What is no number stays
// text, so that the config's own check names the field.
func number(typed string) any {
	if value, isJSON := guess(typed).(json.RawMessage); isJSON {
		return value
	}
	if value, err := strconv.ParseFloat(strings.TrimSpace(typed), 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
		return value
	}
	return typed
}

func elements(value json.RawMessage) (list []json.RawMessage) {
	if len(value) > 0 && json.Unmarshal(value, &list) != nil {
		return []json.RawMessage{value}
	}
	return list
}

// spellChoices writes a list with commas, and as JSON if they would not read back the same.
func spellChoices(value json.RawMessage) string {
	var words []string
	for _, element := range elements(value) {
		word := spellValue(element)
		if word == "" || word != strings.TrimSpace(word) || strings.ContainsAny(word, style.Commas+"[") {
			return spell(value)
		}
		words = append(words, word)
	}
	return strings.Join(words, ", ")
}

func choices(typed string) any {
	if value, isJSON := guess(typed).(json.RawMessage); isJSON && value[0] == '[' {
		return value
	}
	list := []any{}
	for _, word := range style.Items(typed) {
		list = append(list, guess(word))
	}
	return list
}

func spellLines(value json.RawMessage) string {
	var lines []string
	for _, element := range elements(value) {
		lines = append(lines, spell(element))
	}
	return strings.Join(lines, "\n")
}

func lines(typed string) any {
	list := []string{}
	for line := range strings.Lines(typed) {
		if line = strings.TrimSpace(line); line != "" {
			list = append(list, line)
		}
	}
	return list
}
