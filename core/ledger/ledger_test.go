package ledger_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"cultivar/core/ledger"
	"cultivar/core/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open returns a new run's ledger, and a function that counts what readers see of it.
func open(t *testing.T) (*ledger.Ledger, func() int) {
	root := t.TempDir()
	writer, err := store.OpenWriter(root)
	must(t, err)
	t.Cleanup(func() { writer.Close() })
	journal, err := writer.Create(store.Run{})
	must(t, err)
	must(t, journal.Commit())
	l, err := ledger.Open(journal)
	must(t, err)
	t.Cleanup(func() { l.Close() })
	reader, err := store.OpenReader(root)
	must(t, err)
	t.Cleanup(func() { reader.Close() })
	return l, func() int {
		runs, err := reader.Runs()
		if err != nil {
			t.Error(err)
			return 0
		}
		return runs[0].Experiments
	}
}

func TestEveryCommitIsOnDiskWhenItReturns(t *testing.T) {
	l, committed := open(t)
	var workers sync.WaitGroup
	for worker := range 16 {
		workers.Go(func() {
			for range 20 {
				e := &store.Experiment{ID: fmt.Sprint(worker)}
				if err := l.Commit(func(book *ledger.Book) error { return book.Add(e) }); err != nil || committed() < e.Seq {
					t.Errorf("experiment %d is not committed: %v", e.Seq, err)
				}
			}
		})
	}
	workers.Wait()
}

func TestAChangeThatPanicsIsNeverCommitted(t *testing.T) {
	l, committed := open(t)
	func() {
		defer func() { _ = recover() }()
		_ = l.Do(func(book *ledger.Book) error {
			must(t, book.Add(&store.Experiment{ID: "half"}))
			panic("midway")
		})
	}()
	if err := l.Commit(func(*ledger.Book) error { return nil }); !errors.As(err, new(ledger.Fatal)) || committed() != 0 {
		t.Errorf("the next commit gave %v, and left %d experiments", err, committed())
	}
}

func TestAHeldRunShowsItsOldestReason(t *testing.T) {
	l, _ := open(t)
	must(t, l.Commit(func(book *ledger.Book) error {
		book.Hold("first question")
		book.Hold("second question")
		return nil
	}))
	if shown := l.Run().Message; shown != "first question" {
		t.Errorf("it shows %q, but an answer goes to the first", shown)
	}
}
