package files

import (
	"path"
	"path/filepath"

	"fyne.io/fyne/v2"

	"cultivar/core/folder"
	"cultivar/core/terminal"
	"cultivar/ui/style"
)

func (v *View) menu() []*fyne.MenuItem {
	item := func(label string, action func(), enabled bool) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Action: action, Disabled: !enabled}
	}
	chosen := v.selected != "."
	return []*fyne.MenuItem{
		item("New File…", func() { v.create("New file", false) }, true),
		item("New Folder…", func() { v.create("New folder", true) }, true),
		fyne.NewMenuItemSeparator(),
		item("Copy", func() { v.copied = v.selected }, chosen),
		item("Paste", v.paste, v.copied != ""),
		item("Duplicate", func() { v.copy(v.selected, path.Dir(v.selected)) }, chosen),
		item("Rename…", v.rename, chosen),
		item("Delete", v.delete, chosen),
		item("Undo Delete", v.restore, len(v.deleted) > 0),
		fyne.NewMenuItemSeparator(),
		item("Copy Path", func() { fyne.CurrentApp().Clipboard().SetContent(filepath.Join(string(v.folder), v.selected)) }, true),
		item("Open with the System", v.handOver(terminal.Show), chosen),
		item("Show in File Manager", v.handOver(terminal.Reveal), true),
		item("Open in Terminal", v.openTerminal, true),
		item("Chat about This Folder", v.openChat, true),
	}
}

// dir is the selected folder, or the one that holds the selected file.
func (v *View) dir() string {
	if info, err := v.folder.Stat(v.selected); err == nil && info.IsDir() {
		return v.selected
	}
	return path.Dir(v.selected)
}

// Dir returns the absolute path of the folder that is selected.
func (v *View) Dir() string {
	if dir, err := v.folder.Path(v.dir()); err == nil {
		return dir
	}
	return string(v.folder)
}

func (v *View) openTerminal() { v.OpenTerminal(v.Dir()) }

// handOver returns an action that gives the selection to another program.
func (v *View) handOver(open func(path string) error) func() {
	return func() {
		name := v.selected
		v.change("Cannot open "+path.Base(name), func() (string, error) {
			target, err := v.folder.Path(name)
			if err != nil {
				return "", err
			}
			return "", open(target)
		})
	}
}

// change works on the files in the background, then selects the name that it returns, if any.
func (v *View) change(failure string, work func() (string, error)) {
	style.Go(v.Do, work, func(name string, err error) {
		if style.ShowError(v.Window, failure, err); err == nil && name != "" {
			v.Reveal(name)
		}
	})
}

// askName asks for a name in a folder, and acts on it.
func (v *View) askName(title, dir, initial, action string, act func(name string) error) {
	v.preview.leave(func() {
		style.AskText(v.Window, title, initial, action, func(typed string) {
			v.change("That name cannot be used", func() (string, error) {
				name, err := folder.Child(dir, typed)
				if err != nil {
					return "", err
				}
				return name, act(name)
			})
		})
	})
}

func (v *View) create(title string, dir bool) {
	v.askName(title, v.dir(), "", "Create", func(name string) error { return v.folder.Create(name, dir) })
}

func (v *View) rename() {
	if from := v.selected; from != "." {
		v.askName("Rename", path.Dir(from), path.Base(from), "Rename", func(name string) error {
			if name == from {
				return nil
			}
			return v.folder.Rename(from, name)
		})
	}
}

func (v *View) paste() {
	if v.copied != "" {
		v.copy(v.copied, v.dir())
	}
}

func (v *View) copy(name, dir string) {
	v.change("Cannot copy "+path.Base(name), func() (string, error) { return v.folder.Copy(name, dir) })
}

func (v *View) delete() {
	if v.selected == "." {
		return
	}
	v.preview.leave(func() {
		deleted, err := v.folder.Delete(v.selected)
		if style.ShowError(v.Window, "Cannot delete "+path.Base(v.selected), err); err == nil {
			v.deleted = append(v.deleted, deleted)
			v.Toast("Moved "+path.Base(deleted.Name)+" to the project's trash", style.Choice{Label: "Undo", Do: v.restore})
			v.setSelected(v.tree.successor(v.selected))
			v.reload()
		}
	})
}

func (v *View) restore() {
	if len(v.deleted) == 0 {
		return
	}
	last := v.deleted[len(v.deleted)-1]
	err := v.folder.Restore(last)
	if style.ShowError(v.Window, "Cannot restore it from "+folder.TrashFolder, err); err == nil {
		v.deleted = v.deleted[:len(v.deleted)-1]
		v.Reveal(last.Name)
	}
}
