package results

import (
	"cmp"
	"slices"
	"strings"

	"cultivar/core/report"
	"cultivar/core/report/figure"
	"cultivar/core/store"
)

// listing is the experiments that pass the filter, in the table's order.
type listing struct {
	snapshot  *store.Snapshot
	rows      []int32             // sequence numbers
	molecules []*store.Experiment // the best among the rows
	matches   []bool              // by Seq; nil if there is no filter
	columns   []*column
	ranking   figure.Ranking
}

func list(s *store.Snapshot, f filter, o order) *listing {
	l := &listing{snapshot: s, columns: columnsOf(s), ranking: figure.Rank(s)}
	experiments, molecules := s.Outlines(), report.HasMolecules(s.Run)
	if molecules || o.by == gistColumn || f.readsDetails() {
		experiments = s.All()
	}
	if f != nil {
		l.matches = make([]bool, s.Len()+1)
	}
	keys := make([]keyedRow, 0, s.Len())
	for e := range experiments {
		if !f.passes(e) {
			continue
		}
		if keys = append(keys, keyedRow{o.keyOf(e, s.Run.Maximize), int32(e.Seq)}); f != nil {
			l.matches[e.Seq] = true
		}
		if molecules {
			l.molecules = append(l.molecules, e)
		}
	}
	ranked := figure.Ranked(l.molecules, s.Run.Maximize)
	l.rows, l.molecules = o.sort(keys), slices.Clone(ranked[:min(len(ranked), moleculesShown)])
	return l
}

func (l *listing) rowOf(seq int) int { return slices.Index(l.rows, int32(seq)) }

// order is how the table is sorted.
type order struct {
	by       *column
	reversed bool
}

type keyedRow struct {
	sortKey
	seq int32
}

func (o order) keyOf(e *store.Experiment, maximize bool) sortKey {
	if o.by.key == nil {
		return sortKey{text: o.by.text(e)}
	}
	return o.by.key(e, maximize)
}

// sort keeps experiments with no score last in both directions, and ties in the order proposed.
func (o order) sort(keys []keyedRow) []int32 {
	sign := 1
	if o.reversed {
		sign = -1
	}
	slices.SortFunc(keys, func(a, b keyedRow) int {
		if a.class != b.class {
			return a.class - b.class
		} else if a.number != b.number {
			return sign * cmp.Compare(a.number, b.number)
		}
		return cmp.Or(sign*strings.Compare(a.text, b.text), int(a.seq-b.seq))
	})
	rows := make([]int32, len(keys))
	for i := range keys {
		rows[i] = keys[i].seq
	}
	return rows
}
