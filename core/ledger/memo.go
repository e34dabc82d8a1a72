package ledger

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/goccy/go-json"
)

// Save keeps a value under a name until it is dropped.
func (b *Book) Save(name string, value any) error {
	state, err := json.Marshal(value)
	if err == nil {
		b.SaveCheckpoint(name, state)
	}
	return err
}

// Load fills a value from Save, and reports whether there was one.
func (b *Book) Load(name string, value any) (bool, error) {
	state, err := b.Checkpoint(name)
	if err != nil || state == nil {
		return false, err
	}
	if err := json.Unmarshal(state, value); err != nil {
		return false, fmt.Errorf("checkpoint %q: %w", name, err)
	}
	return true, nil
}

// Load is Book.Load, from outside.
func (l *Ledger) Load(name string, value any) (bool, error) {
	return Read(l, func(b *Book) (bool, error) { return b.Load(name, value) })
}

// Drop forgets the values whose names begin with a prefix.
func (l *Ledger) Drop(prefix string) error {
	return l.Do(func(b *Book) error {
		b.DropCheckpoints(prefix)
		return nil
	})
}

const hintsKey = "hints"

// AddHint keeps a person's hint for the next proposal.
func (b *Book) AddHint(hint string) error {
	earlier, err := b.TakeHints()
	return cmp.Or(err, b.Save(hintsKey, strings.TrimSpace(earlier+"\n"+hint)))
}

// TakeHints returns the hints that no proposal has had yet.
func (b *Book) TakeHints() (hints string, err error) {
	if found, err := b.Load(hintsKey, &hints); err != nil || !found {
		return "", err
	}
	b.DropCheckpoints(hintsKey)
	return hints, nil
}
