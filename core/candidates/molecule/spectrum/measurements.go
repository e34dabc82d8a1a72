package spectrum

import (
	"bytes"
	"encoding/csv"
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
	{"Chromophore", true, texts}, {"Solvent", true, solvents}, {"Absorption max (nm)", true, numbers}, {"Reference", false, texts},
	{"Emission max (nm)", false, numbers}, {"Quantum yield", false, numbers}, {"log(e/mol-1 dm3 cm-1)", false, numbers},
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

func numbers(t *table.Table, column int) (cells []string, _ error) {
	values, err := t.Numbers(column)
	for _, value := range values {
		cells = append(cells, strconv.FormatFloat(value, 'g', -1, 64))
	}
	return cells, err
}
