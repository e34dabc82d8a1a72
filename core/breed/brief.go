package breed

import (
	"context"
	"fmt"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/agents/hypothesis"
	"cultivar/agents/wiki"
	"cultivar/core/candidates/files"
	"cultivar/core/jsonfile"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/store"
)

// proposalKey is the field of a structured reply that holds the kind's own proposal.
const proposalKey = "proposal"

// Briefing is what an agent is told before it proposes.
type Briefing struct {
	Instruction  string
	Experience   string
	Hint         string
	Format       string // how to reply
	Schema       json.RawMessage
	Conversation string // its lineage's, if it has one
}

// Brief prepares the briefing. A person's hint is taken once, and kept under key.
func (f *Family) Brief(ctx context.Context, key string, shown wiki.Hits) (b Briefing, err error) {
	if f.breeder != nil {
		b.Instruction, b.Schema, err = f.briefOnKind(ctx, shown)
		b.Format = "Reply with JSON: your hypothesis, the direction and least size of the change that you predict, and the proposal."
	} else {
		b.Instruction, err = f.briefOnCode()
		b.Format = "Make the change in the files now, and do not run the evaluator.\n" + hypothesis.Instructions
	}
	if err != nil {
		return b, err
	}
	err = f.lab.Ledger.Do(func(book *ledger.Book) (err error) {
		if b.Experience, err = f.experience(book); err != nil || f.attempt > 1 {
			return err
		}
		if len(f.trial.Own) > 0 {
			notes, err := book.NotesOf(f.trial.Own[0])
			if err != nil {
				return err
			}
			b.Conversation = lab.LastConversation(notes)
		}
		if found, err := book.Load(key, &b.Hint); found || err != nil {
			return err
		}
		if b.Hint, err = book.TakeHints(); b.Hint != "" {
			err = book.Save(key, b.Hint)
		}
		return err
	})
	b.Hint = strings.TrimSpace(f.lab.Project.BranchHint + "\n" + b.Hint)
	return b, err
}

func (f *Family) briefOnKind(ctx context.Context, shown wiki.Hits) (string, json.RawMessage, error) {
	text, own, err := f.breeder.Brief(ctx, f.order())
	if err != nil {
		return "", nil, err
	}
	schema := hypothesis.Schema(shown.IDs(), nil)
	var outline struct {
		Required []string `json:"required"`
	}
	if err := json.Unmarshal(schema, &outline); err != nil {
		return "", nil, err
	}
	if schema, err = jsonfile.Set(schema, []string{"properties", proposalKey}, own); err == nil {
		schema, err = jsonfile.Set(schema, []string{"required"}, append(outline.Required, proposalKey))
	}
	return text, schema, err
}

func (f *Family) briefOnCode() (string, error) {
	switch position := f.position(); {
	case position != nil:
		instructions, borrows := files.Instruct(position, f.canBorrow())
		text := "This folder holds the parent program. Change it as follows.\n" + instructions
		if !borrows {
			return text, nil
		}
		return f.withCode(text+"\n\nThe best program", f.best)
	case f.donor != nil:
		text := "This folder holds the parent program. Combine it with the strongest ideas of a second program"
		if f.trial.Mutate {
			text += ", then add one change of your own"
		}
		return f.withCode(text+".\n\nThe second program", f.donor)
	}
	return "This folder holds the parent program. Make one change to it that you expect to improve its score.", nil
}

func (f *Family) withCode(text string, e *store.Experiment) (string, error) {
	code, err := f.lab.Code(e)
	return fmt.Sprintf("%s %s:\n\n%s", text, lab.Standing(e), code), err
}

// Outcome tells a proposer what came of its experiment.
func Outcome(l *lab.Lab, seq int) (string, error) {
	e, err := l.Ledger.Get(seq)
	if err != nil {
		return "", err
	}
	text := "Your candidate " + lab.Standing(e) + "."
	if len(e.Parents) > 0 {
		parent, err := l.Ledger.Get(e.Parents[0])
		if err != nil {
			return "", err
		}
		text += " Its parent " + lab.Standing(parent) + "."
	}
	if e.Verdict != "" {
		text += " The verdict on your hypothesis: " + e.Verdict + "."
	}
	feedback, err := l.Feedback(e)
	if feedback != "" && e.Status == store.StatusScored {
		text += "\nThe evaluator said: " + feedback
	}
	return text, err
}
