package core

import (
	"cmp"
	"context"
	"errors"

	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/project"
	"cultivar/core/store"
)

// errand returns the work of a command that needs no run going, or nil for the others.
func (e *Engine) errand(ctx context.Context, command Command) func() error {
	switch command := command.(type) {
	case Annotate:
		return e.onRun(ctx, command.Project, command.Run, func(_ context.Context, l *lab.Lab) error {
			return l.Ledger.Commit(func(book *ledger.Book) (err error) {
				if command.Hint != "" {
					err = cmp.Or(book.AddHint(command.Hint), book.Note(command.Seq, store.Note{Hint: command.Hint}))
				}
				if command.Comment != "" {
					err = cmp.Or(err, book.Note(command.Seq, store.Note{Comment: command.Comment}))
				}
				return err
			})
		})
	case Reevaluate:
		return e.onRun(ctx, command.Project, command.Run, func(ctx context.Context, l *lab.Lab) error {
			_, err := l.Reevaluate(ctx, command.Seq)
			return err
		})
	}
	return nil
}

// onRun does work in the lab of the run that is going, or else in one of its own.
func (e *Engine) onRun(ctx context.Context, p *project.Project, run int, work func(context.Context, *lab.Lab) error) func() error {
	if s := e.session; s != nil && s.lab.Project.Root == p.Root {
		if s.lab.Ledger.Run().ID != run {
			return func() error { return ErrBusy }
		}
		return func() error { return s.visit(work) }
	}
	return func() error {
		setup, err := prepare(p, nil)
		if err != nil {
			return err
		}
		defer setup.close()
		writer, err := store.OpenWriter(p.Root)
		if err != nil {
			return err
		}
		journal, err := writer.Reopen(run)
		if err == nil {
			err = inLab(setup.Bench, journal, e.show, func(l *lab.Lab) error { return work(ctx, l) })
		}
		return errors.Join(err, writer.Close())
	}
}

// inLab opens a lab on a journal for the length of one piece of work.
func inLab(bench lab.Bench, journal *store.Journal, console func(Line), work func(*lab.Lab) error) error {
	book, err := ledger.Open(journal)
	if err != nil {
		return err
	}
	l, err := lab.Open(bench, book, console)
	if err == nil {
		err = work(l)
		err = cmp.Or(err, l.Close())
	}
	return cmp.Or(err, book.Close())
}
