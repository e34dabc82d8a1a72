package report

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/jsonfile"
	"cultivar/core/report/figure"
	"cultivar/core/store"
	"cultivar/sandbox"
)

// records streams a run's experiments, holding only their ids.
type records struct {
	root   string
	reader *store.Reader
	run    store.Run
}

// each visits the baseline, then the others in the order proposed.
func (r records) each(visit func(*store.Experiment, store.Public) error) (failure error) {
	var ids []string
	idOf := func(seq int) string {
		if seq <= len(ids) {
			return ids[seq-1]
		}
		parent, err := r.reader.Experiment(r.run.ID, seq)
		if err != nil {
			failure = err
			return ""
		}
		return parent.ID
	}
	emit := func(e *store.Experiment) {
		if public := e.Public(r.root, idOf); failure == nil {
			public.Holdout, public.HoldoutFeasible = r.run.HoldoutScore(e.Seq)
			failure = visit(e, public)
		}
	}
	if r.run.Baseline != 0 {
		baseline, err := r.reader.Experiment(r.run.ID, r.run.Baseline)
		if err != nil {
			return err
		}
		emit(baseline)
	}
	err := r.reader.EachExperiment(r.run.ID, func(e *store.Experiment) {
		if ids = append(ids, e.ID); e.Seq != r.run.Baseline {
			emit(e)
		}
	})
	if err != nil {
		return err
	}
	return failure
}

func (r records) writeJSON(w *bufio.Writer) error {
	separator := "\n"
	fmt.Fprint(w, `{"experiments": [`)
	err := r.each(func(_ *store.Experiment, public store.Public) error {
		line, err := jsonfile.Marshal(&public)
		if err == nil {
			_, err = fmt.Fprintf(w, "%s%s", separator, line)
		}
		separator = ",\n"
		return err
	})
	fmt.Fprint(w, "\n]}\n")
	return err
}

var csvColumns = []string{
	"id", "parents", "status", "fitness", "dir", "error", "candidate",
	"feasible", "search", "operator", "generation", "evaluation", "seconds", "hypothesis", "verdict", "unconfirmed", "unsealed",
	"holdout", "holdout_feasible",
}

// writeCSV reads the run twice: first to learn which parameters and metrics need a column.
func (r records) writeCSV(w *bufio.Writer) error {
	extra := map[string]int{}
	head := slices.Clone(csvColumns)
	err := r.reader.EachExperiment(r.run.ID, func(e *store.Experiment) {
		eachValue(e, func(column, _ string) {
			if _, known := extra[column]; !known {
				extra[column], head = len(head), append(head, textCell(column))
			}
		})
	})
	if err != nil {
		return err
	}
	sheet := csv.NewWriter(w)
	if err := sheet.Write(head); err != nil {
		return err
	}
	err = r.each(func(e *store.Experiment, public store.Public) error {
		row := append(csvRow(e, public), make([]string, len(extra))...)
		eachValue(e, func(column, cell string) {
			if at, known := extra[column]; known { // a going run may have added one since
				row[at] = cell
			}
		})
		return sheet.Write(row)
	})
	sheet.Flush()
	return err
}

func csvRow(e *store.Experiment, public store.Public) []string {
	var fitness, feasible, dir, holdout, holdoutFeasible string
	if public.Holdout != nil {
		holdout, holdoutFeasible = Exact(*public.Holdout), strconv.FormatBool(*public.HoldoutFeasible)
	}
	if public.Fitness != nil {
		fitness, feasible = Exact(e.Fitness), strconv.FormatBool(public.Feasible)
	}
	if public.Dir != nil {
		dir = *public.Dir
	}
	return []string{
		textCell(e.ID), textCell(strings.Join(public.Parents, " ")), string(e.Status), fitness, textCell(dir), textCell(e.Error),
		textCell(figure.Text(e.Candidate)), feasible, textCell(e.Search), textCell(e.Operator), strconv.Itoa(e.Generation),
		strconv.Itoa(e.Evaluation), Exact(e.Duration.Seconds()), textCell(e.Title), textCell(e.Verdict),
		strconv.FormatBool(e.Unconfirmed), strconv.FormatBool(e.Unsealed), holdout, holdoutFeasible,
	}
}

// eachValue visits an experiment's parameters and metrics as cells.
func eachValue(e *store.Experiment, visit func(column, cell string)) {
	for _, parameter := range figure.ParametersOf(e) {
		cell := string(parameter.Value)
		if strings.HasPrefix(cell, `"`) {
			cell = textCell(figure.Text(parameter.Value))
		}
		visit("param."+parameter.Key, cell)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Metrics)) {
		if number, ok := e.Metrics[name].(float64); ok {
			visit("metric."+name, Exact(number))
		} else {
			visit("metric."+name, textCell(fmt.Sprint(e.Metrics[name])))
		}
	}
}

// textCell keeps a spreadsheet from running text as a formula, and a terminal from obeying it.
func textCell(text string) string {
	text = sandbox.Printable(text)
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + text
	}
	return text
}
