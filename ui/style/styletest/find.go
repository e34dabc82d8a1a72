package styletest

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
)

// walk visits what is visible, with the path from the top down to each object.
func walk(path []fyne.CanvasObject, visit func([]fyne.CanvasObject)) {
	var children []fyne.CanvasObject
	switch object := path[len(path)-1].(type) {
	case *fyne.Container:
		children = object.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(object).Objects()
	}
	visit(path)
	for _, child := range children {
		if child.Visible() {
			walk(append(slices.Clip(path), child), visit)
		}
	}
}

// top is what a user can reach: the dialog or menu on top, or else the window's content.
func top(window fyne.Window) []fyne.CanvasObject {
	if overlay := window.Canvas().Overlays().Top(); overlay != nil {
		return []fyne.CanvasObject{overlay}
	}
	return []fyne.CanvasObject{window.Content()}
}

func textOf(object fyne.CanvasObject) string {
	if text, ok := object.(*canvas.Text); ok {
		return strings.TrimSpace(text.Text)
	}
	return ""
}

// Texts returns all the text that is drawn on top, with spaces between.
func Texts(window fyne.Window) string {
	var texts []string
	walk(top(window), func(path []fyne.CanvasObject) {
		if text := textOf(path[len(path)-1]); text != "" {
			texts = append(texts, text)
		}
	})
	return strings.Join(texts, " ")
}

// Shows reports whether some text is drawn on top.
func Shows(window fyne.Window, text string) bool { return strings.Contains(Texts(window), text) }

// UntilShown runs updates until some text is drawn on top.
func (l *Loop) UntilShown(window fyne.Window, text string) {
	l.tb.Helper()
	if !l.wait(func() bool { return Shows(window, text) }) {
		l.tb.Fatalf("the window never showed %q; it shows: %s", text, Texts(window))
	}
}

// Tap presses the first thing that has exactly this label.
func Tap(tb testing.TB, window fyne.Window, label string) {
	tb.Helper()
	var found fyne.Tappable
	walk(top(window), func(path []fyne.CanvasObject) {
		if textOf(path[len(path)-1]) != label {
			return
		}
		for _, object := range slices.Backward(path[1:]) {
			if tappable, ok := object.(fyne.Tappable); ok && found == nil {
				found = tappable
			}
		}
	})
	if found == nil {
		tb.Fatalf("there is no %q to press; the window shows: %s", label, Texts(window))
	}
	test.Tap(found)
}

// After returns the first object of a type that follows a label, such as the input of a field.
func After[T any](tb testing.TB, window fyne.Window, label string) (found T) {
	tb.Helper()
	var passed, done bool
	walk(top(window), func(path []fyne.CanvasObject) {
		object := path[len(path)-1]
		if wanted, ok := object.(T); ok && passed && !done {
			found, done = wanted, true
		}
		passed = passed || textOf(object) == label
	})
	if !done {
		tb.Fatalf("no %T follows %q; the window shows: %s", found, label, Texts(window))
	}
	return found
}

type entry interface {
	SetText(string)
	SelectedText() string
}

// Fill replaces the text of the entry that follows a label.
func Fill(tb testing.TB, window fyne.Window, label, text string) {
	tb.Helper()
	After[entry](tb, window, label).SetText(text)
}
