package style

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
)

// PickFile asks for a file to read, starting in a folder that may be empty.
func PickFile(window fyne.Window, folder string, picked func(path string), extensions ...string) {
	picker := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if file != nil {
			err = errors.Join(err, file.Close())
		}
		if ShowError(window, "Cannot open the file", err); file != nil && err == nil {
			picked(file.URI().Path())
		}
	}, window)
	if len(extensions) > 0 {
		picker.SetFilter(storage.NewExtensionFileFilter(extensions))
	}
	showPicker(window, picker, folder)
}

// PickAnyFile is PickFile in the form that a PathEntry takes.
func PickAnyFile(window fyne.Window, folder string, picked func(path string)) {
	PickFile(window, folder, picked)
}

// PickFolder asks for a folder.
func PickFolder(window fyne.Window, folder string, picked func(path string)) {
	showPicker(window, dialog.NewFolderOpen(func(chosen fyne.ListableURI, err error) {
		if ShowError(window, "Cannot open the folder", err); chosen != nil {
			picked(chosen.Path())
		}
	}, window), folder)
}

// PickSave asks where to save a file, and before one is replaced. It touches
// nothing itself, whereas Fyne's dialog empties the file that is chosen.
func PickSave(window fyne.Window, suggested string, picked func(path string)) {
	folder := NewPathEntry(window, filepath.Dir(suggested), PickFolder)
	name := NewEntry(filepath.Base(suggested), "")
	body := Column(Margin, Field("Name", name, ""), Field("Folder", folder, ""))
	ShowDialog(window, "Save as", DialogWidth+80, body, Cancel, Choice{"Save", func() {
		path := savePath(folder.Path(), name.Text, suggested)
		if _, err := os.Lstat(path); err != nil {
			picked(path)
			return
		}
		Ask(window, "Replace "+filepath.Base(path)+"?", "The folder already has a file of that name.",
			Choice{"Back", func() { PickSave(window, path, picked) }}, Choice{"Replace", func() { picked(path) }})
	}})
}

// savePath takes a whole path as a name too, and supplies a missing name or extension from the suggestion.
func savePath(folder, name, suggested string) string {
	name = cmp.Or(longPath(name), filepath.Base(suggested))
	if filepath.Ext(name) == "" {
		name += filepath.Ext(suggested)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

func showPicker(window fyne.Window, picker *dialog.FileDialog, folder string) {
	if start, err := storage.ListerForURI(storage.NewFileURI(folder)); err == nil && folder != "" {
		picker.SetLocation(start)
	}
	picker.SetView(dialog.ListView)
	picker.Show()
	picker.Resize(fyne.NewSize(780, 540).Min(window.Canvas().Size()))
}
