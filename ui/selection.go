package ui

import (
	"context"
	"path/filepath"

	"cultivar/core"
	"cultivar/core/store"
	"cultivar/core/terminal"
	"cultivar/sandbox/paths"
	"cultivar/ui/prefs"
)

// selection returns the experiment that all views share, or nil.
func (w *workspace) selection() *store.Experiment {
	if w.state.Shown == nil {
		return nil
	}
	return w.state.Shown.At(w.selected)
}

func (w *workspace) selectedInResults(e *store.Experiment) {
	if w.selected, w.revealed = 0, false; e == nil {
		w.console.Select("")
		return
	}
	w.selected = e.Seq
	w.console.Select(e.ID)
}

// selectedInFiles selects the newest experiment whose folder holds a file.
func (w *workspace) selectedInFiles(name string) {
	shown := w.state.Shown
	if w.revealed = true; shown == nil {
		return
	}
	w.finder.Load(func(ctx context.Context) (holder *store.Experiment, _ error) {
		for e := range shown.All() {
			if ctx.Err() != nil {
				break
			} else if e.Dir != "" && paths.Within(name, e.Dir) {
				holder = e
			}
		}
		return holder, nil
	}, func(holder *store.Experiment, _ error) {
		if holder != nil && w.state.Shown != nil && w.state.Shown.Run.ID == shown.Run.ID {
			w.results.Select(holder.Seq)
			w.selectedInResults(holder)
			w.revealed = true
		}
	})
}

func (w *workspace) revealSelection() {
	if e := w.selection(); e != nil && e.Dir != "" && !w.revealed && !w.files.Dirty() {
		w.files.Reveal(e.Dir)
	}
	w.revealed = true
}

func (w *workspace) showFiles(dir string) {
	if relative, err := filepath.Rel(w.project.Root, w.project.Path(dir)); err == nil {
		w.revealed = true
		w.showView(filesView)
		w.files.Reveal(relative)
	}
}

// showExperiment opens Results, on an experiment unless seq is 0.
func (w *workspace) showExperiment(seq int) {
	w.showView(resultsView)
	if w.state.Shown != nil && w.state.Shown.At(seq) != nil {
		w.results.Select(seq)
		w.selectedInResults(w.state.Shown.At(seq))
	}
}

func (w *workspace) showBest() {
	if w.state.Shown != nil && w.state.Shown.Run.ID == w.state.Latest.ID {
		w.showExperiment(w.state.Latest.Best)
		return
	}
	w.session.Show(0)
	w.showView(resultsView)
}

func (w *workspace) openTerminal(dir string, command ...string) {
	choice := prefs.Terminal()
	w.background("Cannot open a terminal", func() error { return terminal.Open(choice, dir, command...) }, nil)
}

func (w *workspace) openSelectionInTerminal() {
	e, p, dir := w.selection(), w.project, w.project.Root
	switch {
	case w.current == filesView:
		w.openTerminal(w.files.Dir())
	case w.current == resultsView && e != nil:
		run := w.state.Shown.Run.ID
		w.background("Cannot make the experiment's folder", func() (err error) {
			dir, err = core.Folder(p, run, e)
			return err
		}, func() { w.openTerminal(dir) })
	default:
		w.openTerminal(dir)
	}
}

func (w *workspace) reveal() {
	root := w.project.Root
	w.background("Cannot open the file manager", func() error { return terminal.Reveal(root) }, nil)
}
