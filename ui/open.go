package ui

import (
	"os"
	"path/filepath"

	"cultivar/core/importer"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/core/scaffold"
	"cultivar/ui/editor"
	"cultivar/ui/style"
)

// found is what a path that is opened or dropped turns out to be.
type found int

const (
	configFile found = iota
	projectFolder
	workflowFile
	peerTask
	// material is data or code that a project could be made from.
	material
)

func classify(path string) (found, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return 0, &jsonfile.Problem{File: path, Message: `not found; name a project's folder, or make one with "cultivar new"`}
	case info.IsDir():
		if _, err := os.Stat(filepath.Join(path, project.ConfigName)); err == nil {
			return projectFolder, nil
		}
		if importer.Detect(path) != "" {
			return peerTask, nil
		}
	case filepath.Base(path) != project.ConfigName && editor.IsWorkflow(path):
		return workflowFile, nil
	case filepath.Ext(path) == ".json":
		return configFile, nil
	}
	return material, nil
}

// begin shows the first page: what suits a path, or else the welcome page.
func (s *shell) begin(path string) {
	if path != "" {
		s.openPath(path)
	}
	if len(s.page.Objects) == 0 {
		s.showWelcome()
	}
}

// openPath does what suits a path, whether it was named, picked or dropped.
func (s *shell) openPath(path string) {
	path, _ = filepath.Abs(path) // without a working folder, classify fails too
	kind, err := classify(path)
	if err != nil {
		style.ShowError(s.window, "Cannot open it", err)
		return
	}
	switch kind {
	case projectFolder:
		s.leave(func() { s.openProject(filepath.Join(path, project.ConfigName)) })
	case configFile:
		s.leave(func() { s.openProject(path) })
	case workflowFile:
		s.openWorkflow(path)
	case peerTask:
		s.offerImport(path)
	case material:
		s.showWizard(path)
	}
}

func (s *shell) openWorkflow(file string) {
	if s.workspace == nil {
		config := filepath.Join(filepath.Dir(file), project.ConfigName)
		if _, err := os.Stat(config); err == nil {
			s.openProject(config)
		}
	}
	if s.workspace != nil {
		s.workspace.showView(workflowView)
		style.ShowError(s.window, "Cannot open the workflow", s.workspace.editor.Import(file))
		return
	}
	style.Ask(s.window, "Open a project first", filepath.Base(file)+" is a workflow. It says how to search, and a project says what for. "+
		"Open or make a project, then drop the file on it.", style.Choice{Label: "Close"})
}

func (s *shell) browse() { style.PickFolder(s.window, scaffold.Home(), s.openPath) }

func (s *shell) browseFile() { style.PickFile(s.window, "", s.openPath, ".json") }
