package ui

import (
	"path/filepath"

	"cultivar/core/importer"
	"cultivar/core/project"
	"cultivar/core/scaffold"
	"cultivar/ui/markdown"
	"cultivar/ui/style"
)

// offerImport makes a project of another tool's task, which is left as it is.
func (s *shell) offerImport(task string) {
	format := importer.Detect(task)
	folder := style.NewFolderEntry(s.window, scaffold.FreeFolder(filepath.Base(task)))
	body := style.Column(style.Margin,
		style.NewParagraph(filepath.Base(task)+" is a task for "+format+". It can be copied into a new project.", style.Foreground),
		style.Field("Folder for the project", folder, ""))
	style.ShowDialog(s.window, "Import from "+format, style.DialogWidth+60, body, style.Cancel, style.Choice{Label: "Import", Do: func() {
		dir := folder.Path()
		style.Go(s.do, func() (importer.Notes, error) { return importer.Import(task, dir) }, func(notes importer.Notes, err error) {
			if style.ShowError(s.window, "The task was not imported", err); err == nil {
				s.leave(func() { s.showImported(dir, notes.String()) })
			}
		})
	}})
}

func (s *shell) showImported(dir, notes string) {
	s.openProject(filepath.Join(dir, project.ConfigName))
	page := markdown.Page{Source: []byte(notes), Follow: func(string) {}}.View(s.do)
	style.ShowDialog(s.window, "Imported", 680, style.Boxed(page, 360), style.Choice{Label: "Close"})
}
