package breed

import (
	"cmp"
	"context"
	"fmt"

	"github.com/goccy/go-json"

	"cultivar/agents/hypothesis"
	"cultivar/agents/wiki"
	"cultivar/core/candidates"
	"cultivar/core/candidates/files"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

// Proposal is what a proposer answered.
type Proposal struct {
	Key             string // names the checkpoint of its acceptance
	Node            string
	Text            string
	Shown           wiki.Hits
	NeedsPrediction bool
}

// Express turns a proposal into the child's candidate and records its hypothesis,
// which it returns. A candidates.Rejection says why it will not be evaluated.
func (f *Family) Express(ctx context.Context, proposal Proposal) (claim string, err error) {
	if found, err := f.lab.Ledger.Load(proposal.Key, &claim); found || err != nil {
		return claim, err
	}
	// An operator's proposal is the kind's own; an agent's comes with a hypothesis.
	var envelope struct {
		Proposal json.RawMessage `json:"proposal"`
	}
	if f.breeder != nil && (json.Unmarshal([]byte(proposal.Text), &envelope) != nil || envelope.Proposal == nil) {
		envelope.Proposal, proposal.Text, proposal.NeedsPrediction = []byte(proposal.Text), "", false
	}
	h, cited, err := readHypothesis(proposal)
	if err != nil {
		return "", candidates.Rejection(err.Error())
	}
	var child candidates.Specimen
	if f.breeder != nil {
		child, err = f.breeder.Express(ctx, f.order(), envelope.Proposal)
	} else {
		child, err = f.expressCode(proposal.Node)
	}
	if err != nil {
		return "", err
	}
	var rejection error
	err = f.lab.Ledger.Do(func(book *ledger.Book) error {
		twin, err := book.Twin(child.Candidate)
		if rejection = f.refuseTwin(child, twin, book.Run.Pardoned); err != nil || rejection != nil {
			return err
		}
		_, err = book.Update(f.child.Seq, func(e *store.Experiment) {
			e.Candidate, e.Genome, e.Position = child.Candidate, child.Genome, child.Position
		})
		if err == nil && h.Claim != "" {
			err = lab.Declare(book, f.child.Seq, proposal.Node, h, cited)
		}
		return cmp.Or(err, book.Save(proposal.Key, h.Claim))
	})
	return h.Claim, cmp.Or(err, rejection)
}

func readHypothesis(proposal Proposal) (h hypothesis.Hypothesis, cited wiki.Hits, err error) {
	if proposal.Text == "" && !proposal.NeedsPrediction {
		return h, nil, nil
	}
	if h, err = hypothesis.Parse(proposal.Text); err != nil && proposal.NeedsPrediction {
		return h, nil, err
	}
	cited, err = proposal.Shown.Cited(append(h.Evidence, wiki.Citations(proposal.Text)...))
	return h, cited, err
}

func (f *Family) expressCode(node string) (child candidates.Specimen, err error) {
	candidate, rejection, err := f.lab.Prepare(f.child, node)
	if err != nil {
		return child, ledger.Fatal{Err: err}
	} else if rejection != "" {
		return child, candidates.Rejection(rejection)
	}
	if child.Candidate = candidate; f.position() != nil {
		child.Position = f.lab.Files.Realize(f.parent.Candidate, candidate, cmp.Or(f.best, f.parent).Candidate)
		if !f.canBorrow() { // or the first generation would teach every particle never to
			child.Position[files.Borrowing] = f.position()[files.Borrowing]
		}
	}
	return child, nil
}

// refuseTwin leaves twins of the same generation to the cache, since which of
// them comes first depends on the workers.
func (f *Family) refuseTwin(child candidates.Specimen, twin *store.Experiment, pardoned int) error {
	switch {
	case string(child.Candidate) == string(f.parent.Candidate):
		return candidates.Rejection("it is identical to its parent; change something")
	case twin != nil && twin.Seq < f.trial.Horizon && (twin.Status != store.StatusFailed || twin.Seq > pardoned):
		return candidates.Rejection(fmt.Sprintf("it is identical to %s, which %s; try something else", twin.ID, lab.Standing(twin)))
	}
	return nil
}
