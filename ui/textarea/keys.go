package textarea

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// AcceptsTab implements fyne.Tabbable. Shift+Tab always leaves.
func (a *Area) AcceptsTab() bool { return a.Roomy && a.Modifiers()&fyne.KeyModifierShift == 0 }

// TypedRune implements fyne.Focusable.
func (a *Area) TypedRune(letter rune) { a.Insert(string(letter)) }

// TypedKey implements fyne.Focusable.
func (a *Area) TypedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		a.Insert("\n" + a.indentation())
	case fyne.KeyTab:
		a.Insert(strings.Repeat(" ", tabColumns))
	case fyne.KeyBackspace:
		a.erase(a.caret - 1)
	case fyne.KeyDelete:
		a.erase(a.caret + 1)
	case fyne.KeyEscape:
		if a.OnEscape != nil {
			a.OnEscape()
		}
	default:
		a.navigate(key.Name, a.Modifiers()&fyne.KeyModifierShift != 0)
	}
}

// erase deletes the selection, or else from the caret to a place.
func (a *Area) erase(to int) {
	if a.anchor == a.caret {
		a.moveTo(to, true)
	}
	if a.anchor != a.caret {
		a.Insert("")
	}
}

func (a *Area) navigate(key fyne.KeyName, extend bool) {
	row, page := a.rowOf(a.caret), max(1, int(a.Viewport.Height/rowHeight)-1)
	from, to := a.selection()
	if extend || from == to {
		from, to = a.caret-1, a.caret+1
	}
	if place, known := map[fyne.KeyName]int{fyne.KeyLeft: from, fyne.KeyRight: to, fyne.KeyHome: a.rows[row].start, fyne.KeyEnd: a.rowEnd(row)}[key]; known {
		a.moveTo(place, extend)
		a.moved()
	} else if rows, known := (map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page})[key]; known {
		goal := max(a.goal, a.measure(a.rows[row].start, a.caret))
		a.moveTo(a.placeIn(row+rows, goal), extend)
		a.moved()
		a.goal = goal
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (a *Area) TypedShortcut(shortcut fyne.Shortcut) {
	clipboard := fyne.CurrentApp().Clipboard()
	switch shortcut := shortcut.(type) {
	case *fyne.ShortcutCopy, *fyne.ShortcutCut:
		if a.anchor != a.caret {
			clipboard.SetContent(a.selected())
		}
		if _, cut := shortcut.(*fyne.ShortcutCut); cut {
			a.erase(a.caret)
		}
	case *fyne.ShortcutPaste:
		a.Insert(clipboard.Content())
	case *fyne.ShortcutSelectAll:
		a.anchor, a.caret, a.typing = 0, len(a.text), false
		a.NextFrame(nil)
	case *fyne.ShortcutUndo:
		a.revisit(&a.undo, &a.redo)
	case *fyne.ShortcutRedo:
		a.revisit(&a.redo, &a.undo)
	case *desktop.CustomShortcut:
		a.leap(shortcut.KeyName, shortcut.Modifier)
	}
}

func (a *Area) revisit(from, to *[]snapshot) {
	if a.travel(from, to) {
		a.changed()
	}
}

// leap moves by words with Ctrl or Alt, and to the ends with Cmd, Home and End.
func (a *Area) leap(key fyne.KeyName, held fyne.KeyModifier) {
	extend := held&fyne.KeyModifierShift != 0
	left, right := a.nextWord(-1), a.nextWord(1)
	if row := a.rowOf(a.caret); held&fyne.KeyModifierSuper != 0 {
		left, right = a.rows[row].start, a.rowEnd(row)
	}
	switch key {
	case fyne.KeyZ:
		a.revisit(&a.redo, &a.undo)
	case fyne.KeyBackspace:
		a.erase(left)
	case fyne.KeyDelete:
		a.erase(right)
	case fyne.KeyLeft:
		a.moveTo(left, extend)
	case fyne.KeyRight:
		a.moveTo(right, extend)
	case fyne.KeyHome, fyne.KeyUp:
		a.moveTo(0, extend)
	case fyne.KeyEnd, fyne.KeyDown:
		a.moveTo(len(a.text), extend)
	}
	a.moved()
}
