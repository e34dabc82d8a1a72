package expression

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"cultivar/core/candidates/expression/fit"
	"cultivar/core/candidates/expression/formula"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/core/table"
)

const (
	leastRows = 3
	// Fewer rows than holdoutFrom cannot spare any, unless the config asks.
	holdoutFrom    = 10
	defaultHoldout = 0.2
	// Every experiment is measured on the held-out rows, and more of them would change no digit that matters.
	mostHeldOut = 100_000
)

// dataset is the complete rows of a table in a fixed random order: first those for
// fitting and selection, then those held out.
type dataset struct {
	file    string
	target  string
	columns []string // the inputs' names in the file
	names   []string // and in formulas
	rows    fit.Rows
	fitRows int
	notes   []string
}

func (d *dataset) fitted() fit.Rows { return d.rows.Slice(0, d.fitRows) }

func (d *dataset) heldOut() fit.Rows {
	return d.rows.Slice(d.fitRows, min(len(d.rows.Target), d.fitRows+mostHeldOut))
}

// positive looks at every row, so that no root is taken of an input that is ever negative.
func (d *dataset) positive() []bool {
	positive := make([]bool, len(d.rows.Inputs))
	for i, column := range d.rows.Inputs {
		positive[i] = floats.Min(column) > 0
	}
	return positive
}

func (d *dataset) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

func load(p *project.Project, o options) (*dataset, error) {
	t, err := table.Read(p.Path(o.Data), table.Options{Expect: o.Target, Decimal: o.Decimal})
	if err != nil {
		return nil, err
	}
	target, err := t.Find(o.Target)
	if err != nil {
		return nil, p.Problem("candidate.target", "%v", err)
	}
	d := &dataset{file: t.File, target: t.Columns[target].Name, notes: t.Notes}
	if d.rows.Target, err = t.Numbers(target); err != nil {
		return nil, err
	}
	if len(t.Lines) < leastRows {
		return nil, d.tooFewRows(len(t.Lines))
	}
	if !slices.ContainsFunc(d.rows.Target, func(y float64) bool { return !math.IsNaN(y) }) {
		return nil, p.Problem("candidate.target", "column %q of %s is empty; fill it in, or choose another", d.target, d.file)
	}
	if len(o.Inputs) > 0 {
		err = d.addNamedInputs(p, t, target, o.Inputs)
	} else {
		err = d.addUsefulInputs(t, target)
	}
	if err != nil {
		return nil, err
	}
	if len(d.columns) == 0 {
		return nil, &jsonfile.Problem{File: d.file, Message: fmt.Sprintf("it has no column of varying numbers besides %q to make a formula from", d.target)}
	} else if len(d.columns) > mostInputs {
		return nil, p.Problem("candidate.inputs", "%d columns are more than the limit of %d; list those that may matter", len(d.columns), mostInputs)
	}
	d.nameInputs()
	d.shuffleCompleteRows(t.Lines)
	return d, d.split(o)
}

func (d *dataset) addNamedInputs(p *project.Project, t *table.Table, target int, names []string) error {
	for _, name := range names {
		column, err := t.Find(name)
		if err != nil {
			return p.Problem("candidate.inputs", "%v", err)
		}
		if column == target || slices.Contains(d.columns, t.Columns[column].Name) {
			return p.Problem("candidate.inputs", "%q is the target, or is listed twice; remove it", name)
		}
		values, err := t.Numbers(column)
		if err != nil {
			return err
		}
		d.columns, d.rows.Inputs = append(d.columns, t.Columns[column].Name), append(d.rows.Inputs, values)
	}
	return nil
}

// addUsefulInputs takes them in order of name, so that the order of the columns changes nothing.
func (d *dataset) addUsefulInputs(t *table.Table, target int) error {
	order := make([]int, len(t.Columns))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return strings.Compare(strings.ToLower(t.Columns[i].Name), strings.ToLower(t.Columns[j].Name))
	})
	for _, i := range slices.DeleteFunc(order, func(i int) bool { return i == target }) {
		column := t.Columns[i]
		if column.Unnamed || !t.Numeric(i) {
			d.note("column %q is not an input: it holds labels, or has no name", column.Name)
			continue
		}
		values, err := t.Numbers(i)
		if err != nil {
			return err
		}
		if slices.Contains(d.columns, column.Name) {
			return &jsonfile.Problem{File: d.file, Message: fmt.Sprintf("more than one column is named %q; rename one", column.Name)}
		}
		if present := slices.DeleteFunc(slices.Clone(values), math.IsNaN); 2*len(present) < len(values) || constant(present) {
			d.note("column %q is not an input: it is mostly empty, or never changes", column.Name)
			continue
		}
		d.columns, d.rows.Inputs = append(d.columns, column.Name), append(d.rows.Inputs, values)
	}
	return nil
}

func constant(values []float64) bool { return floats.Min(values) == floats.Max(values) }

func (d *dataset) nameInputs() {
	d.names = formula.Identifiers(d.columns)
	for i, name := range d.names {
		if name != d.columns[i] {
			d.note("column %q is written %s in formulas", d.columns[i], name)
		}
	}
}

// shuffleCompleteRows ignores the run's seed, so that all runs on the same data hold out the same rows.
func (d *dataset) shuffleCompleteRows(lines []int) {
	var complete, gaps []int
	for row, y := range d.rows.Target {
		if math.IsNaN(y) || slices.ContainsFunc(d.rows.Inputs, func(column []float64) bool { return math.IsNaN(column[row]) }) {
			gaps = append(gaps, lines[row])
		} else {
			complete = append(complete, row)
		}
	}
	if len(gaps) > 0 {
		d.note("rows with a missing value were left out: %d, the first on line %d", len(gaps), gaps[0])
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(complete), func(i, j int) { complete[i], complete[j] = complete[j], complete[i] })
	reorder := func(column []float64) []float64 {
		reordered := make([]float64, len(complete))
		for i, row := range complete {
			reordered[i] = column[row]
		}
		return reordered
	}
	d.rows.Target = reorder(d.rows.Target)
	for i, column := range d.rows.Inputs {
		d.rows.Inputs[i] = reorder(column)
	}
}

func (d *dataset) split(o options) error {
	rows, share := len(d.rows.Target), 0.0
	if o.Holdout != nil {
		share = *o.Holdout
	} else if rows >= holdoutFrom {
		share = defaultHoldout
	}
	if d.fitRows = min(rows-int(math.Round(share*float64(rows))), o.FitRows); d.fitRows < leastRows {
		return d.tooFewRows(d.fitRows)
	}
	if constant(d.fitted().Target) {
		return &jsonfile.Problem{File: d.file, Message: fmt.Sprintf("%q is %v in every row used for fitting, so there is no formula to find; choose another target", d.target, d.rows.Target[0])}
	}
	d.note("%s from %s: %d rows to fit and select, %d held out", d.target, strings.Join(d.names, ", "), d.fitRows, len(d.heldOut().Target))
	return nil
}

func (d *dataset) tooFewRows(rows int) error {
	return &jsonfile.Problem{File: d.file, Message: fmt.Sprintf("it has %d complete rows of data to fit, and a formula needs at least %d; add rows, or fill in missing cells", rows, leastRows)}
}
