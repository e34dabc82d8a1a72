package ui

import (
	"bytes"
	"errors"
	"path/filepath"

	"fyne.io/fyne/v2"
	"github.com/google/renameio/v2"

	"cultivar/core/report"
	"cultivar/core/store"
	"cultivar/core/terminal"
	"cultivar/ui/style"
)

var formatNames = map[string]string{
	"html": "Web Page (HTML)…", "pdf": "PDF…", "md": "Markdown…", "csv": "Table of Experiments (CSV)…", "json": "JSON…",
	report.SDF: "Molecules (SDF)…",
}

func (w *workspace) exportMenu() (items []*fyne.MenuItem) {
	for _, format := range report.FormatsFor(w.project.Candidate.Kind) {
		items = append(items, w.shell.item(formatNames[format], nil, w.phase.state != "", func() {
			style.PickSave(w.window, w.project.Path("report."+format), func(file string) { w.export(format, file) })
		}))
	}
	return items
}

func (w *workspace) export(format, file string) {
	p, run := w.project, w.state.Latest.ID
	if w.state.Shown != nil {
		run = w.state.Shown.Run.ID
	}
	w.background("The report was not written", func() error {
		reader, err := store.OpenReader(p.Root)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		if err := errors.Join(report.Write(&text, format, p, reader, run), reader.Close()); err != nil {
			return err
		}
		return renameio.WriteFile(file, text.Bytes(), 0o644)
	}, func() {
		w.shell.toasts.show("Saved "+filepath.Base(file), style.Choice{Label: "Open", Do: func() {
			w.background("Cannot open the report", func() error { return terminal.Show(file) }, nil)
		}})
	})
}
