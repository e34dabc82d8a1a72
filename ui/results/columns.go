package results

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/report"
	"cultivar/core/report/plot"
	"cultivar/core/store"
	"cultivar/ui/style"
)

// column is one column of the table.
type column struct {
	title string
	width float32 // 0 takes what is left
	text  func(*store.Experiment) string
	ink   func(*store.Experiment) style.ColorName
	// key orders the rows. Without one, their text does.
	key func(e *store.Experiment, maximize bool) sortKey
}

type sortKey struct {
	class  int
	number float64
	text   string
}

func always(ink style.ColorName) func(*store.Experiment) style.ColorName {
	return func(*store.Experiment) style.ColorName { return ink }
}

func statusInk(e *store.Experiment) style.ColorName {
	switch {
	case e.Status == store.StatusFailed:
		return style.Failure
	case !e.Done():
		return style.Running
	case e.Infeasible || e.Unconfirmed:
		return style.Warning
	default:
		return style.Muted
	}
}

func verdictInk(e *store.Experiment) style.ColorName {
	return cmp.Or(map[string]style.ColorName{"supported": style.Success, "refuted": style.Failure}[e.Verdict], style.Muted)
}

var (
	nameColumn = &column{
		title: "Experiment", width: 116, ink: always(style.Foreground), text: func(e *store.Experiment) string { return e.ID },
		key: func(e *store.Experiment, _ bool) sortKey { return sortKey{number: float64(e.Seq)} },
	}
	fitnessColumn = &column{title: "Fitness", width: 104, ink: always(style.Foreground), text: fitnessText, key: fitnessKey}
	statusColumn  = &column{title: "Status", width: 92, ink: statusInk, text: report.Standing}
	searchColumn  = &column{title: "Search", width: 84, ink: always(style.Muted), text: func(e *store.Experiment) string { return e.Search }}
	verdictColumn = &column{title: "Verdict", width: 92, ink: verdictInk, text: func(e *store.Experiment) string { return e.Verdict }}
	ageColumn     = &column{
		title: "Gen.", width: 58, ink: always(style.Muted), text: func(e *store.Experiment) string { return strconv.Itoa(e.Generation) },
		key: func(e *store.Experiment, _ bool) sortKey { return sortKey{number: float64(e.Generation)} },
	}
	gistColumn = &column{
		title: "What it tried", ink: always(style.Muted), text: func(e *store.Experiment) string { return plot.Shorten(report.Gist(e), 120) },
		key: func(e *store.Experiment, _ bool) sortKey {
			return sortKey{text: cmp.Or(e.Error, e.Title, string(e.Candidate))}
		},
	}
)

func fitnessText(e *store.Experiment) string {
	if e.Status != store.StatusScored {
		return ""
	}
	return report.Number(e.Fitness)
}

// fitnessKey puts the best first, then the infeasible, then those with no score.
func fitnessKey(e *store.Experiment, maximize bool) sortKey {
	score := e.Score(maximize)
	key := sortKey{number: score.Loss}
	if score.Failed {
		key.class = 2
	} else if score.Infeasible {
		key.class = 1
	}
	return key
}

// columnsOf leaves out the columns that would tell nothing about a run.
func columnsOf(s *store.Snapshot) []*column {
	columns := []*column{nameColumn, fitnessColumn, statusColumn}
	add := func(c *column, telling func(*store.Experiment) bool) {
		if slices.ContainsFunc(s.Experiments, telling) {
			columns = append(columns, c)
		}
	}
	add(searchColumn, func(e *store.Experiment) bool {
		return e.Search != "" && e.Search != s.Experiments[len(s.Experiments)-1].Search
	})
	add(ageColumn, func(e *store.Experiment) bool { return e.Generation > 0 })
	add(verdictColumn, func(e *store.Experiment) bool { return e.Verdict != "" })
	return append(columns, gistColumn)
}

// order is how the table is sorted.
type order struct {
	by       *column
	reversed bool
}

// sort keeps experiments with no score last in both directions, and ties in the order proposed.
func (o order) sort(rows []*store.Experiment, maximize bool) {
	type keyed struct {
		sortKey
		e *store.Experiment
	}
	keys := make([]keyed, len(rows))
	for i, e := range rows {
		if keys[i].e = e; o.by.key == nil {
			keys[i].text = o.by.text(e)
		} else {
			keys[i].sortKey = o.by.key(e, maximize)
		}
	}
	sign := 1
	if o.reversed {
		sign = -1
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if a.class != b.class {
			return a.class - b.class
		} else if a.number != b.number {
			return sign * cmp.Compare(a.number, b.number)
		}
		return cmp.Or(sign*strings.Compare(a.text, b.text), a.e.Seq-b.e.Seq)
	})
	for i := range keys {
		rows[i] = keys[i].e
	}
}
