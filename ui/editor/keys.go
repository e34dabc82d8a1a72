package editor

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"cultivar/ui/camera"
)

// chord is a key with the modifiers held.
type chord struct {
	key  fyne.KeyName
	held fyne.KeyModifier
}

func bare(key fyne.KeyName) chord    { return chord{key, 0} }
func shift(key fyne.KeyName) chord   { return chord{key, fyne.KeyModifierShift} }
func command(key fyne.KeyName) chord { return chord{key, fyne.KeyModifierShortcutDefault} }

func (c chord) shortcut() fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: c.key, Modifier: c.held}
}

func (a action) tip() string {
	label := strings.TrimSuffix(a.label, "…")
	if len(a.keys) == 0 {
		return label
	}
	name := string(a.keys[0].key)
	if a.keys[0].held&fyne.KeyModifierShift != 0 {
		name = "Shift+" + name
	}
	if camera.Commands(a.keys[0].held) {
		name = camera.CommandName + "+" + name
	}
	return label + " (" + name + ")"
}

// TypedShortcut carries out a shortcut on the canvas. It implements fyne.Shortcutable.
func (e *Editor) TypedShortcut(shortcut fyne.Shortcut) {
	if keyed, ok := shortcut.(fyne.KeyboardShortcut); ok {
		e.board.Say("")
		e.press(chord{keyed.Key(), keyed.Mod()})
	}
}

// press reports whether a chord meant anything.
func (e *Editor) press(pressed chord) bool {
	if way, arrow := camera.Arrows[pressed.key]; arrow {
		return e.pressArrow(way, pressed.held)
	}
	switch {
	case pressed == bare(fyne.KeyEscape):
		e.back()
		return true
	case pressed == bare(fyne.KeyReturn) && e.proposal != nil:
		e.applyProposal()
		return true
	}
	for _, action := range e.actions {
		if slices.Contains(action.keys, pressed) && action.enabled() {
			e.afterTyping(pressed, action.perform)
			return true
		}
	}
	return false
}

// afterTyping waits for the letter that follows a key, which must not land in a field that the action opens.
func (e *Editor) afterTyping(pressed chord, do func()) {
	if letter := pressed.key[0]; len(pressed.key) == 1 && letter >= 'A' && letter <= 'Z' && !camera.Commands(pressed.held) {
		e.board.AfterLetter(do)
	} else {
		do()
	}
}

func (e *Editor) pressArrow(way fyne.Delta, held fyne.KeyModifier) bool {
	shifted := held&fyne.KeyModifierShift != 0
	switch {
	case held&^fyne.KeyModifierShift != 0:
		e.selectToward(way, shifted)
	case e.someSelected():
		e.nudge(way, shifted)
	default:
		return false
	}
	return true
}

// back steps out of whatever is innermost: a proposal, a selection, a body.
func (e *Editor) back() {
	switch {
	case e.proposal != nil:
		e.closeProposal()
	case e.someSelected() || e.board.SelectedWire() != nil:
		e.board.Select()
	case e.level != "":
		e.goOut(1)
	}
}

// Menu returns the items of the window's Workflow menu. A menu's shortcuts reach
// it even from a text field, so it binds none that means anything there.
func (e *Editor) Menu() []*fyne.MenuItem {
	return e.menuItems(inMain, func(a action, item *fyne.MenuItem) {
		item.Action = func() {
			if e.options.Window.Canvas().Overlays().Top() == nil { // not behind a dialog
				a.perform()
			}
		}
		if item.Shortcut != nil && (!camera.Commands(a.keys[0].held) || len(a.keys[0].key) > 1) {
			item.Label, item.Shortcut = a.tip(), nil
		}
	})
}

func (e *Editor) showContextMenu(at fyne.Position) {
	which := onCanvas
	if e.someSelected() {
		which = onNodes
	} else if e.board.SelectedWire() != nil {
		which = onWire
	}
	items := e.menuItems(which, func(a action, item *fyne.MenuItem) { item.Disabled = !a.enabled() })
	items = slices.DeleteFunc(items, func(item *fyne.MenuItem) bool { return item.Disabled })
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), e.options.Window.Canvas(), at)
}

func (e *Editor) menuItems(which menus, adjust func(action, *fyne.MenuItem)) (items []*fyne.MenuItem) {
	for _, action := range e.actions {
		if action.label == "" && len(items) > 0 && !items[len(items)-1].IsSeparator {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		if action.menus&which == 0 {
			continue
		}
		item := &fyne.MenuItem{Label: action.label, Action: action.perform, Checked: which != inMain && action.checked != nil && action.checked()}
		if len(action.keys) > 0 {
			item.Shortcut = action.keys[0].shortcut()
		}
		adjust(action, item)
		items = append(items, item)
	}
	return items[:len(items)-1]
}
