package style

import (
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"cultivar/sandbox/paths"
)

// Field puts a label above an input, and help, if there is any, below it.
func Field(label string, input fyne.CanvasObject, help string) *fyne.Container {
	field := Column(5, NewText(label).Sized(12).Bold(), input)
	if help != "" {
		field.Add(Help(help))
	}
	return field
}

// Outlined gives a Select the outline of an entry.
func Outlined(input fyne.CanvasObject) *fyne.Container {
	return container.NewStack(input, NewBox("", theme.ColorNameInputBorder, 6))
}

// PathEntry is a path that can be typed or browsed for.
type PathEntry struct {
	widget.BaseWidget
	Entry  *Entry
	browse *Button
}

// NewPathEntry returns an entry whose Browse button calls pick, such as PickFolder.
func NewPathEntry(window fyne.Window, path string, pick func(fyne.Window, string, func(string))) *PathEntry {
	e := &PathEntry{Entry: NewEntry(ShortPath(path), "")}
	e.browse = NewButton("Browse…", "", func() {
		start := e.Path()
		if info, err := os.Stat(start); start != "" && (err != nil || !info.IsDir()) {
			start = filepath.Dir(start)
		}
		pick(window, start, e.Entry.SetText)
	})
	e.ExtendBaseWidget(e)
	return e
}

// NewFolderEntry returns an entry for a folder to be made. Browsing picks the one that it goes in.
func NewFolderEntry(window fyne.Window, path string) (e *PathEntry) {
	return NewPathEntry(window, path, func(window fyne.Window, start string, picked func(string)) {
		PickFolder(window, start, func(parent string) { picked(filepath.Join(parent, filepath.Base(e.Path()))) })
	})
}

// Path returns what was entered, with a leading ~ expanded.
func (e *PathEntry) Path() string { return longPath(e.Entry.Text) }

func longPath(typed string) string {
	path := strings.TrimSpace(typed)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path+"/", "~/") {
		return filepath.Join(home, path[1:])
	}
	return path
}

// CreateRenderer implements fyne.Widget.
func (e *PathEntry) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(Row(Gap, Grow(e.Entry), e.browse))
}

// ShortPath writes the home folder as ~.
func ShortPath(path string) string {
	if home, err := os.UserHomeDir(); err == nil && paths.Within(path, home) {
		return "~" + path[len(home):]
	}
	return path
}
