// Package editor is the Workflow view: a palette, the node canvas and an inspector.
package editor

import (
	"context"
	"io"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"cultivar/core"
	"cultivar/core/nodes"
	"cultivar/core/project"
	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/ui/camera"
	"cultivar/ui/editor/board"
	"cultivar/ui/editor/inspector"
	"cultivar/ui/style"
)

// Options tie an Editor to the window around it. Window, Do and Permit are required.
type Options struct {
	Window fyne.Window
	Do     style.Dispatcher
	// Permit calls next if the user trusts the project to run programs.
	Permit func(next func())
	// Send passes a command to the engine, and must not block.
	Send func(core.Command)
	// Chart is shown under the inspector once there is a run.
	Chart fyne.CanvasObject
	// Console gets the log of a node that is tried alone.
	Console io.Writer
	OnDirty func(dirty bool)
	// OnSaved is given the project, whose config changes when a template is saved as a copy.
	OnSaved func(*project.Project)
}

// Editor is the view. Its methods belong to the UI goroutine.
type Editor struct {
	widget.BaseWidget
	options Options
	catalog workflow.Catalog

	project  *project.Project
	document *edit.Document
	level    workflow.Path // the body that is open
	cameras  map[workflow.Path]camera.Camera
	dirty    bool
	// stored is the workflow as it was on disk when it was last read or saved.
	stored string
	// unreadable is why the file did not load. Saving would replace what is in it, so nothing may be edited.
	unreadable error
	proposal   *proposal

	status      core.Status
	problems    []workflow.Problem
	breakpoints map[workflow.Path]bool
	validation  style.Loader[[]workflow.Problem]
	trial       style.Loader[inspector.Trial]
	asking      style.Loader[edit.Proposal]
	recovery    *recovery

	actions   []action
	board     *board.Board
	inspector *inspector.Inspector
	chrome
}

// New returns an editor with no project.
func New(options Options) *Editor {
	e := &Editor{options: options, catalog: nodes.Catalog(), cameras: map[workflow.Path]camera.Camera{}}
	e.document = edit.NewDocument(e.catalog, &workflow.Graph{})
	e.validation.Do, e.trial.Do, e.asking.Do = options.Do, options.Do, options.Do
	e.board = board.New(host{e}, e.catalog)
	e.inspector = inspector.New(host{e}, options.Window, options.Do, e.catalog)
	e.actions = e.listActions()
	e.buildChrome()
	e.ExtendBaseWidget(e)
	return e
}

// Graph returns the workflow as it is now. It must not be changed.
func (e *Editor) Graph() *workflow.Graph { return e.document.Graph() }

// Focus gives the canvas the keyboard.
func (e *Editor) Focus() { e.options.Window.Canvas().Focus(e.board) }

// shown is the workflow on the canvas: the document's, or what a proposal would make of it.
func (e *Editor) shown() *workflow.Graph {
	if e.proposal != nil {
		return e.proposal.graph
	}
	return e.Graph()
}

func (e *Editor) shownLevel() *workflow.Graph { return edit.Level(e.shown(), e.level) }

// edit makes a change to the open level as one step, or says why it cannot.
func (e *Editor) edit(name string, change func(*edit.Draft) error) bool {
	return e.editAs(edit.Step{Name: name, Level: e.level}, change)
}

func (e *Editor) editAs(step edit.Step, change func(*edit.Draft) error) bool {
	done := e.attempt(step, change)
	e.display()
	return done
}

func (e *Editor) attempt(step edit.Step, change func(*edit.Draft) error) bool {
	var err error
	switch {
	case e.unreadable != nil:
		err = errUnreadable
	case e.proposal != nil:
		err = errProposalOpen
	default:
		err = e.document.Edit(step, change)
	}
	if err != nil {
		e.board.Say(err.Error())
	}
	return err == nil
}

// display brings the whole view up to date with the document.
func (e *Editor) display() {
	e.displayGraph()
	e.inspect()
}

func (e *Editor) displayGraph() {
	if e.shownLevel() == nil { // the open body is gone
		for e.shownLevel() == nil {
			e.level = e.level.Parent()
		}
		e.board.Select()
		defer e.board.Fit()
	}
	e.board.DisplayRemoved(e.removedByProposal())
	e.board.Display(e.shownLevel())
	e.showStatus()
	e.noteChanges()
	e.refreshChrome()
	e.validate()
}

func (e *Editor) subject() inspector.Subject {
	return inspector.Subject{
		Project: e.project, Graph: e.shown(), Level: e.level,
		IDs: e.board.Selection(), Wire: e.board.SelectedWire(), Broken: e.board.Diagram().Broken,
	}
}

func (e *Editor) inspect() {
	if e.project != nil {
		e.inspector.Inspect(e.subject())
	}
	e.showChart()
}

func (e *Editor) validate() {
	project, graph := e.project, e.shown()
	if project == nil {
		return
	}
	e.validation.Load(func(context.Context) ([]workflow.Problem, error) { return core.Problems(project, graph), nil },
		func(problems []workflow.Problem, err error) {
			if err != nil {
				problems = []workflow.Problem{{Message: err.Error()}}
			}
			e.problems = problems
			e.inspector.SetProblems(problems)
			e.showStatus()
			e.refreshChrome()
		})
}

// enter opens a level where it was left, or else fitted.
func (e *Editor) enter(level workflow.Path) {
	if level == e.level {
		return
	}
	e.cameras[e.level], e.level = e.board.Camera, level
	e.board.Select()
	e.display()
	if left, visited := e.cameras[e.level]; visited && left.Viewport == e.board.Viewport {
		e.board.Camera = left
		e.board.Moved()
	} else {
		e.board.Fit()
	}
}

// Reveal selects the node at a path, and brings it into view.
func (e *Editor) Reveal(path workflow.Path) {
	node := e.shown().Find(path)
	if node == nil {
		return
	}
	e.enter(path.Parent())
	e.board.Select(node.ID)
	if e.board.Zoom < 0.5 {
		e.board.FrameSelection()
	}
	e.board.RevealSelection()
	e.Focus()
}

// open goes into a node's body, or else to its settings.
func (e *Editor) open(id string) {
	if box := e.board.Diagram().Box(id); box.Node.Body == nil && box.Spec.NewBody != nil {
		e.edit("Add a body", func(d *edit.Draft) error {
			d.Update([]string{id}, func(node *workflow.Node) { node.Body = box.Spec.NewBody() })
			return nil
		})
	}
	if e.shownLevel().Node(id).Body != nil {
		e.enter(e.level.Child(id))
		e.Focus()
		return
	}
	e.board.Select(id)
	e.showPanel(inspectorPanel, true)
	e.inspector.FocusSettings()
}

// travel undoes or redoes, in view.
func (e *Editor) travel(verb string, move func() (edit.Step, bool)) {
	if e.proposal != nil {
		e.closeProposal()
		return
	}
	if step, moved := move(); moved {
		e.display()
		if edit.Level(e.Graph(), step.Level) != nil {
			e.enter(step.Level)
		}
		e.board.Say(verb + ": " + step.Name)
	}
}

// host is the editor as its canvas and its inspector see it.
type host struct{ *Editor }

func (h host) Edit(name string, change func(*edit.Draft) error) bool { return h.edit(name, change) }
func (h host) Open(id string)                                        { h.open(id) }
func (h host) Search(spot board.Spot)                                { h.searchTypes(spot) }
func (h host) ShowMenu(absolute fyne.Position)                       { h.showContextMenu(absolute) }
func (h host) Pressed(key fyne.KeyName, held fyne.KeyModifier) bool  { return h.press(chord{key, held}) }
func (h host) Perform(label string)                                  { h.action(label).perform() }

func (h host) SelectionChanged() {
	h.document.Seal()
	h.inspect()
}

func (h host) Amend(step edit.Step, change func(*edit.Draft) error) bool {
	done := h.attempt(step, change)
	h.displayGraph()
	h.inspector.Follow(h.subject())
	return done
}
