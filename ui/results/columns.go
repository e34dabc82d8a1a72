package results

import (
	"cmp"
	"strconv"

	"cultivar/core/report"
	"cultivar/core/store"
	"cultivar/sandbox/excerpt"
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
		title: "What it tried", ink: always(style.Muted), text: func(e *store.Experiment) string { return excerpt.Start(report.Gist(e), 120) },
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
		if s.Find(telling) != 0 {
			columns = append(columns, c)
		}
	}
	add(searchColumn, func(e *store.Experiment) bool {
		return e.Search != "" && e.Search != s.At(s.Len()).Search
	})
	add(ageColumn, func(e *store.Experiment) bool { return e.Generation > 0 })
	add(verdictColumn, func(e *store.Experiment) bool { return e.Verdict != "" })
	return append(columns, gistColumn)
}
