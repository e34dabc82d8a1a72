package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// marks is a set of decimal marks.
type marks uint8

const (
	point marks = 1 << iota
	comma
	either = point | comma
)

// reading is what a cell means under each decimal mark that it allows.
type reading struct {
	allows           marks
	byPoint, byComma float64
}

func (r reading) ambiguous() bool { return r.allows == either && r.byPoint != r.byComma }

var (
	// Indian grouping puts twos before the last three digits.
	pointNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([, ']\d{2,3})*[, ']\d{3})(\.\d*)?(e[-+]?\d+)?$`)
	commaNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d*)?(e[-+]?\d+)?$`)
	timesTen    = regexp.MustCompile(` ?[×x*·] ?10(\^|\*\*)`)
	missing     = regexp.MustCompile(`(?i)^(|[-–—?.]+|n\.?/?a\.?|[-+]?nan|null|none|missing|[-+]?(inf|infinity|∞)|#[a-z/0_]+[!?]?|err:\d+)$`)

	plainSigns = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "E", "e", "$", "", "€", "", "£", "")
	fromPoint  = strings.NewReplacer(",", "", " ", "", "'", "")
	fromComma  = strings.NewReplacer(".", "", " ", "", "'", "", ",", ".")
)

func isNumber(cell string) bool { return read(cell).allows != 0 }

func read(cell string) reading {
	if r, ok := readPlain(cell); ok {
		return r
	}
	if !strings.ContainsAny(cell, "0123456789０１２３４５６７８９") || len(cell) > 400 {
		return reading{}
	}
	text, factor := undress(cell)
	var r reading
	if value, err := strconv.ParseFloat(fromPoint.Replace(text), 64); err == nil && pointNumber.MatchString(text) {
		r.allows, r.byPoint = point, value*factor
	}
	if value, err := strconv.ParseFloat(fromComma.Replace(text), 64); err == nil && commaNumber.MatchString(text) {
		r.allows, r.byComma = r.allows|comma, value*factor
	}
	if r.ambiguous() && strings.Contains(text, "e") { // nobody groups thousands before an exponent
		if r.allows = point; strings.Contains(text, ",") {
			r.allows = comma
		}
	}
	return r
}

// readPlain is the quick way for digits with one mark at most.
func readPlain(cell string) (reading, bool) {
	mark := -1
	for i := range len(cell) {
		switch c := cell[i]; {
		case (c == '.' || c == ',') && mark < 0:
			mark = i
		case (c < '0' || c > '9') && c != '-' && c != '+' && c != 'e' && c != 'E':
			return reading{}, false
		}
	}
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil || mark < 0 {
		return reading{either, value, value}, err == nil
	}
	r := reading{point, value, value}
	if cell[mark] == ',' {
		r.allows = comma
	}
	whole := strings.TrimLeft(cell[:mark], "+-")
	if len(cell)-mark == 4 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' && !strings.ContainsAny(cell, "eE") {
		if r.allows == comma {
			r.byPoint = math.Round(value * 1000)
		} else {
			r.byComma = math.Round(value * 1000)
		}
		r.allows = either
	}
	return r, true
}

// undress removes typography, currency, percent and accountants' signs.
func undress(cell string) (text string, factor float64) {
	text, factor = strings.TrimSpace(plainSigns.Replace(width.Fold.String(cell))), 1
	if inner, ok := strings.CutPrefix(text, "("); ok && strings.HasSuffix(inner, ")") {
		text, factor = strings.TrimSuffix(inner, ")"), -1
	} else if rest, ok := strings.CutSuffix(text, "-"); ok {
		text, factor = rest, -1
	}
	if rest, ok := strings.CutSuffix(text, "%"); ok {
		text, factor = rest, factor/100
	}
	return strings.TrimSpace(timesTen.ReplaceAllString(text, "e")), factor
}

// shownMarks returns the marks that some cell can only be read with.
func shownMarks(cells []string) (shown marks) {
	for _, cell := range cells {
		if allows := read(cell).allows; allows != either {
			shown |= allows
		}
	}
	return shown
}

func (t *Table) findMarks(stated string) {
	t.stated = map[string]marks{".": point, ",": comma}[stated]
	for i, column := range t.Columns {
		if t.Numeric(i) {
			t.shown |= shownMarks(spread(column.Cells))
		}
	}
}

// spread returns a sample of cells from the whole length of a column.
func spread(cells []string) []string {
	var sample []string
	for i := 0; i < len(cells); i += 1 + len(cells)/2000 {
		sample = append(sample, cells[i])
	}
	return sample
}

// Numeric reports whether a column holds numbers rather than labels.
func (t *Table) Numeric(column int) bool {
	numbers, texts := 0, 0
	for _, cell := range spread(t.Columns[column].Cells) {
		if isNumber(cell) {
			numbers++
		} else if !missing.MatchString(cell) {
			texts++
		}
	}
	return numbers > 0 && numbers >= texts
}

// Numbers returns a column's values, with NaN for the missing ones. A cell that is
// no number, or could be two, is a jsonfile.Problem.
func (t *Table) Numbers(column int) ([]float64, error) {
	name, cells := t.Columns[column].Name, t.Columns[column].Cells
	values := make([]float64, len(cells))
	var shown marks
	var open []int
	for row, cell := range cells {
		switch r := read(cell); {
		case r.allows == 0 && missing.MatchString(cell):
			values[row] = math.NaN()
		case r.allows == 0:
			return nil, t.Problem(t.Lines[row], "%.40q in column %q is not a number; correct it, or empty the cell to leave the row out", cell, name)
		case r.ambiguous():
			open = append(open, row)
		case r.allows == comma:
			values[row], shown = r.byComma, shown|comma
		default:
			if values[row] = r.byPoint; r.allows == point {
				shown |= point
			}
		}
	}
	for _, row := range open {
		switch r := read(cells[row]); t.markFor(cells[row], shown) {
		case point:
			values[row] = r.byPoint
		case comma:
			values[row] = r.byComma
		default:
			return nil, t.Problem(t.Lines[row], `%q in column %q could be %v or %v; save the file without thousands separators and with one decimal mark, or set "decimal" to "." or ","`,
				cells[row], name, r.byPoint, r.byComma)
		}
	}
	return values, nil
}

// markFor settles a cell such as 1,234 by its column, or else by the rest of the file.
func (t *Table) markFor(cell string, shown marks) marks {
	switch {
	case t.stated != 0:
		return t.stated
	case shown != 0:
		return shown
	case t.shown == 0 && t.separator != ';' && !strings.Contains(cell, ","):
		return point
	default:
		return t.shown
	}
}
