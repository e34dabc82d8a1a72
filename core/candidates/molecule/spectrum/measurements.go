package spectrum

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strconv"

	"cultivar/core/jsonfile"
	"cultivar/core/table"
)

// trainingColumns are those of the published table that training reads.
var trainingColumns = []struct {
	name     string
	required bool
	plain    func(t *table.Table, column int) ([]string, error)
}{
	{"Chromophore", true, dyes},
	{"Solvent", true, solvents},
	{"Absorption max (nm)", true, quantity{100, 3000, "in nm"}.numbers},
	{"Reference", false, texts},
	{"Emission max (nm)", false, quantity{100, 3000, "in nm"}.numbers},
	{"Quantum yield", false, quantity{0, 1, "as fractions, or with a % sign"}.numbers},
	{"log(e/mol-1 dm3 cm-1)", false, quantity{0, 7, "as logarithms to base 10"}.numbers},
}

// readMeasurements reads a table however it was saved, and returns it as plain CSV.
func readMeasurements(path string) ([]byte, error) {
	t, err := table.Read(path, table.Options{Expect: trainingColumns[0].name})
	if err != nil {
		return nil, err
	}
	rows := make([][]string, 1+len(t.Lines))
	for _, wanted := range trainingColumns {
		column, err := t.Find(wanted.name)
		if err != nil && wanted.required {
			return nil, &jsonfile.Problem{Message: err.Error()}
		} else if err != nil {
			continue
		}
		cells, err := wanted.plain(t, column)
		if err != nil {
			return nil, err
		}
		for row, cell := range append([]string{wanted.name}, cells...) {
			rows[row] = append(rows[row], cell)
		}
	}
	var plain bytes.Buffer
	err = csv.NewWriter(&plain).WriteAll(rows)
	return plain.Bytes(), err
}

func texts(t *table.Table, column int) ([]string, error) { return t.Columns[column].Cells, nil }

func solvents(t *table.Table, column int) (cells []string, _ error) {
	for _, cell := range t.Columns[column].Cells {
		cells = append(cells, SolventSMILES(cell))
	}
	return cells, nil
}

func dyes(t *table.Table, column int) ([]string, error) {
	cells := t.Columns[column].Cells
	if row := slices.Index(cells, ""); row >= 0 {
		return nil, t.Problem(t.Lines[row], "it has no chromophore; give the SMILES on every row")
	}
	return cells, nil
}

// quantity is the range outside which training takes a value for a slip, and passes over it.
type quantity struct {
	low, high float64
	unit      string
}

// numbers refuses a column with so many slips that it must be in another unit.
func (q quantity) numbers(t *table.Table, column int) (cells []string, _ error) {
	values, err := t.Numbers(column)
	var outside []int
	given := 0
	for row, value := range values {
		cells = append(cells, strconv.FormatFloat(value, 'g', -1, 64))
		if !math.IsNaN(value) {
			given++
		}
		if value < q.low || value > q.high {
			outside = append(outside, row)
		}
	}
	if 4*len(outside) > given {
		return nil, t.Problem(t.Lines[outside[0]], "%v in column %q is not from %v to %v, nor are %d more; give the values %s",
			values[outside[0]], t.Columns[column].Name, q.low, q.high, len(outside)-1, q.unit)
	}
	return cells, err
}
