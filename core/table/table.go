// Package table reads CSV files as spreadsheets save them and people type them.
package table

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"cultivar/core/jsonfile"
)

// Limits on a file.
const (
	MaxBytes   = 1 << 30
	MaxColumns = 16_384
)

// headBytes is how much of a file Head reads.
const headBytes = 1 << 20

// Options settle what a file leaves open.
type Options struct {
	// Expect names a column, which tells the header from other rows of text.
	Expect string
	// Decimal is the decimal mark, "." or ",". If empty, the numbers must show it.
	Decimal string
}

// Table is a file's data rows, without titles, units, empty rows and totals.
type Table struct {
	File    string
	Columns []Column
	Lines   []int // each row's line in the file
	// Notes tell a person about rows that were left out.
	Notes []string

	separator rune
	stated    marks // the decimal mark in the options
	shown     marks // the decimal marks that the file's numbers show
}

// Column is a name and one cell for each row.
type Column struct {
	Name    string
	Unnamed bool // the file has no name for it, so Name gives its position
	Cells   []string
}

// Read reads a whole file. Its errors are jsonfile.Problems.
func Read(path string, options Options) (*Table, error) {
	tooLarge := &jsonfile.Problem{File: path, Message: fmt.Sprintf("it is larger than the limit of %d GiB; keep a sample of its rows", MaxBytes>>30)}
	if info, err := os.Stat(path); err == nil && info.Size() > MaxBytes {
		return nil, tooLarge
	}
	text, cut, err := jsonfile.ReadText(path, MaxBytes)
	if err != nil {
		return nil, err
	} else if cut {
		return nil, tooLarge
	}
	return Parse(path, text, options)
}

// Head reads the first MiB of a file of any size, and reports whether more follows.
func Head(path string) (table *Table, more bool, err error) {
	text, more, err := jsonfile.ReadText(path, headBytes)
	if err != nil {
		return nil, false, err
	}
	if more {
		text = wholeRecords(text)
	}
	table, err = Parse(path, text, Options{})
	return table, more, err
}

// Parse reads text as if it were the contents of file.
func Parse(file, text string, options Options) (*Table, error) {
	t := &Table{File: file}
	if strings.HasPrefix(text, "PK\x03\x04") {
		return nil, t.Problem(0, "it is a workbook or an archive, not text; save the sheet as CSV")
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	t.separator = findSeparator(text)
	records, err := t.split(text)
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, t.Problem(0, "it is empty; it needs a row of column names and rows of data")
	}
	if err := t.arrange(records, options.Expect); err != nil {
		return nil, err
	}
	t.findMarks(options.Decimal)
	return t, nil
}

// Names lists the columns.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// Find returns the column with a name. Letter case counts only between columns
// that differ in nothing else.
func (t *Table) Find(name string) (int, error) {
	names := t.Names()
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		matches := func(other string) bool { return same(cleanName(name), other) }
		if at := slices.IndexFunc(names, matches); at >= 0 {
			if slices.ContainsFunc(names[at+1:], matches) {
				return 0, fmt.Errorf("%s has more than one column named %q; rename one", t.File, name)
			}
			return at, nil
		}
	}
	if meant := jsonfile.Closest(name, names); meant != "" {
		return 0, fmt.Errorf("%s has no column %q; did you mean %q?", t.File, name, meant)
	}
	if !slices.ContainsFunc(t.Columns, func(c Column) bool { return !c.Unnamed }) {
		return 0, fmt.Errorf("%s has no column %q; add a row of column names above the numbers", t.File, name)
	}
	return 0, fmt.Errorf("%s has no column %q; its columns are %.400s", t.File, name, strings.Join(names, ", "))
}

// cleanName makes names equal that look equal.
func cleanName(name string) string {
	return strings.Join(strings.Fields(norm.NFC.String(name)), " ")
}

// Problem is a fault on a line of the file, or in all of it if line is 0.
func (t *Table) Problem(line int, format string, args ...any) error {
	problem := &jsonfile.Problem{File: t.File, Message: fmt.Sprintf(format, args...)}
	if line > 0 {
		problem.Place = fmt.Sprintf("line %d", line)
	}
	return problem
}
