package settings

import (
	"path/filepath"

	"cultivar/core/jsonfile"
	"cultivar/ui/style"
)

// SaveThen saves any edits, and calls next unless that failed or was called off.
func (p *Page) SaveThen(next func()) {
	if !p.Dirty() {
		next()
		return
	}
	if onDisk, err := jsonfile.Read(p.File); err == nil && spell(onDisk) != spell(p.saved) {
		style.AskToReplace(p.Window, filepath.Base(p.File), func() { p.write(p.File, next) })
		return
	}
	p.write(p.File, next)
}

func (p *Page) write(file string, next func()) {
	parsed, err := parse(file, p.draft.data)
	if err == nil {
		err = parsed.Save()
	}
	if err != nil {
		p.showProblem()
		style.ShowError(p.Window, "The settings were not saved", err)
		return
	}
	if file == p.File {
		p.saved = p.draft.data
	}
	p.changed()
	p.OnSaved(parsed)
	next()
}

func (p *Page) saveAs() {
	style.PickSave(p.Window, filepath.Join(filepath.Dir(p.File), "config-copy.json"), func(file string) {
		if filepath.Dir(file) == filepath.Dir(p.File) {
			p.write(file, func() {})
			return
		}
		style.Ask(p.Window, "Save outside the project?", "The paths in a config start from its own folder, so they will lead elsewhere from there.",
			style.Cancel, style.Choice{Label: "Save", Do: func() { p.write(file, func() {}) }})
	})
}

// load fills the page from another file, as an edit that can be reverted.
func (p *Page) load() {
	style.PickFile(p.Window, filepath.Dir(p.File), func(file string) {
		data, err := jsonfile.Read(file)
		if style.ShowError(p.Window, "Cannot load the settings", err); err == nil {
			p.replace(data)
			p.showProblem()
		}
	}, ".json")
}
