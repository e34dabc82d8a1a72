package lab

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"cultivar/agents/bandit"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

const banditKey = "models"

// pickModel lets the bandit choose among the project's models. An experiment keeps
// its model until it is scored, so that the result is one model's work.
func (c *call) pickModel(book *ledger.Book) (string, error) {
	arms := c.agent.Config().Arms()
	if c.Model != "" || len(arms) < 2 {
		return c.Model, nil
	}
	notes, err := book.NotesOf(c.Seq)
	if err != nil {
		return "", err
	}
	for _, note := range slices.Backward(notes) {
		if c.Seq != 0 && note.Call != nil && slices.ContainsFunc(arms, func(arm bandit.Arm) bool { return arm.Name == note.Call.Model }) {
			return note.Call.Model, nil
		}
	}
	var state bandit.State
	_, err = book.Load(banditKey, &state)
	return state.Pick(arms, rand.New(rand.NewPCG(uint64(book.Run.Seed), uint64(c.Seq)<<32|uint64(book.Run.Calls)))), err
}

// reward tells the bandit what came of the calls since an experiment's previous evaluation.
func (l *Lab) reward(book *ledger.Book, e *store.Experiment) error {
	if !l.Paid {
		return nil
	}
	if agent, err := l.agent(); err != nil || len(agent.Config().Arms()) < 2 {
		return err
	}
	notes, err := book.NotesOf(e.Seq)
	model, outcome := "", bandit.Outcome{Improved: e.Improved, USD: new(0.0)}
	for _, note := range slices.Backward(notes) {
		if note.Evaluation != nil && model != "" {
			break
		}
		if note.Call == nil {
			continue
		}
		model = note.Call.Model
		outcome.Tokens += note.Call.Tokens
		if note.Call.USD == nil || outcome.USD == nil {
			outcome.USD = nil
		} else {
			*outcome.USD += *note.Call.USD
		}
	}
	if err != nil || model == "" {
		return err
	}
	var state bandit.State
	_, err = book.Load(banditKey, &state)
	state.Observe(model, outcome)
	return cmp.Or(err, book.Save(banditKey, state))
}

// Abandon fails an experiment that will not be evaluated, unless it has a result.
func (l *Lab) Abandon(book *ledger.Book, seq int, reason string) (*store.Experiment, error) {
	e, err := book.Get(seq)
	if err != nil || e.Done() {
		return e, err
	}
	if e, err = book.Reject(seq, reason); err != nil {
		return nil, err
	}
	l.announce(book, e)
	return e, l.reward(book, e)
}
