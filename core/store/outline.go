package store

import (
	"slices"
	"sync"
	"time"
)

// outlines stand for the older experiments of a long run, in about 80 bytes each.
type outlines struct {
	rows    []outline // from Seq 1
	parents []int     // of every row
	models  map[traits]*Experiment
	shelf   *shelf
}

type outline struct {
	// model has what the experiment shares with many others.
	model                                 *Experiment
	fitness, usd                          float64
	elapsed                               time.Duration
	tokens, evaluation                    int
	generation, slot, parentsAt, parentsN int32
}

type traits struct {
	status                    Status
	search, operator, verdict string
	infeasible, unconfirmed   bool
}

// reserve makes room for more rows.
func (o *outlines) reserve(reader *Reader, more int) {
	if o.shelf == nil {
		o.models, o.shelf = map[traits]*Experiment{}, &shelf{reader: reader, fetched: map[int]*Experiment{}}
	}
	o.rows = slices.Grow(o.rows, more)
}

func (o *outlines) add(e *Experiment) { o.rows = append(o.rows, o.outline(e)) }

func (o *outlines) outline(e *Experiment) outline {
	row := outline{
		model: e, fitness: e.Fitness, usd: e.RunUSD, elapsed: e.Elapsed, tokens: e.RunTokens, evaluation: e.Evaluation,
		generation: int32(e.Generation), slot: int32(e.Slot), parentsAt: int32(len(o.parents)), parentsN: int32(len(e.Parents)),
	}
	o.parents = append(o.parents, e.Parents...)
	if e.Inherited || e.Retired != "" { // there are few of these
		return row
	}
	t := traits{e.Status, e.Search, e.Operator, e.Verdict, e.Infeasible, e.Unconfirmed}
	if o.models[t] == nil {
		o.models[t] = &Experiment{Status: t.status, Search: t.search, Operator: t.operator, Verdict: t.verdict, Infeasible: t.infeasible, Unconfirmed: t.unconfirmed}
	}
	row.model = o.models[t]
	return row
}

// fill turns a copy of a row's model into its experiment's outline.
func (o *outlines) fill(seq int, e *Experiment) {
	row := &o.rows[seq-1]
	e.Seq, e.Fitness, e.Parents = seq, row.fitness, o.parents[row.parentsAt:][:row.parentsN:row.parentsN]
	e.Generation, e.Slot = int(row.generation), int(row.slot)
	e.Evaluation, e.Elapsed, e.RunTokens, e.RunUSD = row.evaluation, row.elapsed, row.tokens, row.usd
}

// shelf reads older experiments, and keeps the last few thousand that were asked for by number.
type shelf struct {
	reader  *Reader
	mutex   sync.Mutex
	fetched map[int]*Experiment
}

func (s *shelf) fetch(run, seq int) (e *Experiment, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if e = s.fetched[seq]; e != nil {
		return e, nil
	}
	if len(s.fetched) >= feedHolds {
		clear(s.fetched)
	}
	e, err = s.reader.Experiment(run, seq)
	s.fetched[seq] = e
	return e, err
}

func (s *shelf) forget(seq int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.fetched, seq)
}

// page returns some experiments from a sequence number on, none beyond last. Where
// the record cannot be read it stops short, and fetch then says why.
func (s *shelf) page(run, seq, last int) []*Experiment {
	const size = 1024
	page, _ := s.reader.experiments("key >= ? AND key <= ? ORDER BY key", key(run, seq), key(run, min(last, seq+size)))
	return page
}
