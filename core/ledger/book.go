package ledger

import (
	"crypto/sha256"
	"time"

	"cultivar/core/evaluate"
	"cultivar/core/store"
)

// Book is a run's state. Only a function given to a Ledger may touch it.
type Book struct {
	*store.Journal

	cache    map[fingerprint]cached // candidate to experiment
	best     *store.Experiment
	reserved int // evaluations promised and not yet ended
	promised Allowance
	calls    int // in flight

	holds   []string  // why the run is paused
	counted time.Time // Run.Elapsed is up to date as of then
}

type cached struct {
	seq    int32
	scored bool
}

type fingerprint [16]byte

func fingerprintOf(candidate []byte) fingerprint {
	sum := sha256.Sum256(candidate)
	return fingerprint(sum[:16])
}

func openBook(journal *store.Journal) (*Book, error) {
	b := &Book{Journal: journal, cache: map[fingerprint]cached{}, counted: time.Now()}
	return b, b.EachExperiment(b.Run.ID, func(e *store.Experiment) {
		b.remember(e)
		if e.Reserved {
			b.reserved++
		}
		if e.Seq == b.Run.Best {
			b.best = e
		}
	})
}

func (b *Book) remember(e *store.Experiment) {
	if len(e.Candidate) == 0 {
		return
	}
	key := fingerprintOf(e.Candidate)
	if known := b.cache[key]; known.seq == 0 || e.Done() && !e.Free && !known.scored {
		b.cache[key] = cached{int32(e.Seq), e.Status == store.StatusScored}
	}
}

// Twin returns the experiment that already has a candidate, or nil.
func (b *Book) Twin(candidate []byte) (*store.Experiment, error) {
	key := fingerprintOf(candidate)
	seq := int(b.cache[key].seq)
	if seq == 0 {
		return nil, nil
	}
	twin, err := b.Get(seq)
	if err == nil && string(twin.Candidate) != string(candidate) { // it has been edited since
		delete(b.cache, key)
		return nil, nil
	}
	return twin, err
}

// Seen reports whether a candidate that never changes is in the record.
func (b *Book) Seen(candidate []byte) bool { return b.cache[fingerprintOf(candidate)].seq != 0 }

// Distinct counts the different candidates in the record.
func (b *Book) Distinct() int { return len(b.cache) }

// Best returns the best experiment so far, or nil. It must not be changed.
func (b *Book) Best() *store.Experiment { return b.best }

// FirstFailure says why the run's first experiment failed, or returns "".
func (b *Book) FirstFailure() string {
	if e, err := b.Get(1); err == nil {
		return e.Error
	}
	return ""
}

// Add records an experiment as it is.
func (b *Book) Add(e *store.Experiment) error {
	if err := b.Journal.Add(e); err != nil {
		return err
	}
	b.remember(e)
	b.consider(e)
	return nil
}

// AddCopy records an experiment that takes another's place in the cache.
func (b *Book) AddCopy(e *store.Experiment) error {
	delete(b.cache, fingerprintOf(e.Candidate))
	return b.Add(e)
}

// Update changes an experiment, keeping the cache and the best in step.
func (b *Book) Update(seq int, change func(*store.Experiment)) (*store.Experiment, error) {
	e, err := b.Journal.Update(seq, change)
	if err != nil {
		return nil, err
	}
	b.remember(e)
	if seq == b.Run.Best && (!b.eligible(e) || b.Better(b.best, e)) {
		b.best, b.Run.Best, b.Run.BestFitness = nil, 0, 0
		return e, b.EachExperiment(b.Run.ID, b.consider)
	}
	b.consider(e)
	return e, nil
}

// Better reports whether one experiment ranks strictly above another.
func (b *Book) Better(e, other *store.Experiment) bool {
	return e.Score(b.Run.Maximize).Better(other.Score(b.Run.Maximize))
}

// eligible leaves out inherited scores where this run has its own baseline,
// since another evaluator may have given them.
func (b *Book) eligible(e *store.Experiment) bool {
	stale := e.Inherited && b.Run.Baseline != 0 && len(e.Candidate) == 0
	return e.Status == store.StatusScored && !e.Unconfirmed && !stale
}

// consider gives a tie to the earlier proposal, whichever worker ends first.
func (b *Book) consider(e *store.Experiment) {
	if b.eligible(e) && (b.best == nil || b.Better(e, b.best) || e.Seq <= b.best.Seq && !b.Better(b.best, e)) {
		b.best, b.Run.Best, b.Run.BestFitness = new(*e), e.Seq, e.Fitness
	}
}

// Apply gives an experiment its result, and the run's totals at this moment.
func (b *Book) Apply(e *store.Experiment, result evaluate.Result) {
	e.Status, e.Fitness = store.StatusScored, result.Fitness
	if result.Failed() {
		e.Status, e.Fitness = store.StatusFailed, 0
	}
	e.Infeasible, e.Cause, e.Error, e.Metrics = result.Infeasible, result.Cause, result.Error, result.Metrics
	e.Unsealed, e.Duration = result.Unsealed, result.Duration
	e.Elapsed, e.RunTokens, e.RunUSD = b.Now(), b.Run.Tokens, b.Run.USD
}

// Reject fails an experiment without evaluating it, at no cost to the budget.
func (b *Book) Reject(seq int, reason string) (*store.Experiment, error) {
	return b.Update(seq, func(e *store.Experiment) {
		b.Apply(e, evaluate.Result{Cause: evaluate.CauseRejected, Error: reason})
		b.Waive(e)
	})
}

// Note adds to an experiment's evidence.
func (b *Book) Note(seq int, note store.Note) error {
	note.Time = time.Now()
	return b.AddNote(seq, note)
}

// NotesOf returns an experiment's evidence.
func (b *Book) NotesOf(seq int) ([]store.Note, error) { return b.Notes(b.Run.ID, seq) }
