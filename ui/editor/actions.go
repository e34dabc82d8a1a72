package editor

import (
	"fyne.io/fyne/v2"

	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/ui/camera"
	"cultivar/ui/editor/board"
	"cultivar/ui/editor/inspector"
)

// The labels of the actions that have buttons.
const (
	addAction       = "Add a node…"
	undoAction      = "Undo"
	redoAction      = "Redo"
	arrangeAction   = "Tidy up"
	fitAction       = "Fit everything"
	findAction      = "Find a node…"
	problemAction   = "Go to the next problem"
	askAction       = "Ask the agent for a change…"
	paletteAction   = "Palette"
	inspectorAction = "Inspector"
)

// menus is a set of the menus that list an action.
type menus int

const (
	inMain menus = 1 << iota
	onNodes
	onWire
	onCanvas
)

// action is one thing that the editor can do, by key, menu or button.
type action struct {
	label   string // empty for a line in the menus
	keys    []chord
	menus   menus
	enabled func() bool
	checked func() bool
	do      func()
}

func (a action) perform() {
	if a.enabled() {
		a.do()
	}
}

func (e *Editor) action(label string) action {
	for _, action := range e.actions {
		if action.label == label {
			return action
		}
	}
	panic("the editor has no action " + label)
}

func (e *Editor) opened() bool       { return e.project != nil && e.unreadable == nil }
func (e *Editor) someSelected() bool { return len(e.board.Selection()) > 0 }
func (e *Editor) oneSelected() bool  { return e.selectedNode() != nil }

func (e *Editor) listActions() (all []action) {
	for _, group := range [][]action{e.addingActions(), e.nodeActions(), e.clipboardActions(), e.selectingActions(), e.wholeActions(), e.viewActions()} {
		all = append(append(all, group...), action{})
	}
	return all
}

func keys(chords ...chord) []chord { return chords }

func (e *Editor) addingActions() []action {
	note := func() {
		at, _ := e.board.Pointer()
		e.add(e.catalog["note"], board.Spot{At: at})
		e.inspector.FocusSettings()
	}
	return []action{
		{addAction, keys(bare(fyne.KeyTab), shift(fyne.KeyA)), inMain | onCanvas | onWire, e.opened, nil, func() { e.searchTypes(e.nextSpot(true)) }},
		{"Add a note", keys(bare(fyne.KeyN)), onCanvas, e.opened, nil, note},
		{askAction, keys(command(fyne.KeyK)), inMain | onCanvas, e.opened, nil, e.askForWish},
	}
}

func (e *Editor) nodeActions() []action {
	const both = inMain | onNodes
	hasBody := func() bool { return e.oneSelected() && e.selectedNode().Body != nil }
	open := func() { e.open(e.selectedNode().ID) }
	rename := func() {
		e.showPanel(inspectorPanel, true)
		e.inspector.FocusName()
	}
	return []action{
		{inspector.OpenAction, keys(bare(fyne.KeyReturn)), onNodes, hasBody, nil, open},
		{"Edit settings", keys(bare(fyne.KeyReturn), bare(fyne.KeyEnter)), 0, e.oneSelected, nil, open},
		{"Rename", keys(bare(fyne.KeyF2)), onNodes, e.oneSelected, nil, rename},
		{"Connect to…", keys(bare(fyne.KeyC)), onNodes, e.oneSelected, nil, e.connectByKeyboard},
		{inspector.TryAction, keys(bare(fyne.KeyT)), both, e.oneSelected, nil, e.trySelected},
		{"Breakpoint", keys(bare(fyne.KeyB), bare(fyne.KeyF9)), both, e.someSelected, nil, e.toggle("Breakpoint", func(n *workflow.Node) *bool { return &n.Breakpoint })},
		{"Disable or enable", keys(bare(fyne.KeyD), command(fyne.KeyB)), both, e.someSelected, nil, e.toggle("Disable", func(n *workflow.Node) *bool { return &n.Disabled })},
		{"Flip ports", keys(bare(fyne.KeyF)), onNodes, e.someSelected, nil, e.toggle("Flip", func(n *workflow.Node) *bool { return &n.Flip })},
		{inspector.FoldAction, keys(command(fyne.KeyG)), both, e.someSelected, nil, e.fold},
	}
}

func (e *Editor) clipboardActions() []action {
	deletable := func() bool { return e.someSelected() || e.board.SelectedWire() != nil }
	canUndo := func() bool { return e.document.CanUndo() || e.proposal != nil }
	return []action{
		{undoAction, keys(command(fyne.KeyZ)), 0, canUndo, nil, func() { e.travel("Undone", e.document.Undo) }},
		{redoAction, keys(chord{fyne.KeyZ, fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift}, command(fyne.KeyY)), 0, e.opened, nil, func() { e.travel("Redone", e.document.Redo) }},
		{"Cut", keys(command(fyne.KeyX)), onNodes, e.someSelected, nil, e.cutSelection},
		{"Copy", keys(command(fyne.KeyC)), onNodes, e.someSelected, nil, e.copySelection},
		{"Paste", keys(command(fyne.KeyV)), onCanvas, e.opened, nil, e.paste},
		{inspector.DuplicateAction, keys(command(fyne.KeyD)), inMain | onNodes, e.someSelected, nil, e.duplicate},
		{inspector.DeleteAction, keys(bare(fyne.KeyDelete), bare(fyne.KeyBackspace)), onNodes | onWire, deletable, nil, e.deleteSelection},
		{"Delete and reconnect", keys(command(fyne.KeyDelete), command(fyne.KeyBackspace)), onNodes, e.someSelected, nil, e.onSelection("Delete", (*edit.Draft).Dissolve)},
	}
}

func (e *Editor) selectingActions() []action {
	return []action{
		{"Select all", keys(command(fyne.KeyA)), onCanvas, e.opened, nil, e.selectAll},
		{"Select what leads here", keys(bare(fyne.KeyLeftBracket)), onNodes, e.someSelected, nil, e.selectReach(true)},
		{"Select what follows", keys(bare(fyne.KeyRightBracket)), onNodes, e.someSelected, nil, e.selectReach(false)},
		{findAction, keys(command(fyne.KeyF)), onCanvas, e.opened, nil, e.find},
		{problemAction, keys(bare(fyne.KeyF8)), inMain, e.opened, nil, e.nextProblem},
	}
}

func (e *Editor) wholeActions() []action {
	return []action{
		{arrangeAction, keys(bare(fyne.KeyL)), inMain | onCanvas, e.opened, nil, e.arrange},
		{inspector.MendAction, nil, 0, e.opened, nil, func() { e.disconnect(e.board.Diagram().Broken...) }},
		{"Save", keys(command(fyne.KeyS)), 0, e.opened, nil, e.saveOrSay},
		{"Start from a template…", nil, inMain, e.opened, nil, e.chooseTemplate},
		{"Import a workflow…", nil, inMain, e.opened, nil, e.pickImport},
		{"Export the workflow…", nil, inMain, e.opened, nil, e.pickExport},
	}
}

func (e *Editor) viewActions() []action {
	panel := func(label, name string) action {
		return action{label, nil, inMain, e.opened, func() bool { return shows(name) }, func() { e.showPanel(name, !shows(name)) }}
	}
	minimap := func() {
		e.board.Minimap = !e.board.Minimap
		preferences().SetBool(minimapShown, e.board.Minimap)
		e.board.Refresh()
	}
	wheelZooms := func() bool { return preferences().Bool(camera.WheelZoomsKey) }
	return []action{
		{fitAction, keys(bare(fyne.Key1)), inMain | onCanvas, e.opened, nil, e.board.Fit},
		{"Fit the selection", keys(bare(fyne.KeyPeriod)), 0, e.opened, nil, e.board.FrameSelection},
		panel(paletteAction, palettePanel),
		panel(inspectorAction, inspectorPanel),
		{"Minimap", keys(bare(fyne.KeyM)), inMain | onCanvas, e.opened, func() bool { return shows(minimapShown) }, minimap},
		{"The wheel zooms", nil, inMain | onCanvas, e.opened, wheelZooms, func() { preferences().SetBool(camera.WheelZoomsKey, !wheelZooms()) }},
	}
}
