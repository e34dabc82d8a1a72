package results

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"cultivar/sandbox/paths"
	"cultivar/ui/style"
)

func (d *detail) askExport() {
	root, window, job := d.view.project.Root, d.view.options.Window, d.folderJob()
	name := filepath.Base(root) + "-" + strings.ReplaceAll(d.shown.ID, "/", "-")
	place := style.NewPathEntry(window, filepath.Dir(root), style.PickFolder)
	folder := style.NewEntry(name, "")
	form := style.Column(style.Margin, style.Field("New folder", folder, ""), style.Field("In", place, "Shared data stays a link to the project's."))
	style.ShowDialog(window, "Export "+d.shown.ID, style.DialogWidth+80, form, style.Cancel, style.Choice{Label: "Export", Do: func() {
		to := filepath.Join(place.Path(), folder.Text)
		style.Go(d.view.options.Do, func() (string, error) { return to, exportFolder(job, to) }, func(to string, err error) {
			if style.ShowError(window, "Cannot export the experiment", err); err == nil {
				style.Ask(window, "Exported", "Its files are in "+to+".", style.Choice{Label: "Close"})
			}
		})
	}})
}

// exportFolder copies an experiment's folder to a new one. It replaces nothing.
func exportFolder(folder func() (string, error), to string) error {
	from, err := folder()
	if err != nil {
		return err
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(to))
	if err != nil {
		return err
	}
	if paths.Within(parent, from) {
		return errors.New("a folder cannot be copied into itself; choose another place")
	}
	if err := os.Mkdir(to, 0o755); err != nil {
		return fmt.Errorf("%w; choose another name or place", err)
	}
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return err
	}
	return relink(from, to)
}

// relink points the copy's links to shared data at where that data is.
func relink(from, to string) error {
	return fs.WalkDir(os.DirFS(to), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink {
			return err
		}
		link := filepath.Join(to, name)
		target, err := os.Readlink(link)
		within := filepath.Join(filepath.Dir(name), target)
		if err != nil || filepath.IsAbs(target) || filepath.IsLocal(within) {
			return err
		}
		return renameio.Symlink(filepath.Join(from, within), link)
	})
}
