package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	summaryLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|summe|gesamt|totale?|average|avg|mean|median):?$`)
	// These could be names, so they count only in a block with one of the above.
	statisticLabel = regexp.MustCompile(`(?i)^(s\.?[de]\.?|sem|std?\.? ?(dev|err)?\.?|standard (deviation|error)|var(iance)?|(min|max)(imum)?|range|count|n):?$`)
)

// arrange finds the header among the records and makes columns of the rest.
func (t *Table) arrange(records []record, expect string) error {
	sample := records[:min(len(records), sampleRecords)]
	numeric := numericColumns(sample)
	start := slices.IndexFunc(sample, func(r record) bool { return isData(r, numeric) })
	if start < 0 {
		start = len(sample)
	}
	var names []string
	if at := t.findHeader(sample, start, expect); at >= 0 {
		names, records = t.headerNames(sample[at]), records[at+1:]
		// What lies between the header and the first number gives units.
		for len(numeric) > 0 && len(records) > 0 && !slices.ContainsFunc(records[0].cells, isNumber) {
			records = records[1:]
		}
		records = slices.DeleteFunc(records, func(r record) bool { return slices.Equal(r.cells, names) })
	}
	if len(numeric) > 0 {
		records = t.dropSummaries(slices.DeleteFunc(records, func(r record) bool { return len(names) > 1 && isRemark(r) }))
	}
	return t.fill(names, records)
}

// numericColumns judges by the later records, which lie below any titles.
func numericColumns(sample []record) []int {
	later := sample[len(sample)/2:]
	var counts, numeric []int
	for _, r := range later {
		counts = append(counts, make([]int, max(0, len(r.cells)-len(counts)))...)
		for column, cell := range r.cells {
			if isNumber(cell) {
				counts[column]++
			}
		}
	}
	for column, count := range counts {
		if 2*count >= len(later) {
			numeric = append(numeric, column)
		}
	}
	return numeric
}

func isData(r record, numeric []int) bool {
	count := 0
	for _, column := range numeric {
		if isNumber(r.cell(column)) {
			count++
		}
	}
	return 2*count > len(numeric) && !isComment(r)
}

func isComment(r record) bool {
	return r.cells[0] == "#" || strings.HasPrefix(r.cells[0], "# ")
}

// isRemark recognises comments, footnotes and code fences among rows of numbers.
func isRemark(r record) bool {
	return isComment(r) || len(r.cells) == 1 && !isNumber(r.cells[0]) && !strings.ContainsAny(r.cells[0][:1], "0123456789")
}

// findHeader returns the row above the data that has the most names, or -1. Of
// equals it takes the first, since units follow names, unless that is a comment.
func (t *Table) findHeader(sample []record, start int, expect string) int {
	best, bestScore := -1, 0
	for i, r := range sample[:start] {
		names := t.headerNames(r)
		distinct := map[string]bool{}
		for _, name := range names {
			if name != "" && !strings.ContainsAny(name[:1], "0123456789") {
				distinct[name] = true
			}
		}
		score := 2 * len(distinct)
		if score == 0 {
			continue
		}
		if expect != "" && len(names) > 1 && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(cleanName(name), cleanName(expect)) }) {
			score += 4 * MaxColumns
		} else if strings.HasPrefix(r.cells[0], "#") && i+1 < start {
			score = 0
		}
		if score++; score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// headerNames removes the comment mark that numpy and gnuplot put before the names.
func (t *Table) headerNames(r record) []string {
	if r.cells[0] == "#" && t.separator == ' ' {
		return r.cells[1:]
	}
	return append([]string{strings.TrimPrefix(r.cells[0], "# ")}, r.cells[1:]...)
}

// dropSummaries removes totals and statistics from the foot of the table. Where such
// words also occur above, they may be ordinary labels, so all stay, with a note.
func (t *Table) dropSummaries(records []record) []record {
	isSummary := func(r record) bool { return summaryLabel.MatchString(r.label()) }
	end := len(records)
	for end > 0 && (isSummary(records[end-1]) || statisticLabel.MatchString(records[end-1].label())) {
		end--
	}
	switch first := slices.IndexFunc(records, isSummary); {
	case first < 0:
		return records
	case first < end || end == 0:
		t.Notes = append(t.Notes, fmt.Sprintf("rows such as %q on line %d are used as data; delete them if they sum up other rows", records[first].label(), records[first].line))
		return records
	}
	for _, r := range records[end:] {
		t.Notes = append(t.Notes, fmt.Sprintf("line %d was left out as a summary of the rows above", r.line))
	}
	return records[:end]
}

func (t *Table) fill(names []string, records []record) error {
	width, filled := len(names), 0
	for _, r := range records {
		if len(names) > 0 && len(r.cells) > len(names) && t.shifted(r, len(names)) {
			return t.Problem(r.line, "it has %d cells but there are %d column names; name every column, and put quotes around a value that holds %q",
				len(r.cells), len(names), string(t.separator))
		}
		width, filled = max(width, len(r.cells)), filled+len(r.cells)
		t.Lines = append(t.Lines, r.line)
	}
	if width*len(records) > 100*filled+1e6 {
		return t.Problem(0, "nearly all cells of its %d columns are missing; remove the columns that are not in use", width)
	}
	for i := range width {
		column := Column{Name: cleanName(record{cells: names}.cell(i)), Cells: make([]string, len(records))}
		for row, r := range records {
			column.Cells[row] = r.cell(i)
		}
		if column.Unnamed = column.Name == ""; column.Unnamed {
			column.Name = fmt.Sprintf("column%d", i+1)
		}
		if !column.Unnamed || slices.ContainsFunc(column.Cells, func(cell string) bool { return cell != "" }) {
			t.Columns = append(t.Columns, column)
		}
	}
	return nil
}

// shifted tells a row that a stray separator has split from one with a remark in its margin.
func (t *Table) shifted(r record, width int) bool {
	return r.cells[width] != "" && (isNumber(r.cells[width]) || t.separator == ' ' || !isNumber(r.cells[width-1]))
}
