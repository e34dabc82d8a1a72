package template

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// field is a placeholder in Python's format syntax, such as {scores[best]:.2f}.
type field struct {
	name       string
	keys       []string
	repr       bool
	spec       string
	fill       string
	align      string
	sign       string
	width      int
	separator  string
	precision  int // -1 if not given
	conversion byte
}

// A space is not accepted as the sign, or {x: 1} in code would be a field.
var (
	fieldSyntax = regexp.MustCompile(`^\{(` + identifier + `)((?:\[[^\[\]{}\n:]+\]|\.` + identifier + `)*)(![rs])?` +
		`(?::((?:([^{}\n]?)([<>^]))?([-+])?(0)?(\d{0,3})([,_])?(?:\.(\d{1,4}))?([dfFeEgGsxXob%])?))?\}`)
	keySyntax = regexp.MustCompile(`\[[^\]]+\]|[^.\[]+`)
)

// parseField returns the field that text starts with, and how it is written.
func parseField(text string) (*field, string) {
	m := fieldSyntax.FindStringSubmatch(text)
	if m == nil {
		return nil, ""
	}
	f := &field{name: m[1], repr: m[3] == "!r", spec: m[4], fill: cmp.Or(m[5], m[8], " "), align: m[6], sign: m[7], separator: m[10], precision: -1}
	for _, key := range keySyntax.FindAllString(m[2], -1) {
		f.keys = append(f.keys, strings.Trim(key, `[]'"`))
	}
	f.width, _ = strconv.Atoi(m[9])
	if m[11] != "" {
		f.precision, _ = strconv.Atoi(m[11])
	}
	if m[12] != "" {
		f.conversion = m[12][0]
	}
	return f, m[0]
}

func (f *field) plain() bool { return f.spec == "" && !f.repr }

func (f *field) path() string { return strings.Join(append([]string{f.name}, f.keys...), ".") }

// follow looks the field's keys up in the value of its name.
func (f *field) follow(value any) (_ any, ok bool) {
	for _, key := range f.keys {
		switch container := simplify(value).(type) {
		case map[string]any:
			if value, ok = container[key]; !ok {
				return nil, false
			}
		case []any:
			index, err := strconv.Atoi(key)
			if index < 0 {
				index += len(container)
			}
			if err != nil || index < 0 || index >= len(container) {
				return nil, false
			}
			value = container[index]
		default:
			return nil, false
		}
	}
	return value, true
}

// format prints a value as Python would. Where Python would fail, as on a missing
// score with {score:.2f}, the value is printed plainly.
func (f *field) format(value any) string {
	if f.repr {
		value = repr(value)
	}
	text := Text(value)
	if f.spec == "" {
		return text
	}
	_, isText := value.(string)
	wantsNumber := f.conversion != 0 && f.conversion != 's'
	if number, err := strconv.ParseFloat(text, 64); err == nil && (wantsNumber || !isText) {
		return f.pad(f.formatNumber(number, text), ">")
	}
	if isText && !wantsNumber && f.precision >= 0 && utf8.RuneCountInString(text) > f.precision {
		text = string([]rune(text)[:f.precision])
	}
	return f.pad(text, "<")
}

func (f *field) formatNumber(number float64, text string) string {
	precision := f.precision
	if precision < 0 {
		precision = 6
	}
	base := map[byte]int{'x': 16, 'X': 16, 'o': 8, 'b': 2}[f.conversion]
	switch c := f.conversion; {
	case math.IsNaN(number) || math.IsInf(number, 0):
	case c == '%':
		text = strconv.FormatFloat(number*100, 'f', precision, 64) + "%"
	case c == 'f' || c == 'F':
		text = strconv.FormatFloat(number, 'f', precision, 64)
	case c == 'e' || c == 'E' || c == 'g' || c == 'G':
		text = strconv.FormatFloat(number, c, precision, 64)
	case c == 0 && f.precision >= 0:
		text = strconv.FormatFloat(number, 'g', precision, 64)
	case base != 0 && isWhole(number):
		if text = strconv.FormatInt(int64(number), base); c == 'X' {
			text = strings.ToUpper(text)
		}
	}
	if f.sign == "+" && text[0] != '-' {
		text = "+" + text
	}
	return group(text, f.separator)
}

// group separates the thousands of a number's whole part.
func group(number, separator string) string {
	unsigned := strings.TrimLeft(number, "+-")
	start := len(number) - len(unsigned)
	end := len(number) - len(strings.TrimLeft(unsigned, "0123456789"))
	for at := end - 3; at > start; at -= 3 {
		number = number[:at] + separator + number[at:]
	}
	return number
}

func (f *field) pad(text, usualAlign string) string {
	missing := max(0, f.width-utf8.RuneCountInString(text))
	if f.fill == "0" && f.align == "" && usualAlign == ">" && (text[0] == '-' || text[0] == '+') {
		return text[:1] + strings.Repeat("0", missing) + text[1:]
	}
	left := map[string]int{">": missing, "^": missing / 2}[cmp.Or(f.align, usualAlign)]
	return strings.Repeat(f.fill, left) + text + strings.Repeat(f.fill, missing-left)
}
