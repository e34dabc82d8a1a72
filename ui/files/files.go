// Package files is the Files view: the project's tree, a preview or editor, and a chat about a folder.
package files

import (
	"context"
	"maps"
	"path"
	"path/filepath"

	"fyne.io/fyne/v2"

	"cultivar/core/folder"
	"cultivar/core/project"
	"cultivar/ui/style"
)

// Options connect the view to its window. All are required.
type Options struct {
	Window fyne.Window
	Do     style.Dispatcher
	// Project returns the project as it is now. Its Root never changes.
	Project      func() *project.Project
	OpenTerminal func(dir string, command ...string)
	// Permit calls next once the user trusts the project to run its programs.
	Permit func(next func())
	Toast  func(text string, actions ...style.Choice)
	// OnSelect is told of what the user selects, relative to the project.
	OnSelect func(name string)
	OnDirty  func()
}

// View is the Files view. It belongs to the UI goroutine.
type View struct {
	Options
	// Content is what to put in a window.
	Content *fyne.Container

	folder   folder.Folder
	tree     *tree
	loader   style.Loader[*tree]
	loading  bool
	open     map[string]bool
	selected string
	scrollTo string
	copied   string
	deleted  []folder.Deleted

	list    *treeList
	side    fyne.CanvasObject
	preview *preview
	chat    *chat
}

// New returns the view. It reads nothing until it is first polled.
func New(options Options) *View {
	v := &View{
		Options: options, folder: folder.Folder(options.Project().Root), tree: &tree{},
		loader: style.Loader[*tree]{Do: options.Do}, open: map[string]bool{".": true}, selected: ".",
	}
	v.list, v.preview, v.chat = newTreeList(v), newPreview(v), newChat(v)
	top := style.NewPressable(style.Pad(6, 6, style.Heading(v.label(".")).Elided()), func() { v.choose(".", func() {}) })
	tools := style.Toolbar(style.Grow(top),
		style.IconButton(style.IconAdd, "New file", func() { v.create("New file", false) }),
		style.IconButton(style.IconFolder, "New folder", func() { v.create("New folder", true) }))
	v.side = style.On(style.Panel, style.Frame(tools, nil, nil, nil, style.Pad(6, 6, v.list)))
	v.chat.drawer = style.Drawer(style.RightEdge, 380, v.chat.root, v.preview.root)
	v.Content = style.Drawer(style.LeftEdge, 270, v.side, v.chat.drawer)
	return v
}

// Poll shows what has changed on disk. Call it about once a second while the view
// is in sight: unlike watching, that also works on a cluster's network folders.
func (v *View) Poll() {
	if !v.loading {
		v.reload()
	}
	v.preview.poll()
}

// Close abandons all work in hand.
func (v *View) Close() {
	v.loader.Cancel()
	v.preview.loader.Cancel()
	v.chat.caller.Cancel()
}

// Reveal opens the folders above a name, and the name itself if it is a folder, and selects it.
func (v *View) Reveal(name string) {
	if !filepath.IsLocal(name) {
		return
	}
	v.preview.leave(func() {
		v.scrollTo = path.Clean(name)
		v.setSelected(v.scrollTo)
		for dir := v.dir(); dir != "."; dir = path.Dir(dir) {
			v.open[dir] = true
		}
		v.reload()
	})
}

// Tour describes the view.
func (v *View) Tour() []style.TourStop {
	return []style.TourStop{
		{Target: v.side, Title: "The project's files", Text: "Every experiment is a plain folder, and new ones appear as the run makes them. " +
			"Right-click to create, copy, rename or delete. A deletion can be undone."},
		{Target: v.preview.body, Title: "Preview", Text: "Code, logs of any size, tables, Markdown and images are shown here, and follow changes on disk."},
		{Target: v.preview.tools, Title: "Work on it", Text: "Edit the file, open a terminal in its folder, or chat with an agent about the folder. " +
			"The agent only reads, unless you allow edits."},
	}
}

func (v *View) label(name string) string {
	if name == "." {
		return filepath.Base(string(v.folder))
	}
	return name
}

func (v *View) reload() {
	open, old := maps.Clone(v.open), v.tree
	v.loading = true
	v.loader.Load(func(context.Context) (*tree, error) { return readTree(v.folder, open, old), nil }, func(next *tree, err error) {
		if v.loading = false; err != nil {
			style.ShowError(v.Window, "Cannot list the files", err)
			return
		}
		if v.tree = next; !next.sameRows(old) {
			v.list.Refresh()
		}
		if v.scrollTo != "" {
			const following = 8 // rows, to show what a folder holds
			at := max(0, next.index(v.scrollTo))
			v.list.ScrollTo(min(at+following, len(next.rows)-1))
			v.list.ScrollTo(at)
			v.scrollTo = ""
		}
	})
}

func (v *View) setOpen(dir string, open bool) {
	if v.open[dir] = true; !open {
		delete(v.open, dir)
	}
	v.list.Refresh()
	v.reload()
}

func (v *View) setSelected(name string) {
	v.selected = name
	v.list.Refresh()
	v.preview.open()
}

// choose selects a name for the user, then calls next.
func (v *View) choose(name string, next func()) {
	if name == v.selected {
		next()
		return
	}
	v.preview.leave(func() {
		v.setSelected(name)
		v.OnSelect(name)
		next()
	})
}

func (v *View) selectRow(i int) {
	if i >= 0 && i < len(v.tree.rows) {
		v.choose(v.tree.rows[i].path, func() { v.list.ScrollTo(i) })
	}
}
