package breed

import (
	"fmt"
	"strings"

	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/optimizers"
	"cultivar/sandbox/excerpt"
)

// The bounds of a packet.
const (
	failuresShown    = 4
	reflectionsShown = 2
	outcomesShown    = 3
	neighboursShown  = 4

	reflectionShown = 1800 // characters
)

// packet gathers what earlier experiments teach, under headings.
type packet struct {
	book     *ledger.Book
	sections []string
	err      error
}

// experience draws only on trials that were told before this one was proposed.
// Reflections stay within a lineage or a swarm's neighbourhood.
func (f *Family) experience(book *ledger.Book) (string, error) {
	p := &packet{book: book}
	failed := func(e *store.Experiment) bool { return e.Status == store.StatusFailed }
	scored := func(e *store.Experiment) bool { return e.Status == store.StatusScored }
	anyOf := func(*store.Experiment) bool { return true }
	if social := f.trial.Social; social != nil {
		p.add("Your last attempt", refs(social.Previous), anyOf, 1, true)
		p.add("Your best", refs(social.PersonalBest), anyOf, 1, false)
		p.add("The best of your neighbours", refs(social.LocalBest), anyOf, 1, true)
		p.add("The best of the swarm", refs(social.GlobalBest), anyOf, 1, false)
		p.add("Your neighbours' last attempts", refs(social.Neighbours...), anyOf, neighboursShown, true)
		if s := social.Shares; s != (optimizers.Shares{}) {
			p.sections = append(p.sections, fmt.Sprintf(
				"Your instructions come from momentum (%.0f%%), your best (%.0f%%), your neighbours' best (%.0f%%) and the swarm's best (%.0f%%).",
				100*s.Inertia, 100*s.Personal, 100*s.Local, 100*s.Global))
		}
	} else {
		p.add("Your recent failures", f.trial.Own, failed, failuresShown, false)
		p.add("What you learned before", f.trial.Own, scored, reflectionsShown, true)
		p.add("Other changes to this parent that failed", f.trial.Siblings, failed, failuresShown, false)
		p.add("Other changes to this parent", f.trial.Siblings, scored, outcomesShown, false)
	}
	return strings.Join(p.sections, "\n\n"), p.err
}

func refs(all ...optimizers.Ref) (seqs []int) {
	for _, ref := range all {
		if ref != 0 {
			seqs = append(seqs, int(ref))
		}
	}
	return seqs
}

func (p *packet) add(heading string, seqs []int, wanted func(*store.Experiment) bool, limit int, withReflection bool) {
	var entries []string
	for _, seq := range seqs {
		if p.err != nil || len(entries) == limit {
			break
		}
		var e *store.Experiment
		if e, p.err = p.book.Get(seq); p.err == nil && wanted(e) {
			entries = append(entries, p.entry(e, withReflection))
		}
	}
	if len(entries) > 0 {
		p.sections = append(p.sections, heading+":\n"+strings.Join(entries, "\n"))
	}
}

func (p *packet) entry(e *store.Experiment, withReflection bool) string {
	entry := "- " + e.ID + " " + lab.Standing(e) + "."
	if e.Title != "" {
		entry += fmt.Sprintf(" Hypothesis (%s): %s", e.Verdict, e.Title)
	}
	if !withReflection {
		return entry
	}
	var notes []store.Note
	notes, p.err = p.book.NotesOf(e.Seq)
	for _, note := range notes {
		if note.Reflection != "" {
			entry += "\n  Reflection: " + excerpt.Ends(strings.TrimSpace(note.Reflection), reflectionShown)
		}
	}
	return entry
}
