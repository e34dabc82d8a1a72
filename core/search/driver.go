package search

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"

	"cultivar/core/candidates"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/optimizers"
)

// Trials are saved with their candidates, under names that must never change.
func init() {
	gob.RegisterName("point", optimizers.Point{})
	gob.RegisterName("guided", optimizers.Guided{})
}

// driver is a search under way.
type driver struct {
	Search
	progress
	strategy    optimizers.Strategy[any]
	sampler     candidates.Sampler // nil if the space has none
	maximize    bool
	budget      int
	foreignTwin bool // a trial waits for an experiment that is not this search's
}

// progress is a search's checkpoint.
type progress struct {
	Method   string // the settings that a strategy's state depends on
	Strategy []byte
	Waiting  []optimizers.Proposal[any] // asked for, and not yet affordable
	Trials   []*Trial                   // not yet told
	Recent   []told

	Earlier int // the run's evaluations when it began
	Used    int // evaluations
	Repeats int // proposals in a row that the record already had
	Barren  int // trials in a row that came to no evaluation
	Retired int // retirements seen
	Ending  string

	Best      int
	BestScore optimizers.Score
	Tally     tally
	Sparse    bool
	Archive   map[int]float64 // the least loss at each niche, in a sparse search
}

func newDriver(s Search) (*driver, error) {
	run := s.Lab.Ledger.Run()
	d := &driver{Search: s, maximize: run.Maximize, budget: run.Budget.Evaluations}
	d.sampler, _ = s.Space.(candidates.Sampler)
	method := fmt.Sprint(s.Settings.Algorithm, s.Settings.Async, s.Body == nil)
	var earlier int
	state, err := ledger.Read(s.Lab.Ledger, func(book *ledger.Book) ([]byte, error) {
		earlier = book.Run.Evaluations
		return book.Checkpoint(s.Key)
	})
	if err != nil {
		return nil, err
	}
	if state == nil {
		d.Method, d.Earlier = method, earlier
	} else if err := gob.NewDecoder(bytes.NewReader(state)).Decode(&d.progress); err != nil {
		return nil, ledger.Fatal{Err: err}
	}
	d.Settings.Budget = d.allowance()
	if d.strategy, err = s.Space.Search(d.Settings); err != nil || state == nil {
		return d, err
	}
	if d.Method != method {
		return nil, ledger.Fatal{Err: errSettings}
	}
	if err := d.strategy.UnmarshalBinary(d.Strategy); err != nil {
		return nil, ledger.Fatal{Err: fmt.Errorf("%w (%w)", errSettings, err)}
	}
	for _, trial := range d.Trials {
		trial.ended = s.Body == nil
	}
	return d, nil
}

// allowance is how many evaluations the search can plan on, or 0 if there is no limit.
func (d *driver) allowance() int {
	if left := max(1, d.budget-d.Earlier); d.budget > 0 && (d.Evaluations == 0 || left < d.Evaluations) {
		return left
	}
	return d.Evaluations
}

func (d *driver) save(book *ledger.Book) (err error) {
	if d.Strategy, err = d.strategy.MarshalBinary(); err != nil {
		return err
	}
	var state bytes.Buffer
	if err := gob.NewEncoder(&state).Encode(&d.progress); err != nil {
		return err
	}
	book.SaveCheckpoint(d.Key, state.Bytes())
	return nil
}

// over reports whether nothing is left to do.
func (d *driver) over() bool { return d.Ending != "" && len(d.Trials) == 0 }

// blocked reports whether some trial has yet to end.
func (d *driver) blocked() bool {
	return d.foreignTwin || slices.ContainsFunc(d.Trials, func(t *Trial) bool { return !t.ended && !t.Twin })
}

func (d *driver) unlaunched() bool {
	return slices.ContainsFunc(d.Trials, func(t *Trial) bool { return !t.started && !t.ended && !t.Twin })
}

func (d *driver) end(reason string) {
	if d.Ending == "" {
		d.Ending, d.Waiting = reason, nil
	}
}

// ask returns the strategy's next proposal, unless the search's own limits forbid it.
func (d *driver) ask() (optimizers.Proposal[any], bool) {
	if d.Ending != "" {
		return optimizers.Proposal[any]{}, false
	}
	proposal, ok := d.strategy.Ask()
	if ok && d.Generations > 0 && proposal.Generation >= d.Generations {
		d.end(fmt.Sprintf("It ran its %d generations.", d.Generations))
		return proposal, false
	}
	return proposal, ok
}

func (d *driver) newExperiment(book *ledger.Book, proposal optimizers.Proposal[any]) *store.Experiment {
	e := &store.Experiment{
		ID: lab.ExperimentID(book.NextSeq()), Status: store.StatusPending, Search: d.Label, Operator: proposal.Operator,
		Generation: proposal.Generation, Slot: proposal.Slot, Lineage: proposal.Lineage,
	}
	for _, parent := range proposal.Parents {
		if !slices.Contains(e.Parents, int(parent)) {
			e.Parents = append(e.Parents, int(parent))
		}
	}
	if len(e.Parents) == 0 && d.Parent != 0 {
		e.Parents = []int{d.Parent}
	}
	return e
}
