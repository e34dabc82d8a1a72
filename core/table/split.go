package table

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// sampleRecords is how many records decide a file's separator and layout.
const sampleRecords = 200

// record is a row of the file that holds something, without empty cells at its end.
type record struct {
	line  int
	cells []string
}

func (r record) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

// label is the first cell that holds something.
func (r record) label() string { return cmp.Or(r.cells...) }

// findSeparator picks the separator that leaves the most numbers whole.
func findSeparator(text string) rune {
	best, bestScore := ',', 0.0
	for _, separator := range "\t;|, " {
		if score := separatorScore(text, separator); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

func separatorScore(text string, separator rune) float64 {
	reader := newReader(text[:min(len(text), headBytes)], separator, true)
	var rows, splitRows, withDigits, numbers float64
	for ; rows < sampleRecords; rows++ {
		cells, err := reader.Read()
		if err != nil {
			break
		}
		if cells = trimCells(cells); len(cells) < 2 {
			continue
		}
		splitRows++
		for _, cell := range cells {
			if isNumber(cell) {
				numbers++
			}
			if strings.ContainsAny(cell, "0123456789") {
				withDigits++
			}
		}
	}
	whole := numbers / max(1, withDigits)
	if separator == ' ' && whole < 0.5 {
		return 0
	}
	// Titles and comments split by chance, so a few rows more or less decide nothing.
	return min(splitRows/max(1, rows), 0.25) * (whole + 0.01)
}

func newReader(text string, separator rune, lazyQuotes bool) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = lazyQuotes
	reader.TrimLeadingSpace = separator != '\t' // it would swallow empty cells between tabs
	return reader
}

// split is strict if it can be, since lazy reading lets an unclosed quote swallow rows.
func (t *Table) split(text string) ([]record, error) {
	records, err := t.readRecords(newReader(text, t.separator, false))
	if errors.Is(err, csv.ErrBareQuote) {
		records, err = t.readRecords(newReader(text, t.separator, true))
	}
	if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, t.Problem(syntax.StartLine, `a cell that opens with a quote (") does not end with one; close it, and double any quote inside it`)
	}
	return records, err
}

func (t *Table) readRecords(reader *csv.Reader) ([]record, error) {
	var records []record
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		if reader.LazyQuotes && slices.ContainsFunc(cells, t.holdsRows) {
			return nil, &csv.ParseError{StartLine: line, Err: csv.ErrQuote}
		}
		if cells = trimCells(cells); len(cells) > MaxColumns {
			return nil, t.Problem(line, "it has more than the limit of %d columns", MaxColumns)
		} else if len(cells) > 0 {
			records = append(records, record{line, cells})
		}
	}
}

func (t *Table) holdsRows(cell string) bool {
	_, rest, _ := strings.Cut(cell, "\n")
	return strings.ContainsRune(rest, t.separator) && strings.Contains(rest, "\n")
}

func trimCells(cells []string) []string {
	filled := 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			filled = i + 1
		}
	}
	return cells[:filled]
}

// wholeRecords drops the record that the end of text cuts short.
func wholeRecords(text string) string {
	end, quoted := 0, false
	for i := range len(text) {
		if text[i] == '"' {
			quoted = !quoted
		} else if !quoted && (text[i] == '\n' || text[i] == '\r') {
			end = i
		}
	}
	if end < len(text)/2 { // a stray quote, not a cell of that length
		end = max(0, strings.LastIndexAny(text, "\r\n"))
	}
	return text[:end]
}
