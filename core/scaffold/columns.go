package scaffold

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/table"
)

// maxCategories is the most values that a column of text may have, to become one input for each.
const maxCategories = 30

// columns is a table as numbers.
type columns struct {
	names  []string
	inputs [][]float64
	labels []float64
}

func (d Dataset) encode(s *site) (c columns, err error) {
	rows, err := table.Read(d.Data, table.Options{Expect: d.Target})
	if err != nil {
		return c, err
	}
	s.notes = append(s.notes, rows.Notes...)
	var skipped []int
	for _, name := range append([]string{d.Target}, d.LeftOut...) {
		at, err := rows.Find(name)
		if err != nil {
			return c, err
		}
		skipped = append(skipped, at)
	}
	if c.labels, err = d.labels(rows, skipped[0]); err != nil {
		return c, err
	}
	for i := range rows.Columns {
		if !slices.Contains(skipped, i) {
			err = errors.Join(err, c.addInput(s, rows, i))
		}
	}
	if err == nil && len(c.inputs) == 0 {
		err = fmt.Errorf("%s has no column to predict %s from", d.Data, d.Target)
	}
	return c, err
}

func (d Dataset) labels(rows *table.Table, target int) ([]float64, error) {
	if rows.Numeric(target) {
		return rows.Numbers(target)
	}
	if d.Metric != Accuracy {
		return nil, fmt.Errorf("%s holds text, not numbers; score it by accuracy", d.Target)
	}
	_, codes := categories(rows.Columns[target].Cells)
	return codes, nil
}

func (c *columns) addInput(s *site, rows *table.Table, i int) error {
	column := rows.Columns[i]
	if column.Unnamed { // pandas and R write row numbers so, which give away the labels of a sorted table
		s.note("%s was left out: it has no name.", column.Name)
		return nil
	}
	if rows.Numeric(i) {
		numbers, err := rows.Numbers(i)
		c.names, c.inputs = append(c.names, column.Name), append(c.inputs, numbers)
		return err
	}
	values, codes := categories(column.Cells)
	if len(values) > maxCategories {
		s.note("%s was left out: it is text with %d different values.", column.Name, len(values))
		return nil
	}
	for code, value := range values {
		is := make([]float64, len(codes))
		for row := range is {
			if codes[row] == float64(code) {
				is[row] = 1
			}
		}
		c.names, c.inputs = append(c.names, column.Name+"="+value), append(c.inputs, is)
	}
	return nil
}

// categories numbers a column's different values in sorted order. An empty cell is NaN.
func categories(cells []string) (values []string, codes []float64) {
	for _, cell := range cells {
		if cell = strings.TrimSpace(cell); cell != "" {
			values = append(values, cell)
		}
	}
	slices.Sort(values)
	values = slices.Compact(values)
	for _, cell := range cells {
		if code, found := slices.BinarySearch(values, strings.TrimSpace(cell)); found {
			codes = append(codes, float64(code))
		} else {
			codes = append(codes, math.NaN())
		}
	}
	return values, codes
}

func matrixCSV(columns ...[]float64) (text []byte) {
	for row := range columns[0] {
		for _, column := range columns {
			text = append(strconv.AppendFloat(text, column[row], 'g', -1, 64), ',')
		}
		text[len(text)-1] = '\n'
	}
	return text
}
