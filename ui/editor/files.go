package editor

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"cultivar/core"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/style"
)

// SetProject shows a project's workflow. For the project that is open, unsaved
// edits stay, and so does their history unless the file has changed.
func (e *Editor) SetProject(p *project.Project) error {
	sameProject := e.project != nil && e.project.File == p.File
	graph, stored, err := load(p)
	if sameProject && (e.dirty || stored == e.stored) {
		e.project = p
		e.display()
		return nil
	}
	if e.stored = stored; err == nil {
		edit.Unpile(e.catalog, graph)
	}
	e.unreadable = err
	if err != nil {
		graph = &workflow.Graph{}
	}
	e.Close()
	e.project, e.document, e.level, e.proposal, e.problems = p, edit.NewDocument(e.catalog, graph), "", nil, nil
	if !sameProject {
		e.SetStatus(core.Status{})
	}
	clear(e.cameras)
	e.hideBanner()
	if err != nil {
		e.showBanner(style.Failure, "The workflow cannot be read: "+err.Error(),
			style.NewButton("Read it again", "", e.Reread))
	}
	if e.recovery = (&recovery{file: p.StatePath(recoveryName)}); err == nil {
		e.recover()
	}
	e.board.Select()
	e.display()
	e.board.Fit()
	return err
}

// load also returns a text that changes whenever the stored workflow does.
func load(p *project.Project) (graph *workflow.Graph, stored string, err error) {
	if graph, err = core.LoadWorkflow(p); err != nil {
		return nil, err.Error(), err
	}
	text, err := jsonfile.Marshal(graph)
	return graph, string(text), err
}

func (e *Editor) stale() bool {
	_, stored, _ := load(e.project) // a file that cannot be read has changed too
	return stored != e.stored
}

// Reread shows any change that was made to the workflow's file elsewhere, unless there are unsaved edits.
func (e *Editor) Reread() {
	if e.project != nil && !e.dirty && e.stale() {
		_ = e.SetProject(e.project) // a failure shows in the banner
	}
}

// Dirty reports whether there are changes that are not saved.
func (e *Editor) Dirty() bool { return e.document.Dirty() }

func (e *Editor) noteChanges() {
	if e.recovery != nil {
		e.recovery.keep(e.Graph(), e.Dirty())
	}
	e.sendBreakpoints()
	if e.dirty != e.Dirty() {
		if e.dirty = e.Dirty(); e.options.OnDirty != nil {
			e.options.OnDirty(e.dirty)
		}
	}
}

// SaveThen writes the workflow if it has changed, and calls next unless that failed or was called off.
func (e *Editor) SaveThen(next func()) {
	write := func() {
		err := e.write()
		if style.ShowError(e.options.Window, "The workflow was not saved", err); err == nil {
			next()
		}
	}
	switch {
	case !e.Dirty():
		next()
	case e.stale():
		style.AskToReplace(e.options.Window, "The workflow", write)
	default:
		write()
	}
}

func (e *Editor) write() error {
	saved, err := core.SaveWorkflow(e.project, e.Graph())
	if err != nil {
		return err
	}
	e.project = saved
	_, e.stored, _ = load(saved) // if it cannot be read back, the next save asks
	e.document.MarkSaved()
	if e.proposal == nil && !e.waiting {
		e.hideBanner()
	}
	e.noteChanges()
	e.refreshChrome()
	if e.options.OnSaved != nil {
		e.options.OnSaved(saved)
	}
	return nil
}

// Discard returns to the workflow as it was last saved. That too can be undone.
func (e *Editor) Discard() {
	e.proposal = nil
	e.document.Revert()
	e.hideBanner()
	e.display()
}

// Close stops what goes on in the background. Unsaved changes stay for recovery.
func (e *Editor) Close() {
	e.validation.Cancel()
	e.trial.Cancel()
	e.asking.Cancel()
	if e.recovery != nil {
		e.recovery.flush()
	}
}

func (e *Editor) recover() {
	if _, err := os.Stat(e.recovery.file); err != nil {
		return
	}
	graph, err := workflow.Load(e.recovery.file)
	if err != nil {
		e.showBanner(style.Warning, "Unsaved changes could not be recovered: "+err.Error(), e.dismissButton())
		return
	}
	e.recovery.kept = graph
	if e.document.Replace(edit.Step{Name: "Recover"}, graph); e.Dirty() {
		e.showBanner(style.Warning, "Changes that were never saved have been recovered.",
			style.NewButton("Discard them", "", e.Discard), style.NewButton("Keep them", "", e.hideBanner))
	}
}

// IsWorkflow reports whether a file holds a workflow, and is not a project's config.
func IsWorkflow(file string) bool {
	data, err := jsonfile.Read(file)
	if err != nil || filepath.Base(file) == project.ConfigName {
		return false
	}
	members, _ := jsonfile.Members(data) // none unless it is an object
	for _, member := range members {
		if member.Key == "evaluator" || member.Key == "candidate" || member.Key == "root_dir" {
			return false
		}
	}
	graph, err := workflow.Parse(file, data)
	return err == nil && len(graph.Nodes) > 0
}

// Import replaces the workflow by the one in a file, as a step that can be undone.
func (e *Editor) Import(file string) error {
	graph, err := workflow.Load(file)
	switch {
	case err != nil:
		return err
	case len(graph.Nodes) == 0:
		return &jsonfile.Problem{File: file, Message: `it has no "nodes", so it is not a workflow`}
	case e.project == nil:
		return errors.New("open a project first; a workflow runs on one")
	case e.unreadable != nil:
		return errUnreadable
	}
	edit.Unpile(e.catalog, graph)
	e.replace("Import", graph)
	return nil
}

func (e *Editor) replace(name string, graph *workflow.Graph) {
	e.closeProposal()
	e.enter("")
	clear(e.cameras)
	e.board.Select()
	e.document.Replace(edit.Step{Name: name}, graph)
	e.display()
	e.board.Fit()
	if e.board.Diagram().Crowded() {
		e.board.Say("Some nodes overlap. Press L to tidy up.")
	}
}

// template returns a template in the variant that suits a project.
func template(p *project.Project, name string) (*workflow.Graph, error) {
	using, err := p.With(name, "workflow")
	if err != nil {
		return nil, err
	}
	return core.LoadWorkflow(using)
}

func (e *Editor) chooseTemplate() {
	var options []option
	for _, name := range core.Templates() {
		graph, err := template(e.project, name)
		if err != nil {
			continue
		}
		var steps []string
		for _, box := range layout.Measure(e.catalog, graph).Boxes {
			if box.Shape == layout.Card {
				steps = append(steps, box.Spec.NodeTitle(box.Node))
			}
		}
		options = append(options, option{style.IconWorkflow, style.Accent, name, strings.Join(steps, ", "), "", func() { e.replace("Template", graph) }})
	}
	e.choose("Replace the workflow by a template", e.chooserPlace(), options)
}

func (e *Editor) pickImport() {
	style.PickFile(e.options.Window, e.project.Root, func(file string) {
		style.ShowError(e.options.Window, "The workflow was not imported", e.Import(file))
	}, ".json")
}

func (e *Editor) pickExport() {
	style.PickSave(e.options.Window, filepath.Join(e.project.Root, "my-workflow.json"), func(file string) {
		style.ShowError(e.options.Window, "The workflow was not exported", e.Graph().Save(file))
	})
}

func (e *Editor) saveOrSay() { e.SaveThen(func() {}) }
