package files

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"cultivar/core/folder"
	"cultivar/ui/style"
	"cultivar/ui/textarea"
)

// draft is a file being edited.
type draft struct {
	content
	area    *textarea.Area
	newline string
	touched bool
}

func (d *draft) edited() string { return strings.ReplaceAll(d.area.Text(), "\n", d.newline) }

func (p *preview) edit() {
	if p.shown == nil { // another file is being read
		return
	}
	d := &draft{content: *p.shown, area: textarea.New(strings.ReplaceAll(p.shown.text, "\r\n", "\n")), newline: "\n"}
	if strings.Contains(d.text, "\r\n") {
		d.newline = "\r\n"
	}
	d.area.Filename, d.area.Roomy = path.Base(d.name), true
	d.area.OnChanged = func(string) {
		d.touched = true
		p.view.OnDirty()
	}
	p.draft = d
	p.facts.SetText("")
	style.Replace(p.tools, style.NewButton("Cancel", "", func() { p.leave(p.open) }), style.NewButton("Save", "", func() { p.view.SaveThen(p.open) }).Primary())
	style.Replace(p.body, style.Pad(style.Tight, style.Tight, d.area))
	p.view.Window.Canvas().Focus(d.area)
}

// Dirty reports whether a file has edits that are not saved.
func (v *View) Dirty() bool {
	d := v.preview.draft
	return d != nil && d.touched && d.edited() != d.text
}

// SaveThen writes any edits, and calls next unless that failed or was called off. The editor stays open.
func (v *View) SaveThen(next func()) {
	if d := v.preview.draft; v.Dirty() {
		v.preview.save(d, d.info, next)
	} else {
		next()
	}
}

func (p *preview) save(d *draft, seen fs.FileInfo, next func()) {
	v := p.view
	info, err := v.folder.Save(d.name, d.edited(), seen)
	if errors.Is(err, folder.ErrChanged) {
		style.AskToReplace(v.Window, path.Base(d.name), func() { p.save(d, nil, next) })
		return
	}
	if style.ShowError(v.Window, "Cannot save "+path.Base(d.name), err); err == nil {
		d.text, d.info = d.edited(), info
		v.OnDirty()
		next()
	}
}

// leave calls next once any edits are saved or given up.
func (p *preview) leave(next func()) {
	v := p.view
	if !v.Dirty() {
		next()
		return
	}
	style.AskToSave(v.Window, path.Base(p.draft.name), v.SaveThen, func() {
		p.open()
		v.OnDirty()
		next()
	})
}
