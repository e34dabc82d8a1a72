package ui

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"cultivar/ui/prefs"
	"cultivar/ui/style"
)

var separator = fyne.NewMenuItemSeparator

func keys(key fyne.KeyName, more fyne.KeyModifier) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault | more}
}

// item guards its action, because Fyne fires shortcuts of disabled items, and under dialogs.
func (s *shell) item(label string, shortcut fyne.Shortcut, enabled bool, action func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Shortcut: shortcut, Disabled: !enabled, Action: func() {
		if enabled && !s.modal() {
			action()
		}
	}}
}

func submenu(label string, items []*fyne.MenuItem) *fyne.MenuItem {
	if len(items) == 0 {
		return &fyne.MenuItem{Label: label, Disabled: true, Action: func() {}}
	}
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("", items...)}
}

func (s *shell) buildMenu() {
	quit := &fyne.MenuItem{Label: "Quit", IsQuit: true, Shortcut: keys(fyne.KeyQ, 0), Action: s.quit}
	menus := []*fyne.Menu{fyne.NewMenu("File", append(s.projectMenu(), separator(), quit)...), s.editMenu(), s.viewMenu()}
	if w := s.workspace; w != nil {
		menus = append(menus, fyne.NewMenu("Workflow", w.inWorkflowView(w.editor.Menu())...), w.runMenu())
	}
	manual := fyne.NewMenuItem("Manual", s.showManual)
	s.window.SetMainMenu(fyne.NewMainMenu(append(menus, fyne.NewMenu("Help", s.item("Tour of This View", nil, true, s.showTour), manual))...))
}

func (s *shell) projectMenu() []*fyne.MenuItem {
	w, open := s.workspace, s.workspace != nil
	var recent, formats []*fyne.MenuItem
	for _, file := range prefs.Recent() {
		recent = append(recent, s.item(style.ShortPath(filepath.Dir(file)), nil, true, func() { s.openPath(file) }))
	}
	if open {
		formats = w.exportMenu()
	}
	return []*fyne.MenuItem{
		s.item("New Project…", keys(fyne.KeyN, 0), true, func() { s.showWizard("") }),
		s.item("Open Project…", keys(fyne.KeyO, 0), true, s.browse),
		s.item("Open Config or Workflow…", keys(fyne.KeyO, fyne.KeyModifierShift), true, s.browseFile),
		submenu("Open Recent", recent),
		separator(),
		s.item("Save", keys(fyne.KeyS, 0), open || s.settings != nil, s.save),
		submenu("Export Report", formats),
		s.item("Open in Terminal", keys(fyne.KeyT, 0), open, func() { w.openSelectionInTerminal() }),
		s.item("Show in File Manager", nil, open, func() { w.reveal() }),
		separator(),
		s.item("Settings…", keys(fyne.KeyComma, 0), s.wizard == nil, s.showSettings),
		s.item("Close Project", keys(fyne.KeyW, 0), open, func() { s.leave(s.showWelcome) }),
	}
}

func (s *shell) save() {
	if s.workspace != nil {
		s.workspace.saveThen(func() {})
	} else {
		s.settings.SaveThen(func() {})
	}
}

// editMenu passes its shortcuts on, since a menu gets them before the text field that has the keyboard.
func (s *shell) editMenu() *fyne.Menu {
	clipboard := fyne.CurrentApp().Clipboard()
	forward := func(label string, shortcut fyne.Shortcut) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Shortcut: shortcut, Action: func() { s.forward(shortcut) }}
	}
	redo := forward("Redo", &fyne.ShortcutRedo{})
	redo.Shortcut = keys(fyne.KeyZ, fyne.KeyModifierShift)
	return fyne.NewMenu("Edit",
		forward("Undo", &fyne.ShortcutUndo{}), redo, separator(),
		forward("Cut", &fyne.ShortcutCut{Clipboard: clipboard}),
		forward("Copy", &fyne.ShortcutCopy{Clipboard: clipboard}),
		forward("Paste", &fyne.ShortcutPaste{Clipboard: clipboard}),
		forward("Select All", &fyne.ShortcutSelectAll{}), separator(),
		s.item("Find", keys(fyne.KeyF, 0), s.workspace != nil, func() { s.workspace.shortcut(keys(fyne.KeyF, 0)) }),
	)
}

func (s *shell) forward(shortcut fyne.Shortcut) {
	if focused, ok := s.window.Canvas().Focused().(fyne.Shortcutable); ok {
		focused.TypedShortcut(shortcut)
	} else if s.workspace != nil && !s.modal() {
		s.workspace.shortcut(shortcut)
	}
}

func (s *shell) viewMenu() *fyne.Menu {
	w, open := s.workspace, s.workspace != nil
	var items, themes []*fyne.MenuItem
	for v, key := range []fyne.KeyName{fyne.Key1, fyne.Key2, fyne.Key3, fyne.Key4} {
		items = append(items, s.item(viewNames[v], keys(key, 0), open, func() { w.showView(view(v)) }))
	}
	for _, theme := range []style.Theme{style.SystemTheme, style.LightTheme, style.DarkTheme} {
		themes = append(themes, fyne.NewMenuItem(string(theme), func() { prefs.SetTheme(theme) }))
	}
	return fyne.NewMenu("View", append(items, separator(),
		s.item("Console", keys(fyne.KeyJ, 0), open, func() { w.console.Toggle() }), submenu("Appearance", themes))...)
}

func (w *workspace) runMenu() *fyne.Menu {
	s, now := w.shell, w.phase
	return fyne.NewMenu("Run",
		s.item(now.runLabel(), keys(fyne.KeyReturn, 0), now.canRun(), w.run),
		s.item("New Run", keys(fyne.KeyReturn, fyne.KeyModifierShift), now.canRun() && !now.canStop(), w.runAfresh),
		separator(),
		s.item("Pause", keys(fyne.KeyP, 0), now.canPause(), w.pause),
		s.item("Step", keys(fyne.KeyP, fyne.KeyModifierShift), now.canStep(), w.step),
		s.item("Stop", keys(fyne.KeyReturn, fyne.KeyModifierAlt), now.canStop(), w.stop),
		separator(),
		s.item("Check the Project…", nil, !now.state.Live(), w.check),
	)
}

// inWorkflowView returns copies of the editor's items that first bring it into view.
func (w *workspace) inWorkflowView(items []*fyne.MenuItem) []*fyne.MenuItem {
	items = slices.Clone(items)
	for i, original := range items {
		item := *original
		if item.Action != nil {
			item.Action = w.shell.item("", nil, !item.Disabled, func() {
				w.showView(workflowView)
				original.Action()
				w.shell.buildMenu() // it may have ticked an item
			}).Action
		}
		if item.ChildMenu != nil {
			item.ChildMenu = fyne.NewMenu("", w.inWorkflowView(item.ChildMenu.Items)...)
		}
		items[i] = &item
	}
	return items
}
