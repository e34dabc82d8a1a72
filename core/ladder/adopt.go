package ladder

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"cultivar/core/evaluate"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/sandbox/excerpt"
)

const titleLength = 160

// Adopt returns the run's experiment for a folder, relative to root, first
// recording it and its ancestors if need be. What an earlier run has is
// inherited. Anything else is read from its history and, unless it is a baseline
// or the run is an import, takes one evaluation of the budget.
func Adopt(book *ledger.Book, root, dir string) (*store.Experiment, error) {
	return adoption{book, root, map[string]bool{}}.adopt(dir)
}

type adoption struct {
	book    *ledger.Book
	root    string
	pending map[string]bool // histories may name each other as parents
}

func (a adoption) adopt(dir string) (*store.Experiment, error) {
	e, err := a.book.ExperimentAt(a.book.Run.ID, dir)
	if !errors.Is(err, store.ErrNotFound) {
		return e, err
	}
	a.pending[dir] = true
	history := LoadHistory(filepath.Join(a.root, dir))
	e, parents, err := a.inherit(dir)
	if errors.Is(err, store.ErrNotFound) {
		e = &store.Experiment{Status: store.StatusPending, Dir: dir, Search: filepath.Dir(dir)}
		parents, err = []string{FindParent(a.root, dir, history.Text(KeyParent))}, nil
	}
	if err != nil {
		return nil, err
	}
	for _, parent := range parents {
		if parent != "" && !a.pending[parent] {
			found, err := a.adopt(parent)
			if err != nil {
				return nil, err
			}
			e.Parents = append(e.Parents, found.Seq)
		}
	}
	delete(a.pending, dir)
	return e, a.add(e, history)
}

func (a adoption) add(e *store.Experiment, history History) error {
	position, named := Parse(filepath.Base(e.Dir))
	if e.ID = filepath.ToSlash(e.Dir); named && position.Dir() == e.Dir {
		e.ID = position.Name()
	}
	if !e.Inherited {
		if !named || position.Level > 0 {
			if err := a.book.Reserve(e); err != nil {
				return err
			}
		}
		history.Describe(a.book, e)
	}
	return a.book.Add(e)
}

// inherit copies a folder's experiment from the last run that had it.
func (a adoption) inherit(dir string) (e *store.Experiment, parents []string, err error) {
	run, err := a.book.LastRunAt(dir)
	if err != nil {
		return nil, nil, err
	}
	if e, err = a.book.ExperimentAt(run, dir); err != nil {
		return nil, nil, err
	}
	for _, seq := range e.Parents {
		parent, err := a.book.Experiment(run, seq)
		if err != nil {
			return nil, nil, err
		}
		parents = append(parents, parent.Dir)
	}
	e.Origin, e.Inherited, e.Parents, e.Candidate = &store.Origin{Run: run, Seq: e.Seq}, true, nil, nil
	e.Reserved, e.Evaluation, e.Elapsed, e.RunTokens, e.RunUSD = false, 0, 0, 0, 0
	return e, parents, nil
}

// Describe copies into an experiment what its history says. The score counts only
// where the app has none of its own, as when a script evaluated it.
func (h History) Describe(book *ledger.Book, e *store.Experiment) {
	e.Improved = h.Improved()
	if hypothesis := h.Text(KeyHypothesis); hypothesis != "" && e.Verdict == "" {
		e.Title = Title(hypothesis)
	}
	score, scored, evaluated := h.Metric()
	if !evaluated || len(e.Candidate) > 0 || e.Free || scored && e.Status == store.StatusScored && score == e.Fitness {
		return
	}
	result := evaluate.Result{Fitness: score, Infeasible: h[KeyInfeasible] == true, Unsealed: true}
	if e.Unconfirmed = h[KeyUnconfirmed] == true; !scored {
		result.Cause, result.Error = evaluate.CauseNoResult, cmp.Or(h.Text(KeyError), "its history holds no score")
	}
	if e.Scripted && !e.Reserved && !scored && !e.Done() { // it was charged as it began
		book.Run.Failures++
	}
	if book.Apply(e, result); e.Reserved {
		book.Charge(e)
	}
}

// boldText leaves a power such as x**2 alone.
var boldText = regexp.MustCompile(`(^|\s)\*\*(\S[^*\n]*)\*\*`)

// Title shortens a hypothesis to one line.
func Title(text string) string {
	text = text[:min(len(text), 5*titleLength)] // more than the title can use, in any script
	if strings.Contains(text, "**") {
		text = boldText.ReplaceAllString(text, "$1$2")
	}
	text = strings.TrimLeft(text, "#* \n")
	return excerpt.Start(strings.Join(strings.Fields(strings.TrimPrefix(text, "Hypothesis:")), " "), titleLength)
}
